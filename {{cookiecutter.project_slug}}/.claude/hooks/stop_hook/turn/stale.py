"""Asks git where the names and files that a change removed are still used."""

from __future__ import annotations

from .. import git
from ..errors import Problem
from ..rules.model import Rulebook
from ..scan import references
from ..scan.changes import Comparison
from ..scan.model import Hit

# With more lines than this to read, the words are too common to tell anything.
MAX_LINES = 20_000


def uses(
    root: str, rulebook: Rulebook, comparison: Comparison, commit: str = ""
) -> list[Hit]:
    """The hits of `still-used`, in the work tree or in a commit."""
    entries = [entry for entry in rulebook.entries if "still-used" in entry.keys]
    if not entries:
        return []
    removed = references.removed(comparison)
    lines = mentions(root, rulebook, [item.word for item in removed], commit)
    return [
        hit
        for entry in entries
        for hit in references.still_used(entry, removed, lines, comparison)
    ]


def mentions(
    root: str, rulebook: Rulebook, words: list[str], commit: str
) -> list[references.GrepLine]:
    if not words:
        return []
    try:
        found = git.grep(root, words, commit)
    except Problem:
        return []  # Outside a repo there is no quick way to search.
    if len(found) > MAX_LINES:
        return []
    return [
        references.GrepLine(path, int(number), text)
        for path, number, text in found
        if not rulebook.owns(path)
    ]
