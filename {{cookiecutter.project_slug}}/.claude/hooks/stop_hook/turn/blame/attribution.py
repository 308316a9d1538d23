"""What a turn changed.

The rule has two halves. A change is the turn's only if one of its tool calls
could have made it (calls.py). A line in that change counts only if it is new
against every version of its file that the turn did not write: the file as the
turn found it (suspects.py), as someone else saved it meanwhile (timeline.py),
and as git has it (incoming.py). This module puts that evidence together.
"""

from __future__ import annotations

import os
import re
import time
from collections import defaultdict
from typing import NamedTuple

from ... import files, git
from ...errors import Problem
from ...scan.model import FileChange
from ...scan.shell import effects
from .. import journal
from ..journal import AFTER_EDIT, JUDGED, Ended, Journal, Seen, Started
from ..session import Session
from . import calls, neighbours, snapshot, suspects, timeline
from .calls import Call
from .snapshot import State
from .suspects import Suspect
from .timeline import Moment

# How many files that only others changed are kept, in case lines moved.
MAX_BYSTANDERS = 200


class Attributed(NamedTuple):
    """One file's change, and what is known of the turn's part in it."""

    file: str
    change: FileChange
    # When the turn last changed it, or 0 if it did not.
    changed: int
    by_subagent: bool


class Attribution(NamedTuple):
    files: list[Attributed]
    # Why some changes could not be seen, if they could not.
    problem: str


class Turn(NamedTuple):
    """What is known of the turn as a whole."""

    session: Session
    journal: Journal
    roots: list[str]
    calls: list[Call]
    # The journal's notes on each file.
    seen: dict[str, list[Seen]]
    # The text of each command that may have written something.
    commands: list[str]


def attribute(session: Session, notes: Journal) -> Attribution:
    turn = gather(session, notes)
    suspected = {file: Suspect({}) for file in turn.seen}
    problem = ""
    try:
        suspected.update(changed_by_commands(turn))
    except Problem as error:
        problem = str(error)

    paths = [file for file in suspected if files.home(file, turn.roots)]
    contents = files.read_many(paths, git.MAX_FILES, git.MAX_TOTAL)
    own: list[Attributed] = []
    bystanders: list[Attributed] = []
    for file in paths:
        item = follow(turn, file, suspected[file], contents[file])
        (own if item.changed else bystanders).append(item)
    if not own:
        return Attribution([], problem)
    return Attribution(own + bystanders[:MAX_BYSTANDERS], problem)


def gather(session: Session, notes: Journal) -> Turn:
    roots = files.roots(session.project)
    now = time.time_ns() + calls.TICK
    commands = [each for each in calls.commands(notes) if may_write(each.start)]
    all_calls = calls.of_edits(notes) + neighbours.calls(session)
    for command in commands:
        end = calls.ended(command, notes, now)
        all_calls.append(calls.of_command(command, end, roots))
    seen = defaultdict(list)
    for note in notes.all(Seen):
        seen[note.file].append(note)
    texts = [command.start.command for command in commands]
    return Turn(session, notes, roots, all_calls, seen, texts)


def may_write(start: Started) -> bool:
    """A command with no text is some other tool, of which nothing is known."""
    return not start.command or effects.may_write(start.command, start.dialect)


def changed_by_commands(turn: Turn) -> dict[str, Suspect]:
    snapshots = snapshot.load_all(turn.session) if turn.commands else []
    if not snapshots:
        return {}
    mentions_git = any(re.search(r"\bgit\b", text) for text in turn.commands)
    activity = suspects.Activity(turn.calls, turn.seen, mentions_git)
    return suspects.find(snapshots, turn.roots, activity)


def follow(turn: Turn, file: str, suspect: Suspect, now: bytes | None) -> Attributed:
    """Line up all that is known of a file, and take the turn's part of it."""
    if suspect.unmerged and now:
        now = timeline.without_conflict_markers(now)
    state = State(files.stamp(file), now)
    moments = earlier_moments(turn, file, suspect)
    moments.append(moment(turn, file, time.time_ns(), state))
    work = timeline.split(moments, suspect.from_git)

    path, shown = turn.session.names(file, turn.roots)
    change = FileChange(path, shown, work.before, work.now, tuple(work.incoming))
    if not work.own:
        return Attributed(file, change, 0, False)
    changed = work.own[-1].changed
    if not state.stamp.exists:
        changed = deleted_at(turn, file, changed)
    by_subagent = any(each.author and each.author.subagent for each in work.own)
    return Attributed(file, change, changed, by_subagent)


def earlier_moments(turn: Turn, file: str, suspect: Suspect) -> list[Moment]:
    """Each time that the file was seen, since a Stop last judged it."""
    moments = [moment(turn, file, *pair) for pair in suspect.earlier.items()]
    judged = 0
    for seen in turn.seen.get(file, []):
        moments.append(noted_moment(turn, seen))
        if seen.why == JUDGED:
            judged = seen.time
    moments.sort(key=lambda each: each.time)
    return [each for each in moments if each.time >= judged]


def moment(turn: Turn, file: str, when: int, state: State) -> Moment:
    """Put a file's state together with the call that brought it about."""
    stamp = state.stamp
    root = files.home(file, turn.roots) or ""
    if not stamp.exists:
        deleter = calls.deleter(turn.calls, root, stamp.changed)
        return Moment(when, state.content, stamp.changed, deleter)
    author = calls.author(turn.calls, file, root, stamp.changed)
    only_moved = not calls.any_running(turn.calls, stamp.written)
    return Moment(when, state.content, stamp.changed, author, only_moved)


def noted_moment(turn: Turn, seen: Seen) -> Moment:
    content = journal.content_of(turn.session, seen)
    if seen.why == AFTER_EDIT:
        # The tool has said that it wrote the file, so no file time is needed.
        edit = Call(seen.time, seen.time, [seen.file], True, seen.subagent)
        return Moment(seen.time, content, seen.time - calls.TICK, edit)
    state = State(files.Stamp._make(seen.stamp), content)
    return moment(turn, seen.file, seen.time, state)


def deleted_at(turn: Turn, file: str, latest: int) -> int:
    """When a file was deleted, which is at `latest` if no command named it.

    A deletion is dated by its folder, which later writes also touch.
    """
    for end in reversed(turn.journal.all(Ended)):
        if os.path.basename(file) in end.command:
            return min(latest, end.time - calls.TICK)
    return latest
