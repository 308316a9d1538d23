"""Answers one event from an agent. Whatever happens, it prints JSON or nothing.

This runs on every tool call, so each event imports only the code that it needs.
"""

from __future__ import annotations

import json
import os
import sys

from . import events, hosts, messages, store
from .errors import OutOfTime
from .events import Event, Reply
from .turn import session as sessions
from .turn.session import Session

# The client drops a hook's answer, unseen, at its timeout of 60 seconds.
SECONDS = 45


def main(project: str) -> None:
    host, event = hosts.DEFAULT, None
    try:
        host, event = hosts.parse(sys.stdin.buffer.read())
        if event is None:
            return
        reply = answer(sessions.of(project, event.origin), event)
    except (Exception, OutOfTime) as error:
        reply = after_failure(project, event, error)
    if rendered := host.render(event, reply):
        sys.stdout.write(json.dumps(rendered))


def answer(session: Session, event: Event) -> Reply:
    if session.mode == "off":
        return when_off(session, event)
    if isinstance(event, events.Stopping) and is_idle(session):
        return end_idle_turn(session, event)
    if isinstance(event, events.CommandEnded):
        from .answers import result

        return result.command_ended(session, event)
    if isinstance(event, events.PromptSubmitted):
        from .answers import start

        return start.prompt_submitted(session)
    set_deadline()
    if isinstance(event, events.CommandPlanned):
        from .answers import command

        return command.command_planned(session, event)
    if isinstance(event, events.EditPlanned):
        from .turn import notes

        notes.before_edit(session, event.paths)
        return Reply()
    if isinstance(event, events.EditEnded):
        from .answers import edit

        return edit.edit_ended(session, event)
    if isinstance(event, events.Stopping):
        from .answers import stop

        return stop.stopping(session, event)
    from .answers import start

    if isinstance(event, events.SessionStarted):
        return start.session_started(session)
    return start.session_ended(session)


def when_off(session: Session, event: Event) -> Reply:
    """Do nothing, unless the review was turned off in the middle of a turn."""
    if not (isinstance(event, events.Stopping) and os.path.isdir(session.turn)):
        return Reply()
    store.remove(session.turn)
    said = "MISTAKES_REVIEW became `off` during this turn, so it was not checked"
    return Reply(notice=messages.notice([said]))


def is_idle(session: Session) -> bool:
    """Has no tool been used that could write, in a session that we followed?"""
    if session.mode == "always" or os.path.lexists(session.turn):
        return False
    return os.access(session.folder, os.W_OK)


def end_idle_turn(session: Session, event: events.Stopping) -> Reply:
    if not event.held:
        session.restart_count()
    store.remove(session.reminder)
    return Reply()


def set_deadline() -> None:
    import signal

    def give_up(*frame: object) -> None:
        raise OutOfTime(f"it took over {SECONDS} seconds")

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(SECONDS)


def after_failure(project: str, event: Event | None, error: BaseException) -> Reply:
    """Tell the user. A failed Stop ends its turn, so the next starts clean."""
    from . import crash

    why = crash.explain(project, error)
    if isinstance(event, events.Stopping):
        try:
            store.remove(sessions.of(project, event.origin).turn)
        except Exception:
            pass  # The state folder is unusable, and the notice reports a failure.
    return Reply(notice=messages.notice([f"not checked, as the hook failed: {why}"]))
