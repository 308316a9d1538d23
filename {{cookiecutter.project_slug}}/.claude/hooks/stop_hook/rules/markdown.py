"""Just enough Markdown: headings, and the items under each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import inline
from .lines import Line
from .model import KEYS

BULLET = re.compile(r"(?:[-*+•–●◦▪]|\d{1,4}[.)])(?:\s+|$)|[-•](?=[^\W\d])|・\s*")
HEADING = re.compile(r"(#{1,6})\s+(.*)|(#{2,6})([^#].*)")
# Tools that join several files into one mark each part as `=== title ===`.
BANNER = re.compile(r"={3,} ([^=]+) ={3,}")
# A sentence all in bold, which some lists have in place of a heading.
HEADLINE = re.compile(r"(?=(\S+ ){3})\*\*(?:[^*]|\*(?!\*))+(?<![:：])\*\*")
HEADLINE_LEVEL = 7
BOLD_LABEL = r"\*\*[^*:：`.]{1,30}(?:[:：]\*\*|\*\*[:：])"
KEY = re.compile(rf"(?i)({'|'.join(KEYS)}|include) ?[:：]")
LIKE_A_KEY = re.compile(r"[\w -]{2,20}[:：]\s*`.*`$")
# A line no longer than this was not broken by wrapping.
NARROW = 50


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
    for line, following in zip(lines, [*lines[1:], None]):
        items = sections[-1].items
        heading = (
            _heading(line) or _underlined(line, items) or _headline(line, following)
        )
        if heading:
            sections = [above for above in sections if above.level < heading.level]
            sections[-1].children.append(heading)
            sections.append(heading)
        if heading or _is_ruler(line):
            open_items = []
        else:
            _place(line, items, open_items)
    return sections[0]


def _heading(line: Line) -> Section | None:
    if line.fence_end:
        return None
    text = inline.uncommented(line.text)
    if banner := BANNER.fullmatch(text):
        return Section(inline.plain(banner[1]), 2, line.number, [], [])
    match = HEADING.fullmatch(text)
    if not match:
        return None
    marks, title = match[1] or match[3], match[2] or match[4]
    if title.rstrip("#").endswith(" "):
        title = title.rstrip("#")
    return Section(inline.plain(title), len(marks), line.number, [], [])


def _headline(line: Line, following: Line | None) -> Section | None:
    """A bold sentence is a heading if a story follows it, or a key."""
    if (
        line.indent
        or line.fence_end
        or not following
        or not HEADLINE.fullmatch(line.text)
    ):
        return None
    item = _item(following, None)
    is_other = (
        _heading(following) or _is_ruler(following) or HEADLINE.fullmatch(item.text)
    )
    if is_other or not (item.kind == "text" or KEY.match(item.text)):
        return None
    return Section(inline.plain(line.text), HEADLINE_LEVEL, line.number, [], [])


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


def _place(line: Line, items: list[Item], open_items: list[Item]) -> None:
    """Add a line to the item that it continues, or start a new item."""
    follows = open_items and open_items[-1].end == line.number - 1
    last = open_items[-1] if follows else None
    item = _item(line, last)
    if last and item.kind == "text" and _continues(last, line):
        last.lines.append(line)
        return
    while open_items and not _holds(open_items[-1], item):
        open_items.pop()
    siblings = open_items[-1].children if open_items else items
    if item.kind == "header" and siblings[-1:] == [last]:
        siblings.pop()  # What was read as an item has the names of the columns.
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


def _continues(item: Item, line: Line) -> bool:
    """Is the line more of the item, and no statement of its own?"""
    first, before = item.lines[0], item.lines[-1].text
    if item.kind not in ("bullet", "text") or KEY.match(line.text):
        return False
    if LIKE_A_KEY.match(line.text) and not _breaks_off(before):
        return False
    if line.indent > first.indent:
        return True
    is_whole_key = KEY.match(first.text) and before.endswith("`")
    if is_whole_key or re.match(BOLD_LABEL, line.text):
        return False
    return _is_wrapped(item, line.text)


def _is_wrapped(item: Item, text: str) -> bool:
    """To Markdown, lines with no blank one between them are one paragraph.

    But the simplest list has a plain line for each mistake, so when in doubt a line
    stands alone.
    """
    first, before = item.lines[0].text, item.lines[-1].text
    if before.endswith(",") or (item.kind == "text" and re.match(BOLD_LABEL, first)):
        return True
    starts_alike = text[0].isupper() or first[:1].islower()
    return _breaks_off(before) and (
        _ends_sentence(text) or not starts_alike or first != before
    )


def _breaks_off(text: str) -> bool:
    return len(text) > NARROW and not _ends_sentence(text)


def _ends_sentence(text: str) -> bool:
    return inline.uncommented(text).rstrip('*_)"”').endswith(tuple(".!?:。！？："))


def _holds(parent: Item, item: Item) -> bool:
    if item.lines[0].indent <= parent.lines[0].indent:
        return False
    if parent.kind == "text":
        return item.kind == "bullet" and not parent.lines[-1].text.endswith(":")
    return parent.kind == "bullet"
