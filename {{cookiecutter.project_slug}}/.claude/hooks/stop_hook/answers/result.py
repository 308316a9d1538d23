"""A shell command has ended."""

from __future__ import annotations

import os

from .. import messages
from ..events import CommandEnded, Reply
from ..turn import journal, notes
from ..turn.session import Session


def command_ended(session: Session, event: CommandEnded) -> Reply:
    if not os.path.isdir(session.turn):
        return Reply()  # It began in a turn that is over.
    so_far = notes.after_command(session, event)
    if not event.command or session.subagent in so_far.said("briefed"):
        return Reply()
    from ..rules import loading
    from . import briefing

    # What a command writes is not known before Stop, so scopes are left aside.
    entries = briefing.short_list(loading.load(session.root).entries)
    if entries:
        from ..scan.shell import effects

        if not effects.may_write(event.command):
            return Reply()
    journal.add(session, journal.Said("briefed", session.subagent))
    points = briefing.untold(session, so_far, entries)
    return Reply(text=messages.at_edit([], [], points))
