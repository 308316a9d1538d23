"""Reads the `mistake-ok` comments that accept a finding.

One covers its own line and the next. A formatter may wrap either of those over
several lines, so it covers all that they were wrapped into.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import languages
from .text import Text

MARKER = "mistake-ok"
NAMED = MARKER + r"\s*:[ \t]*[`\[]?([^\s`\]]+)"
# A brace after one of these opens a value. Any other opens a block of statements.
BEFORE_VALUE = r"(?:[=(\[,?:]|\b(?:return|import|export|const|let|var))\s*\Z"
# A line is unfinished if it ends like the first, or the next begins like the second.
ENDS_OPEN = ("=", "=>", "&&", "||", "??", "+", "\\", ".")
BEGINS_OPEN = (".", "?", ":", "&&", "||", "+")
LONGEST = 50  # Lines that one line can have been wrapped into.


class Link(NamedTuple):
    """Two lines that belong together, by a pair of brackets or by an operator."""

    first: int
    last: int
    # There are whole statements between them.
    holds_block: bool


def lines(text: Text, entry_id: str) -> set[int]:
    """The index of each line on which an entry's findings are accepted."""
    marked = _marked_lines(text, entry_id)
    found = {*marked, *(index + 1 for index in marked)}
    if not marked or not languages.style(text.language).wraps:
        return found
    code = _bare_code(text)
    code_lines = [line.strip() for line in code.split("\n")]
    links = sorted([*_brackets(text, code), *_operators(code_lines)])
    wrapped = _groups([link for link in links if not link.holds_block])
    with_blocks = _groups(links)
    for index in marked:
        if not code_lines[index]:
            group = wrapped.get(index + 1, range(0))
        elif not code_lines[index].strip(")]};, "):
            # A comment after nothing but closing brackets is about what they close.
            group = with_blocks.get(index, range(0))
        else:
            group = wrapped.get(index, range(0))
        if len(group) <= LONGEST:
            found.update(group)
    return found


def _marked_lines(text: Text, entry_id: str) -> list[int]:
    if MARKER not in text.text:
        return []
    found = []
    for match in re.finditer(NAMED, text.text):
        names = re.split(r",|-->|\*/", match[1].lower())
        is_named = entry_id.lower() in [name.rstrip(":;.") for name in names]
        # Where comments are not known, any place will do.
        if is_named and (not text.language or text.is_in_comment(match.start())):
            found.append(text.index(match.start()))
    return found


def _bare_code(text: Text) -> str:
    """The text with each comment blanked out, and each string filled with quotes."""
    parts, at = [], 0
    for start, end, is_comment in text.spans:
        filler = " " if is_comment else '"'
        parts += [text.text[at:start], re.sub(".", filler, text.text[start:end])]
        at = end
    return "".join(parts) + text.text[at:]


def _groups(links: list[Link]) -> dict[int, range]:
    """For each linked line, the stretch from the first to the last of its chain."""
    firsts: dict[int, int] = {}
    for link in links:
        first = firsts.setdefault(link.first, link.first)
        firsts.setdefault(link.last, first)
    lasts = {first: index for index, first in sorted(firsts.items())}
    return {index: range(first, lasts[first] + 1) for index, first in firsts.items()}


def _brackets(text: Text, code: str) -> Iterator[Link]:
    openers = []
    latest_block = -1  # Where the last block of several lines ended.
    for bracket in re.finditer(r"[][(){}]", code):
        if bracket[0] in "([{":
            openers.append(bracket.start())
        elif openers:
            opener = openers.pop()
            first, last = text.index(opener), text.index(bracket.start())
            if first < last and _opens_block(text, code, opener):
                latest_block = bracket.start()
            yield Link(first, last, holds_block=opener < latest_block)


def _operators(code_lines: list[str]) -> Iterator[Link]:
    for index, (line, following) in enumerate(zip(code_lines, code_lines[1:])):
        if line.endswith(ENDS_OPEN) or following.startswith(BEGINS_OPEN):
            yield Link(index, index + 1, holds_block=False)


def _opens_block(text: Text, code: str, offset: int) -> bool:
    if code[offset] != "{" or text.language == "python":
        return False
    return not re.search(BEFORE_VALUE, code[max(offset - 40, 0) : offset])
