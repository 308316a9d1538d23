"""Pairs the lines of two versions of a file, in linear time."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from . import languages, literals
from .matcher import Ranges
from .text import Text

CONTEXT = 5  # Lines around a change that a pattern may reach into.
NO_TWIN = -1


class Side:
    """One version of a file, seen against the other."""

    def __init__(self, text: Text, twins: list[int]) -> None:
        self.text = text
        # For each line, the index of the same line in the other version.
        self.twins = twins

    @cached_property
    def edits(self) -> list[int]:
        """The lines that have no twin, or whose twin follows some other line."""
        pairs = enumerate(zip([NO_TWIN, *self.twins], self.twins))
        return [n for n, (above, twin) in pairs if twin == NO_TWIN or twin != above + 1]

    @cached_property
    def unmatched(self) -> dict[int, str]:
        """The lines that the other version lacks, stripped, without blank ones."""
        lines = self.text.lines
        found = {n: lines[n].strip() for n in self.edits if self.twins[n] == NO_TWIN}
        return {n: line for n, line in found.items() if line}

    @cached_property
    def places(self) -> list[int]:
        """For each line, where it is or would be in the other version."""
        found, following = [], 0
        for twin in self.twins:
            if twin == NO_TWIN:
                found.append(following)
            else:
                found.append(twin)
                following = twin + 1
        return found

    @cached_property
    def windows(self) -> Ranges:
        """The stretches of text around the edits."""
        starts, count = self.text.starts, len(self.twins)
        found: Ranges = []
        for index in self.edits:
            start = starts[max(index - CONTEXT, 0)]
            end = starts[min(index + CONTEXT + 1, count)]
            if found and start <= found[-1][1]:
                start, _ = found.pop()
            found.append((start, end))
        return found

    @cached_property
    def folded(self) -> str:
        """The text in the windows, as the prefilter wants it."""
        text = self.text.text
        return literals.fold("".join([text[start:end] for start, end in self.windows]))

    def is_intact(self, first: int, last: int) -> bool:
        """Do these lines stand together in the other version too?"""
        start = self.twins[first]
        together = list(range(start, start + last - first + 1))
        return start != NO_TWIN and self.twins[first : last + 1] == together


class Pair(NamedTuple):
    """Two versions of one file."""

    shown: str
    old: Side
    new: Side

    def reversed(self) -> Pair:
        return Pair(self.shown, self.new, self.old)


def pair(shown: str, old: Text, new: Text) -> Pair:
    if languages.style(new.language).indent == languages.EXACT:
        forward, back = _align(old.lines, new.lines)
    else:
        forward, back = align(old.lines, new.lines)
    return Pair(shown, Side(old, forward), Side(new, back))


def align(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
    """Each old line's index in `new`, and the reverse, or -1. Ignores indentation."""
    return _align(list(map(str.strip, old)), list(map(str.strip, new)))


def squeeze(text: str) -> str:
    """Text without any white space or punctuation that a formatter may change."""
    loose = b" \t\n\r\f,;\\'\"()"
    return text.encode("utf-8", "replace").translate(None, loose).decode()


def _align(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
    """Heckel's method: pair the lines that occur once in each, and grow from them."""
    forward, back = [NO_TWIN] * len(old), [NO_TWIN] * len(new)

    def grow(a: int, b: int, step: int) -> None:
        while 0 <= a < len(old) and 0 <= b < len(new) and old[a] == new[b]:
            if forward[a] != NO_TWIN or back[b] != NO_TWIN:
                break
            forward[a], back[b] = b, a
            a, b = a + step, b + step

    grow(0, 0, 1)
    grow(len(old) - 1, len(new) - 1, -1)
    unique_in_old = _unique(old, forward)
    for line, b in _unique(new, back).items():
        if line in unique_in_old and back[b] == NO_TWIN:
            a = unique_in_old[line]
            grow(a, b, 1)
            grow(a - 1, b - 1, -1)
    return forward, back


def _unique(lines: list[str], twins: list[int]) -> dict[str, int]:
    """The index of each line that occurs just once among those with no twin."""
    free = [n for n, twin in enumerate(twins) if twin == NO_TWIN]
    counts = Counter([lines[n] for n in free])
    return {lines[n]: n for n in free if counts[lines[n]] == 1}
