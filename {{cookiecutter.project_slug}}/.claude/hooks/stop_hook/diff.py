"""Compare two versions of a file, in linear time."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from . import literals
from .text import Text

CONTEXT = 5  # Lines around a change that a pattern may reach into.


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

    def unmatched(self) -> dict[int, str]:
        """The lines that the other version lacks, blank ones apart."""
        lines = self.text.lines
        found = {n: lines[n].strip() for n in self.edits if self.twins[n] < 0}
        return {n: line for n, line in found.items() if line}


class Change:
    """`path` is the file's place in the project; `shown` is what is said."""

    def __init__(self, shown: str, old: Text, new: Text) -> None:
        self.path, self.shown = new.path, shown
        forward, back = _align(old.lines, new.lines)
        self.old, self.new = Side(old, forward), Side(new, back)

    def only_layout(self) -> bool:
        """Was it just reindented, or run through a formatter?"""
        old, new = self.old.text, self.new.text
        sides = (self.old, self.new)
        gone, come = ("".join(s.unmatched().values()) for s in sides)
        if len(_squeeze(gone)) != len(_squeeze(come)):
            return False  # The usual answer, without the whole file.
        if _squeeze(old.text) != _squeeze(new.text):
            return False
        if _tokens(old.text) != _tokens(new.text):
            return False
        before, after = ([x for x in t.lines if x.strip()] for t in (old, new))
        if len(before) != len(after):
            return True
        # Nothing was wrapped, so brackets and nesting mean what they say.
        if _squeeze(old.text, "") != _squeeze(new.text, ""):
            return False
        if not self.path.endswith((".py", ".yml", ".yaml")):
            return True
        moves = {(_depth(a), _depth(b)) for a, b in zip(before, after)}
        return len(moves) == len(dict(moves)) == len({b for _, b in moves})


def changed(versions: list[list[Change]]) -> dict[Change, int]:
    """The files that differ from every version, each with its first line.

    Layout, and lines that only moved to another file, are no difference.
    """
    marks = [_marks(changes) for changes in versions]
    found = {}
    for change in versions[0]:
        own = marks[0].get(change.shown, {})
        for other in marks[1:]:
            theirs = other.get(change.shown, {})
            own = {mark: own[mark] for mark in own if mark in theirs}
        if own:
            added = [own[mark] for mark in own if isinstance(mark, int)]
            found[change] = change.new.text.number(min(added or own.values()))
    return found


def nearest(change: Change, index: int) -> int:
    """Where a line of the old version was, in the new one."""
    twins = change.old.twins
    while index >= 0 and twins[index] < 0:
        index -= 1
    return twins[index] + 1 if index >= 0 else 0


def _marks(changes: list[Change]) -> dict[str, dict[int | str, int]]:
    """Per file: each added line's index and removed line's text, to where."""
    lines = [(c.old.unmatched(), c.new.unmatched()) for c in changes]
    removed = Counter([x for gone, _ in lines for x in gone.values()])
    added = Counter([x for _, come in lines for x in come.values()])
    found: dict[str, dict[int | str, int]] = {}
    for change, (gone, come) in zip(changes, lines):
        if change.only_layout():
            continue
        here = set(gone.values()) & set(come.values())
        marks = found[change.shown] = {}
        for index, line in come.items():
            if line in here or added[line] > removed[line]:
                marks[index] = index
        where = nearest(change, min(gone)) if gone else 0
        for line in gone.values():
            if removed[line] > added[line]:
                marks[line] = where
        if not gone and not come:  # Reordered, or nested differently.
            marks["order"] = min(change.new.edits, default=0)
    return found


def _align(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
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


def _squeeze(text: str, brackets: str = "()") -> bytes:
    """Text without the characters that formatters add and remove."""
    loose = f" \t\n\r\f,;\\'\"{brackets}".encode()
    return text.encode("utf-8", "replace").translate(None, loose)


def _tokens(text: str) -> list[str]:
    return re.findall(r"""\w+|["']""", text.replace("'", '"'))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
