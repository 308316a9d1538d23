"""Tell a wrapped paragraph from a stack of one-line statements.

To Markdown the two are the same. But the simplest list is one plain line for
each mistake, so when in doubt a line stands alone.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from . import inline
from .lines import Line
from .model import KEYS

ENDINGS = tuple(".!?:。！？：")
# People and formatters wrap lines to a length between these two.
NARROWEST, WIDEST = 50, 125
KEY = re.compile(rf"(?i)({'|'.join(KEYS)}|include) ?[:：]")
LIKE_A_KEY = re.compile(r"[\w -]{2,20}[:：]\s*`.*`$")
LABELLED = re.compile(r"\*\*[^*]{1,40}([:：]\*\*|\*\*[:：])|[A-Z]\w{1,20}: ")


class Block(NamedTuple):
    """How a run of lines with no blank one between them is written."""

    is_punctuated: bool
    # The length of its longest line if it is plainly wrapped, and otherwise 0.
    width: int


def measure(lines: list[Line]) -> Block:
    texts = [line.text for line in lines if not line.fence_end]
    is_wrapped = any(
        _breaks_off(before) and text[0].islower()
        for before, text in zip(texts, texts[1:])
    )
    width = max(map(len, texts)) if is_wrapped else 0
    if width >= WIDEST:
        width = 0
    return Block(any(map(ends_sentence, texts)), width)


def ends_sentence(text: str) -> bool:
    return inline.uncommented(text).rstrip('*_)"”').endswith(ENDINGS)


def _breaks_off(text: str) -> bool:
    """Could the line have been wrapped in the middle of a sentence?"""
    return NARROWEST < len(text) < WIDEST and not ends_sentence(text)


def continues(earlier: list[Line], line: Line, block: Block) -> bool:
    """Is the line more of the earlier ones, and no statement of its own?"""
    first, before = earlier[0], earlier[-1].text
    if KEY.match(line.text):
        return False
    if LIKE_A_KEY.match(line.text) and not _breaks_off(before):
        return False
    if line.indent > first.indent:
        return True
    if before.endswith("`") and (first.indent or KEY.match(first.text)):
        return False
    return _runs_on(first.text, before, line.text, block)


def _runs_on(first: str, before: str, text: str, block: Block) -> bool:
    if before.endswith(","):
        return True
    if before.startswith("**") and before.endswith("**") and before == first:
        return False
    if LABELLED.match(text) and ends_sentence(before):
        return False
    if ends_sentence(before):
        next_word_fits = len(before) + 1 + len(text.split()[0]) <= block.width
        return bool(block.width) and not next_word_fits
    if len(before) <= NARROWEST:
        return False
    if text[0].islower() and not first[:1].islower():
        return True
    return block.is_punctuated and len(before) < WIDEST
