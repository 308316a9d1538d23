"""The agent wants to finish. Judge the turn, then hold it open or let it end."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from .. import files, git, messages, store
from ..events import TELL, Reply, Stopping
from ..rules import loading
from ..rules.model import Rulebook
from ..turn import journal, notes, review, rounds, tampering, verdict
from ..turn.journal import Journal, Said
from ..turn.points import Point, calls_for_review, is_short, subjects
from ..turn.rounds import MAX_ROUNDS, Decision
from ..turn.session import Count, Session


class Standing(NamedTuple):
    """How far the hook can rely on its own notes."""

    rounds_used: int
    # Why the turn's changes cannot be known, if they cannot.
    blind: str = ""
    can_write: bool = True

    @property
    def notices(self) -> list[str]:
        return [f"not every change can be seen: {self.blind}"] if self.blind else []


def stopping(session: Session, event: Stopping) -> Reply:
    so_far = journal.read(session)
    standing = take_standing(session, event, so_far)
    rulebook = loading.load(session.root)
    work = review.changes_of(session, so_far, rulebook, not event.subagents_running)
    found = review.review(session, so_far, rulebook, work, event.commands_running)

    changed = [file.shown for file in verdict.changed_files(work.comparison)]
    always = session.mode == "always"
    points = points_to_show(session, standing, rulebook, found, changed)
    raised = so_far.said("hit")
    decision = rounds.decide(
        found.findings, points, standing.rounds_used, raised, always
    )

    notices = left_to_the_user(decision, event) + standing.notices
    notices += work.notices + found.notices + newly_ignored(so_far)
    notices += tampering.settings_changes(session)
    if changed or notices or always:
        notices += rulebook.problems
    notices = untold(notices, so_far)

    holding = decision.action != TELL
    if standing.can_write:
        remember(session, so_far, decision, found.points, work, notices)
        used = standing.rounds_used + 1 if holding else standing.rounds_used
        ended = not (holding or event.structured)
        session.save_count(Count(session.prompt, used, ended))
        if ended:
            end_turn(session, event, work, found)
    if not holding:
        return Reply(notice=messages.notice(notices))
    text = messages.at_stop(decision.findings, decision.points, changed, event)
    return Reply(decision.action, text, messages.notice(notices))


def untold(notices: list[str], so_far: Journal) -> list[str]:
    """The user reads each notice once in a turn."""
    told = so_far.said("notice")
    return [line for line in dict.fromkeys(notices) if line not in told]


def take_standing(session: Session, event: Stopping, so_far: Journal) -> Standing:
    """If our count is lost and a hook already holds the turn, no round is left."""
    fallback = MAX_ROUNDS if event.held else 0
    standing = Standing(fallback, "the hook has no notes on this session")
    if os.path.isdir(session.folder):
        damage = "the hook's notes on this turn were damaged" if so_far.damaged else ""
        try:
            used = rounds.used(session.load_count(), session.prompt, bool(event.held))
        except (ValueError, TypeError):
            used = fallback
        standing = Standing(used, damage)
    try:
        session.save_count(Count(session.prompt, standing.rounds_used, False))
    except OSError as error:
        used = 0 if event.held is False else MAX_ROUNDS
        return Standing(used, messages.unwritable(error), can_write=False)
    return standing


def points_to_show(
    session: Session,
    standing: Standing,
    rulebook: Rulebook,
    found: review.Review,
    changed: list[str],
) -> list[Point]:
    """A long list would otherwise hold nearly every turn, often for the same points."""
    if session.mode == "always" or standing.blind:
        return with_the_rest(found.points, rulebook, bool(standing.blind))
    prose = [entry for entry in rulebook.entries if not entry.kinds]
    if standing.rounds_used or is_short(prose):
        return found.points
    done = set(map(str, store.rows(session.reviewed)))
    if not (found.findings or calls_for_review(found.points, changed, done)):
        return []
    store.append(session.reviewed, *subjects(found.points, changed) - done)
    return found.points


def with_the_rest(
    points: list[Point], rulebook: Rulebook, patterns_too: bool
) -> list[Point]:
    """Add the entries that nothing raised: the project's newest come first."""
    shown = {point.entry.id for point in points}
    rest = [entry for entry in rulebook.entries if entry.id not in shown]
    rest = [entry for entry in rest if patterns_too or not entry.kinds]
    rest.sort(key=lambda entry: (entry.is_starter, entry.is_note, entry.age))
    return points + [Point(entry, []) for entry in rest]


def left_to_the_user(decision: Decision, event: Stopping) -> list[str]:
    """What the agent has no round left for."""
    if decision.action != TELL or event.structured:
        return []
    notices = []
    if decision.findings:
        notices.append(f"still unfixed: {messages.several(decision.findings)}")
    if hits := [hit for point in decision.points for hit in point.hits]:
        notices.append(f"left for you to check: {messages.several(hits)}")
    return notices


def newly_ignored(so_far: Journal) -> list[str]:
    """A notice if a finding has gone only because git now ignores its file."""
    faulty = [file for file in so_far.said("faulty file") if files.stamp(file).exists]
    hidden = sorted(map(os.path.basename, git.ignored_anywhere(faulty)))
    if not hidden:
        return []
    return [f"git now ignores {messages.some(hidden)}, which had a finding"]


def remember(
    session: Session,
    so_far: Journal,
    decision: Decision,
    points: list[Point],
    work: review.Changes,
    notices: list[str],
) -> None:
    """Note what this Stop said, for the counts and for the next Stop."""
    notes.count(session, so_far, [x.entry.id for x in decision.findings], asked=False)
    notes.count(session, so_far, [x.entry.id for x in decision.points], asked=True)
    faulty = {hit.path for hit in decision.findings if hit.key == "forbid"}
    said = [Said("faulty file", x.file) for x in work.files if x.change.shown in faulty]
    said += [Said("hit", rounds.mark(hit)) for point in points for hit in point.hits]
    said += [Said("notice", line) for line in notices]
    journal.add(session, *said)


def end_turn(
    session: Session, event: Stopping, work: review.Changes, found: review.Review
) -> None:
    """Drop every copy, unless some work has yet to be judged."""
    if work.comparison.files:
        store.write(session.reminder, b"")
    else:
        store.remove(session.reminder)
    if not (event.subagents_running or found.waiting):
        store.remove(session.turn)
        return
    now = time.time_ns()
    done = [item.file for item in work.files if item.changed]
    judged = [journal.look(session, file, journal.JUDGED, now) for file in done]
    journal.add(session, *judged, journal.Closed(now), *found.waiting)
    store.remove(os.path.join(session.turn, "list"))
