"""Asks git where the names and files that a change removed are still used."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from .. import files, git
from ..errors import Problem
from ..rules.model import Entry, Rulebook
from ..scan import references
from ..scan.changes import Comparison
from ..scan.model import Hit
from ..scan.references import GrepLine

# With more lines than this to read, the words are too common to tell anything.
MAX_LINES = 20_000
# Each word costs git time and memory, so it looks for this many at a time.
WORDS_AT_ONCE = 500


def uses(root: str, rulebook: Rulebook, comparison: Comparison) -> list[Hit]:
    """The hits of `still-used` in the work tree."""
    try:
        lines = search(root, removed_words(rulebook, comparison))
    except Problem:
        return []  # Outside a repo there is no quick way to search.
    return uses_among(lines, rulebook, comparison)


def uses_in_commits(
    root: str, top: str, rulebook: Rulebook, commits: dict[str, Comparison]
) -> dict[str, list[Hit]]:
    """The hits of `still-used` in those of some commits that removed anything."""
    words = {name: removed_words(rulebook, commits[name]) for name in commits}
    found = {}
    for group in groups(words):
        all_words = sorted({word for name in group for word in words[name]})
        for name, lines in search_each(root, top, all_words, group):
            own = mentioning(lines, words[name])
            found[name] = uses_among(own, rulebook, commits[name])
    return found


def groups(words: dict[str, list[str]]) -> list[list[str]]:
    """The commits that have words, in runs that one search has room for."""
    found: list[list[str]] = []
    room = 0
    for commit, own in words.items():
        if not own:
            continue
        if len(own) > room:
            found.append([])
            room = WORDS_AT_ONCE
        found[-1].append(commit)
        room -= len(own)
    return found


def mentioning(lines: list[GrepLine], words: list[str]) -> list[GrepLine]:
    any_word = "|".join(map(re.escape, words))
    mention = re.compile(rf"(?<!\w)(?:{any_word})(?!\w)")
    return [line for line in lines if mention.search(line.text)]


def askers(rulebook: Rulebook) -> list[Entry]:
    return [entry for entry in rulebook.entries if "still-used" in entry.keys]


def removed_words(rulebook: Rulebook, comparison: Comparison) -> list[str]:
    """The words to search for, which are none if no entry asks."""
    if not askers(rulebook):
        return []
    return [item.word for item in references.removed(comparison)]


def uses_among(
    lines: list[GrepLine], rulebook: Rulebook, comparison: Comparison
) -> list[Hit]:
    if not lines or len(lines) > MAX_LINES:
        return []
    removed = references.removed(comparison)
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


def search_each(
    root: str, top: str, words: list[str], commits: list[str]
) -> Iterator[tuple[str, list[GrepLine]]]:
    """Each commit, with its lines that hold one of some words.

    Searching a large repo takes seconds. So only the first commit is searched
    whole, and each later one where it differs from the one before.
    """
    previous = ""
    lines: list[GrepLine] = []
    for commit in commits:
        changed = changed_paths(root, top, previous, commit) if previous else set()
        try:
            if 0 < len(changed) <= git.MAX_NAMED:
                kept = [line for line in lines if line.path not in changed]
                lines = sorted(kept + search(root, words, commit, changed))
            else:
                lines = search(root, words, commit)
        except Problem:
            continue  # A partial clone lacks some of its files.
        previous = commit
        yield commit, lines


def changed_paths(root: str, top: str, old: str, new: str) -> set[str]:
    found = git.differences(top, root, old, new)
    return {files.relative(files.join(top, change.path), root) for change in found}
