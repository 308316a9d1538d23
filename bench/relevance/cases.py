"""The changes to replay, as pointers into public repos."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import NamedTuple

from .. import clones

SETS = ("held-out", "tuning", "recurrences")
# An ordinary small commit adds and removes at most this many lines.
SMALL_LINES = 30
SMALL_COMMITS_PER_LIST = 25


class Source(NamedTuple):
    """A repo's list of lessons, as it is at one commit."""

    repo: str
    path: str
    commit: str


class Case(NamedTuple):
    """A turn that takes `paths` from the commit `before` to the commit `after`."""

    source: Source
    before: str
    after: str
    paths: list[str]
    # The first line of each entry that records the mistake made in this turn.
    lines: list[int]


def read(name: str) -> list[Case]:
    """The cases of one of SETS."""
    text = Path(__file__).with_name(f"{name}.tsv").read_text("utf-8")
    return [
        Case(
            Source(row["repo"], row["list"], row["list_commit"]),
            row["before"],
            row["after"],
            row["paths"].split("|"),
            [int(line) for line in row["lines"].split(",")],
        )
        for row in csv.DictReader(text.splitlines(), delimiter="\t")
    ]


def content(clone: Path, commit: str, path: str) -> bytes | None:
    """A file as it is at a commit, or None if it is not there."""
    if not clones.git(clone, "ls-tree", commit, "--", path):
        return None
    return clones.git(clone, "cat-file", "blob", f"{commit}:{path}")


def small_commits(clone: Path, source: Source) -> list[Case]:
    """The last small commits before the list's own. No entry is right for them."""
    options = ("--no-merges", "--min-parents=1", "--no-renames", "-n300", "-z")
    log = clones.git(
        clone, "log", *options, "--numstat", "--format=%x01%H", source.commit
    )
    found = []
    for record in log.decode(errors="replace").split("\x01")[1:]:
        commit, *rows = record.rstrip("\0").split("\0")
        paths = paths_if_small(rows)
        # A change to .claude could put the repo's own hooks in place of ours.
        ours = any(x == source.path or x.startswith(".claude/") for x in paths)
        if paths and not ours:
            found.append(Case(source, f"{commit}^", commit, paths, []))
    return found[:SMALL_COMMITS_PER_LIST]


def paths_if_small(numstat: list[str]) -> list[str]:
    paths, lines = [], 0
    for row in numstat:
        added, removed, path = row.strip("\n").split("\t", 2)
        if added == "-":
            # The file is binary.
            return []
        paths.append(path)
        lines += int(added) + int(removed)
    return paths if 0 < lines <= SMALL_LINES else []
