"""Asks git where the names and files that a change removed are still used."""

from __future__ import annotations

from collections.abc import Collection

from .. import git
from ..errors import Problem
from ..rules.model import Entry, Rulebook
from ..scan import references
from ..scan.changes import Comparison
from ..scan.model import Hit
from ..scan.references import GrepLine, Removed

# With more lines than this to read, the words are too common to tell anything.
MAX_LINES = 20_000


def uses(root: str, rulebook: Rulebook, comparison: Comparison) -> list[Hit]:
    """The hits of `still-used` in the work tree."""
    removed = wanted(rulebook, comparison)
    try:
        lines = search(root, [item.word for item in removed])
    except Problem:
        return []  # Outside a repo there is no quick way to search.
    return uses_among(lines, removed, rulebook, comparison)


def askers(rulebook: Rulebook) -> list[Entry]:
    return [entry for entry in rulebook.entries if "still-used" in entry.keys]


def wanted(rulebook: Rulebook, comparison: Comparison) -> list[Removed]:
    """What to search for, which is nothing if no entry asks."""
    return references.removed(comparison) if askers(rulebook) else []


def uses_among(
    lines: list[GrepLine],
    removed: list[Removed],
    rulebook: Rulebook,
    comparison: Comparison,
) -> list[Hit]:
    if len(lines) > MAX_LINES:
        return []
    theirs = [line for line in lines if not rulebook.owns(line.path)]
    hits = []
    for entry in askers(rulebook):
        hits += references.still_used(entry, removed, theirs, comparison)
    return hits


def search(
    root: str, words: list[str], commit: str = "", paths: Collection[str] = ()
) -> list[GrepLine]:
    found = git.grep(root, words, commit, paths)
    return [GrepLine(path, int(number), text) for path, number, text in found]
