"""Run the list's regexes, none of them for long."""

from __future__ import annotations

import re
import signal

from . import literals
from .entries import Entry

SECONDS = 1.0  # Of CPU time, for one pattern on one file, and again per MB.


class Runaway(Exception):
    """A pattern used up its time."""


class limit:
    """Raises Runaway in a block that runs too long for a text of this size."""

    installed = False

    def __init__(self, size: int = 0) -> None:
        self.seconds = SECONDS * (1 + size / 1e6)

    def __enter__(self) -> None:
        self.set(self.seconds)

    def __exit__(self, *error: object) -> None:
        self.set(0)

    def set(self, seconds: float) -> None:
        if not hasattr(signal, "setitimer"):
            # Windows: only the end of the process stops a regex.
            import faulthandler

            faulthandler.cancel_dump_traceback_later()
            if seconds:
                faulthandler.dump_traceback_later(seconds * 10, exit=True)
            return
        if not limit.installed:
            signal.signal(signal.SIGVTALRM, self.interrupt)
            limit.installed = True
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)

    def interrupt(self, *frame: object) -> None:
        raise Runaway


def regex(pattern: str) -> re.Pattern[str]:
    if pattern not in _compiled:  # re's own cache is smaller than some lists.
        _compiled[pattern] = re.compile(pattern, re.MULTILINE)
    return _compiled[pattern]


def candidates(entry: Entry, key: str, folded: str) -> list[str]:
    """The entry's patterns that could match a text."""
    found = []
    for pattern in entry.get(key):
        if pattern not in entry.needs:
            entry.needs[pattern] = literals.required(pattern)
        if literals.possible(entry.needs[pattern], folded):
            found.append(pattern)
    return found


_compiled: dict[str, re.Pattern[str]] = {}
