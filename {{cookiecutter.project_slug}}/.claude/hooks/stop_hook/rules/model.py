"""What a list holds once it has been read."""

from __future__ import annotations

from typing import NamedTuple

# Keys whose value is a regex.
PATTERNS = ("forbid", "watch", "watch-removed", "deny-command")
# Keys that decide when an entry is raised. An entry with none is prose.
CHECKS = (*PATTERNS, "must-run", "still-used")
# Keys that must all hold before an entry is raised.
CONDITIONS = ("min-lines", "unless-ran", "unless-changed")
SCOPE = ("files", "in")
EXAMPLES = ("bad", "good")
KEYS = ("id", *SCOPE, *CONDITIONS, *CHECKS, *EXAMPLES)

MAIN = ".claude/mistakes.md"
LOCAL = ".claude/mistakes.local.md"
# The section of the main list that `add` writes to.
OWN_SECTION = "This project"
# How the paths of our own files begin.
OUR_FILES = (
    ".claude/hooks/mistakes.",
    ".claude/hooks/stop_hook/",
    ".claude/mistakes.",
    ".claude/skills/mistake/",
)


class Entry(NamedTuple):
    """One mistake."""

    id: str
    title: str
    # What to do, without the date or the story. A point shows this.
    rule: str
    # All of the entry's words, which ranking compares with a change.
    text: str
    file: str
    line: int
    end: int
    section: str
    # Its own keys, and those that its section or its file gives it.
    keys: dict[str, list[str]]
    # For each regex, the plain text that it cannot match without.
    needs: dict[str, list[list[str]]]
    # How many entries of its file are newer.
    age: int = 0
    # It came with the template, and is not the project's own.
    is_starter: bool = False
    # Its file has sections named for mistakes, and it is in none of them.
    is_note: bool = False

    def get(self, key: str) -> list[str]:
        return self.keys.get(key, [])

    @property
    def kinds(self) -> list[str]:
        """Its checks. An entry with none is reviewed as prose."""
        return [key for key in CHECKS if key in self.keys]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


class Fault(NamedTuple):
    """Something wrong at a line of a list."""

    line: int
    message: str


class Rulebook(NamedTuple):
    """All the lists that count in a project, read and verified."""

    entries: list[Entry]
    problems: list[str]
    # The main list could not be read at all.
    unread: bool = False
    # This changes whenever the entries may have.
    version: str = ""
    # The files that the entries came from.
    lists: frozenset[str] = frozenset()

    def owns(self, path: str) -> bool:
        """Is this a list or a file of ours? Those are never checked."""
        return path in self.lists or path.startswith(OUR_FILES)
