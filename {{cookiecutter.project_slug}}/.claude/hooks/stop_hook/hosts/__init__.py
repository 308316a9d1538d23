"""One module for each agent: its JSON to an event, and a reply to its JSON."""

from __future__ import annotations

import json
from typing import Any, Protocol

from ..errors import Problem
from ..events import Event, Reply
from . import claude


class Host(Protocol):
    def parse(self, payload: dict[str, Any]) -> Event | None:
        """The event, or None if it is of no interest."""

    def render(self, event: Event | None, reply: Reply) -> dict[str, Any]:
        """The answer. The event is None if it could not be read."""


DEFAULT: Host = claude


def parse(data: bytes) -> tuple[Host, Event | None]:
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise Problem("the event is not a JSON object")
    return claude, claude.parse(payload)
