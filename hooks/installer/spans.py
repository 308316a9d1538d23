"""Editing text at the positions that a parser found, so that all else stays."""

from __future__ import annotations

import re
from dataclasses import dataclass, field


@dataclass
class Span:
    """Where a JSON or YAML value is. `head` is the start of its key, if it has one."""

    head: int
    start: int
    end: int
    key: str | None = None
    children: list[Span] = field(default_factory=list)
    bracketed: bool = False

    def get(self, key: str) -> Span | None:
        """A member. Of duplicates, the last is the one that parsers keep."""
        return next((c for c in reversed(self.children) if c.key == key), None)

    def at(self, *path: str | int) -> Span:
        span = self
        for step in path:
            child = span.children[step] if isinstance(step, int) else span.get(step)
            if child is None:
                raise KeyError(step)
            span = child
        return span


def splice(text: str, start: int, end: int, new: str = "") -> str:
    """Replace a span with `new`, which is given the line ends of `text`."""
    ending = re.search(r"\r?\n", text)
    return text[:start] + new.replace("\n", ending[0] if ending else "\n") + text[end:]


def line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def next_line(text: str, index: int) -> int:
    return text.find("\n", index) + 1 or len(text)


def column(text: str, index: int) -> int:
    return index - line_start(text, index)


def insert_lines(text: str, index: int, lines: str) -> str:
    """Insert at the start of a line or at the end. A missing final newline stays so."""
    if index and text[index - 1] != "\n":
        lines = "\n" + lines.removesuffix("\n")
    return splice(text, index, index, lines)


def remove_lines(text: str, start: int, end: int) -> str:
    """Remove the lines that `start:end` touches; the reverse of `insert_lines`."""
    start, end = line_start(text, start), next_line(text, end - 1)
    if not text[:end].endswith("\n"):
        return text[:start].removesuffix("\n").removesuffix("\r")
    return splice(text, start, end)


def remove_bracketed(text: str, parent: Span, child: Span) -> str:
    """Remove a child, with its comma, from `[...]` or `{...}`."""
    index = parent.children.index(child)
    if index:
        return splice(text, parent.children[index - 1].end, child.end)
    rest = text[child.end : parent.end - 1]
    if not rest.strip():
        return text[: child.head].rstrip(" \t\r\n") + text[parent.end - 1 :]
    comma = re.match(r"\s*,\s*", rest)
    return splice(text, child.head, child.end + (comma.end() if comma else 0))
