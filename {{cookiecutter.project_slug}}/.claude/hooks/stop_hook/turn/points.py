"""Which entries a review shows, and in what order. Nothing here does I/O."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..rules.model import Entry
from ..scan.model import Hit

if TYPE_CHECKING:
    from .ranking import Ranked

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
    # It has only a few words in common with the change, or is merely new. It joins
    # a review, but is no reason to have one.
    is_faint: bool = False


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


def is_by_words(entry: Entry) -> bool:
    """Can nothing but its words tell whether the entry applies?"""
    return not (entry.kinds or is_omission(entry) or is_aimed(entry))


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
    # Lists repeat themselves, and one place is enough for a rule. It goes to a copy
    # that is aimed at the change, if there is one.
    unique: dict[str, Entry] = {}
    for entry in merged:
        first = unique.setdefault(entry.rule, entry)
        if is_aimed(entry) and not is_aimed(first):
            unique[entry.rule] = entry
    return sorted(unique.values(), key=lambda entry: entry.is_starter)


def arrange(
    raised: list[Point], ranked: Ranked, candidates: list[Entry]
) -> list[Point]:
    """All the points, best first. A review shows the first MAX_POINTS.

    `raised` has the entries that a pattern raised. `candidates` has those with no
    pattern that are in scope, and `ranked` those of them that fit the change.
    """
    omissions = [entry for entry in candidates if is_omission(entry)]
    others = [entry for entry in candidates if not is_omission(entry)]
    regardless = shown_regardless(others)
    firm = ranked.close.union(entry.id for entry in regardless)
    ordered = [
        Point(entry, [], is_faint=is_by_words(entry) and entry.id not in firm)
        for entry in in_order(ranked.entries, regardless)
    ]
    return with_evidence(ordered, raised, plain(omissions))


def with_evidence(
    ordered: list[Point], raised: list[Point], omissions: list[Point]
) -> list[Point]:
    """Hits and omissions are evidence, and so have their places for certain."""
    room = max(MAX_POINTS - len(raised) - len(omissions), 0)
    leading = min(LEADING, room, sum(not point.entry.is_starter for point in ordered))
    own_hits = [point for point in raised if not point.entry.is_starter]
    starter_hits = [point for point in raised if point.entry.is_starter]
    following = ordered[leading:room] + omissions + ordered[room:]
    return own_hits + ordered[:leading] + starter_hits + following


def plain(entries: list[Entry]) -> list[Point]:
    return [Point(entry, []) for entry in entries]


def subjects(points: list[Point], paths: list[str]) -> set[str]:
    """What a review covers: each entry that is not faint, for each of the files."""
    firm = [point.entry for point in points[:MAX_POINTS] if not point.is_faint]
    return {f"{entry.id} {path}" for entry in firm for path in paths}


def calls_for_review(points: list[Point], paths: list[str], done: set[str]) -> bool:
    """Is some point of a long list worth a model call?

    One that only words raised is not, if it is faint, or if it is among the
    subjects that earlier reviews have `done`.
    """
    if not all(is_by_words(point.entry) for point in points[:MAX_POINTS]):
        return True
    return not subjects(points, paths) <= done
