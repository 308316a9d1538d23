"""A Markdown file as lines: its front matter, fences and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .model import Fault

FENCE = re.compile(r"(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})( |$)")
# Claude Code, Cursor and Copilot each have a name for the scope of a rules file.
SCOPE = re.compile(r"(?m)^(?:paths|globs|applyTo):(.*(?:\n(?: |- ).*)*)")
# A glob ends at a comma, unless that is inside braces.
GLOB = re.compile(r"(?:\{[^{}\n]*\}|[^,'\"\n])+")
MAX_GLOBS = 100
UNCLOSED = "this fence or comment never closes, and hides what follows"


class Line(NamedTuple):
    number: int
    indent: int
    text: str
    # A whole fenced block is one Line, and this is the number of its last line.
    fence_end: int = 0


class Page(NamedTuple):
    # The globs in its front matter.
    scope: list[str]
    # Blank lines are left out.
    lines: list[Line]
    faults: list[Fault]


def read(text: str) -> Page:
    rows = [row.rstrip() for row in text.removeprefix("\ufeff").split("\n")]
    skipped = _front_matter_length(rows)
    page = Page(_scope("\n".join(rows[:skipped])), [], [])
    rest = iter([_line(number, row) for number, row in enumerate(rows, 1)][skipped:])
    for line in rest:
        shown = _shown(line, rest)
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


def _scope(front_matter: str) -> list[str]:
    match = SCOPE.search(front_matter[:10_000])
    if not match or "alwaysApply: true" in front_matter:
        return []
    # Take away YAML's comments, its dashes, and the brackets around a list.
    value = re.sub(r"(?m) #.*|^ *- ", "", match[1]).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    waiting = [glob.strip() for glob in GLOB.findall(value) if glob.strip()]
    globs: list[str] = []
    while waiting and len(globs) < MAX_GLOBS:
        glob = waiting.pop(0)
        if braces := re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", glob):
            head, choices, tail = braces.groups()
            waiting[:0] = [head + choice + tail for choice in choices.split(",")]
        else:
            globs.append(glob)
    return globs


def _line(number: int, row: str) -> Line:
    text = row.lstrip()
    return Line(number, len(row.removesuffix(text).expandtabs(4)), text)


def _shown(line: Line, rest: Iterator[Line]) -> Line | None:
    """What a reader sees of what starts on this line. None if it never ends."""
    if fence := FENCE.match(line.text):
        return _fenced(line, fence[1], rest)
    if line.text.startswith("<!--"):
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
    return Page(page.scope, lines, faults)
