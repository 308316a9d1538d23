"""`backtest`: what the list would have said about each recent commit."""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from typing import NamedTuple

from .. import files, messages
from ..errors import Problem
from ..rules import loading
from ..rules.model import Entry, Rulebook
from ..scan.model import Hit
from . import replay
from .replay import Judged
from .terminal import DIM, paint, say, warn

# The places shown for each entry, unless it was asked for by its id.
MAX_PLACES = 3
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
    entries = choose(rulebook, options.ids)
    history = replay.recent(project, top, options.last)
    judged = replay.judge(project, top, rulebook, entries, history)
    warn(history.notices + limits_met(judged))
    if options.json:
        say(as_json(judged))
    else:
        say(as_text(judged, entries, None if options.ids else MAX_PLACES))
    return 0


def lately(project: str, entry: Entry) -> str:
    """A sentence on how often an entry would have fired, if history can tell."""
    top = files.top(project)
    if not top or not entry.kinds or not replay.can_judge(entry):
        return ""
    try:
        history = replay.recent(project, top, LATELY)
        judged = replay.judge(project, top, loading.load(project), [entry], history)
    except Problem:
        return ""
    if not judged:
        return ""
    fired = sum(bool(commit.hits) for commit in judged)
    sentence = f"It would have fired in {fired} of the last {count(len(judged))}."
    if fired:
        sentence += f" See where: {messages.COMMAND} backtest {entry.id}"
    return sentence


def choose(rulebook: Rulebook, ids: list[str]) -> list[Entry]:
    by_id = {entry.id.lower(): entry for entry in rulebook.entries}
    for name in ids:
        if name.lower() not in by_id:
            raise Problem(f"no entry has the id {name}: see `{messages.COMMAND} list`")
    wanted = {name.lower() for name in ids}
    return [x for x in rulebook.entries if not wanted or x.id.lower() in wanted]


def limits_met(judged: list[Judged]) -> list[str]:
    runaways = [runaway for commit in judged for runaway in commit.runaways]
    notices = {x.entry.id: messages.runaway(x.entry, x.path) for x in runaways}
    if skipped := [path for commit in judged for path in commit.skipped]:
        return [*notices.values(), messages.not_checked(skipped)]
    return list(notices.values())


def firings(judged: list[Judged]) -> list[Firing]:
    return [Firing(commit.id, hit) for commit in judged for hit in commit.hits]


def as_json(judged: list[Judged]) -> str:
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
        for commit, hit in firings(judged)
    ]
    return json.dumps(rows, indent=2)


def as_text(judged: list[Judged], entries: list[Entry], most: int | None) -> str:
    if not judged:
        return "There is no commit to judge."
    by_entry = defaultdict(list)
    for firing in firings(judged):
        by_entry[firing.hit.entry.id].append(firing)
    lines = [summary(judged)]
    for fired in sorted(by_entry.values(), key=commits_among, reverse=True):
        lines += ["", *describe(fired, len(judged), most)]

    quiet = [x.id for x in entries if replay.can_judge(x) and x.id not in by_entry]
    untried = [x.id for x in entries if not replay.can_judge(x)]
    if quiet:
        lines += ["", f"Never fired: {messages.some(quiet)}."]
    if untried:
        reason = "Not tried, as commits do not say which commands ran"
        lines += ["", f"{reason}: {messages.some(untried)}."]
    return "\n".join(lines)


def summary(judged: list[Judged]) -> str:
    stopped = [commit for commit in judged if commit.hits]
    failed = sum(any(x.key == "forbid" for x in commit.hits) for commit in stopped)
    return (
        f"Of {count(len(judged))}, {failed:,} had a finding, "
        f"{len(stopped) - failed:,} had only points to check, "
        f"and {len(judged) - len(stopped):,} had neither."
    )


def describe(fired: list[Firing], total: int, most: int | None) -> list[str]:
    """One entry: how often it fired, and its newest places."""
    entry = fired[0].hit.entry
    commits = commits_among(fired)
    lines = [
        messages.printable(f"{entry.id}: {count(commits)} ({commits / total:.1%})"),
        paint(f"  {messages.shorten(entry.title, 76)}", DIM),
    ]
    for commit, hit in fired[:most]:
        place = f"  {commit[:8]}  {hit.key}  {hit.path}:{hit.line}"
        lines.append(messages.printable(place))
    if most and len(fired) > most:
        lines.append(f"  and {len(fired) - most:,} more")
    return lines


def commits_among(fired: list[Firing]) -> int:
    return len({firing.commit for firing in fired})


def count(commits: int) -> str:
    return "1 commit" if commits == 1 else f"{commits:,} commits"
