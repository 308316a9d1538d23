"""The commands that a change calls for: `must-run` and `unless-ran`.

Nothing here does I/O. runs.py decides whether a command line was such a run.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from .. import files
from ..events import BACKGROUND
from ..rules.model import Entry
from ..scan.model import ChangedFile, Hit
from . import runs
from .blame import calls
from .journal import Due, Journal
from .verdict import in_scope


class Owed(NamedTuple):
    findings: list[Hit]
    # Those whose command is running now, and is left to a later Stop.
    waiting: list[Due]


def runs_in(
    journal: Journal, roots: list[str], running: Collection[str]
) -> list[runs.Run]:
    """The turn's commands. `running` has those that are still in the background."""
    found = []
    for command in calls.commands(journal):
        start, end = command.start, command.ends[-1]
        root = files.home(start.cwd, roots) or roots[-1]
        run = runs.Run(
            command=start.command,
            dialect=start.dialect,
            folder=files.relative(start.cwd, root),
            root=root,
            started=start.time,
            ended=end.time,
            outcome=end.outcome,
            running=end.outcome == BACKGROUND and start.command in running,
            was_background=command.ends[0].outcome == BACKGROUND,
        )
        found.append(run)
    return found


def excused(
    entries: list[Entry],
    changed: list[ChangedFile],
    times: dict[str, int],
    done: list[runs.Run],
) -> list[str]:
    """The ids of the entries whose `unless-ran` came after the last change."""
    found = []
    for entry in entries:
        scope = in_scope(entry, changed) if "unless-ran" in entry.keys else []
        if scope and runs.ran(entry, done, max(times[file.shown] for file in scope)):
            found.append(entry.id)
    return found


def dues(
    entries: list[Entry], changed: list[ChangedFile], times: dict[str, int]
) -> list[Due]:
    """What `must-run` asks for. `times` says when each file last changed."""
    found = []
    for entry in entries:
        scope = in_scope(entry, changed)
        since = max(times[file.shown] for file in scope)
        for command in entry.get("must-run"):
            found.append(Due(entry.id, command, scope[0].shown, scope[0].line, since))
    return found


def owed(entries: list[Entry], asked: list[Due], done: list[runs.Run]) -> Owed:
    """Which dues have not been met. Of two for one command, the later counts."""
    by_id = {entry.id: entry for entry in entries}
    latest = {(due.entry, due.command): due for due in asked if due.entry in by_id}
    result = Owed([], [])
    for due in latest.values():
        debt = runs.debt(due.command, done, due.since)
        if debt and debt.waiting:
            result.waiting.append(due)
        elif debt:
            hit = Hit(by_id[due.entry], "must-run", due.shown, due.line, debt.note)
            result.findings.append(hit)
    return result
