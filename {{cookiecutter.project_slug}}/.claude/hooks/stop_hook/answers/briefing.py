"""Gives the model the whole of a short list, once in each turn that may change files.

Stop has room for only some of it, since the user sees what Stop says.
"""

from __future__ import annotations

from ..rules.model import CONDITIONS, Entry
from ..turn import journal, points
from ..turn.journal import Journal, Said
from ..turn.points import Point
from ..turn.session import Session


def short_list(entries: list[Entry]) -> list[Entry]:
    """The project's plain rules, if they are a short list that Stop may cut."""
    rules = [entry for entry in entries if is_plain_rule(entry)]
    # Pattern hits and starters may take half of a review's places.
    may_be_cut = len(rules) > points.MAX_POINTS // 2
    return rules if may_be_cut and points.is_short(rules) else []


def is_plain_rule(entry: Entry) -> bool:
    conditional = any(key in entry.keys for key in CONDITIONS)
    return not (entry.kinds or entry.is_starter or conditional)


def untold(session: Session, so_far: Journal, entries: list[Entry]) -> list[Point]:
    """Those of some entries that this turn has not given this agent yet."""
    kind = f"rule for {session.subagent}"
    told = so_far.said(kind)
    new = [entry for entry in entries if entry.id not in told]
    journal.add(session, *(Said(kind, entry.id) for entry in new))
    return points.plain(new)
