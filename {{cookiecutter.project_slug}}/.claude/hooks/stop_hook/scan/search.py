"""Finds where the list's patterns match: in what is new, or in a whole file."""

from __future__ import annotations

from binascii import crc32
from collections import Counter
from typing import NamedTuple

from ..rules import globs
from ..rules.model import Entry
from . import accepted, layout, literals, moves, patterns, text
from .changes import Comparison
from .diff import Pair
from .matcher import Ranges
from .model import Hit
from .moves import Match
from .text import Text

STRIKES = 2  # Files on which an entry may run away before it is given up.
LOOKUPS = 500  # Matches in a file that are looked up in its earlier versions.
REMOVAL = "watch-removed"


class Runaway(NamedTuple):
    """A file in which an entry was not checked, because it ran too long."""

    entry: Entry
    path: str


class Found(NamedTuple):
    hits: list[Hit]
    runaways: list[Runaway]


class Query(NamedTuple):
    """The search for one entry's patterns under one key."""

    entry: Entry
    key: str
    # The files in which it has run away so far.
    slow: list[str]


def find(entries: list[Entry], comparison: Comparison, key: str) -> Found:
    """The hits that a change added. For `watch-removed`, those that it took away."""
    if not comparison.files:
        return Found([], [])
    pairs, incoming = comparison.pairs, comparison.incoming
    if key == REMOVAL:
        pairs, incoming = [pair.reversed() for pair in pairs], []
    changed = {file.shown for file in comparison.files}
    folded = "".join([pair.new.folded for pair in pairs])
    hits, runaways = [], []
    for entry in entries:
        if patterns.candidates(entry, key, folded):
            query = Query(entry, key, [])
            matches = _new_matches(query, pairs, incoming)
            hits += _hits(query, [m for m in matches if m.shown in changed], pairs)
            runaways += _runaways(query)
    return Found(sorted(hits, key=lambda hit: (hit.path, hit.line)), runaways)


def find_in_file(
    entries: list[Entry], path: str, content: bytes | str, key: str
) -> Found:
    """The hits in all of a file."""
    entries = _in_scope([entry for entry in entries if key in entry.keys], path)
    if not entries:
        return Found([], [])
    whole = text.read(path, content)
    folded = literals.fold(whole.text)
    hits, runaways = [], []
    for entry in entries:
        if possible := patterns.candidates(entry, key, folded):
            query = Query(entry, key, [])
            matches = _matches(query, possible, path, whole, [(0, len(whole.text))])
            hits += _hits(query, matches, [])
            runaways += _runaways(query)
    return Found(sorted(hits, key=lambda hit: hit.line), runaways)


def acceptances(comparison: Comparison) -> list[str]:
    """The "path:line" of each `mistake-ok` that the change added."""
    pattern = accepted.MARKER + r"\s*:"
    keys, needs = {"watch": [pattern]}, {pattern: [[accepted.MARKER]]}
    entry = Entry(accepted.MARKER, "", "", "", "", 0, 0, "", keys, needs)
    return [f"{hit.path}:{hit.line}" for hit in find([entry], comparison, "watch").hits]


def _in_scope(entries: list[Entry], path: str) -> list[Entry]:
    """Whole sections share a scope, so each scope is tried once."""
    scopes = {tuple(entry.get("files")) for entry in entries}
    covering = {scope for scope in scopes if globs.matches(list(scope), path)}
    return [entry for entry in entries if tuple(entry.get("files")) in covering]


def _new_matches(query: Query, pairs: list[Pair], incoming: list[Pair]) -> list[Match]:
    """The matches in the edits that did not move, come in or get reformatted."""
    covered = [pair for pair in pairs if _covers(query, pair)]
    found = [match for pair in covered for match in _edited(query, pair)]
    if not found:
        return []
    gone = [match for pair in pairs for match in _edited(query, pair.reversed())]
    found = moves.unexplained(found, gone + _brought(query, incoming))
    # Where the old side could not be searched, a match may well be old.
    found = [match for match in found if match.shown not in query.slow]
    return _without_reformatted(found, pairs, incoming)


def _covers(query: Query, pair: Pair) -> bool:
    was_created = query.key != REMOVAL and not pair.old.text.text
    if was_created and query.entry.get("in") == ["existing"]:
        return False
    return globs.matches(query.entry.get("files"), pair.new.text.path)


def _brought(query: Query, incoming: list[Pair]) -> list[Match]:
    """The matches that came in. Versions that add one at the same place count once."""
    found = {}
    for pair in incoming:
        copies: Counter[object] = Counter()
        added = _edited(query, pair)
        if added:
            added = moves.unexplained(added, _edited(query, pair.reversed()))
        for match in added:
            place = pair.shown, pair.new.places[match.first], _identity(match)
            copies[place] += 1
            found[place, copies[place]] = match
    return list(found.values())


def _without_reformatted(
    found: list[Match], pairs: list[Pair], incoming: list[Pair]
) -> list[Match]:
    """Leave out old code that began or ceased to match only by being formatted."""
    earlier = {pair.shown: [pair.old] for pair in pairs}
    for pair in incoming:
        earlier.setdefault(pair.shown, []).append(pair.new)
    tried: Counter[str] = Counter()
    new = []
    for match in found:
        tried[match.shown] += 1
        sides = earlier[match.shown] if tried[match.shown] <= LOOKUPS else []
        if not any(layout.has(s, match.text, match.start, match.end) for s in sides):
            new.append(match)
    return new


def _edited(query: Query, pair: Pair) -> list[Match]:
    """The matches on the new side that touch a line which changed."""
    side = pair.new
    possible = patterns.candidates(query.entry, query.key, side.folded)
    found = _matches(query, possible, pair.shown, side.text, side.windows)
    return [match for match in found if not side.is_intact(match.first, match.last)]


def _matches(
    query: Query, possible: list[str], shown: str, version: Text, windows: Ranges
) -> list[Match]:
    if not version.text or shown in query.slow:
        return []
    if len(query.slow) >= STRIKES:
        return []
    if query.entry.get("in") == ["code"] and version.is_minified:
        return []
    ranges: Ranges = []
    try:
        for pattern in possible:
            found = patterns.find(pattern, version.text, windows, [])
            # Comments and strings are costly to find, so they wait for a match.
            if found and (skip := _ignored(query.entry, version)):
                found = patterns.find(pattern, version.text, windows, skip)
            ranges += found
    except patterns.TooSlow:
        query.slow.append(shown)
        return []
    return [Match(shown, version, start, end) for start, end in sorted(ranges)]


def _ignored(entry: Entry, version: Text) -> Ranges:
    """Where the entry's `in` key lets no match start."""
    if entry.get("in") in (["code"], ["existing"]):
        return [(span.start, span.end) for span in version.spans]
    if entry.get("in") == ["unfenced"]:
        return version.fences
    return []


def _hits(query: Query, matches: list[Match], pairs: list[Pair]) -> list[Hit]:
    """One hit for each line that has a match which no `mistake-ok` accepts."""
    entry = query.entry
    allowed = {t: accepted.lines(t, entry.id) for t in {m.text for m in matches}}
    removals = {pair.shown: pair for pair in pairs if query.key == REMOVAL}
    by_line: dict[tuple[str, int], list[str]] = {}
    for match in matches:
        if allowed[match.text].isdisjoint(range(match.first, match.last + 1)):
            line = _line(match, removals.get(match.shown))
            by_line.setdefault((match.shown, line), []).append(_identity(match))
    hits = []
    copies: Counter[tuple[str, int]] = Counter()
    for (shown, line), identities in by_line.items():
        digest = crc32("\n".join(identities).encode())
        copies[shown, digest] += 1
        mark = f"{digest:08x}-{copies[shown, digest]}"
        hits.append(Hit(entry, query.key, shown, line, mark=mark))
    return hits


def _line(match: Match, removal: Pair | None) -> int:
    """The line to show. A match that was removed points at the place that it left."""
    if removal:
        return removal.old.text.number(removal.new.places[match.first])
    return match.text.number(match.first)


def _identity(match: Match) -> str:
    """The words on a match's lines, which stay the same when those lines move."""
    return f"{match.words.head}|{match.words.own}|{match.words.tail}"


def _runaways(query: Query) -> list[Runaway]:
    return [Runaway(query.entry, path) for path in query.slow]
