"""Tells formatting from a change of meaning.

Two texts are the same code if they have the same tokens, once whatever the
language's Style lets a formatter change is taken out.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from . import languages
from .diff import squeeze
from .languages import Style
from .text import Text

WORD = r"\w+|\S"
LONGEST = 2000  # Characters of tokens that are looked up in another version.


class Token(NamedTuple):
    offset: int
    text: str


class Stream(NamedTuple):
    """A text's tokens, joined so that a run of them can be looked up."""

    joined: str
    # Where each token is in the text, and where in `joined`.
    offsets: list[int]
    positions: list[int]


def is_same(old: Text, new: Text) -> bool:
    """Could a formatter have made one of the other?"""
    if _squeezed(old) != _squeezed(new):
        return False  # This is the usual answer, and it needs no lexer.
    if _stream(old).joined != _stream(new).joined:
        return False
    indent = languages.style(new.language).indent
    return indent != languages.NESTING or _same_nesting(old, new)


def has(old: Text, new: Text, start: int, end: int) -> bool:
    """Does the old text have the lines around this stretch of the new, as often?"""
    if squeeze(new.text[start:end]) not in _squeezed(old) or not old.text:
        return False
    stream = _stream(new)
    first = bisect_left(stream.offsets, new.starts[new.index(start)])
    last = bisect_left(stream.offsets, new.starts[new.index(end) + 1])
    around = stream.joined[
        stream.positions[max(first - 3, 0)] : stream.positions[last] + 1
    ]
    if first == last or len(around) > LONGEST:
        return False
    return _stream(old).joined.count(around) >= stream.joined.count(around)


@lru_cache(maxsize=64)
def _squeezed(text: Text) -> str:
    return squeeze(text.text)


@lru_cache(maxsize=64)
def _stream(text: Text) -> Stream:
    tokens = [Token(-1, ""), *_tokens(text, languages.style(text.language))]
    parts = ["\0" + token.text for token in tokens]
    offsets = [token.offset for token in tokens]
    return Stream("".join(parts) + "\0", offsets, [0, *accumulate(map(len, parts))])


def _tokens(text: Text, style: Style) -> Iterator[Token]:
    loose = style.loose or "x(?!)"
    if style.indent == languages.EXACT:
        word = r"^[ \t]+|\S+"
    else:
        word = WORD if style.wraps else r"\S+|(?<=\S)[ \t]*\n"
    string = r""""(?:\\.|[^"\\\n]){0,999}"|'(?:\\.|[^'\\\n]){0,999}'"""
    for match in re.finditer(rf"(?m){loose}|({string}|{word})", text.text):
        token = match[1]
        if token and style.swaps_quotes and token[0] in "'\"":
            token = token[1:-1] + "'"
        if token:
            yield Token(match.start(), token)


def _same_nesting(old: Text, new: Text) -> bool:
    depths = [
        [len(x) - len(x.lstrip()) for x in t.lines if x.strip()] for t in (old, new)
    ]
    if len(depths[0]) != len(depths[1]):
        return True
    moves = set(zip(*depths))
    return len(moves) == len(dict(moves)) == len({b for _, b in moves})
