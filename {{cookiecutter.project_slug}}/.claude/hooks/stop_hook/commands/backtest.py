"""`backtest`: what the list would have said about each recent commit."""

from __future__ import annotations

import argparse
import json
from typing import NamedTuple

from .. import files, messages
from ..errors import Problem
from ..rules import loading
from ..rules.model import Entry
from ..scan.model import Hit
from . import replay
from .terminal import DIM, paint, say, warn

# The places shown for each entry, unless it was asked for by its id.
MAX_PLACES = 3
# The entries without a pattern that are named, unless they were asked for.
MAX_PROSE = 10
# The number of commits on which `add` tries a new entry.
LATELY = 100


class Firing(NamedTuple):
    commit: str
    hit: Hit


def main(project: str, options: argparse.Namespace) -> int:
    if options.last < 1:
        raise Problem("--last takes a number of commits, from 1 up")
    top = files.top(project)
    if not top:
        raise Problem("this is not a git repository, so it has no history to try")
    rulebook = loading.load(project)
    warn(rulebook.problems)
    if rulebook.unread:
        return 2
    chosen = choose(rulebook.entries, options.ids)
    history = replay.recent(project, top, options.last)
    # The whole list is judged, since its entries compete for a place in a review.
    judged = replay.judge(project, top, rulebook, history)
    warn(history.notices + [notice for commit in judged for notice in commit.notices])
    fired = [
        Firing(x.id, hit) for x in judged for hit in x.hits if hit.entry.id in chosen
    ]
    if options.json:
        say(as_json(fired))
    else:
        say(as_text(fired, len(judged), in_full=bool(options.ids)))
        say(silent(list(chosen.values()), fired))
    return 0


def lately(project: str, entry: Entry) -> str:
    """A sentence on how often an entry would have fired, if history can tell."""
    top = files.top(project)
    if not top or not entry.kinds or not replay.can_judge(entry):
        return ""
    rulebook = loading.load(project)._replace(entries=[entry])
    try:
        judged = replay.judge(
            project, top, rulebook, replay.recent(project, top, LATELY)
        )
    except Problem:
        return ""  # The entry has been added, so this must not look like a failure.
    if not judged:
        return ""
    fired = sum(bool(commit.hits) for commit in judged)
    hint = f" See where: {messages.COMMAND} backtest {entry.id}" if fired else ""
    return f"It would have fired in {fired} of the last {len(judged)} commits.{hint}"


def choose(entries: list[Entry], ids: list[str]) -> dict[str, Entry]:
    by_id = {entry.id: entry for entry in entries}
    for name in ids:
        if name not in by_id:
            raise Problem(f"no entry has the id {name}: see `{messages.COMMAND} list`")
    return {name: by_id[name] for name in ids or by_id}


def as_json(fired: list[Firing]) -> str:
    rows = [
        {
            "commit": commit,
            "path": hit.path,
            "line": hit.line,
            "id": hit.entry.id,
            "kind": hit.key,
            "title": hit.entry.title,
            "entry": hit.entry.place,
        }
        for commit, hit in fired
    ]
    return json.dumps(rows, indent=2)


def as_text(fired: list[Firing], total: int, in_full: bool) -> str:
    """The totals, the entries that point at a line, and then the others."""
    failed = {commit for commit, hit in fired if hit.key == "forbid"}
    asked = {commit for commit, _ in fired} - failed
    lines = [
        f"Commits judged: {total:,}. With a finding: {len(failed):,}. "
        f"With only points to check: {len(asked):,}."
    ]
    prose = []
    for own in by_entry(fired):
        entry, count = own[0].hit.entry, commits_in(own)
        heading = f"{entry.id}: in {count:,} of {total:,} ({count / total:.0%})"
        if entry.kinds or in_full:
            lines += ["", messages.printable(heading), *describe(own, in_full)]
        else:
            prose.append(messages.printable(f"  {heading}"))
    if prose:
        lines += ["", "Shown for review, with no pattern:", *first(prose, MAX_PROSE)]
    return "\n".join(lines)


def by_entry(fired: list[Firing]) -> list[list[Firing]]:
    """The firings of each entry, from the one that fired in most commits."""
    groups: dict[str, list[Firing]] = {}
    for firing in fired:
        groups.setdefault(firing.hit.entry.id, []).append(firing)
    return sorted(groups.values(), key=commits_in, reverse=True)


def commits_in(fired: list[Firing]) -> int:
    return len({firing.commit for firing in fired})


def describe(own: list[Firing], in_full: bool) -> list[str]:
    """An entry's title and its newest places."""
    title = paint(f"  {messages.shorten(own[0].hit.entry.title, 76)}", DIM)
    places = [
        messages.printable(f"  {commit[:8]}  {hit.key}  {hit.path}:{hit.line}")
        for commit, hit in own
    ]
    return [title, *(places if in_full else first(places, MAX_PLACES))]


def first(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[:most], f"  and {len(lines) - most:,} more"]


def silent(entries: list[Entry], fired: list[Firing]) -> str:
    """The entries that said nothing, and those that could not have."""
    heard = {firing.hit.entry.id for firing in fired}
    quiet = [x.id for x in entries if replay.can_judge(x) and x.id not in heard]
    untried = [x.id for x in entries if not replay.can_judge(x)]
    text = f"\nNever fired: {messages.some(quiet)}." if quiet else ""
    if untried:
        reason = "Not tried, as commits do not say which commands ran"
        text += f"\n{reason}: {messages.some(untried)}."
    return text
