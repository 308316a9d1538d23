"""The lines that git may have brought into the work tree during a turn.

What a command said is no guide to that: a script, an alias or jj can run git.
So we ask git for every version of the changed files that it could have used,
in any branch, tag, stash or recent commit that the turn did not make.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from ... import git
from .calls import SECOND, Call, any_running
from .snapshot import Checkout, Snapshot
from .timeline import Incoming, Step

# How many of the newest tips and commits to look in.
MAX_TIPS = 1_000
MAX_COMMITS = 300
# How many of those tips to search for a file that has another name there.
MAX_RENAMING_TIPS = 10

# How the reflog begins for a commit of the work tree's own content.
WRITTEN = r"commit|[^:]*\(continue\)"
# How it begins where HEAD only moved to a commit that was there already.
VISITED = r"checkout|reset|clone|[^:]*\(start\)|.*Fast-forward$"


class Commits(NamedTuple):
    """The commits that matter to a turn, by who made them."""

    own: list[str]
    # Other people's commits that HEAD now has, or is about to get.
    merged: list[str]
    # Other people's commits that hold none of the turn's work.
    others: list[str]
    # Other people's commits on top of the turn's work, and the last of that work.
    on_top: dict[str, str]


def is_own(commit: git.Commit, action: str, fetched: bool, calls: list[Call]) -> bool:
    """Did the turn write this commit? `action` is the reflog's word on it."""
    if re.match(WRITTEN, action):
        return any_running(calls, commit.committed * SECOND)
    made_here = bool(action) and not re.match(VISITED, action)
    if action.startswith("revert") or (fetched and not made_here):
        return False
    # A rebase or a pick keeps the time at which the work was first committed.
    return any_running(calls, commit.authored * SECOND)


def sort_commits(
    checkout: Checkout, snapshots: list[Snapshot], calls: list[Call]
) -> Commits:
    top = checkout.top
    pending = git.pending(top)
    tips = all_tips(checkout, snapshots, pending)
    new = new_commits(top, tips, snapshots[0], calls)
    own = own_commits(checkout, new, calls)
    parents = [parent for commit in own for parent in commit.parents]
    merged = [checkout.status.head, *pending, *parents]

    commits = Commits([commit.id for commit in own], [], [], {})
    last_own = last_own_work(new, set(commits.own))
    for name in dict.fromkeys(filter(None, [*merged, *tips[:MAX_TIPS]])):
        if name not in last_own:
            commits.others.append(name)
        elif last_own[name] != name:
            commits.on_top[name] = last_own[name]
    commits.merged.extend(set(merged).intersection(commits.others))
    return commits


def all_tips(
    checkout: Checkout, snapshots: list[Snapshot], pending: list[str]
) -> list[str]:
    """Every commit that had a name at some point in the turn, newest first."""
    names = [checkout.status.head, "FETCH_HEAD", *pending]
    for snapshot in snapshots:
        names += [snapshot.head, *snapshot.tips]
    names += git.ask(checkout.top, "rev-parse", "--branches", "--remotes").split()
    return git.resolve(checkout.top, dict.fromkeys(names))


def new_commits(
    top: str, tips: list[str], first: Snapshot, calls: list[Call]
) -> list[git.Commit]:
    """The commits that were made since the turn began, by anyone."""
    known = {first.head, *first.tips}
    if known.issuperset(tips):
        return []
    began = min(call.start for call in calls if not call.foreign)
    names = [*tips, *(f"^{name}" for name in known if name)]
    return git.commits_since(top, names, began // SECOND - 1)


def last_own_work(new: list[git.Commit], own: set[str]) -> dict[str, str]:
    """For each commit that holds the turn's work, the last commit of that work."""
    found: dict[str, str] = {}
    for commit in new:
        inherited = [found[parent] for parent in commit.parents if parent in found]
        if commit.id in own:
            found[commit.id] = commit.id
        elif inherited:
            found[commit.id] = inherited[0]
    return found


def own_commits(
    checkout: Checkout, new: list[git.Commit], calls: list[Call]
) -> list[git.Commit]:
    if not new:
        return []
    top = checkout.top
    names = [*(commit.id for commit in new), "^FETCH_HEAD"]
    since = f"--max-age={min(commit.committed for commit in new)}"
    local = set(git.rev_list(top, names, since, "--not", "--remotes"))
    actions = git.arrivals(top) if checkout.status.head else {}
    return [
        commit
        for commit in new
        if is_own(commit, actions.get(commit.id, ""), commit.id not in local, calls)
    ]


def versions(
    checkout: Checkout, first: Snapshot, commits: Commits, paths: list[str]
) -> dict[str, Incoming]:
    """For each of some files, what other people's commits have of it."""
    if not paths:
        return {}
    known = known_blobs(checkout, first, commits, paths)
    applied = applied_changes(checkout.top, first, commits)
    ids: set[str] = set()
    for path in paths:
        ids.update(known[path], *applied[path])
    contents = git.blobs(checkout.top, ids)

    def read(blob: str) -> bytes:
        return contents[blob] or b""

    found = {}
    for path in paths:
        stored = list(filter(None, map(read, sorted(known[path]))))
        steps = [Step(read(old), read(new)) for old, new in sorted(applied[path])]
        found[path] = Incoming(stored, steps)
    return found


def known_blobs(
    checkout: Checkout, first: Snapshot, commits: Commits, paths: list[str]
) -> dict[str, set[str]]:
    """The versions of each file in other people's commits, and in the index."""
    top = checkout.top
    named = paths if len(paths) <= git.MAX_NAMED else git.within(top, checkout.root)
    tips = [name for name in commits.others if name != first.head]
    recent = git.rev_list(top, commits.others, f"-n{MAX_COMMITS}")
    changes = git.all_differences(top, recent, "", named)
    changes += git.all_differences(top, tips, first.head, named)
    changes += git.with_renames(top, tips[:MAX_RENAMING_TIPS], first.head)
    blobs: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        blobs[change.path].update([change.old, change.new])
        blobs[change.old_path].add(change.new)
    for path, state in first.dirty.items():
        blobs[path].update(state.stored)
    return blobs


def applied_changes(
    top: str, first: Snapshot, commits: Commits
) -> dict[str, set[tuple[str, str]]]:
    """The old and new blob of each change that other people's commits brought."""
    changes = git.with_renames(top, commits.merged, first.head)
    for commit, base in commits.on_top.items():
        changes += git.with_renames(top, [commit], base)
    pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for change in changes:
        pairs[change.path].add((change.old, change.new))
        pairs[change.old_path].add((change.old, change.new))
    return pairs
