"""Runs the list's regexes, none of them for long."""

from __future__ import annotations

import signal
from functools import cache

from ..rules.model import Entry
from . import literals, matcher
from .matcher import Ranges
from .matcher import regex as regex

SECONDS = 1.0  # Of CPU time, for one pattern on one text, and again for each MB.


class TooSlow(Exception):
    """A pattern used up its time."""


def search(entry: Entry, key: str, text: str) -> bool:
    """Does any of the entry's patterns under that key match? May raise TooSlow."""
    possible = candidates(entry, key, literals.fold(text))
    return any(matches(pattern, text) for pattern in possible)


def candidates(entry: Entry, key: str, folded: str) -> list[str]:
    """The entry's patterns that could match a text, given as literals.fold(text)."""
    return [
        pattern
        for pattern in entry.get(key)
        if literals.possible(_needs(entry, pattern), folded)
    ]


def matches(pattern: str, text: str) -> bool:
    """Does one pattern match? May raise TooSlow, or re.error if it is no regex."""
    return bool(find(pattern, text, [(0, len(text))], []))


def find(pattern: str, text: str, windows: Ranges, skip: Ranges) -> Ranges:
    """The matches that lie in a window and do not start in a range to skip."""
    seconds = SECONDS * (1 + len(text) / 1e6)
    _install_handler()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return matcher.find(pattern, text, windows, skip)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _needs(entry: Entry, pattern: str) -> literals.Groups:
    if pattern in entry.needs:
        return entry.needs[pattern]
    return _required(pattern)


_required = cache(literals.required)


@cache
def _install_handler() -> None:
    def interrupt(number: int, frame: object) -> None:
        raise TooSlow

    signal.signal(signal.SIGVTALRM, interrupt)
