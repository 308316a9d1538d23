"""`still-used` in past commits, with few searches of the whole repo."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .. import git
from ..errors import Problem
from ..rules.model import Rulebook
from ..scan.changes import Comparison
from ..scan.model import Hit
from ..scan.references import GrepLine, Removed
from ..turn import stale
from . import selection

# Each word costs git time and memory, so it looks for this many at a time.
WORDS_AT_ONCE = 500


def find(
    project: str, top: str, rulebook: Rulebook, commits: dict[str, Comparison]
) -> dict[str, list[Hit]]:
    """The hits in those of some commits that removed anything."""
    removed = {name: stale.wanted(rulebook, commits[name]) for name in commits}
    found = {}
    for group in groups(removed):
        words = sorted({item.word for name in group for item in removed[name]})
        for name, lines in search_each(project, top, words, group):
            own = mentioning(lines, removed[name])
            found[name] = stale.uses_among(own, removed[name], rulebook, commits[name])
    return found


def groups(removed: dict[str, list[Removed]]) -> list[list[str]]:
    """The commits that removed anything, in runs that one search has room for."""
    found: list[list[str]] = []
    room = 0
    for commit, own in removed.items():
        if not own:
            continue
        if len(own) > room:
            found.append([])
            room = WORDS_AT_ONCE
        found[-1].append(commit)
        room -= len(own)
    return found


def mentioning(lines: list[GrepLine], removed: list[Removed]) -> list[GrepLine]:
    any_word = "|".join(re.escape(item.word) for item in removed)
    mention = re.compile(rf"(?<!\w)(?:{any_word})(?!\w)")
    return [line for line in lines if mention.search(line.text)]


def search_each(
    project: str, top: str, words: list[str], commits: list[str]
) -> Iterator[tuple[str, list[GrepLine]]]:
    """Each commit, with its lines that hold one of some words.

    Searching a large repo takes seconds. So only the first commit is searched
    whole, and each later one where it differs from the one before.
    """
    previous = ""
    lines: list[GrepLine] = []
    for commit in commits:
        changed = changed_paths(project, top, previous, commit) if previous else set()
        try:
            if 0 < len(changed) <= git.MAX_NAMED:
                kept = [line for line in lines if line.path not in changed]
                lines = sorted(kept + stale.search(project, words, commit, changed))
            else:
                lines = stale.search(project, words, commit)
        except Problem:
            continue  # A partial clone lacks some of its files.
        previous = commit
        yield commit, lines


def changed_paths(project: str, top: str, old: str, new: str) -> set[str]:
    found = git.differences(top, project, old, new)
    return {selection.in_project(project, top, change.path) for change in found}
