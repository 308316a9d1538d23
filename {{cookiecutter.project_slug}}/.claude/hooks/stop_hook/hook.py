"""Answer Claude Code's events. Whatever happens, exit 0 with JSON or nothing.

This runs on every tool call, so each event imports only what it needs.
"""

from __future__ import annotations

import json
import os
import sys

from . import Problem, state
from .notes import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

MODES = ("changes", "always", "findings", "off")
EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SECONDS = 45  # The client drops a hook's answer, unseen, at its timeout.


def main(project: str) -> None:
    turn = None
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8", "replace"))
        if not isinstance(event, dict):
            raise Problem("the event is not a JSON object")
        turn = Turn(project, event)
        answer = handle(turn)
    except Exception as error:  # noqa: BLE001 (the edge of the program)
        from .report import failure

        answer = tell([f"not checked, as the hook failed: {failure(error)}"])
        if turn and turn.event.get("hook_event_name") == "Stop":
            state.remove(turn.folder)
    if answer:
        sys.stdout.write(json.dumps(answer))


def handle(turn: Turn) -> Json:
    name, tool = turn.event.get("hook_event_name"), turn.event.get("tool_name")
    mode = os.environ.get("MISTAKES_REVIEW", "").strip().lower() or "changes"
    arguments = turn.event.get("tool_input")
    arguments = arguments if isinstance(arguments, dict) else {}
    if mode == "off":
        return {}
    if name == "SessionStart":
        return session_start(turn, mode)
    if name == "Stop":
        return stop(turn, mode)
    if name == "PreToolUse" and tool == "StructuredOutput":
        # A block at the Stop after this call would be ignored.
        return {} if turn.event.get("agent_id") else stop(turn, mode)
    if name == "PreToolUse":
        return before_tool(turn, str(tool), arguments)
    if name in ("PostToolUse", "PostToolUseFailure"):
        result = turn.event.get("tool_response")
        result = result if isinstance(result, dict) else {}
        left = "run_in_background", "backgroundTaskId", "interrupted"
        if not any(arguments.get(key) or result.get(key) for key in left):
            command = str(arguments.get("command", ""))
            turn.note("end", command, name == "PostToolUse")
    return {}


def session_start(turn: Turn, mode: str) -> Json:
    from .lists import Loaded

    loaded = Loaded(turn.project)
    problems = loaded.problems[:]
    if mode not in MODES:
        problems.append(f"MISTAKES_REVIEW must be one of {', '.join(MODES)}")
    try:
        state.sweep(os.path.dirname(turn.state))
        state.make(turn.session)
    except OSError as error:
        from . import report

        problems.append(report.unwritable(turn.state, error))
    context = {"additionalContext": loaded.greeting}
    return {**specific("SessionStart", context), **tell(problems)}


def before_tool(turn: Turn, tool: str, arguments: Json) -> Json:
    command = "" if tool.startswith("mcp__") else arguments.get("command", "")
    answer: Json = {}
    try:
        if tool in EDIT_TOOLS:
            turn.begin()
            path = arguments.get("file_path") or arguments.get("notebook_path")
            text = arguments.get("new_string") or arguments.get("content")
            turn.before_edit(str(path), text)
            return {}
        answer, denied = denial(turn, str(command))
        turn.begin()
        if denied:
            turn.note("deny", command)
        else:
            turn.before_shell(str(command))
    except OSError as error:
        from . import report

        answer.update(tell([report.unwritable(turn.state, error)]))
    return answer


def denial(turn: Turn, command: str) -> tuple[Json, bool]:
    """`deny-command`: the answer, and whether it denies. A repeat asks."""
    from .lists import Loaded

    slow = []
    for entry in Loaded(turn.project).denying(command):
        from . import patterns, report, shell

        try:
            if not shell.denies(entry, command):
                continue
        except patterns.Runaway:
            slow.append(report.runaway(entry, "a command"))
            continue
        why = f"mistakes.md: {report.title(entry)} [{entry.id}]"
        if [turn.prompt, command] in [x[::2] for x in turn.notes("deny")]:
            return {**permission("ask", why), **tell(slow)}, False
        state.count(turn.project, [entry.id])
        why += "\nIf it is needed even so, run it again: the user is asked."
        return {**permission("deny", why), **tell(slow)}, True
    return tell(slow), False


def stop(turn: Turn, mode: str) -> Json:
    active = turn.event.get("stop_hook_active")
    if not isinstance(active, bool):  # Cursor counts its loops instead.
        loops = turn.event.get("loop_count")
        active = loops > 0 if isinstance(loops, int) else None
    busy = turn.event.get("background_tasks") or os.path.lexists(turn.folder)
    if not busy and mode != "always" and os.access(turn.session, os.W_OK):
        if not turn.event.get("prompt_id"):
            turn.count(turn.blocks(bool(active)), ended=True)
        return {}
    import signal

    from . import review

    def give_up(*frame: object) -> None:
        raise Problem(f"it took over {SECONDS} seconds")

    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(SECONDS)
    reason, notices = review.judge(turn, mode, active)
    if reason and turn.event["hook_event_name"] == "PreToolUse":
        return {**permission("deny", reason), **tell(notices)}
    block = {"decision": "block", "reason": reason} if reason else {}
    return {**block, **tell(notices)}


def specific(event: str, fields: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def permission(verdict: str, why: str) -> Json:
    fields = {"permissionDecision": verdict, "permissionDecisionReason": why}
    return specific("PreToolUse", fields)


def tell(lines: list[str]) -> Json:
    if not lines:
        return {}
    from . import report

    return {"systemMessage": report.notice(lines)}
