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
    source = data.decode(errors="replace").removeprefix("\ufeff")
    payload = common.decoded(source)
    if not payload and source.strip() != "{}":
        raise Problem("the event is not a JSON object")
    # The builtin imports only that module, and spares us loading importlib.
    host: Host = __import__(f"{__name__}.{sender(payload)}", fromlist=["parse"])
    return host, host.parse(payload)


def sender(payload: dict[str, Any]) -> str:
    """Several agents run the same handler, so only its fields tell them apart.

    Codex and Gemini CLI start and end a session just as another agent does, and
    take the same answer.
    """
    fields = payload.keys()
    if "prompt_id" in fields:
        return "claude"
    if fields & {"conversation_id", "cursor_version"}:
        return "cursor"
    if "turn_id" in fields:
        return "codex"
    if common.text(payload, "hook_event_name").startswith(("Before", "After")):
        return "gemini"
    # Copilot CLI names its transcript only at Stop, and has no id for a call.
    if "stop_reason" in fields:
        return "copilot"
    if "timestamp" in fields:
        unlike_copilot = fields & {"transcript_path", "tool_use_id", "hookEventName"}
        return "vscode" if unlike_copilot else "copilot"
    return "vscode" if "hookEventName" in fields else "claude"
