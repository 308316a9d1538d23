"""How often a turn may be held open, and for what. Nothing here does I/O.

The first Stop raises everything. A later one raises findings, and pattern hits
that are new. After two rounds the turn ends, and the user is told what is left.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ..events import BLOCK, REVIEW, TELL
from ..scan.model import Hit
from .points import MAX_POINTS, Point
from .session import Count

MAX_ROUNDS = 2


class Decision(NamedTuple):
    # TELL lets the turn end, and leaves the rest to the user.
    action: str
    findings: list[Hit]
    points: list[Point]


def used(count: Count | None, prompt: str, held: bool) -> int:
    """How many rounds this turn has had. `held` says that a hook has held it."""
    if count is None:
        return 0
    if count.prompt != prompt:
        return count.used if held and not count.ended else 0
    # With no id for the prompt, a Stop that is not held begins a new turn.
    if count.ended and not held and not prompt:
        return 0
    return count.used


def mark(hit: Hit) -> str:
    """A name for a hit that stays the same from one Stop to the next."""
    return f"{hit.entry.id} {hit.path} {hit.mark or hit.note}"


def decide(
    findings: list[Hit],
    points: list[Point],
    rounds_used: int,
    raised: Collection[str],
    always: bool = False,
) -> Decision:
    """`raised` holds the marks of the hits that earlier Stops have seen."""
    if rounds_used:
        points = only_new(points, raised)
    points = points[:MAX_POINTS]
    if rounds_used >= MAX_ROUNDS:
        return Decision(TELL, findings, points)
    if findings:
        return Decision(BLOCK, findings, points)
    if points or (always and not rounds_used):
        return Decision(REVIEW, [], points)
    return Decision(TELL, [], [])


def only_new(points: list[Point], raised: Collection[str]) -> list[Point]:
    found = []
    for point in points:
        hits = [hit for hit in point.hits if mark(hit) not in raised]
        if hits:
            found.append(Point(point.entry, hits))
    return found
