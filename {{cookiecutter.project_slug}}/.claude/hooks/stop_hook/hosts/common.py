"""What the agents' JSON has in common. Most of them have copied Claude Code's."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

from .. import events, messages
from ..events import Event, Origin, Reply

Json = dict[str, Any]

# The shell of an agent that does not say which one it uses.
DIALECT = "powershell" if sys.platform == "win32" else "sh"
PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
NO_ASKING = "If it is needed even so, ask the user to run it."


# Reading


def decoded(source: str | bytes) -> Json:
    """A JSON object. Anything else counts as an empty one."""
    try:
        value = json.loads(source)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def text(holder: Json, *keys: str) -> str:
    """The first of some fields that has a string. Anything else counts as absent."""
    for key in keys:
        value = holder.get(key)
        if value and isinstance(value, str):
            return value.replace("\0", "").encode(errors="replace").decode()
    return ""


def part(holder: Json, key: str) -> Json:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def items(holder: Json, key: str) -> list[Any]:
    value = holder.get(key)
    return value if isinstance(value, list) else []


def held(payload: Json) -> bool | None:
    flag = payload.get("stop_hook_active")
    return flag if isinstance(flag, bool) else None


def patched(patch: str) -> list[str]:
    """The files that the tool apply_patch would write."""
    return [path.strip() for path in re.findall(PATCHED_FILE, patch)]


def outcome_of(status: object) -> str:
    if not isinstance(status, int):
        return events.UNKNOWN
    return events.FAILED if status else events.PASSED


def edit(origin: Origin, paths: list[str], has_ended: bool) -> Event:
    kind = events.EditEnded if has_ended else events.EditPlanned
    return kind(origin, paths)


def moment(name: str, origin: Origin, payload: Json) -> Event | None:
    """An event that is not about a tool, by Claude Code's name for it."""
    if name in ("SessionStart", "SubagentStart"):
        return events.SessionStarted(origin)
    if name == "UserPromptSubmit":
        # Some agents hold a turn open by sending our text back as a prompt.
        is_ours = re.search(r"(?m)^mistakes\.md: ", text(payload, "prompt"))
        return None if is_ours or origin.subagent else events.PromptSubmitted(origin)
    if name == "Stop" and not origin.subagent:
        return events.Stopping(origin, held(payload))
    if name == "SessionEnd" and not origin.subagent:
        return events.SessionEnded(origin)
    return None


# Answering


def as_block(reply: Reply) -> Reply:
    """For an agent that has no quieter way to hold a turn open."""
    if reply.action != events.REVIEW:
        return reply
    return reply._replace(action=events.BLOCK)


def without_asking(reply: Reply) -> Reply:
    """For an agent that cannot put a command to the user. A repeat is denied too."""
    if reply.action not in (events.DENY, events.ASK):
        return reply
    why = reply.text.removesuffix(messages.ASK_HINT).rstrip()
    return reply._replace(action=events.DENY, text=f"{why}\n{NO_ASKING}")


def with_notice_relayed(reply: Reply) -> str:
    """The text for the model, for an agent that shows the user no notice."""
    if not reply.notice:
        return reply.text
    return f"{reply.text}\nTell the user: {reply.notice}".lstrip()


def event_name(event: Event | None) -> str:
    if isinstance(event, events.SessionStarted):
        return "SubagentStart" if event.origin.subagent else "SessionStart"
    if isinstance(event, events.PromptSubmitted):
        return "UserPromptSubmit"
    if isinstance(event, events.Stopping):
        return "Stop"
    return "PostToolUse"


def specific(name: str, **fields: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}


def answer(name: str, reply: Reply) -> Json:
    """A reply in Claude Code's form, to the event of that name."""
    notice = {"systemMessage": reply.notice} if reply.notice else {}
    if not reply.text:
        return notice
    if reply.action == events.BLOCK:
        return {**notice, "decision": "block", "reason": reply.text}
    if reply.action in (events.DENY, events.ASK):
        decision = specific(
            "PreToolUse",
            permissionDecision=reply.action,
            permissionDecisionReason=reply.text,
        )
        return {**notice, **decision}
    return {**notice, **specific(name, additionalContext=reply.text)}
