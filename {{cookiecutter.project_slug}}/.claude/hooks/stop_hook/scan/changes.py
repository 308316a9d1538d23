"""Works out what a change really did, leaving out moves and formatting.

An added line is new unless a copy of it went away somewhere in the change, or
came in with someone else's version of a file. Each copy explains one line.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from . import diff, layout, text
from .diff import Pair
from .model import ChangedFile, FileChange

NEARBY = 10  # Lines on each side of a change that show what it is about.


class Comparison(NamedTuple):
    # The files that really changed, sorted by their shown names.
    files: list[ChangedFile]
    # The files whose lines could not be compared.
    skipped: list[FileChange]
    # The paths that lost all their content, or got their first. A rename is both.
    deleted: list[str]
    created: list[str]
    # For search.py: each file before and now, and before and as it came in.
    pairs: list[Pair]
    incoming: list[Pair]


def compare(changes: list[FileChange]) -> Comparison:
    changes = sorted(changes, key=lambda change: change.shown)
    known = list(filter(_is_comparable, changes))
    edited = _without_renames(list(filter(_differs, known)))
    pairs = [pair for change in edited for pair in _pairs(change, [change.now or b""])]
    incoming = [pair for change in changes for pair in _pairs(change, change.incoming)]
    return Comparison(
        files=_changed_files(edited, pairs, incoming),
        skipped=list(filter(_was_skipped, changes)),
        deleted=[change.path for change in filter(_was_deleted, known)],
        created=[change.path for change in known if change.now and not change.before],
        pairs=pairs,
        incoming=incoming,
    )


def _differs(change: FileChange) -> bool:
    return change.before != change.now


def _was_skipped(change: FileChange) -> bool:
    return _may_have_text(change) and not _is_comparable(change)


def _is_comparable(change: FileChange) -> bool:
    if change.before is None or change.now is None:
        return False
    # A file that git stores encrypted has no old lines to compare with.
    return not (text.is_binary(change.before) and _may_have_text(change))


def _may_have_text(change: FileChange) -> bool:
    if change.now is None:
        return True
    return bool(change.now) and not text.is_binary(change.now)


def _was_deleted(change: FileChange) -> bool:
    return bool(change.before) and not change.now and b"" not in change.incoming


def _without_renames(changes: list[FileChange]) -> list[FileChange]:
    """Leave out each deleted file, and one new file that has the same content."""
    deleted = Counter([change.before for change in changes if not change.now])
    created = Counter([change.now for change in changes if not change.before])
    sources, targets = deleted & created, deleted & created
    kept = []
    for change in changes:
        if not change.now and sources[change.before]:
            sources[change.before] -= 1
        elif not change.before and targets[change.now]:
            targets[change.now] -= 1
        else:
            kept.append(change)
    return kept


def _pairs(change: FileChange, versions: Iterable[bytes]) -> list[Pair]:
    """The file as it was before, against each version that differs from that."""
    distinct = [each for each in dict.fromkeys(versions) if each != change.before]
    if not distinct:
        return []
    old = text.read(change.path, change.before or b"")
    return [
        diff.pair(change.shown, old, text.read(change.path, version))
        for version in distinct
    ]


def _changed_files(
    changes: list[FileChange], pairs: list[Pair], incoming: list[Pair]
) -> list[ChangedFile]:
    real = [each for each in zip(changes, pairs) if not _was_only_formatted(*each)]
    # What one file lost may explain what another gained, and the other way round.
    gained: Counter[str] = Counter()
    explained = _brought(incoming)
    for _, pair in real:
        gained.update(_gained(pair).values())
        explained.update(_gained(pair.reversed()).values())
    found = []
    for change, pair in real:
        gains, losses = _gained(pair), _gained(pair.reversed())
        added, removed = _spend(explained, gains), _spend(gained, losses)
        # If no line came or went, the lines were reordered or nested anew.
        was_rearranged = not gains and not losses
        if _is_incoming(change, pair):
            added, was_rearranged = {}, False
        if added or removed or was_rearranged:
            found.append(_changed_file(pair, added, removed))
    return found


def _was_only_formatted(change: FileChange, pair: Pair) -> bool:
    return not _is_binary(change) and layout.is_same(pair.old.text, pair.new.text)


def _is_binary(change: FileChange) -> bool:
    return text.is_binary(change.now or change.before or b"")


def _is_incoming(change: FileChange, pair: Pair) -> bool:
    """Is the file one of its incoming versions, perhaps formatted since?"""
    if change.now in change.incoming:
        return True
    versions = (text.read(change.path, version) for version in change.incoming)
    return not _is_binary(change) and any(
        layout.is_same(version, pair.new.text) for version in versions
    )


def _gained(pair: Pair) -> dict[int, str]:
    """The lines that the new side has more copies of, by their index."""
    return _spend(Counter(pair.old.unmatched.values()), pair.new.unmatched)


def _spend(pool: Counter[str], lines: dict[int, str]) -> dict[int, str]:
    """Take a copy of each line out of the pool. Return the lines that had none."""
    left = {}
    for index, line in lines.items():
        if pool.get(line):
            pool[line] -= 1
        else:
            left[index] = line
    return left


def _brought(incoming: list[Pair]) -> Counter[str]:
    """The lines that came in. Versions that add one at the same place count once."""
    placed: Counter[tuple[str, int, str]] = Counter()
    for pair in incoming:
        copies: Counter[tuple[str, int, str]] = Counter()
        for index, line in _gained(pair).items():
            copies[pair.shown, pair.new.places[index], line] += 1
        for key, count in copies.items():
            placed[key] = max(placed[key], count)
    return Counter([line for _, _, line in placed.elements()])


def _changed_file(
    pair: Pair, added: dict[int, str], removed: dict[int, str]
) -> ChangedFile:
    new, old = pair.new.text, pair.old.text
    gaps = [pair.old.places[index] for index in removed]
    edits = list(added) or gaps or pair.new.edits
    nearby = _around([*added, *gaps] or edits, len(new.lines))
    return ChangedFile(
        path=new.path,
        shown=pair.shown,
        line=new.number(min(edits, default=0)),
        added=[new.lines[index] for index in added],
        removed=[old.lines[index] for index in removed],
        nearby=[new.lines[n] for n in nearby if n not in added and new.lines[n]],
    )


def _around(indexes: list[int], count: int) -> list[int]:
    """The indexes below `count` that are near any of these, in order."""
    found: list[int] = []
    following = 0
    for index in sorted(indexes):
        found += range(max(index - NEARBY, following), min(index + NEARBY + 1, count))
        following = index + NEARBY + 1
    return found
