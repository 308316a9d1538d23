"""Judges past commits, each as if one turn had made it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from .. import files, git
from ..git import Difference
from ..rules.model import Entry, Rulebook
from ..scan import changes
from ..scan.model import Hit
from ..turn import ranking, verdict
from ..turn.points import MAX_POINTS
from . import check, past_uses, selection
from .terminal import progress

# The checks that a commit has no evidence for.
ON_COMMANDS = {"must-run", "deny-command"}
# The most commits that are in memory together.
MAX_BATCH = 200


class Commit(NamedTuple):
    id: str
    differences: list[Difference]
    # The bytes that reading both sides of its files takes.
    size: int


class History(NamedTuple):
    commits: list[Commit]
    # Why some commits were left out.
    notices: list[str]


class Judged(NamedTuple):
    id: str
    # The number of lines that are really new.
    added: int
    # An entry with no pattern has one hit, with the key "review".
    hits: list[Hit]
    # What could not be checked.
    notices: list[str]


def can_judge(entry: Entry) -> bool:
    only_on_commands = entry.kinds and ON_COMMANDS.issuperset(entry.kinds)
    return not only_on_commands and "unless-ran" not in entry.keys


def recent(project: str, top: str, most: int) -> History:
    """The project's newest commits. Merges only repeat them, and are left out."""
    head = git.commit_named(top, "HEAD")
    if not head:
        return History([], [])
    folder = git.pathspecs(git.within(top, project))
    flags = "--no-merges", "--full-history", f"--max-count={min(most, 10**9)}"
    ids = git.ask(top, "rev-list", *flags, head, "--", *folder).split()
    return read(project, top, ids)


def read(project: str, top: str, ids: list[str]) -> History:
    """What each commit changed, for those that this clone has whole."""
    notices = []
    # The oldest commits of a shallow clone only seem to have added every file.
    shallow = git.ask(top, "rev-parse", "--git-path", "shallow").rstrip("\n")
    edge = set(files.text(os.path.join(top, shallow)).split())
    if not edge.isdisjoint(ids):
        notices.append(
            "this clone is shallow, so its oldest commit has no parent to be judged "
            "against. For more history, run `git fetch --unshallow`"
        )
    changed = differences(project, top, [x for x in ids if x not in edge])
    blobs = {blob for found in changed.values() for blob in blobs_of(found)}
    sizes = git.blob_sizes(top, list(blobs), fetch=False)
    commits = [
        Commit(name, found, size_of(found, sizes))
        for name, found in changed.items()
        if blobs_of(found) <= sizes.keys()
    ]
    if lacking := len(changed) - len(commits):
        notices.append(
            f"this partial clone lacks the files of {lacking:,} of these commits, "
            "which were left out. `git fetch --refetch --no-filter` gets them"
        )
    return History(commits, notices)


def differences(project: str, top: str, ids: list[str]) -> dict[str, list[Difference]]:
    command = "diff-tree -r --stdin --root --always --no-renames"
    fields = iter(git.records(top, command, git.within(top, project), git.lines(ids)))
    # A commit's id is followed by two fields for each file: a record and a path.
    raw: dict[str, list[str]] = {}
    current: list[str] = []
    for field in fields:
        if field.startswith(":"):
            current += [field, next(fields)]
        else:
            current = raw.setdefault(field, [])
    return {name: git.read_differences(records) for name, records in raw.items()}


def blobs_of(found: list[Difference]) -> set[str]:
    return {blob for change in found for blob in (change.old, change.new) if blob}


def size_of(found: list[Difference], sizes: dict[str, int]) -> int:
    return sum(sizes.get(change.old, 0) + sizes.get(change.new, 0) for change in found)


def batches(commits: list[Commit]) -> Iterator[list[Commit]]:
    """Runs of commits that one call of git can read. A huge one is alone."""
    batch: list[Commit] = []
    size = 0
    for commit in commits:
        is_full = len(batch) == MAX_BATCH or size + commit.size > git.MAX_TOTAL
        if batch and is_full:
            yield batch
            batch, size = [], 0
        batch.append(commit)
        size += commit.size
    if batch:
        yield batch


def compare(
    project: str, top: str, rulebook: Rulebook, batch: list[Commit]
) -> dict[str, changes.Comparison]:
    readable = [x for commit in batch for x in commit.differences[: git.MAX_FILES]]
    blobs = git.blobs(top, blobs_of(readable))
    comparisons = {}
    for commit in batch:
        found = selection.with_contents(project, top, commit.differences, blobs)
        theirs = [change for change in found if not rulebook.owns(change.path)]
        comparisons[commit.id] = changes.compare(theirs)
    return comparisons


def evidence_of(
    project: str, top: str, rulebook: Rulebook, commits: list[Commit]
) -> Iterator[verdict.Evidence]:
    """What is known of each commit in turn, with only one batch in memory."""
    for batch in batches(commits):
        comparisons = compare(project, top, rulebook, batch)
        uses = past_uses.find(project, top, rulebook, comparisons)
        for name, comparison in comparisons.items():
            yield verdict.Evidence(comparison, uses.get(name, []))


def judge(project: str, top: str, rulebook: Rulebook, history: History) -> list[Judged]:
    """Where the entries would have fired, newest commit first."""
    index = ranking.build_index(rulebook.entries)
    excused = [entry.id for entry in rulebook.entries if not can_judge(entry)]
    known = evidence_of(project, top, rulebook, history.commits)
    judged = []
    for commit in progress(history.commits, "Commit"):
        evidence = next(known)._replace(excused=excused)
        comparison = evidence.comparison
        result = verdict.judge(rulebook.entries, index, evidence)
        added = sum(len(file.added) for file in comparison.files)
        skipped = [change.shown for change in comparison.skipped]
        notices = check.limits_met(result.runaways, skipped)
        judged.append(Judged(commit.id, added, hits_of(result, comparison), notices))
        # A pattern that runs away would cost its whole time limit on each commit.
        excused += [runaway.entry.id for runaway in result.runaways]
    return judged


def hits_of(result: verdict.Verdict, comparison: changes.Comparison) -> list[Hit]:
    """All that Stop would show. A point with no place gets the first in its scope."""
    hits = result.findings + [hit for point in result.points for hit in point.hits]
    changed = verdict.changed_files(comparison)
    for point in result.points[:MAX_POINTS]:
        if not point.entry.kinds:
            file = verdict.in_scope(point.entry, changed)[0]
            hits.append(Hit(point.entry, "review", file.shown, file.line))
    return hits
