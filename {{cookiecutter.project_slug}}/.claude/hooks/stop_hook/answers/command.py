"""A shell command is about to run. Deny it, or take notes for Stop."""

from __future__ import annotations

import os

from .. import messages, store
from ..events import ASK, DENY, TELL, CommandPlanned, Reply
from ..rules import loading
from ..scan import denials, patterns
from ..turn import journal, notes
from ..turn.session import Session


def command_planned(session: Session, event: CommandPlanned) -> Reply:
    notices: list[str] = []
    reason = denial(session, event, notices) or open_findings(session, event)
    action = DENY if reason else TELL
    try:
        if reason and was_denied(session, event.command):
            action = ASK
        if action != DENY:
            notes.before_command(session, event)
    except OSError as error:
        notices.append(messages.unwritable(error))
    if action == DENY:
        reason += f"\n{messages.ASK_HINT}"
    return Reply(action, reason, messages.notice(notices))


def denial(session: Session, event: CommandPlanned, notices: list[str]) -> str:
    """Why a `deny-command` entry stops the command, if one does."""
    if not event.command:
        return ""
    for entry in loading.load_denials(session.root):
        try:
            if denials.denies(entry, event.command, event.dialect):
                store.count(session.project, [entry.id])
                return f"mistakes.md: {messages.rule(entry)} [{entry.id}]"
        except patterns.TooSlow:
            notices.append(messages.runaway(entry, "a command"))
    return ""


def open_findings(session: Session, event: CommandPlanned) -> str:
    """Why the turn's work may not be committed or pushed yet, if it may not."""
    if not os.path.isdir(session.turn):
        return ""
    if not denials.publishes(event.command, event.dialect):
        return ""
    from ..turn import review

    so_far = journal.read(session)
    findings = review.open_findings(session, so_far, loading.load(session.root))
    notes.count(session, so_far, [hit.entry.id for hit in findings], asked=False)
    return messages.before_commit(findings) if findings else ""


def was_denied(session: Session, command: str) -> bool:
    """Has this prompt seen the command denied already? If not, it has now."""
    kind = f"denial in {session.prompt}"
    if command in journal.read(session).said(kind):
        return True
    journal.add(session, journal.Said(kind, command))
    return False
