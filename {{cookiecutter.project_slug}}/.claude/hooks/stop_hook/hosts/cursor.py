"""Cursor, from its documentation. It renames Claude Code's events and tools."""

from __future__ import annotations

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, part, text

EDIT_TOOLS = ("Write", "Delete")
MOMENTS = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "sessionEnd": "SessionEnd",
}


def parse(payload: Json) -> Event | None:
    arguments = part(payload, "tool_input")
    origin = Origin(
        session=text(payload, "conversation_id", "session_id"),
        # The follow-up that holds a turn open gets a generation_id of its own.
        prompt="",
        subagent="",
        cwd=text(arguments, "working_directory", "cwd") or text(payload, "cwd"),
    )
    name, tool = text(payload, "hook_event_name"), text(payload, "tool_name")
    if name == "stop":
        return stopping(origin, payload)
    if "ToolUse" not in name:
        return common.moment(MOMENTS.get(name, ""), origin, payload)
    if tool in EDIT_TOOLS:
        paths = [text(arguments, "file_path", "path")]
        return common.edit(origin, paths, name == "postToolUse")
    if not tool.startswith(("Shell", "MCP:")):
        return None
    call = text(payload, "tool_use_id")
    command = text(arguments, "command") if tool == "Shell" else ""
    if name == "preToolUse":
        return events.CommandPlanned(origin, call, command, common.DIALECT)
    status = common.decoded(text(payload, "tool_output")).get("exitCode")
    return events.CommandEnded(origin, call, command, common.outcome_of(status))


def stopping(origin: Origin, payload: Json) -> Event | None:
    """It also comes after an interrupt, when a follow-up would restart the agent."""
    if payload.get("status") in ("aborted", "error"):
        return None
    loops = payload.get("loop_count")
    return events.Stopping(origin, loops > 0 if isinstance(loops, int) else None)


def render(event: Event | None, reply: Reply) -> Json:
    """Cursor accepts `ask`, but runs the command without asking."""
    reply = common.without_asking(reply)
    told = common.with_notice_relayed(reply)
    if reply.action == events.DENY:
        return {"permission": "deny", "user_message": told, "agent_message": told}
    if reply.action != events.TELL:
        return {"followup_message": told}
    takes_context = (events.SessionStarted, events.EditEnded, events.CommandEnded)
    if told and isinstance(event, takes_context):
        return {"additional_context": told}
    return {}
