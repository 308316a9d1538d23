"""A Markdown file's lines, apart from its front matter and its comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .model import Fault

FENCE = re.compile(r"(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})( |$)")
UNCLOSED = "this fence or comment never closes, and hides what follows"


class Line(NamedTuple):
    number: int
    indent: int
    text: str
    # A whole fenced block is one Line, and this is the number of its last line.
    fence_end: int = 0


class Page(NamedTuple):
    front_matter: list[str]
    # Blank lines are left out.
    lines: list[Line]
    faults: list[Fault]


def read(text: str) -> Page:
    rows = [row.rstrip() for row in text.removeprefix("\ufeff").split("\n")]
    skipped = _front_matter_length(rows)
    page = Page(rows[:skipped], [], [])
    rest = iter([_line(number, row) for number, row in enumerate(rows, 1)][skipped:])
    for line in rest:
        shown = _shown(line, rest, page)
        if shown is None:
            page.faults.append(Fault(line.number, UNCLOSED))
        elif shown.text or shown.fence_end:
            page.lines.append(shown)
    if lone := re.search(r"\r(?=[^\r\n])", text):
        number = text.count("\n", 0, lone.start()) + 1
        page.faults.append(Fault(number, "a line ends in CR alone: use LF or CRLF"))
    return _without_conflict_markers(page)


def _front_matter_length(rows: list[str]) -> int:
    if rows[0] == "---" and "---" in rows[2:] and ":" in rows[1]:
        return rows.index("---", 2) + 1
    return 0


def _line(number: int, row: str) -> Line:
    text = row.lstrip()
    return Line(number, len(row.removesuffix(text).expandtabs(4)), text)


def _shown(line: Line, rest: Iterator[Line], page: Page) -> Line | None:
    """What a reader sees of what starts on this line. None if it never ends."""
    if fence := FENCE.match(line.text):
        return _fenced(line, fence[1], rest)
    if line.text.startswith("<!--") and not _is_in_span(line, page.lines):
        return _after_comment(line, rest)
    if line.text.startswith("<") and "<summary>" in line.text:
        return line._replace(text="- " + re.sub(r"</?\w+[^<>]*>", "", line.text))
    return line


def _fenced(first: Line, fence: str, rest: Iterator[Line]) -> Line | None:
    code: list[str] = []
    for line in rest:
        if line.text.startswith(fence) and not line.text.strip(fence[0]):
            return first._replace(text="\n".join(code), fence_end=line.number)
        code.append(line.text)
    return None


def _is_in_span(line: Line, earlier: list[Line]) -> bool:
    """Did a formatter wrap the line before in the middle of a code span?"""
    if not earlier or "`" not in line.text:
        return False
    return earlier[-1].number == line.number - 1 and earlier[-1].text.count("`") % 2 > 0


def _after_comment(first: Line, rest: Iterator[Line]) -> Line | None:
    line: Line | None = first
    while line and "-->" not in line.text:
        line = next(rest, None)
    if line is None:
        return None
    return Line(line.number, first.indent, line.text.partition("-->")[2].strip())


def _without_conflict_markers(page: Page) -> Page:
    """Report an unfinished merge, and go on to read both of its sides."""
    lines, faults, is_open = [], list(page.faults), False
    for line in page.lines:
        marker = None if line.fence_end else CONFLICT.match(line.text)
        if marker and not is_open:
            message = "a merge left conflict markers here: resolve the conflict"
            faults.append(Fault(line.number, message))
        if marker:
            is_open = not line.text.startswith(">")
        elif not (is_open and line.text == "======="):
            lines.append(line)
    return Page(page.front_matter, lines, faults)
