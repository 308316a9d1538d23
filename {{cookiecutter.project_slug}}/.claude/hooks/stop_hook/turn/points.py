"""Which entries a review shows, and in what order. Nothing here does I/O."""

from __future__ import annotations

from typing import NamedTuple

from ..rules.model import Entry
from ..scan.model import Hit

# The most entries that one review shows.
MAX_POINTS = 12
# Up to this many characters, a list is shown whole, whatever the change says.
SHORT_LIST = 4_000
# How many of the project's best-fitting entries come before the starters' hits.
LEADING = 3


class Point(NamedTuple):
    """An entry to check the change against, and the places that raised it."""

    entry: Entry
    hits: list[Hit]
    # It does not fit the change, and is shown only because it is new.
    only_new: bool = False


def by_entry(hits: list[Hit]) -> list[Point]:
    """One point for each entry."""
    points: dict[str, Point] = {}
    for hit in hits:
        points.setdefault(hit.entry.id, Point(hit.entry, [])).hits.append(hit)
    return list(points.values())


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


def in_order(fitting: list[Entry], regardless: list[Entry]) -> list[Entry]:
    """Merge the entries that fit with those that stay anyway. Starters go last."""
    newest_first = sorted(regardless, key=lambda entry: entry.age)
    aimed = [entry for entry in newest_first if is_aimed(entry)]
    # Entries that are aimed at the change may take half of the places.
    half = MAX_POINTS // 2
    merged = fitting[:half] + aimed + fitting[half:] + newest_first
    unique = {entry.id: entry for entry in merged}
    return sorted(unique.values(), key=lambda entry: entry.is_starter)


def arrange(
    raised: list[Point], fitting: list[Entry], candidates: list[Entry]
) -> list[Point]:
    """All the points, best first. A review shows the first MAX_POINTS.

    `raised` has the entries that a pattern raised. `candidates` has those with no
    pattern that are in scope, and `fitting` those of them that fit the change.
    """
    omissions = [entry for entry in candidates if is_omission(entry)]
    others = [entry for entry in candidates if not is_omission(entry)]
    ranked = in_order(fitting, shown_regardless(others))

    # Hits and omissions are evidence, and so have their places for certain.
    room = max(MAX_POINTS - len(raised) - len(omissions), 0)
    leading = min(LEADING, room, sum(not entry.is_starter for entry in ranked))
    own_hits = [point for point in raised if not point.entry.is_starter]
    starter_hits = [point for point in raised if point.entry.is_starter]
    following = ranked[leading:room] + omissions + ranked[room:]
    return own_hits + plain(ranked[:leading]) + starter_hits + plain(following)


def plain(entries: list[Entry]) -> list[Point]:
    return [Point(entry, []) for entry in entries]


def subjects(point: Point, paths: list[str]) -> set[str]:
    """What a review of a point covers: the entry, for each of the files."""
    entry = point.entry
    if point.only_new:
        return {entry.id}
    return {f"{entry.id} {path}" for path in paths}


def unreviewed(points: list[Point], paths: list[str], done: set[str]) -> list[Point]:
    """Leave out what words alone raised, if it was reviewed for these same files.

    The next best do not move up, since they fit worse.
    """
    return [
        point
        for point in points[:MAX_POINTS]
        if not (is_by_words(point) and subjects(point, paths) <= done)
    ]


def is_by_words(point: Point) -> bool:
    entry = point.entry
    return not (entry.kinds or is_omission(entry) or is_aimed(entry))
