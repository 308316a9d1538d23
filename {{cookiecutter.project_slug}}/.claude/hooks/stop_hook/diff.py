"""Compare two versions of a file, in linear time."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from . import literals
from .text import Text

CONTEXT = 5  # Lines around a change that a pattern may reach into.
STRING = r""""(?:\\.|[^"\\\n]){0,999}"|'(?:\\.|[^'\\\n]){0,999}'"""
# What formatters add and remove anywhere, and what only as they wrap lines.
LOOSE = r",(?=[ \t]*(?:#.*|//.*)?\n\s*[])}])|;|\\\n"
WRAPPING = r"[()]|,(?=\s*[])}])"
TOP = "\0"  # Stands for the line above the first.


class Side:
    """One version, and where each of its lines is in the other, or -1."""

    def __init__(self, text: Text, twins: list[int]) -> None:
        self.text, self.twins = text, twins

    @cached_property
    def edits(self) -> list[int]:
        """The lines that have no twin, or a new line before them."""
        twins = self.twins
        pairs = enumerate(zip([-1, *twins], twins))
        return [n for n, (a, b) in pairs if b < 0 or b != a + 1]

    @cached_property
    def windows(self) -> list[list[int]]:
        """The start and end offsets of the text around the edits."""
        ranges: list[list[int]] = []
        for index in self.edits:
            if ranges and index - CONTEXT <= ranges[-1][1]:
                ranges[-1][1] = index + CONTEXT + 1
            else:
                ranges.append([max(0, index - CONTEXT), index + CONTEXT + 1])
        starts, last = self.text.starts, len(self.twins)
        return [[starts[a], starts[min(b, last)]] for a, b in ranges]

    @cached_property
    def excerpt(self) -> str:
        return "".join([self.text.text[a:b] for a, b in self.windows])

    @cached_property
    def folded(self) -> str:
        return literals.fold(self.excerpt)

    def intact(self, first: int, last: int) -> bool:
        """Do these lines stand together in the other version too?"""
        start, lines = self.twins[first], range(first, last + 1)
        together = all(self.twins[n] - n == start - first for n in lines)
        return start >= 0 and together

    @cached_property
    def unmatched(self) -> dict[int, str]:
        """The lines that the other version lacks, blank ones apart."""
        lines = self.text.lines
        found = {n: lines[n].strip() for n in self.edits if self.twins[n] < 0}
        return {n: line for n, line in found.items() if line}

    @cached_property
    def squeezed(self) -> bytes:
        return _squeeze("".join(self.unmatched.values()))

    @cached_property
    def depths(self) -> list[int]:
        """The indentation of each line that is not blank."""
        return [len(x) - len(x.lstrip()) for x in self.text.lines if x.strip()]


class Change:
    """`path` is the file's place in the project; `shown` is what is said."""

    def __init__(self, shown: str, old: Text, new: Text) -> None:
        self.path, self.shown = new.path, shown
        forward, back = align(old.lines, new.lines)
        self.old, self.new = Side(old, forward), Side(new, back)

    @cached_property
    def wrapped(self) -> bool:
        return len(self.old.depths) != len(self.new.depths)

    @cached_property
    def tokens(self) -> list[str]:
        """Each side, as what a formatter would leave of it."""
        sides = self.old, self.new
        return [self._tokens(f"{TOP}\n{side.text.text}") for side in sides]

    @cached_property
    def only_layout(self) -> bool:
        """Was it just reindented, or run through a formatter?"""
        if len(self.old.squeezed) != len(self.new.squeezed):
            return False  # The usual answer, without reading the whole file.
        if self.tokens[0] != self.tokens[1]:
            return False
        if self.wrapped or self.new.text.language not in ("python", "yaml"):
            return True
        moves = set(zip(self.old.depths, self.new.depths))
        return len(moves) == len(dict(moves)) == len({b for _, b in moves})

    def relaid(self, start: int, end: int) -> bool:
        """Is this stretch of the new text old, but for its layout?"""
        text = self.new.text
        squeezed = _squeeze(text.text[start:end])
        if not squeezed or squeezed not in self.old.squeezed:
            return False
        first, last = text.index(start), text.index(end) + 1
        high = max(first - 9, 0)
        # With the line above, so that a comment mark between would show.
        above = [x for x in text.lines[high:first] if x.strip()][-1:] or [TOP]
        lines = "\n".join(above + text.lines[first:last])
        if len(lines) > 2000:
            return False
        around = self._tokens(lines.rstrip(", \n"))
        old, new = (tokens.count(around) for tokens in self.tokens)
        return old >= new > 0

    def _tokens(self, code: str) -> str:
        if self.new.text.language in (None, "shell", "docker", "make"):
            found = code.replace("\\\n", " ").split()
        else:
            loose = LOOSE + f"|{WRAPPING}" * self.wrapped
            found = re.findall(rf"{loose}|({STRING}|\w+|\S)", code)
            found = [x[1:-1] + "'" if x[0] in "'\"" else x for x in found if x]
        return "\n".join(["", *found, ""])


def additions(changes: list[Change]) -> dict[str, set[int]]:
    """The lines added to each file, less those that only moved there."""
    surplus, found = _surplus(changes), {}
    for change in [x for x in changes if not x.only_layout]:
        here = set(change.old.unmatched.values())
        lines = change.new.unmatched.items()
        new = {n for n, line in lines if line in here or surplus[line] > 0}
        found[change.shown] = new
    return found


def removals(changes: list[Change]) -> dict[Change, int]:
    """Where each file first lost a line for good, or had some reordered."""
    surplus, found = _surplus(changes), {}
    for change in [x for x in changes if not x.only_layout]:
        gone = change.old.unmatched
        if lost := [n for n, line in gone.items() if surplus[line] < 0]:
            found[change] = nearest(change, lost[0])
        elif not gone and not change.new.unmatched:
            found[change] = min(change.new.edits, default=0)
    return found


def nearest(change: Change, index: int) -> int:
    """Where a line of the old version was, in the new one."""
    twins = change.old.twins
    while index >= 0 and twins[index] < 0:
        index -= 1
    return twins[index] + 1 if index >= 0 else 0


def _surplus(changes: list[Change]) -> Counter[str]:
    """How many more copies of each line there are than there were."""
    found = Counter([x for c in changes for x in c.new.unmatched.values()])
    for change in changes:
        found.subtract(change.old.unmatched.values())
    return found


def align(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
    """Pair the lines that occur once in each, then grow from those pairs.

    This is Heckel's method. Indentation is ignored.
    """
    old, new = list(map(str.strip, old)), list(map(str.strip, new))
    forward, back = [-1] * len(old), [-1] * len(new)

    def grow(a: int, b: int, step: int) -> None:
        while 0 <= a < len(old) and 0 <= b < len(new) and old[a] == new[b]:
            if forward[a] >= 0 or back[b] >= 0:
                break
            forward[a], back[b] = b, a
            a, b = a + step, b + step

    grow(0, 0, 1)
    grow(len(old) - 1, len(new) - 1, -1)
    olds, news = _unique(old, forward), _unique(new, back)
    pairs = [(olds[line], news[line]) for line in news if line in olds]
    for a, b in pairs:
        if back[b] < 0:
            grow(a, b, 1)
            grow(a - 1, b - 1, -1)
    return forward, back


def _unique(lines: list[str], twins: list[int]) -> dict[str, int]:
    free = [n for n, twin in enumerate(twins) if twin < 0]
    counts = Counter([lines[n] for n in free])
    return {lines[n]: n for n in free if counts[lines[n]] == 1}


def _squeeze(text: str) -> bytes:
    """Text without any character that a formatter may add or remove."""
    loose = b" \t\n\r\f,;\\'\"()"
    return text.encode("utf-8", "replace").translate(None, loose)
