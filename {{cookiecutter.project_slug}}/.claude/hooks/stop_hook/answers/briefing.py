"""Gives the model the whole of a short list, once in each turn that may change files.

Stop has room for only some of it, since the user sees what Stop says.
"""

from __future__ import annotations

from ..rules import loading
from ..rules.model import CONDITIONS, Entry
from ..turn import journal, points
from ..turn.journal import Journal, Said
from ..turn.points import Point
from ..turn.session import Session


def is_needed(entries: list[Entry]) -> bool:
    """Pattern hits and starters may take half of a review's places."""
    return len(entries) > points.MAX_POINTS // 2 and points.is_short(entries)


def untold(session: Session, so_far: Journal, entries: list[Entry]) -> list[Point]:
    """Those of some entries that this turn has not given this agent yet."""
    kind = f"rule for {session.subagent}"
    told = so_far.said(kind)
    new = [entry for entry in entries if entry.id not in told]
    journal.add(session, *(Said(kind, entry.id) for entry in new))
    return points.plain(new)


def for_a_command(session: Session) -> list[Entry]:
    """What a command writes is not known before Stop, so scopes are left aside."""
    entries = [
        entry
        for entry in loading.load(session.root).entries
        if not (entry.kinds or entry.is_starter)
        if not any(key in entry.keys for key in CONDITIONS)
    ]
    return entries if is_needed(entries) else []
