"""Tells formatting from a change of meaning.

Two texts are the same code if they have the same tokens, once all that the
language's Style lets a formatter change is taken out. Formatters move comments
past code, so the comments are compared on their own.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from . import languages, literals
from .diff import Side
from .text import Text

# All the characters that a formatter of any language may add or remove. The
# letters are Python's string prefixes, and the rest can be part of a number.
UNSTABLE = b" \t\n\r\f\v,;\\'\"()#/*bfru0.+"
TOP = "\1"  # Stands before the first token.
CONTEXT = 6  # Tokens before a line that tell it from its copies.
LONGEST = 2000  # Characters of lines that are looked up in another version.


class Stream(NamedTuple):
    """Tokens, joined so that a run of them can be looked up."""

    joined: str
    # Where each token starts in the text, and where in `joined`.
    offsets: list[int]
    positions: list[int]


def is_same(old: Text, new: Text) -> bool:
    """Could a formatter have made one of the other?"""
    # The usual answer is no, and this finds it without the lexer.
    stable_old, stable_new = _stable(old.text), _stable(new.text)
    if len(stable_old) != len(stable_new) or sum(stable_old) != sum(stable_new):
        return False
    return all(
        _stream(old, of_comments).joined == _stream(new, of_comments).joined
        for of_comments in (False, True)
    )


def has(old: Side, new: Text, start: int, end: int) -> bool:
    """Does the old side have the lines that this stretch of the new is on, as often?"""
    top = new.starts[new.index(start)]
    bottom = new.starts[new.index(max(start, end - 1)) + 1]
    if bottom - top > LONGEST:
        return False
    # New code nearly always has a new word, and finding one needs no lexer.
    words = re.findall(r"\w+", literals.fold(new.text[top:bottom]))
    nearby = _stable(old.folded)
    if not all(_without_unstable(word) in nearby for word in words):
        return False
    of_comments = new.is_in_comment(start)
    stream = _stream(new, of_comments)
    first, last = bisect_left(stream.offsets, top), bisect_left(stream.offsets, bottom)
    if first == last:
        return False
    if not of_comments and languages.style(new.language).indent == languages.FREE:
        # No token marks the end of a line, so a neighbour shows if it was cut short.
        first, last = first - 1, last + 1
    # If a copy of the line was added, what comes before tells which is the old one.
    runs = _run(stream, first, last), _run(stream, first - CONTEXT, last)
    earlier = _stream(old.text, of_comments).joined
    return any(_count(run, earlier) >= _count(run, stream.joined) for run in runs)


def _count(run: str, joined: str) -> int:
    """Copies of a line that stand together overlap, so str.count would miss some."""
    count = 0
    position = joined.find(run)
    while position >= 0:
        count += 1
        position = joined.find(run, position + 1)
    return count


def _run(stream: Stream, first: int, last: int) -> str:
    start = stream.positions[first] if first >= 0 else 0
    end = stream.positions[min(last, len(stream.offsets))]
    return stream.joined[start : end + 1]


def _without_unstable(text: str) -> bytes:
    return text.encode("utf-8", "replace").lower().translate(None, UNSTABLE)


# Whole texts are asked about many times.
_stable = lru_cache(maxsize=128)(_without_unstable)


@lru_cache(maxsize=128)
def _stream(text: Text, of_comments: bool) -> Stream:
    # Few calls get this far, so the others are spared this import.
    from . import tokens

    found = tokens.comments(text) if of_comments else tokens.code(text)
    parts = ["\0" + token.text for token in found]
    offsets = [token.offset for token in found]
    positions = list(accumulate(map(len, parts), initial=len(TOP)))
    return Stream(TOP + "".join(parts) + "\0", offsets, positions)
