"""What a list holds once it has been read."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .markdown import Section

PATTERNS = ("forbid", "watch", "watch-removed", "deny-command")
CHECKS = (*PATTERNS, "must-run")
SCOPE, EXAMPLES = ("files", "in"), ("bad", "good")
KEYS = ("id", *SCOPE, *CHECKS, *EXAMPLES)


class Entry:
    """One mistake. `keys` includes the scope that its section gives it."""

    def __init__(self, title: str, file: str, line: int, end: int) -> None:
        self.title, self.file, self.line, self.end = title, file, line, end
        self.id = self.section = ""
        self.keys: dict[str, list[str]] = {}
        self.lines: dict[str, int] = {}  # "key value" to its line
        self.names: list[str] = []  # What its text has in backticks.
        self.needs: dict[str, list[list[str]]] = {}  # See literals.py.

    def get(self, key: str) -> list[str]:
        return self.keys.get(key, [])

    @property
    def kinds(self) -> list[str]:
        """Its checks. An entry with none is reviewed as prose."""
        return [key for key in CHECKS if key in self.keys]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


class Listing:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.problems: list[str] = []
        self.includes: list[tuple[str, int]] = []
        self.sections: list[Section] = []
        self.sources: dict[str, bytes | str] = {}  # See lists.source.

    def report(self, file: str, line: int, message: str) -> None:
        self.problems.append(f"{file}:{line}: {message}")

    def demote(self, entry: Entry, line: int, message: str) -> None:
        """Report a broken entry, and leave it to be reviewed as prose."""
        self.report(entry.file, line, message)
        for key in CHECKS:
            entry.keys.pop(key, None)
