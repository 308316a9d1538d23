"""When the turn's tools were running, and so which changes they could have made.

A file's change belongs to the shortest call that was running at the time, in
any session. If no call was, it is the user's. Times are in nanoseconds.
"""

from __future__ import annotations

import os
from typing import NamedTuple

from ... import files
from ...events import BACKGROUND
from ..journal import (
    AFTER_EDIT,
    BEFORE_EDIT,
    Closed,
    Ended,
    Interrupted,
    Journal,
    Seen,
    Started,
)

SECOND = 10**9
# File times lag the clock, by a tick of the kernel at most.
TICK = 10_000_000
# The longest that an agent is taken to need to report the end of a command.
DELAY = 2 * SECOND


class Command(NamedTuple):
    """A command that ran. A background one may have ended a second time."""

    start: Started
    ends: list[Ended]


class Call(NamedTuple):
    """A stretch of time in which a tool could write."""

    start: int
    # This is 0 for another session's command that has not ended yet.
    end: int
    # An edit's file, or the worktrees that a command reached.
    places: list[str]
    is_edit: bool
    subagent: str = ""
    # It is another session's.
    foreign: bool = False

    @property
    def is_own_command(self) -> bool:
        return not (self.foreign or self.is_edit)

    def was_running(self, time: int) -> bool:
        # Git, and some file systems, round times down to the second.
        lag = SECOND if time % SECOND == 0 else TICK
        has_ended = 0 < self.end < time + TICK // 2
        return self.start - lag <= time and not has_ended

    def length(self, time: int) -> int:
        """How long it ran. Of one that has not ended, how long it had run by then."""
        return (self.end or time) - self.start


def commands(journal: Journal) -> list[Command]:
    """Pair starts with ends. A command that never ended was refused."""
    latest: dict[str, Command] = {}
    found = []
    for note in journal.notes:
        if isinstance(note, Started):
            found.append(Command(note, []))
            latest[note.call or note.command] = found[-1]
        elif isinstance(note, Ended) and (note.call or note.command) in latest:
            latest[note.call or note.command].ends.append(note)
    return [command for command in found if command.ends]


def began(command: Command) -> int:
    """When a command began to run, which is after any wait for permission."""
    end = command.ends[0]
    if end.seconds is None:
        return command.start.time
    return max(command.start.time, end.time - int(end.seconds * SECOND) - DELAY)


def ended(command: Command, journal: Journal, now: int) -> int:
    """When it ended. One in the background counts until its turn ends."""
    first, *later = command.ends
    if first.outcome != BACKGROUND:
        return first.time
    closings: list[Closed | Interrupted | Ended] = [
        *journal.all(Closed),
        *journal.all(Interrupted),
        *later,
    ]
    return min([now, *(x.time for x in closings if x.time > first.time - TICK)])


def reached(cwd: str, command: str, roots: list[str]) -> list[str]:
    """The worktree that a command runs in, and any other that it names.

    Looking at them all would blame it for what other agents do in theirs.
    """
    found = [files.home(cwd, roots) or roots[-1]]
    if len(roots) == 1:
        return found
    for root in roots:
        top = files.top(root) or root
        names = [top, files.relative(top, cwd), f"cd {os.path.basename(top)} "]
        if root not in found and any(name in command for name in names):
            found.append(root)
        # A worktree's path may begin with that of the checkout which holds it.
        command = command.replace(top, "")
    return found


def of_command(command: Command, end: int, roots: list[str]) -> Call:
    start = command.start
    places = reached(start.cwd, start.command, roots)
    return Call(began(command), end, places, False, start.subagent)


def of_edits(journal: Journal) -> list[Call]:
    planned: dict[str, int] = {}
    found = []
    for seen in journal.all(Seen):
        if seen.why == BEFORE_EDIT:
            planned[seen.file] = seen.time
        elif seen.why == AFTER_EDIT and seen.file in planned:
            start = planned[seen.file]
            found.append(Call(start, seen.time, [seen.file], True, seen.subagent))
    return found


def author(calls: list[Call], file: str, root: str, time: int) -> Call | None:
    """The call of this turn that changed a file at that time, if one did."""
    able = [call for call in calls if file in call.places or root in call.places]
    return shortest_running(able, time)


def deleter(calls: list[Call], root: str, time: int) -> Call | None:
    """The call that deleted a file, going by when its folder last changed.

    A later edit in that folder moves the time on, and then the last command
    before that edit stands in.
    """
    running = shortest_running(calls, time)
    if running is None or not running.is_edit:
        return running
    for call in reversed(calls):
        if call.is_own_command and root in call.places and call.start < running.start:
            return call
    return None


def shortest_running(calls: list[Call], time: int) -> Call | None:
    """None if no call was running, or if the shortest is another session's."""
    running = [call for call in calls if call.was_running(time)]
    shortest = min(running, key=lambda call: call.length(time), default=None)
    return None if shortest is None or shortest.foreign else shortest


def any_running(calls: list[Call], time: int) -> bool:
    """Was any call of this turn running at that time?"""
    return any(call.was_running(time) for call in calls if not call.foreign)
