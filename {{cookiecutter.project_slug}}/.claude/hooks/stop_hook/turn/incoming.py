"""The lines that git may have brought into the work tree during a turn.

What a command said is no guide to that: a script, an alias or jj can run git.
So we ask git for every version of the changed files that it could have used,
in any branch, tag, stash or recent commit that the turn did not make.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from .. import git
from .calls import SECOND, Call, any_running
from .snapshot import Checkout, Snapshot
from .timeline import Incoming, Step

# How many of the newest tips and commits to look in.
MAX_TIPS = 1_000
MAX_COMMITS = 300
# How many of those tips to search for a file that has another name there.
MAX_RENAMING_TIPS = 10
# Past this many files, git is asked about all of them and not each by name.
MAX_NAMED = 200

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
    top, head, first = checkout.top, checkout.status.head, snapshots[0]
    pending = git.pending(top)
    names = [head, first.head, "FETCH_HEAD", *pending]
    names += [tip for snapshot in snapshots for tip in snapshot.tips]
    names += git.ask(top, "rev-parse", "--branches", "--remotes").split()
    tips = git.resolve(top, dict.fromkeys(names))

    old = [f"^{name}" for name in (first.head, *first.tips) if name]
    began = min(call.start for call in calls if not call.foreign)
    new = git.commits_since(top, [*tips, *old], began // SECOND - 1)
    own = own_commits(checkout, new, calls)
    last_own: dict[str, str] = {}
    for commit in new:
        below = [last_own[parent] for parent in commit.parents if parent in last_own]
        if commit in own or below:
            last_own[commit.id] = commit.id if commit in own else below[0]

    parents = [parent for commit in own for parent in commit.parents]
    merged = [name for name in dict.fromkeys([head, *pending, *parents]) if name]
    sources = list(dict.fromkeys([*merged, *tips[:MAX_TIPS]]))
    built_on = {name: last_own[name] for name in sources if name in last_own}
    return Commits(
        own=[commit.id for commit in own],
        merged=[name for name in merged if name not in last_own],
        others=[name for name in sources if name not in last_own],
        on_top={name: base for name, base in built_on.items() if name != base},
    )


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
    top = checkout.top
    named = paths if len(paths) <= MAX_NAMED else git.within(top, checkout.root)
    recent = git.rev_list(top, commits.others, f"-n{MAX_COMMITS}")
    known = git.all_differences(top, recent, "", named)
    known += git.all_differences(top, commits.others, first.head, named)
    known += git.with_renames(top, commits.others[:MAX_RENAMING_TIPS], first.head)
    applied = git.with_renames(top, commits.merged, first.head)
    for commit, base in commits.on_top.items():
        applied += git.with_renames(top, [commit], base)

    blobs: dict[str, set[str]] = defaultdict(set)
    for change in known:
        blobs[change.path].update([change.old, change.new])
        blobs[change.old_path].add(change.new)
    for path in paths:
        if path in first.dirty:
            blobs[path].update(first.dirty[path].stored)
    steps: dict[str, set[git.Difference]] = defaultdict(set)
    for change in applied:
        steps[change.path].add(change)
        steps[change.old_path].add(change)
    return read(top, {path: (blobs[path], steps[path]) for path in paths})


def read(
    top: str, wanted: dict[str, tuple[set[str], set[git.Difference]]]
) -> dict[str, Incoming]:
    """Turn each file's blob ids into contents."""
    ids: set[str] = set()
    for blobs, changes in wanted.values():
        ids.update(blobs)
        ids.update(blob for change in changes for blob in (change.old, change.new))
    contents = git.blobs(top, ids)
    found = {}
    for path, (blobs, changes) in wanted.items():
        known = [contents[blob] or b"" for blob in sorted(blobs)]
        steps = [
            Step(contents[change.old] or b"", contents[change.new] or b"")
            for change in sorted(changes)
        ]
        found[path] = Incoming([content for content in known if content], steps)
    return found
