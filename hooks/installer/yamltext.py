"""YAML edited as text, in the layout that it already has."""

from __future__ import annotations

import json
import re
import textwrap
from typing import Any

import yaml

from installer.spans import (
    Span,
    column,
    line_start,
    next_line,
    remove_bracketed,
    remove_lines,
    splice,
)

# The loader that pre-commit uses. The two disagree about tabs.
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
DASH = re.compile(r"(?m)^ *(-)(?!\S)")


def load(text: str) -> Any:
    return yaml.load(text, LOADER)


def scan(text: str) -> Span:
    """The spans of the document. Each ends at its last character, not at comments.

    Built from events, because `compose` gives an alias the place of its anchor.
    """
    stack = [(Span(0, 0, 0), False)]
    for event in yaml.parse(text, LOADER):
        start, end = (m.index if m else 0 for m in (event.start_mark, event.end_mark))
        if isinstance(event, yaml.CollectionEndEvent):
            span, is_mapping = stack.pop()
            span.end = end if span.bracketed else span.children[-1].end
            if is_mapping:
                keys, span.children = span.children[::2], span.children[1::2]
                for key, value in zip(keys, span.children):
                    value.head, value.key = key.start, key.key
            else:
                for item in span.children:
                    item.key = None
        elif isinstance(event, yaml.NodeEvent):
            end = start + len(text[start:end].rstrip(" \t\r\n"))
            span = Span(start, start, end, getattr(event, "value", None))
            stack[-1][0].children.append(span)
            if isinstance(event, yaml.CollectionStartEvent):
                span.bracketed = bool(event.flow_style)
                stack.append((span, isinstance(event, yaml.MappingStartEvent)))
    stream = stack[0][0]
    return stream.children[0] if stream.children else stream


def dash(text: str, sequence: Span, item: Span) -> int:
    """Where the dash of an item of a block sequence is."""
    first = line_start(text, sequence.start)
    return [m.start(1) for m in DASH.finditer(text, first, item.start)][-1]


def after(text: str, span: Span, depth: int) -> int:
    """The line after a value and the comments under it that are deeper than `depth`."""
    index = next_line(text, span.end - 1)
    comment = re.compile(rf" {{{depth + 1},}}#")
    while comment.match(text, index):
        index = next_line(text, index)
    return index


def source(text: str, start: int, end: int, depth: int) -> str:
    """A block of text moved to column `depth`, without its first line's indent."""
    block = textwrap.dedent(" " * column(text, start) + text[start:end])
    return textwrap.indent(block, " " * depth).lstrip(" ")


def flow(value: Any) -> str:
    """A value on one line, fit to stand inside brackets."""
    line = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, width=float("inf")
    )
    # YAML would spread a text that holds a line break. JSON is YAML too.
    return json.dumps(value) if "\n" in line.strip() else line.strip()[1:-1]


def append_bracketed(text: str, parent: Span, new: str) -> str:
    if parent.children:
        index, new = parent.children[-1].end, ", " + new
    else:
        index = text.index("[", parent.start) + 1
    return splice(text, index, index, new)


def remove(text: str, parent: Span, child: Span) -> str:
    if parent.bracketed:
        return remove_bracketed(text, parent, child)
    start = dash(text, parent, child) if child.key is None else child.head
    if text[line_start(text, start) : start].strip():  # It shares a line with a dash.
        return splice(text, start, child.end)
    return remove_lines(text, start, child.end)
