"""Replays the commits that agents wrote in public repos, as `backtest` does."""

from __future__ import annotations

import csv
import sys
from pathlib import Path
from typing import NamedTuple

from bench import clones
from stop_hook.commands import replay
from stop_hook.rules.model import Rulebook

from . import HERE

BY_AN_AGENT = "--regexp-ignore-case", "--grep=^co-authored-by: *claude"


class Repo(NamedTuple):
    """A row of repos.tsv."""

    # "tuning" or "held-out".
    part: str
    repo: str
    head: str
    # At most this many are taken, newest first.
    commits: str
    languages: str


class Replayed(NamedTuple):
    source: Repo
    commits: list[replay.Judged]


def table(name: str) -> list[dict[str, str]]:
    with open(HERE / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def repos(part: str) -> list[Repo]:
    return [Repo(**row) for row in table("repos.tsv") if row["part"] == part]


def run(source: Repo, rulebook: Rulebook, folder: Path) -> Replayed:
    clone = clones.ensure(source.repo, folder)
    print(f"Replaying {source.repo}", file=sys.stderr)
    # A first commit is usually an import of earlier work, and not one turn.
    flags = "--min-parents=1", "--no-merges", f"--max-count={source.commits}"
    ids = clones.git(clone, "rev-list", *flags, *BY_AN_AGENT, source.head).decode()
    top = str(clone)
    history = replay.read(top, top, ids.split())
    for notice in history.notices:
        print(f"  {notice}", file=sys.stderr)
    return Replayed(source, replay.judge(top, top, rulebook, history))
