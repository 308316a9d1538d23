"""One module for each agent: its JSON to an event, and a reply to its JSON."""

from __future__ import annotations

from typing import Any, Protocol

from ..errors import Problem
from ..events import Event, Reply
from . import claude, common


class Host(Protocol):
    def parse(self, payload: dict[str, Any]) -> Event | None:
        """The event, or None if it is of no interest."""

    def render(self, event: Event | None, reply: Reply) -> dict[str, Any]:
        """The answer. The event is None if it could not be read."""


DEFAULT: Host = claude


def parse(data: bytes) -> tuple[Host, Event | None]:
    source = data.decode("utf-8-sig", "replace")
    payload = common.decoded(source)
    if not payload and source.strip() != "{}":
        raise Problem("the event is not a JSON object")
    host = sender(payload)
    return host, host.parse(payload)


def sender(payload: dict[str, Any]) -> Host:
    """Several agents run the same handler, so only its fields tell them apart.

    Codex and Gemini CLI start and end a session just as another agent does, and
    take the same answer.
    """
    if "conversation_id" in payload or "cursor_version" in payload:
        from . import cursor

        return cursor
    if "turn_id" in payload and "prompt_id" not in payload:
        from . import codex

        return codex
    if common.text(payload, "hook_event_name").startswith(("Before", "After")):
        from . import gemini

        return gemini
    if "prompt_id" in payload or not payload.keys() & {"timestamp", "hookEventName"}:
        return claude
    # Copilot CLI names its transcript only at Stop, and has no id for a call.
    unlike_copilot = payload.keys() & {
        "transcript_path",
        "tool_use_id",
        "hookEventName",
    }
    if "stop_reason" in payload or not unlike_copilot:
        from . import copilot

        return copilot
    from . import vscode

    return vscode
