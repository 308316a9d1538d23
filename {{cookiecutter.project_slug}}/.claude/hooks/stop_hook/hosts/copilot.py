"""GitHub Copilot CLI. It uses Claude Code's names for events and tools."""

from __future__ import annotations

import re

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, part, text

EDIT_TOOLS = ("Write", "Edit")
# The client ends a command's output with a line in angle brackets.
EXITED = r"<[^<>]* with exit code (-?\d+)>\s*\Z"
LEFT_RUNNING = r"<command [^<>]*(?:background|still running)[^<>]*>\s*\Z"


def parse(payload: Json) -> Event | None:
    origin = Origin(
        # A subagent has a session id of its own, but works in its parent's turn.
        session=text(payload, "parent_agent_id", "session_id", "sessionId"),
        prompt="",
        subagent=text(payload, "agent_id"),
        cwd=text(payload, "cwd"),
    )
    name = text(payload, "hook_event_name")
    if not name and "agentName" in payload:
        name = "SubagentStart"
    if "ToolUse" not in name:
        return common.moment(name, origin, payload)
    arguments = part(payload, "tool_input")
    if payload.get("tool_name") in EDIT_TOOLS:
        # With a GPT model, the tool's whole input is a patch.
        paths = common.patched(text(payload, "tool_input")) or [text(arguments, "path")]
        edit = common.edit(origin, paths, name == "PostToolUse")
        return None if name == "PostToolUseFailure" else edit
    is_shell = text(payload, "tool_name").lower() in ("bash", "powershell")
    command = text(arguments, "command") if is_shell else ""
    if name == "PreToolUse":
        return events.CommandPlanned(origin, "", command, common.DIALECT)
    return events.CommandEnded(origin, "", command, outcome(payload))


def outcome(payload: Json) -> str:
    """A command that fails still counts as a successful tool call."""
    ending = text(part(payload, "tool_result"), "text_result_for_llm")[-1000:]
    if exited := re.search(EXITED, ending):
        return common.outcome_of(int(exited[1]))
    return events.BACKGROUND if re.search(LEFT_RUNNING, ending) else events.UNKNOWN


def render(event: Event | None, reply: Reply) -> Json:
    """The only notice that it shows is a line of progress, which is no answer."""
    if not reply.text:
        return {"type": "progress", "message": reply.notice} if reply.notice else {}
    reply = Reply(reply.action, common.with_notice_relayed(reply))
    answer = common.answer(common.event_name(event), common.as_block(reply))
    if reply.action == events.TELL:
        answer["additionalContext"] = reply.text
    return answer
