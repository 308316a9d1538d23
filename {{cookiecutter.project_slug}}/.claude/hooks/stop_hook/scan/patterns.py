"""Runs the list's regexes, none of them for long.

A timer's signal interrupts a regex that runs away. Windows has no such timer,
and no thread can run beside a regex, so there a child process does the matching.
"""

from __future__ import annotations

import atexit
import marshal
import signal
import sys
from functools import cache
from typing import TYPE_CHECKING

from ..rules.model import Entry
from . import literals, matcher
from .matcher import Ranges
from .matcher import regex as regex

if TYPE_CHECKING:
    from subprocess import Popen

SECONDS = 1.0  # Of CPU time, for one pattern on one text, and again for each MB.
PATIENCE = 3  # The child's limit is this much longer, since it goes by the clock.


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
    if not hasattr(signal, "setitimer"):
        regex(pattern)  # A pattern that is no regex raises here, not in the child.
        return _ask_child(seconds * PATIENCE, (pattern, text, windows, skip))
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


def _ask_child(seconds: float, request: tuple[str, str, Ranges, Ranges]) -> Ranges:
    child = _child()
    assert child.stdin and child.stdout
    try:
        marshal.dump((seconds, request), child.stdin)
        child.stdin.flush()
        # The wait is for the byte before the answer, because marshal on some
        # Pythons turns an interrupt into an EOFError.
        child.stdout.read(1)
        found: Ranges = marshal.load(child.stdout)
    except BaseException as error:
        # Its answer will never be read, so the next pattern needs a new child.
        _child.cache_clear()
        _end(child)
        if isinstance(error, EOFError):
            raise TooSlow from None
        raise
    return found


@cache
def _child() -> Popen[bytes]:
    """A process that runs matcher.py, and ends itself if a pattern runs away."""
    from subprocess import DEVNULL, PIPE, Popen

    command = [sys.executable, "-I", "-S", matcher.__file__]
    child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    atexit.register(_end, child)
    return child


def _end(child: Popen[bytes]) -> None:
    child.kill()
    child.wait()
