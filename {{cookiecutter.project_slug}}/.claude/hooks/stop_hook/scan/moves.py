"""Recognises a match that only moved, or was wrapped anew, by the words around it."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from .text import Text

REACH = 100  # Characters of the words beside a match that identify it.
NEAR = 40  # Characters of those words that tell equal copies apart.
READ = 400  # Characters of text that are read to find those words.
LEVELS = 4  # Degrees of likeness, as listed in _likeness.
TRIES = 50  # Equal copies that are tried for each match, which keeps time linear.


class Words(NamedTuple):
    """The words in and around a match, which no formatter changes.

    Those to its left are spelt backwards, so that all read away from the match.
    """

    own: str
    # As far as its own lines go.
    head: str
    tail: str
    # Going on into other lines.
    before: str
    after: str


class Match:
    """A pattern's match in one version of a file."""

    def __init__(self, shown: str, text: Text, start: int, end: int) -> None:
        self.shown = shown
        self.text = text
        self.start = start
        self.end = end

    @property
    def first(self) -> int:
        """The index of its first line."""
        return self.text.index(self.start)

    @property
    def last(self) -> int:
        return self.text.index(max(self.start, self.end - 1))

    @cached_property
    def words(self) -> Words:
        text, start, end = self.text.text, self.start, self.end
        left = text[max(start - 2 * READ, 0) : start][::-1]
        right = text[end : end + 2 * READ]
        return Words(
            own=_words(text[start:end]),
            head=_words(left[:READ].partition("\n")[0])[:REACH],
            tail=_words(right[:READ].partition("\n")[0])[:REACH],
            before=_words(left)[:REACH],
            after=_words(right)[:REACH],
        )


def unexplained(found: list[Match], gone: list[Match]) -> list[Match]:
    """The found matches that are left when each gone one has explained its like."""
    # Among equal copies, the one whose surroundings agree best is the old one.
    for level in range(LEVELS):
        if not found or not gone:
            break
        pool: dict[object, list[Match]] = {}
        for old in reversed(gone):
            pool.setdefault(_likeness(old, level), []).append(old)
        found = [m for m in found if not _take(pool.get(_likeness(m, level), []), m)]
        gone = [old for copies in pool.values() for old in reversed(copies)]
    return found


def _likeness(match: Match, level: int) -> object:
    """What two matches must share to be paired. Each level asks for less."""
    words = match.words
    surroundings = (
        (match.shown, words.before[:NEAR], words.after[:NEAR]),
        words.before[:NEAR],
        words.after[:NEAR],
        None,
    )
    return words.own, surroundings[level]


def _take(copies: list[Match], new: Match) -> bool:
    """Remove the last of the copies that is the same code as the new match."""
    for index in reversed(range(len(copies))[-TRIES:]):
        old = copies[index].words
        if _surrounds(old, new.words) and _surrounds(new.words, old):
            del copies[index]
            return True
    return False


def _surrounds(one: Words, other: Words) -> bool:
    """Do the words on one match's lines stand around the other match too?"""
    return other.before.startswith(one.head) and other.after.startswith(one.tail)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
