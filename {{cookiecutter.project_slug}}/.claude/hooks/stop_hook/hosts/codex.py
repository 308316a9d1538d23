"""Codex. It uses Claude Code's names for events, and edits by patch."""

from __future__ import annotations

import os

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, part, text

# A command's record holds its output, of which Codex keeps about a megabyte.
TRANSCRIPT_TAIL = 4_000_000


def parse(payload: Json) -> Event | None:
    origin = Origin(
        session=text(payload, "session_id"),
        prompt=text(payload, "turn_id"),
        subagent=text(payload, "agent_id"),
        cwd=text(payload, "cwd"),
    )
    name = text(payload, "hook_event_name")
    if name not in ("PreToolUse", "PostToolUse"):
        return common.moment(name, origin, payload)
    tool, call = text(payload, "tool_name"), text(payload, "tool_use_id")
    given = text(part(payload, "tool_input"), "command")
    if tool == "apply_patch":
        return common.edit(origin, common.patched(given), name == "PostToolUse")
    command = given if tool == "Bash" else ""
    if name == "PreToolUse":
        return events.CommandPlanned(origin, call, command, common.DIALECT)
    status = exit_status(text(payload, "transcript_path"), call)
    return events.CommandEnded(origin, call, command, common.outcome_of(status))


def exit_status(transcript: str, call: str) -> object:
    """Only the transcript has it. None if it is not there, or not as we know it."""
    if not os.path.isfile(transcript):
        return None
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - TRANSCRIPT_TAIL))
            tail = file.read()
    except OSError:
        return None
    for line in reversed(tail.splitlines()):
        if b'"exit_code"' in line:
            item = part(part(common.decoded(line), "payload"), "item")
            if item.get("id") == call:
                return item.get("exit_code")
    return None


def render(event: Event | None, reply: Reply) -> Json:
    """To Codex, `ask` is a failed hook, after which the command runs."""
    reply = common.without_asking(common.as_block(reply))
    return common.answer(common.event_name(event), reply)
