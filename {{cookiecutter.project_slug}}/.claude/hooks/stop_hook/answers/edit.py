"""An edit has been made. Tell the model, with its result, what bears on it."""

from __future__ import annotations

from .. import files, messages, store
from ..events import EditEnded, Reply
from ..rules import loading
from ..rules.model import Entry, Rulebook
from ..scan import changes
from ..scan.model import ChangedFile, FileChange, Hit
from ..turn import indexing, journal, notes, verdict
from ..turn.journal import Journal, Said
from ..turn.points import MAX_POINTS, Point, is_omission
from ..turn.session import Session
from ..turn.verdict import Evidence
from . import briefing

# How many entries of a long list go with one edit.
AT_ONE_EDIT = 3


def edit_ended(session: Session, event: EditEnded) -> Reply:
    earlier = notes.after_edit(session, event.paths)
    if not earlier:
        return Reply()
    rulebook = loading.load(session.root)
    edits = [change_since(session, seen) for seen in earlier.values()]
    comparison = changes.compare([x for x in edits if not rulebook.owns(x.path)])
    if not comparison.files:
        return Reply()

    so_far = journal.read(session)
    entries = rulebook.entries
    # Whether something was left undone cannot be known before Stop.
    undecided = [entry.id for entry in entries if is_omission(entry)]
    evidence = Evidence(comparison, excused=undecided)
    judged = verdict.judge(entries, indexing.load(session, rulebook), evidence)
    findings = confirmed(session, so_far, rulebook, judged.findings)
    advice = commands_due(session, so_far, entries, comparison.files, evidence)
    points = points_to_tell(session, so_far, entries, judged.points)
    return Reply(text=messages.at_edit(findings, advice, points))


def points_to_tell(
    session: Session, so_far: Journal, entries: list[Entry], found: list[Point]
) -> list[Point]:
    """The best few points, and then all of a short list that is in scope."""
    short = {entry.id for entry in briefing.short_list(entries)}
    in_scope = [point.entry for point in found if point.entry.id in short]
    others = [point for point in found if point.entry.id not in short]
    return unshown(session, others) + briefing.untold(session, so_far, in_scope)


def change_since(session: Session, seen: journal.Seen) -> FileChange:
    path, shown = session.names(seen.file, files.roots(session.project))
    before = journal.content_of(session, seen)
    return FileChange(path, shown, before, files.read(seen.file))


def confirmed(
    session: Session, so_far: Journal, rulebook: Rulebook, hits: list[Hit]
) -> list[Hit]:
    """Leave out old code that the turn has only moved here from elsewhere."""
    if not hits:
        return []
    from ..turn import review

    findings = review.open_findings(session, so_far, rulebook)
    places = {(hit.entry.id, hit.path, hit.line) for hit in findings}
    hits = [hit for hit in hits if (hit.entry.id, hit.path, hit.line) in places]
    notes.count(session, so_far, [hit.entry.id for hit in hits], asked=False)
    return hits


def commands_due(
    session: Session,
    so_far: Journal,
    entries: list[Entry],
    changed: list[ChangedFile],
    evidence: Evidence,
) -> list[str]:
    """How to meet each `must-run` that the edit makes due, once in a turn."""
    told = so_far.said("must-run")
    new = [x for x in entries if "must-run" in x.keys and x.id not in told]
    due = [entry for entry in new if verdict.is_active(entry, changed, evidence)]
    if not due:
        return []
    from ..turn import runs

    journal.add(session, *(Said("must-run", entry.id) for entry in due))
    return [
        f"{messages.rule(entry)} {runs.how_to_run(command)}"
        for entry in due
        for command in entry.get("must-run")
    ]


def unshown(session: Session, points: list[Point]) -> list[Point]:
    """The best few entries that no edit has shown since the context began."""
    shown = store.rows(session.shown)
    # The next best are poor fits, so nothing below a review's cut is shown.
    best = points[:MAX_POINTS]
    new = [point for point in best if point.entry.id not in shown][:AT_ONE_EDIT]
    store.append(session.shown, *(point.entry.id for point in new))
    return new
