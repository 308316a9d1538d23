"""Judges a change against the list. Nothing here does I/O."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..rules import globs
from ..rules.model import Entry
from ..scan import search
from ..scan.changes import Comparison
from ..scan.model import ChangedFile, Hit
from . import ranking

# The most entries that one review shows.
MAX_POINTS = 12
# Up to this many characters, a list is shown whole, whatever the change says.
SHORT_LIST = 4_000


class Evidence(NamedTuple):
    """What is known of a change."""

    comparison: Comparison
    # Where names and files that it removed are still used.
    stale: Sequence[Hit] = ()
    # The ids of the entries whose `unless-ran` command came after the change.
    excused: Sequence[str] = ()


class Point(NamedTuple):
    """An entry to check the change against, and the places that raised it."""

    entry: Entry
    hits: list[Hit]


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
    ids = {entry.id for entry in active}
    forbidden = search.find(active, evidence.comparison, "forbid")
    added = search.find(active, evidence.comparison, "watch")
    removed = search.find(active, evidence.comparison, "watch-removed")
    runaways = forbidden.runaways + added.runaways + removed.runaways

    points = by_entry([*added.hits, *removed.hits, *evidence.stale])
    if index is None:
        return Verdict(forbidden.hits, points, runaways)
    # An entry whose pattern could not be run is left to the model to check.
    unchecked = {runaway.entry.id: runaway.entry for runaway in runaways}
    points += [Point(entry, []) for entry in unchecked.values()]
    prose = [n for n, x in enumerate(entries) if x.id in ids and not x.kinds]
    room = MAX_POINTS - len(points)
    points += [Point(x, []) for x in choose(entries, index, prose, changed, room)]
    return Verdict(forbidden.hits, points, runaways)


def changed_files(comparison: Comparison) -> list[ChangedFile]:
    """The files that changed, with those whose lines could not be read."""
    unread = [ChangedFile(x.path, x.shown, 1, [], []) for x in comparison.skipped]
    return comparison.files + unread


def in_scope(entry: Entry, changed: list[ChangedFile]) -> list[ChangedFile]:
    return [file for file in changed if globs.matches(entry.get("files"), file.path)]


def is_active(entry: Entry, changed: list[ChangedFile], evidence: Evidence) -> bool:
    """Is the change in the entry's scope, and do all its conditions hold?"""
    scope = entry.get("files")
    if not any(globs.matches(scope, file.path) for file in changed):
        return False
    if entry.id in evidence.excused:
        return False
    partners = entry.get("unless-changed")
    if partners and any(globs.matches(partners, file.path) for file in changed):
        return False
    if least := entry.get("min-lines"):
        lines = sum(len(file.added) for file in in_scope(entry, changed))
        return lines >= int(least[0])
    return True


def by_entry(hits: list[Hit]) -> list[Point]:
    """One point for each entry, with the project's own entries first."""
    points: dict[str, Point] = {}
    for hit in hits:
        points.setdefault(hit.entry.id, Point(hit.entry, [])).hits.append(hit)
    return sorted(points.values(), key=lambda point: point.entry.is_starter)


def is_short(entries: list[Entry]) -> bool:
    own = [entry for entry in entries if not entry.is_starter]
    return sum(len(entry.rule) for entry in own) <= SHORT_LIST


def is_omission(entry: Entry) -> bool:
    """Is the entry raised by something that the turn failed to do?"""
    return "unless-ran" in entry.keys or "unless-changed" in entry.keys


def is_aimed(entry: Entry) -> bool:
    """Has its author said which changes it is about?"""
    named = any(not glob.startswith("!") for glob in entry.get("files"))
    return named or "min-lines" in entry.keys


def shown_regardless(candidates: list[Entry]) -> list[Entry]:
    """The entries that stay even if they share no word with the change.

    Such a rule may well apply, so a short list is kept whole. Of a long one,
    there is room only for those that are aimed at this change.
    """
    if is_short(candidates):
        return candidates
    aimed = [entry for entry in candidates if is_aimed(entry)]
    return aimed if is_short(aimed) else []


def choose(
    entries: list[Entry],
    index: ranking.Index,
    candidates: list[int],
    changed: list[ChangedFile],
    room: int,
) -> list[Entry]:
    """The entries without a pattern to show, best first.

    An omission is evidence, and so has a place within `room`.
    """
    omissions = [entries[n] for n in candidates if is_omission(entries[n])]
    candidates = [n for n in candidates if not is_omission(entries[n])]
    regardless = shown_regardless([entries[n] for n in candidates])
    fitting = ranking.rank(entries, index, candidates, changed) if candidates else []
    ordered = fitting + sorted(regardless, key=lambda entry: entry.age)
    ordered = list({entry.id: entry for entry in ordered}.values())
    ordered.sort(key=lambda entry: entry.is_starter)
    cut = max(room - len(omissions), 0)
    return ordered[:cut] + omissions + ordered[cut:]
