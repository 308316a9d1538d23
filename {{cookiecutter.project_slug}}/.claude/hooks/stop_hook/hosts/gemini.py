"""Gemini CLI."""

from __future__ import annotations

import os
import re

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, part, text

EDIT_TOOLS = ("write_file", "replace")
# The client's own lines, around a command's output. It reports no exit code of 0.
OPENING = r"(?:<\w+>\n)?"
ENDING = (
    r"(?P<failure>\n(?:Error|Exit Code|Signal): .*)*(?:\nBackground PIDs: .*)?"
    r"\nProcess Group PGID: \d+(?:\n</\w+>)?\Z"
)


def parse(payload: Json) -> Event | None:
    origin = Origin(text(payload, "session_id"), "", "", text(payload, "cwd"))
    name = text(payload, "hook_event_name")
    if name == "AfterAgent":
        # After a block, stop_hook_active is false again once a tool has been used.
        return events.Stopping(origin, held=common.held(payload) or None)
    if name == "BeforeAgent":
        return common.moment("UserPromptSubmit", origin, payload)
    tool, arguments = text(payload, "tool_name"), part(payload, "tool_input")
    result = part(payload, "tool_response")
    if tool in EDIT_TOOLS:
        edit = common.edit(origin, [text(arguments, "file_path")], name == "AfterTool")
        return None if result.get("error") else edit
    command = ""
    if tool == "run_shell_command":
        command = text(arguments, "command")
        folder = os.path.join(origin.cwd, text(arguments, "dir_path"))
        origin = origin._replace(cwd=os.path.normpath(folder))
    if name == "BeforeTool":
        return events.CommandPlanned(origin, "", command, common.DIALECT)
    return events.CommandEnded(origin, "", command, outcome(result))


def outcome(result: Json) -> str:
    told = text(result, "llmContent")
    if re.match(OPENING + "Command moved to background", told):
        return events.BACKGROUND
    ending = re.search(ENDING, told[-1000:])
    if not (ending and re.match(OPENING + "Output: ", told)):
        return events.UNKNOWN
    return events.FAILED if ending["failure"] or result.get("error") else events.PASSED


def render(event: Event | None, reply: Reply) -> Json:
    """With no terminal, `ask` ends the whole run without a word."""
    reply = common.without_asking(reply)
    if reply.action != events.TELL:
        return common.answer("", reply._replace(action=events.BLOCK))
    is_prompt = isinstance(event, events.PromptSubmitted)
    return common.answer("BeforeAgent" if is_prompt else "AfterTool", reply)
