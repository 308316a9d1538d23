"""Just enough Markdown: headings, and the items under each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import inline, wrapping
from .lines import Line

BULLET = re.compile(r"(?:[-*+•–●◦▪]|\d{1,4}[.)])(?:\s+|$)|[-•](?=[^\W\d])|・\s*")
HEADING = re.compile(r"(#{1,6})\s+(.*)|(#{2,6})([^#].*)")


class Item(NamedTuple):
    # "bullet", "text", "quote", "code", or a table's "header" or "row".
    kind: str
    lines: list[Line]
    children: list[Item]
    # A row's column names.
    columns: list[str]

    @property
    def text(self) -> str:
        return inline.uncommented(" ".join(line.text for line in self.lines))

    @property
    def line(self) -> int:
        return self.lines[0].number

    @property
    def end(self) -> int:
        last = self
        while last.children:
            last = last.children[-1]
        return last.lines[-1].fence_end or last.lines[-1].number

    def walk(self) -> Iterator[Item]:
        """It and all that is nested in it, in order."""
        stack = [self]
        while stack:
            item = stack.pop()
            yield item
            stack += reversed(item.children)


class Section(NamedTuple):
    title: str
    level: int
    line: int
    items: list[Item]
    children: list[Section]

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(lines: list[Line]) -> Section:
    """The whole file, as a section of level 0."""
    # The sections, and the items, that the next line may be inside.
    sections = [Section("", 0, 0, [], [])]
    open_items: list[Item] = []
    for line, block in _in_blocks(lines):
        items = sections[-1].items
        heading = _heading(line) or _underlined(line, items)
        if heading:
            sections = [above for above in sections if above.level < heading.level]
            sections[-1].children.append(heading)
            sections.append(heading)
        if heading or _is_ruler(line):
            open_items = []
        else:
            _place(line, block, items, open_items)
    return sections[0]


def _in_blocks(lines: list[Line]) -> Iterator[tuple[Line, wrapping.Block]]:
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or runs[-1][-1].number != line.number - 1:
            runs.append([])
        runs[-1].append(line)
    for run in runs:
        block = wrapping.measure(run)
        yield from ((line, block) for line in run)


def _heading(line: Line) -> Section | None:
    match = HEADING.fullmatch(inline.uncommented(line.text))
    if not match or line.fence_end:
        return None
    marks, title = match[1] or match[3], match[2] or match[4]
    if title.rstrip("#").endswith(" "):
        title = title.rstrip("#")
    return Section(inline.plain(title), len(marks), line.number, [], [])


def _is_ruler(line: Line) -> bool:
    return len(line.text) > 1 and not line.text.strip("=-*_ ") and not line.fence_end


def _underlined(line: Line, items: list[Item]) -> Section | None:
    """If the line underlines the last item, take that away as a heading."""
    if not (items and _is_ruler(line) and line.text[0] in "=-"):
        return None
    last = items[-1]
    if last.kind != "text" or last.end != line.number - 1 or last.text.endswith("."):
        return None
    level = 1 if line.text[0] == "=" else 2
    return Section(inline.plain(items.pop().text), level, last.line, [], [])


def _place(
    line: Line, block: wrapping.Block, items: list[Item], open_items: list[Item]
) -> None:
    """Add a line to the item that it continues, or start a new item."""
    follows = open_items and open_items[-1].end == line.number - 1
    last = open_items[-1] if follows else None
    item = _item(line, last)
    if last and item.kind == "header":
        # What was read as the last item turns out to be the names of columns.
        siblings = open_items[-2].children if open_items[1:] else items
        siblings[-1] = open_items[-1] = item
    elif last and _extends(last, item, block):
        last.lines.append(line)
    else:
        while open_items and not _holds(open_items[-1], item):
            open_items.pop()
        siblings = open_items[-1].children if open_items else items
        siblings.append(item)
        open_items.append(item)


def _item(line: Line, last: Item | None) -> Item:
    """The item that a line would start. `last` is the one just above it."""
    text = line.text
    in_table = last is not None and last.kind in ("header", "row")
    columns = last.columns if last else []
    if line.fence_end:
        return Item("code", [line], [], [])
    if last and _is_table_ruler(text):
        return Item("header", [line], [], inline.cells(last.text))
    if bullet := BULLET.match(text):
        return Item("bullet", [line._replace(text=text[bullet.end() :])], [], [])
    if text[0] == ">":
        return Item("quote", [line._replace(text=text.lstrip("> "))], [], [])
    if text[0] == "|" or (in_table and "|" in text):
        return Item("row", [line], [], columns)
    return Item("text", [line], [], [])


def _is_table_ruler(text: str) -> bool:
    return "|" in text and "-" in text and not text.strip("|-: ")


def _extends(last: Item, item: Item, block: wrapping.Block) -> bool:
    if item.kind != "text" or last.kind not in ("bullet", "text"):
        return False
    return wrapping.continues(last.lines, item.lines[0], block)


def _holds(parent: Item, item: Item) -> bool:
    if item.lines[0].indent <= parent.lines[0].indent:
        return False
    if parent.kind == "text":
        return item.kind == "bullet" and not parent.lines[-1].text.endswith(":")
    return parent.kind == "bullet"
