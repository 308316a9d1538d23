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
