"""Judges a change against the list. Nothing here does I/O."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..rules import globs
from ..rules.model import Entry
from ..scan import search
from ..scan.changes import Comparison
from ..scan.model import ChangedFile, Hit
from . import points, ranking
from .points import Point


class Evidence(NamedTuple):
    """What is known of a change."""

    comparison: Comparison
    # Where names and files that it removed are still used.
    stale: Sequence[Hit] = ()
    # The ids of the entries whose `unless-ran` command came after the change.
    excused: Sequence[str] = ()


class Verdict(NamedTuple):
    findings: list[Hit]
    # The best come first. A review shows the first MAX_POINTS.
    points: list[Point]
    runaways: list[search.Runaway]


def judge(
    entries: list[Entry], index: ranking.Index | None, evidence: Evidence
) -> Verdict:
    """Without an index, entries that have no pattern are left out."""
    changed = changed_files(evidence.comparison)
    active = [entry for entry in entries if is_active(entry, changed, evidence)]
    forbidden = search.find(active, evidence.comparison, "forbid")
    added = search.find(active, evidence.comparison, "watch")
    removed = search.find(active, evidence.comparison, "watch-removed")
    runaways = forbidden.runaways + added.runaways + removed.runaways

    # The `files` of `still-used` say where a use counts, and not where the change is.
    stale = [x for x in evidence.stale if conditions_hold(x.entry, changed, evidence)]
    raised = points.by_entry([*added.hits, *removed.hits, *stale])
    if index is None:
        return Verdict(forbidden.hits, raised, runaways)
    # An entry whose pattern could not be run is left to the model to check.
    raised += points.plain(list({x.entry.id: x.entry for x in runaways}.values()))
    prose = [entry for entry in active if not entry.kinds]
    ranked = best_fits(entries, index, prose, changed)
    shown = points.arrange(raised, ranked, prose)
    return Verdict(forbidden.hits, shown, runaways)


def best_fits(
    entries: list[Entry],
    index: ranking.Index,
    prose: list[Entry],
    changed: list[ChangedFile],
) -> ranking.Ranked:
    """Rank some of the entries. An omission needs no words in common."""
    ids = {entry.id for entry in prose if not points.is_omission(entry)}
    positions = [n for n, entry in enumerate(entries) if entry.id in ids]
    if not positions:
        return ranking.Ranked([], set())
    return ranking.rank(entries, index, positions, changed)


def changed_files(comparison: Comparison) -> list[ChangedFile]:
    """The files that changed, with those whose lines could not be read."""
    unread = [ChangedFile(x.path, x.shown, 1, [], []) for x in comparison.skipped]
    return comparison.files + unread


def in_scope(entry: Entry, changed: list[ChangedFile]) -> list[ChangedFile]:
    return [file for file in changed if globs.matches(entry.get("files"), file.path)]


def is_active(entry: Entry, changed: list[ChangedFile], evidence: Evidence) -> bool:
    """Is the change in the entry's scope, and do all its conditions hold?"""
    scope = entry.get("files")
    is_touched = any(globs.matches(scope, file.path) for file in changed)
    return is_touched and conditions_hold(entry, changed, evidence)


def conditions_hold(
    entry: Entry, changed: list[ChangedFile], evidence: Evidence
) -> bool:
    if entry.id in evidence.excused:
        return False
    partners = entry.get("unless-changed")
    if partners and any(globs.matches(partners, file.path) for file in changed):
        return False
    if least := entry.get("min-lines"):
        lines = sum(len(file.added) for file in in_scope(entry, changed))
        return lines >= int(least[0])
    return True
