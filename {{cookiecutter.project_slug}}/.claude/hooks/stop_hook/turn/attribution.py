"""What a turn changed.

The rule has two halves. A change is the turn's only if one of its tool calls
could have made it (calls.py). A line in that change counts only if it is new
against every version of its file that the turn did not write: the file as the
turn found it, as someone else saved it meanwhile (timeline.py), and as git has
it (incoming.py). This module gathers the evidence for each file.
"""

from __future__ import annotations

import os
import time
from collections import defaultdict
from typing import NamedTuple

from .. import files, git
from ..errors import Problem
from ..scan.model import FileChange
from . import calls, incoming, journal, neighbours, snapshot, timeline
from .calls import Call
from .journal import JUDGED, Journal, Seen, Started
from .session import Session
from .snapshot import Checkout, Snapshot
from .timeline import NOTHING, Incoming, Moment

# How many files that only others changed are read, in case lines moved.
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
    # Why some changes could not be seen.
    problems: list[str]


class Turn(NamedTuple):
    """What is known of the turn as a whole."""

    session: Session
    journal: Journal
    roots: list[str]
    calls: list[Call]
    # The journal's notes on each file.
    seen: dict[str, list[Seen]]


class Suspect(NamedTuple):
    """A file that may have changed, and what snapshots and git know of it."""

    earlier: list[Moment]
    from_git: Incoming = NOTHING
    unmerged: bool = False


def attribute(session: Session, notes: Journal) -> Attribution:
    roots = files.roots(session.project)
    own_calls = calls.of_turn(notes, roots, time.time_ns() + calls.TICK)
    seen = defaultdict(list)
    for note in notes.all(Seen):
        seen[note.file].append(note)
    turn = Turn(session, notes, roots, own_calls + neighbours.calls(session), seen)

    suspects = {file: Suspect([]) for file in seen}
    problems = []
    try:
        for checkout, snapshots in commanded(turn):
            suspects.update(suspects_in(turn, checkout, snapshots))
    except Problem as problem:
        problems.append(str(problem))

    paths = [file for file in suspects if files.home(file, roots)]
    contents = files.read_many(paths, git.MAX_FILES, git.MAX_TOTAL)
    found = [follow(turn, file, suspects[file], contents[file]) for file in paths]
    own = [item for item in found if item.changed]
    bystanders = [item for item in found if not item.changed]
    return Attribution(own + bystanders[:MAX_BYSTANDERS] if own else [], problems)


def commanded(turn: Turn) -> list[tuple[Checkout, list[Snapshot]]]:
    """Each checkout that a command could reach, with its snapshots."""
    own = [call for call in turn.calls if not (call.foreign or call.is_edit)]
    reached = {root for call in own for root in call.places}
    snapshots = snapshot.load_all(turn.session) if reached else []
    if not snapshots:
        return []
    earliest = snapshots[0]
    found = []
    for root in sorted(reached):
        for checkout in snapshot.checkouts(root, turn.roots):
            taken = [x for x in snapshots if x.top == checkout.top]
            if not taken:  # The turn has made this checkout.
                taken = [Snapshot(checkout.top, earliest.time, "", [], -1, {})]
            if files.inside(root, checkout.top):
                # Worktrees share their branches, so one that the turn reached
                # late may have had the turn's own commits in its snapshot.
                taken[0] = taken[0]._replace(tips=[earliest.head, *earliest.tips])
            found.append((checkout, taken))
    return found


def suspects_in(
    turn: Turn, checkout: Checkout, snapshots: list[Snapshot]
) -> dict[str, Suspect]:
    """The files of one checkout that a command may have changed."""
    top, first = checkout.top, snapshots[0]
    paths = [*checkout.dirty, *(path for x in snapshots for path in x.dirty)]
    edited = [file for file in turn.seen if files.top(file) == top]
    paths += [files.relative(file, top) for file in edited]
    commits = None
    if git_may_have_run(turn, checkout, first):
        commits = incoming.sort_commits(checkout, snapshots, turn.calls)
        paths += git.touched(top, commits.own)
    paths = [x for x in dict.fromkeys(paths) if not unchanged(turn, top, x, first)]
    if not paths:
        return {}

    from_git = incoming.versions(checkout, first, commits, paths) if commits else {}
    clean = as_committed(checkout, first, [x for x in paths if x not in first.dirty])
    found = {}
    for path in paths:
        file = files.join(top, path)
        earlier = [Moment(first.time, clean[path])] if path in clean else []
        for taken in snapshots:
            if dirty := taken.dirty.get(path):
                earlier.append(moment(turn, file, taken.time, dirty))
        unmerged = path in checkout.status.unmerged
        found[file] = Suspect(earlier, from_git.get(path, NOTHING), unmerged)
    return found


def git_may_have_run(turn: Turn, checkout: Checkout, first: Snapshot) -> bool:
    """Most turns never use git, and are spared the questions in incoming.py."""
    if not checkout.is_repo:
        return False
    if checkout.status.head != first.head:
        return True
    if snapshot.index_written(checkout.top) != first.index_written:
        return True
    return any("git" in note.command for note in turn.journal.all(Started))


def unchanged(turn: Turn, top: str, path: str, first: Snapshot) -> bool:
    """Was a file uncommitted at the start, and has nobody touched it since?"""
    file = files.join(top, path)
    if path not in first.dirty or file in turn.seen:
        return False
    then, now = first.dirty[path].stamp, files.stamp(file)
    return then == now or not (then.exists or now.exists)


def as_committed(
    checkout: Checkout, first: Snapshot, paths: list[str]
) -> dict[str, bytes | None]:
    """What some files held at the first snapshot, in which they were clean."""
    top, status = checkout.top, checkout.status
    blobs = dict.fromkeys(status.untracked, "")
    blobs.update({path: change.old for path, change in status.tracked.items()})
    moved = git.differences(top, checkout.root, first.head, status.head)
    blobs.update({change.path: change.old for change in moved})
    # A file that is clean now too, in the same commit, is as it was.
    found = {x: files.read(files.join(top, x)) for x in paths if x not in blobs}
    wanted = {path: blobs[path] for path in paths if path in blobs}
    contents = git.blobs(top, wanted.values())
    found.update({path: contents[blob] for path, blob in wanted.items()})
    # What a filter stores is not what the file held, so that is not known.
    stored = [path for path, blob in wanted.items() if blob]
    found.update(dict.fromkeys(git.filtered(top, stored)))
    return found


def moment(turn: Turn, file: str, when: int, state: snapshot.Dirty) -> Moment:
    """Put a file's state together with the call that brought it about."""
    stamp = state.stamp
    root = files.home(file, turn.roots) or ""
    author = calls.author(turn.calls, file, root, stamp)
    only_moved = stamp.exists and not calls.any_running(turn.calls, stamp.written)
    return Moment(when, state.content, stamp.changed, author, only_moved)


def noted_moment(turn: Turn, seen: Seen) -> Moment:
    content = journal.content_of(turn.session, seen)
    if seen.why == journal.AFTER_EDIT:
        # The tool has said that it wrote the file, so no clock is needed.
        edit = Call(seen.time, seen.time, [seen.file], True, seen.subagent)
        return Moment(seen.time, content, seen.time - calls.TICK, edit)
    state = snapshot.Dirty(files.Stamp._make(seen.stamp), content, ())
    return moment(turn, seen.file, seen.time, state)


def follow(turn: Turn, file: str, suspect: Suspect, now: bytes | None) -> Attributed:
    """Line up all that is known of a file, and take the turn's part of it."""
    notes = turn.seen.get(file, [])
    judged = max((note.time for note in notes if note.why == JUDGED), default=0)
    moments = suspect.earlier + [noted_moment(turn, note) for note in notes]
    moments = sorted((x for x in moments if x.time >= judged), key=lambda x: x.time)
    if suspect.unmerged and now:
        now = timeline.without_conflict_markers(now)
    state = snapshot.Dirty(files.stamp(file), now, ())
    moments.append(moment(turn, file, time.time_ns(), state))
    work = timeline.split(moments, suspect.from_git)

    path, shown = turn.session.names(file, turn.roots)
    change = FileChange(path, shown, work.before, work.now, tuple(work.incoming))
    if not work.own:
        return Attributed(file, change, 0, False)
    last = work.own[-1]
    changed = last.changed if state.stamp.exists else deleted_at(turn, file, last)
    by_subagent = any(x.author and x.author.subagent for x in work.own)
    return Attributed(file, change, changed, by_subagent)


def deleted_at(turn: Turn, file: str, last: Moment) -> int:
    """A folder's time moves on, so go by the last command that named the file."""
    name = os.path.basename(file)
    ends = [x.time for x in turn.journal.all(journal.Ended) if name in x.command]
    return min([last.changed, *(end - calls.TICK for end in ends[-1:])])
