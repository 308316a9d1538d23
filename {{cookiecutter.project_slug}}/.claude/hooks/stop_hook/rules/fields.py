"""Labelled fields, such as "**Fix:** round once", and the columns of a table."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import inline, keys, words
from .markdown import BOLD_LABEL, Item

LABEL = re.compile(r"([^:：`.]{1,30})[:：](?!/)\s*(.*)")
# A formatter runs the fields of a paragraph together, but their labels stay bold.
BEFORE_BOLD_LABEL = re.compile(f" (?={BOLD_LABEL})")


class Field(NamedTuple):
    # In lower case. It is empty for text that has no label.
    label: str
    text: str


def read(text: str) -> Field:
    text = inline.plain(text)
    match = LABEL.match(text)
    return Field(match[1].lower(), match[2]) if match else Field("", text)


def label(item: Item) -> str:
    """The label that an item starts with, if it is one such as "Fix"."""
    if item.kind in ("row", "header", "code"):
        return ""
    found = read(item.text).label
    return found if words.is_field(found) and not keys.on(item) else ""


def among(items: list[Item]) -> list[Field]:
    """The fields among some items. A label alone takes the text below it."""
    found = []
    for item, following in zip(items, [*items[1:], *items[-1:]]):
        if item.kind in ("row", "header", "code") or keys.on(item):
            continue
        below = item.children[0] if item.children else following
        for field in map(read, BEFORE_BOLD_LABEL.split(item.text)):
            if field.label:
                found.append(Field(field.label, field.text or prose(below)))
    return found


def of_row(row: Item) -> list[Field]:
    cells = zip(row.columns, inline.cells(row.text))
    return [Field(name.lower(), inline.plain(cell)) for name, cell in cells]


def prose(item: Item) -> str:
    return "" if item.kind in ("code", "header") else inline.plain(item.text)


def pick(found: list[Field], *kinds: str) -> str:
    """The text of the first field of the first kind that there is one of."""
    for kind in kinds:
        for field in found:
            if field.text and field.text[-1] != ":" and re.search(kind, field.label):
                return field.text
    return ""
