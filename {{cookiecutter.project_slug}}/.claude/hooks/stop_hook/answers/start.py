"""A session, a subagent or a prompt begins, or a session ends."""

from __future__ import annotations

import os

from .. import messages, store
from ..events import Reply
from ..turn.session import MODES, Session


def session_started(session: Session) -> Reply:
    """Give the model the list, and tell the user what is wrong with it."""
    from ..rules import loading

    rulebook = loading.load(session.root)
    greeting = messages.greeting(rulebook.entries, offer=not session.subagent)
    if session.subagent:
        return Reply(text=greeting)
    problems = list(rulebook.problems)
    if session.mode not in MODES:
        problems.append(f"MISTAKES_REVIEW must be one of {', '.join(MODES)}")
    try:
        store.sweep()
        store.make(session.folder)
        # After a compaction, the model no longer has what it was shown.
        store.remove(session.shown)
        store.remove(session.reviewed)
    except OSError as error:
        problems.append(messages.unwritable(error))
    return Reply(text=greeting, notice=messages.notice(problems))


def prompt_submitted(session: Session) -> Reply:
    """After a change or an interrupt, the prompt may be a correction.

    Only a Stop that finds no change removes the reminder's file.
    """
    session.restart_count()
    if os.path.isdir(session.turn):
        from ..turn import journal

        journal.note_interrupt(session)
    if os.path.exists(session.reminder):
        return Reply(text=messages.REMINDER)
    try:
        store.write(session.reminder, b"")
    except OSError:
        pass  # The user was told of this as the session started.
    return Reply()


def session_ended(session: Session) -> Reply:
    store.remove(session.folder)
    return Reply()
