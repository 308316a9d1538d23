"""The agent in VS Code, from its documentation.

It ignores matchers, so every tool arrives here, and it reports no exit status.
"""

from __future__ import annotations

from .. import events
from ..events import Event, Origin, Reply
from . import common
from .common import Json, items, part, text

EDIT_TOOLS = (
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file"),
    *("insert_edit_into_file", "edit_notebook_file", "apply_patch"),
    *("createFile", "editFiles"),
)
SHELL_TOOLS = ("run_in_terminal", "runTerminalCommand")
# How the names of the other tools that may write begin.
OTHER_TOOLS = ("mcp_", "run_task", "create_and_run_task", "vscode_renameSymbol")


def parse(payload: Json) -> Event | None:
    """The documentation has these fields in camel case, and reports in snake case."""
    origin = Origin(
        session=text(payload, "session_id", "sessionId"),
        prompt="",
        subagent=text(payload, "agent_id"),
        cwd=text(payload, "cwd"),
    )
    name = text(payload, "hook_event_name", "hookEventName")
    if name not in ("PreToolUse", "PostToolUse"):
        return common.moment(name, origin, payload)
    tool, arguments = text(payload, "tool_name"), part(payload, "tool_input")
    if tool in EDIT_TOOLS:
        return common.edit(origin, edited(arguments), name == "PostToolUse")
    if tool not in SHELL_TOOLS and not tool.startswith(OTHER_TOOLS):
        return None
    call = text(payload, "tool_use_id")
    command = text(arguments, "command") if tool in SHELL_TOOLS else ""
    if name == "PreToolUse":
        return events.CommandPlanned(origin, call, command, common.DIALECT)
    sent = arguments.get("isBackground") or arguments.get("mode") == "async"
    outcome = events.BACKGROUND if sent else events.UNKNOWN
    return events.CommandEnded(origin, call, command, outcome)


def edited(arguments: Json) -> list[str]:
    paths = common.patched(text(arguments, "input"))
    for edit in (arguments, *items(arguments, "replacements")):
        if isinstance(edit, dict):
            paths.append(text(edit, "filePath", "path"))
    paths += [file for file in items(arguments, "files") if isinstance(file, str)]
    return [path for path in dict.fromkeys(paths) if path]


def render(event: Event | None, reply: Reply) -> Json:
    reply = common.as_block(reply)
    answer = common.answer(common.event_name(event), reply)
    if reply.action == events.BLOCK:
        answer.update(common.specific("Stop", decision="block", reason=reply.text))
    return answer
