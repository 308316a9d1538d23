"""JSON edited as text, in the layout that it already has."""

from __future__ import annotations

import json
import re
from typing import Any

from installer.spans import Span, line_start, remove_bracketed, splice
from stop_hook.hosts.wiring import without_comments

Path = tuple["str | int", ...]
FILLER = re.compile(r"[\s,:]*")
INDENT = re.compile(r"[ \t]*")
DECODER = json.JSONDecoder()


def skip(pattern: re.Pattern[str], text: str, index: int) -> int:
    match = pattern.match(text, index)
    return match.end() if match else index


def has_comments(text: str) -> bool:
    return without_comments(text) != text


def scan(text: str) -> Span:
    """The spans of a text that is valid JSON, apart from any comments."""
    return scan_value(without_comments(text), 0)


def scan_value(text: str, index: int) -> Span:
    start = skip(FILLER, text, index)
    if text[start] not in "[{":
        return Span(start, start, DECODER.raw_decode(text, start)[1])
    children = []
    head = skip(FILLER, text, start + 1)
    while text[head] not in "]}":
        key, index = (None, head)
        if text[start] == "{":
            key, index = DECODER.raw_decode(text, head)
        child = scan_value(text, index)
        child.head, child.key = head, key
        children.append(child)
        head = skip(FILLER, text, child.end)
    return Span(start, start, head + 1, children=children, bracketed=True)


def indent_at(text: str, index: int) -> str:
    start = line_start(text, index)
    return text[start : skip(INDENT, text, start)]


def append(text: str, path: Path, value: Any, key: str | None = None) -> str:
    """Add a last member to the object, or a last item to the array, at `path`."""
    root = scan(text)
    parent = root.at(*path)
    first = root.children[0].head if root.children else None
    unit = "  " if first is None else indent_at(text, first)
    label = "" if key is None else json.dumps(key) + ": "

    def laid_out(indent: str) -> str:
        lines = "\n" + label + json.dumps(value, indent=unit)
        return lines.replace("\n", "\n" + indent)

    if parent.children:
        last = parent.children[-1]
        if "\n" in text[parent.start : parent.children[0].head]:
            new = laid_out(indent_at(text, last.head))
        else:
            new = " " + label + json.dumps(value)
        return splice(text, last.end, last.end, "," + new)
    if first is not None and "\n" not in text[root.start : first]:
        new = label + json.dumps(value)
    else:
        outer = indent_at(text, parent.start)
        new = laid_out(outer + unit)
        if "\n" not in text[parent.start : parent.end]:
            new += "\n" + outer
    return splice(text, parent.start + 1, parent.start + 1, new)


def remove(text: str, path: Path) -> str:
    root = scan(text)
    parent, child = root.at(*path[:-1]), root.at(*path)
    index = parent.children.index(child)
    start = parent.children[index - 1].end if index else parent.start
    end = child.head if index else parent.end
    if not has_comments(text[start:end]):
        return remove_bracketed(text, parent, child)
    # Take only the child and one comma, so that the comments around it stay.
    text = splice(text, child.head, child.end)
    if len(parent.children) == 1:
        return text
    comma = without_comments(text).index(",", start)
    return splice(text, comma, comma + 1)


def put(text: str, path: Path, key: str, value: Any) -> str:
    """Set a member of the object at `path`. None removes it."""
    if value is None:
        return remove(text, (*path, key))
    old = scan(text).at(*path).get(key)
    if old is None:
        return append(text, path, value, key)
    return splice(text, old.start, old.end, json.dumps(value))
