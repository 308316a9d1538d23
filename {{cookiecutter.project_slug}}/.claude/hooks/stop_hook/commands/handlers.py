"""For `doctor`: is each agent's config wired to the hook, and does it start it?"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import files
from ..hosts import wiring
from ..hosts.common import items, part, text
from ..hosts.wiring import Agent
from .commits import REINSTALL, Gap
from .reach import RECORD

SCRIPT = ".claude/hooks/mistakes.py"
ANEW = f"delete that handler, then {REINSTALL}"
SECONDS = 60
SHELLS = [
    ("sh", "-c"),
    ("pwsh", "-NoProfile", "-c"),
    ("powershell", "-NoProfile", "-c"),
]


class Handler(NamedTuple):
    event: str
    matcher: object
    command: str
    is_async: bool


def faults(project: str) -> Iterator[Gap]:
    for agent in wired(project):
        try:
            ours = list(handlers(read(project, agent.config, agent.allows_comments)))
        except json.JSONDecodeError as error:
            fault = f"{agent.config}:{error.lineno}: {error.msg}"
            yield Gap(fault, "make it valid JSON")
            continue
        yield from gaps(agent, ours)
        # Several events share a command, which is tried once, under the last name.
        for command, event in {x.command: x.event for x in ours}.items():
            if failure := trial(project, command):
                fault = f"{agent.config}: our {event} handler {failure}"
                yield Gap(fault, f"with Python 3.9+ on the PATH, {ANEW}")


def read(project: str, name: str, allows_comments: bool = False) -> dict[str, Any]:
    source = files.text(os.path.join(project, name)).removeprefix("\ufeff")
    if allows_comments:
        source = wiring.without_comments(source)
    data = json.loads(source if source.strip() else "{}")
    return data if isinstance(data, dict) else {}


def wired(project: str) -> Iterator[Agent]:
    """The agents that the install record names, or whose config names the hook."""
    try:
        recorded = part(read(project, RECORD), "agents")
    except ValueError:
        recorded = {}
    yield wiring.CLAUDE
    for agent in wiring.OPTIONAL:
        config = files.text(os.path.join(project, agent.config))
        if agent.name in recorded or SCRIPT in config:
            yield agent


def handlers(config: dict[str, Any]) -> Iterator[Handler]:
    """Our handlers. Whatever has the wrong shape is passed over, as agents do."""

    def objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
        return [item for item in items(holder, key) if isinstance(item, dict)]

    hooks = part(config, "hooks")
    for event in hooks:
        for group in objects(hooks, event):
            for fields in objects(group, "hooks"):
                command, is_async = text(fields, "command"), bool(fields.get("async"))
                if "hooks/mistakes." in command:
                    yield Handler(event, group.get("matcher"), command, is_async)


def gaps(agent: Agent, ours: list[Handler]) -> Iterator[Gap]:
    for event, tools in agent.events.items():
        present = [handler for handler in ours if handler.event == event]
        if not present:
            yield Gap(f"{agent.config} lacks our {event} handler", REINSTALL)
            continue
        whose = f"{agent.config}: our {event}"
        for tool in tools:
            if not any(wiring.covers(x.matcher, tool) for x in present):
                yield Gap(f"{whose} matcher leaves out {tool}", ANEW)
        if any(handler.is_async for handler in present):
            yield Gap(f"{whose} handler is async", "remove its `async`")


def through_a_shell(command: str) -> list[str]:
    """The first shell that works. With none, only the script can be tried."""
    for name, *flags in SHELLS:
        shell = shutil.which(name)
        if shell and subprocess.call([shell, *flags, "exit 7"]) == 7:
            return [shell, *flags, command]
    return [sys.executable, "-I", "-S", SCRIPT, "hook"]


def trial(project: str, command: str) -> str:
    """Why a command fails to review a turn, if it does. A Stop needs the most code."""
    stop = {"hook_event_name": "Stop", "session_id": "doctor", "cwd": project}
    with tempfile.TemporaryDirectory() as state:
        variables = {"CLAUDE_PROJECT_DIR": project, "XDG_STATE_HOME": state}
        try:
            done = subprocess.run(
                through_a_shell(command),
                input=json.dumps(stop).encode(),
                cwd=project,
                env={**os.environ, **variables, "MISTAKES_REVIEW": "always"},
                capture_output=True,
                timeout=SECONDS,
                check=False,
            )
            answer = dict(json.loads(done.stdout or "{}"))
        except subprocess.TimeoutExpired:
            return "times out"
        except (ValueError, TypeError):
            return "prints something that is not JSON"
    if "reason" in answer and not done.returncode:
        return ""
    said = text(answer, "systemMessage") or os.fsdecode(done.stderr)
    return f"does not work: {said.strip()[-200:] or 'it does nothing'}"
