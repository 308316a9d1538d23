"""The files that a turn's commands may have changed, and what they held before."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ... import files, git
from . import incoming, snapshot
from .calls import Call
from .snapshot import Checkout, Snapshot, State
from .timeline import NOTHING, Incoming


class Suspect(NamedTuple):
    # The file in each snapshot that tells of it, by the snapshot's time.
    earlier: dict[int, State]
    from_git: Incoming = NOTHING
    unmerged: bool = False


class Activity(NamedTuple):
    """What the turn's tools did."""

    calls: list[Call]
    edited: Collection[str]
    mentions_git: bool


def find(
    snapshots: list[Snapshot], roots: list[str], activity: Activity
) -> dict[str, Suspect]:
    """The suspects, by their absolute paths."""
    found = {}
    for checkout in reached(roots, activity.calls):
        found.update(in_checkout(checkout, history(checkout, snapshots), activity))
    return found


def reached(roots: list[str], calls: list[Call]) -> Iterator[Checkout]:
    places = {place for call in calls if call.is_own_command for place in call.places}
    for root in sorted(places):
        yield from snapshot.checkouts(root, roots)


def history(checkout: Checkout, snapshots: list[Snapshot]) -> list[Snapshot]:
    """A checkout's snapshots. The first tells how the turn found it."""
    earliest = snapshots[0]
    taken = [each for each in snapshots if each.top == checkout.top]
    if not (taken and taken[0].is_whole):
        # The turn has made this checkout, so it began empty.
        taken.insert(0, Snapshot(checkout.top, earliest.time, True, "", [], -1, {}))
    if files.inside(checkout.root, checkout.top):
        # Worktrees share their branches, so one that the turn reached late may
        # have the turn's own commits in its snapshot.
        taken[0] = taken[0]._replace(tips=[earliest.head, *earliest.tips])
    return taken


def in_checkout(
    checkout: Checkout, snapshots: list[Snapshot], activity: Activity
) -> dict[str, Suspect]:
    first = snapshots[0]
    paths = uncommitted(checkout, snapshots, activity.edited)
    from_git = {}
    if git_may_have_run(checkout, first, activity):
        commits = incoming.sort_commits(checkout, snapshots, activity.calls)
        paths = list(dict.fromkeys(paths + git.touched(checkout.top, commits.own)))
        from_git = incoming.versions(checkout, first, commits, paths)

    clean = as_committed(checkout, first, [x for x in paths if x not in first.dirty])
    found = {}
    for path in paths:
        earlier = {x.time: x.dirty[path] for x in snapshots if path in x.dirty}
        if path in clean:
            earlier[first.time] = State(files.Stamp(0, 0, 0, True), clean[path])
        unmerged = path in checkout.status.unmerged
        suspect = Suspect(earlier, from_git.get(path, NOTHING), unmerged)
        found[files.join(checkout.top, path)] = suspect
    return found


def uncommitted(
    checkout: Checkout, snapshots: list[Snapshot], edited: Collection[str]
) -> list[str]:
    """The files that were edited or dirty at some point, and touched in the turn."""
    top = checkout.top
    paths = [files.relative(file, top) for file in edited if files.top(file) == top]
    dirty = set(checkout.dirty).union(*(each.dirty for each in snapshots))
    for path in sorted(dirty.difference(paths)):
        then = snapshots[0].dirty.get(path)
        if then is None or was_touched(then.stamp, files.stamp(files.join(top, path))):
            paths.append(path)
    return paths


def was_touched(then: files.Stamp, now: files.Stamp) -> bool:
    return then != now and (then.exists or now.exists)


def git_may_have_run(checkout: Checkout, first: Snapshot, activity: Activity) -> bool:
    """Most turns never use git, and are spared the questions in incoming.py."""
    if not checkout.is_repo:
        return False
    if activity.mentions_git or checkout.status.head != first.head:
        return True
    return snapshot.index_written(checkout.top) != first.index_written


def as_committed(
    checkout: Checkout, first: Snapshot, paths: list[str]
) -> dict[str, bytes | None]:
    """What some files held at the first snapshot, in which they were clean."""
    top, status = checkout.top, checkout.status
    if not paths:
        return {}
    blobs = status.in_head()
    for change in git.differences(top, checkout.root, first.head, status.head):
        blobs[change.path] = change.old
    found = git.as_checked_out(top, {x: blobs[x] for x in paths if x in blobs})
    for path in set(paths).difference(blobs):
        # It is clean now too, and the same in both commits.
        found[path] = files.read(files.join(top, path))
    return found
