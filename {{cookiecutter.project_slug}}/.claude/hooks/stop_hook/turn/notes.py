"""Takes the notes on tool calls that attribution.py later reads."""

from __future__ import annotations

import os
import time

from .. import files, store
from ..events import CommandEnded, CommandPlanned
from . import journal
from .blame import calls, neighbours
from .session import Session

# The user may save files while the agent works. A fresh snapshot keeps those lines
# from being blamed on a command that rewrites the file later, such as a formatter.
SNAPSHOT_LIFE = 15 * calls.SECOND


def begin(session: Session) -> None:
    """Note how the list stands, to tell the user if the turn weakens it."""
    path = os.path.join(session.turn, "list")
    if not os.path.exists(path):
        from . import tampering

        store.save(path, tuple(tampering.settings_now(session, session.root)))


def before_edit(session: Session, paths: list[str]) -> None:
    """Copy each file that is about to be edited, unless git ignores it."""
    begin(session)
    known = {seen.file for seen in journal.read(session).all(journal.Seen)}
    for file in located(session, paths):
        if file in known or is_checked(session, file):
            note = journal.look(session, file, journal.BEFORE_EDIT, time.time_ns())
            journal.add(session, note)


def after_edit(session: Session, paths: list[str]) -> dict[str, journal.Seen]:
    """Copy each edited file again. Returns the notes from before the edit."""
    now = time.time_ns()
    wanted = located(session, paths)
    earlier = {}
    for seen in journal.read(session).all(journal.Seen):
        if seen.file in wanted and seen.why == journal.BEFORE_EDIT:
            earlier[seen.file] = seen
    for file, seen in earlier.items():
        journal.add(session, journal.look(session, file, journal.AFTER_EDIT, now))
        neighbours.announce(
            session, seen.time, calls.Call(seen.time, now, [file], True)
        )
    return earlier


def located(session: Session, paths: list[str]) -> list[str]:
    return [files.real(os.path.join(session.cwd, path)) for path in paths]


def is_checked(session: Session, file: str) -> bool:
    """Is a file part of the project? Nothing is kept of one that is not."""
    root = files.home(file, files.roots(session.project))
    if not root or ".git" in files.relative(file, root).split("/"):
        return False
    from .. import git

    return not git.ignored_anywhere([file])


def before_command(session: Session, event: CommandPlanned) -> None:
    begin(session)
    roots = files.roots(session.project)
    surveys = journal.read(session).all(journal.Surveyed)
    reached = calls.reached(session.cwd, event.command, roots)
    for root in reached:
        survey(session, root, roots, [each for each in surveys if each.root == root])
    note = journal.Started(
        time=time.time_ns(),
        call=event.call,
        command=event.command,
        dialect=event.dialect,
        cwd=session.cwd,
        subagent=session.subagent,
    )
    journal.add(session, note)
    neighbours.announce(session, note.time, calls.Call(note.time, 0, reached, False))


def survey(
    session: Session, root: str, roots: list[str], earlier: list[journal.Surveyed]
) -> None:
    """Take a snapshot of a worktree, unless this prompt has a recent one."""
    now = time.time_ns()
    last = earlier[-1] if earlier else None
    if last and last.prompt == session.prompt and now - last.time < SNAPSHOT_LIFE:
        return
    from .blame import snapshot

    path = os.path.join(session.turn, f"snapshot-{now}-{os.getpid()}")
    snapshot.save(path, root, roots, since=last.time - calls.SECOND if last else 0)
    journal.add(session, journal.Surveyed(now, root, session.prompt))


def after_command(session: Session, event: CommandEnded) -> journal.Journal:
    """Note how a command ended. Returns all the notes so far."""
    now = time.time_ns()
    note = journal.Ended(now, event.call, event.command, event.outcome, event.seconds)
    journal.add(session, note)
    so_far = journal.read(session)
    for command in calls.commands(so_far):
        if command.ends == [note]:
            roots = files.roots(session.project)
            call = calls.of_command(command, now, roots)
            neighbours.announce(session, command.start.time, call)
    return so_far


def count(
    session: Session, so_far: journal.Journal, ids: list[str], asked: bool
) -> None:
    """Add to the entries' counts, at most once each in a turn."""
    kind = "asked" if asked else "caught"
    new = sorted(set(ids) - so_far.said(kind))
    store.count(session.project, new, asked)
    journal.add(session, *(journal.Said(kind, name) for name in new))
