"""Claude Code."""

from __future__ import annotations

import os
import re

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, items, part, text

EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")


def parse(payload: Json) -> Event | None:
    name = text(payload, "hook_event_name")
    origin = Origin(
        session=text(payload, "session_id"),
        prompt=text(payload, "prompt_id"),
        subagent=text(payload, "agent_id"),
        cwd=text(payload, "cwd"),
    )
    if name == "UserPromptSubmit":
        return prompt(origin, text(payload, "prompt"))
    if name == "PreToolUse":
        return before_tool(origin, payload)
    if name in ("PostToolUse", "PostToolUseFailure"):
        return after_tool(origin, payload, failed=name != "PostToolUse")
    if name == "Stop":
        return stopping(origin, payload, structured=False)
    return common.moment(name, origin, payload)


def prompt(origin: Origin, words: str) -> Event | None:
    """The client prompts the model by itself when a background task ends."""
    if not words.startswith("<task-notification>"):
        return events.PromptSubmitted(origin)
    call = re.search(r"<tool-use-id>(.+?)</tool-use-id>", words)
    code = re.search(r"exit code (\d+)\)?</summary>", words)
    if not (call and code):
        return None
    return events.CommandEnded(origin, call[1], "", common.outcome_of(int(code[1])))


def edited(payload: Json) -> list[str]:
    arguments = part(payload, "tool_input")
    return [text(arguments, "file_path", "notebook_path")]


def command(payload: Json) -> str:
    is_shell = payload.get("tool_name") in SHELL_TOOLS
    return text(part(payload, "tool_input"), "command") if is_shell else ""


def before_tool(origin: Origin, payload: Json) -> Event | None:
    tool = text(payload, "tool_name")
    if tool in EDIT_TOOLS:
        return events.EditPlanned(origin, edited(payload))
    if tool == "StructuredOutput":
        # With --json-schema this call is the answer, and the client ignores a
        # block at the Stop after it. So the review comes here, as a denial.
        return None if origin.subagent else stopping(origin, payload, structured=True)
    dialect = "powershell" if tool == "PowerShell" else "sh"
    call = text(payload, "tool_use_id")
    return events.CommandPlanned(origin, call, command(payload), dialect)


def after_tool(origin: Origin, payload: Json, failed: bool) -> Event | None:
    if payload.get("tool_name") in EDIT_TOOLS:
        return None if failed else events.EditEnded(origin, edited(payload))
    duration = payload.get("duration_ms")
    return events.CommandEnded(
        origin,
        call=text(payload, "tool_use_id"),
        command=command(payload),
        outcome=outcome(payload, failed),
        seconds=duration / 1000 if isinstance(duration, int) else None,
    )


def outcome(payload: Json, failed: bool) -> str:
    result = part(payload, "tool_response")
    if payload.get("is_interrupt") or result.get("interrupted"):
        return events.UNKNOWN
    # After grep, diff and the like, the client reports exit 1 as a success.
    if failed or result.get("returnCodeInterpretation"):
        return events.FAILED
    sent = part(payload, "tool_input").get("run_in_background")
    moved = result.get("backgroundTaskId") or result.get("timedOutAfterMs")
    if sent or moved or payload.get("tool_name") == "Monitor":
        return events.BACKGROUND
    return events.PASSED


def stopping(origin: Origin, payload: Json, structured: bool) -> events.Stopping:
    tasks = items(payload, "background_tasks")
    running = [x for x in tasks if isinstance(x, dict) and x.get("status") == "running"]
    return events.Stopping(
        origin,
        held=common.held(payload),
        attended=os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1",
        structured=structured,
        subagents_running=any(task.get("type") == "subagent" for task in running),
        commands_running=tuple(text(task, "command") for task in running),
    )


def render(event: Event | None, reply: Reply) -> Json:
    if isinstance(event, events.Stopping) and event.structured:
        reply = reply._replace(action=events.DENY)
    # A block looks like an error in the terminal, and added context does not.
    # A client that gives no prompt id is too old to take context at Stop.
    if isinstance(event, events.Stopping) and not event.origin.prompt:
        reply = common.as_block(reply)
    failed = isinstance(event, events.CommandEnded) and event.outcome == events.FAILED
    name = "PostToolUseFailure" if failed else common.event_name(event)
    return common.answer(name, reply)
