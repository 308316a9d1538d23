"""Puts attribution and judging together: what is wrong with the turn so far."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from .. import files, git, messages
from ..rules.model import Rulebook
from ..scan import changes, search
from ..scan.changes import Comparison
from ..scan.model import Hit
from . import indexing, stale, tampering, verdict
from .blame import attribution
from .blame.attribution import Attributed, Attribution
from .journal import Due, Journal, Seen, Started
from .points import Point
from .session import Session
from .verdict import Evidence


class Changes(NamedTuple):
    """The turn's work, as far as it is checked."""

    files: list[Attributed]
    comparison: Comparison
    notices: list[str]

    @property
    def times(self) -> dict[str, int]:
        """When the turn last changed each file."""
        return {item.change.shown: item.changed for item in self.files}


class Review(NamedTuple):
    findings: list[Hit]
    points: list[Point]
    # The `must-run` commands that are running now.
    waiting: list[Due]
    notices: list[str]


def changes_of(
    session: Session, notes: Journal, rulebook: Rulebook, subagents: bool = True
) -> Changes:
    """Without `subagents`, the files that they wrote are left for later."""
    found = attribution.attribute(session, notes)
    checked = []
    ignored = now_ignored(found.files, notes)
    for item in found.files:
        waits = item.by_subagent and not subagents
        if not (waits or item.file in ignored or rulebook.owns(item.change.path)):
            checked.append(item)
    comparison = changes.compare([item.change for item in checked])
    return Changes(checked, comparison, notices_on(found, comparison))


def now_ignored(found: list[Attributed], notes: Journal) -> set[str]:
    """The edited files that git has been told to ignore since they were edited."""
    edited = {seen.file for seen in notes.all(Seen)}
    rules_edited = any(file.endswith(".gitignore") for file in edited)
    if not (rules_edited or notes.all(Started)):
        return set()
    return git.ignored_anywhere([item.file for item in found if item.file in edited])


def notices_on(found: Attribution, comparison: Comparison) -> list[str]:
    """What the user should know of the turn's changes, whatever the verdict."""
    notices = tampering.hook_changes([x.change for x in found.files if x.changed])
    if found.problem:
        notices.append(f"not every change can be seen: {found.problem}")
    if comparison.skipped:
        notices.append(messages.not_checked([x.shown for x in comparison.skipped]))
    if accepted := search.acceptances(comparison):
        notices.append(f"this turn added a `mistake-ok` at {messages.some(accepted)}")
    return notices


def review(
    session: Session,
    notes: Journal,
    rulebook: Rulebook,
    work: Changes,
    running: Collection[str],
) -> Review:
    entries = rulebook.entries
    changed = verdict.changed_files(work.comparison)
    if not (changed or work.comparison.deleted or notes.all(Due)):
        return Review([], [], [], [])
    from . import duties

    times = work.times
    roots = files.roots(session.project)
    done = duties.runs_in(notes, roots, running)
    evidence = Evidence(
        work.comparison,
        stale=stale.uses(session.root, rulebook, work.comparison),
        excused=duties.excused(entries, changed, times, done),
    )
    index = None if session.mode == "findings" else indexing.load(session, rulebook)
    judged = verdict.judge(entries, index, evidence)

    demanding = [entry for entry in entries if "must-run" in entry.keys]
    active = [x for x in demanding if verdict.is_active(x, changed, evidence)]
    asked = notes.recent(Due) + duties.dues(active, changed, times)
    owed = duties.owed(demanding, asked, done)
    notices = [messages.runaway(x.entry, x.path) for x in judged.runaways]
    return Review(judged.findings + owed.findings, judged.points, owed.waiting, notices)


def open_findings(session: Session, notes: Journal, rulebook: Rulebook) -> list[Hit]:
    """The `forbid` findings in the turn's work so far."""
    from . import duties

    work = changes_of(session, notes, rulebook)
    entries = [entry for entry in rulebook.entries if "forbid" in entry.keys]
    changed = verdict.changed_files(work.comparison)
    done = duties.runs_in(notes, files.roots(session.project), running=())
    excused = duties.excused(entries, changed, work.times, done)
    evidence = Evidence(work.comparison, excused=excused)
    return verdict.judge(entries, None, evidence).findings
