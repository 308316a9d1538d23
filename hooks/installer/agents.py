"""The agents that are wired on request, through the answer `_agents`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from installer import launcher, settings
from installer.project import Project
from stop_hook.errors import Problem
from stop_hook.hosts.wiring import CLAUDE, CODEX, GEMINI, OPTIONAL, Agent

SECONDS = 60
STOPS = ("Stop", "AfterAgent")
# The client would otherwise show the whole command, and send it to the model.
LABEL = "Checking .claude/mistakes.md"


class Style(NamedTuple):
    """How one agent's handlers are written."""

    launch: Callable[[bool], str]
    # The field that holds the label, and the events that get one.
    label: str
    labelled: tuple[str, ...]
    ticks_per_second: int = 1
    # The user waits for this one while leaving.
    seconds_at_end: int = 10
    # What the agent will ask of each user.
    trust: str = ""


STYLES = {
    CLAUDE.name: Style(launcher.by_variable, "statusMessage", STOPS),
    CODEX.name: Style(
        launcher.by_climbing,
        "statusMessage",
        STOPS,
        seconds_at_end=3,  # It allows no more, and warns of a higher timeout.
        trust="Codex asks each user to trust the folder and then, under /hooks, each "
        "of our hooks. Until then it skips them.",
    ),
    GEMINI.name: Style(
        launcher.in_place,
        "name",
        tuple(GEMINI.events),
        ticks_per_second=1000,
        trust="Gemini CLI asks each user to trust the folder, and names our hooks "
        "when it first runs them.",
    ),
}


def shipped(agent: Agent) -> str:
    """An agent's config file, with nothing in it but our handlers."""
    hooks = {}
    for event, tools in agent.events.items():
        matcher = {"matcher": settings.matcher(tools)} if tools else {}
        hooks[event] = [{**matcher, "hooks": [handler(STYLES[agent.name], event)]}]
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def handler(style: Style, event: str) -> dict[str, Any]:
    seconds = style.seconds_at_end if event == "SessionEnd" else SECONDS
    fields = {
        "type": "command",
        "command": style.launch(event in ("SessionStart", *STOPS)),
        "timeout": seconds * style.ticks_per_second,
    }
    if event in style.labelled:
        fields[style.label] = LABEL
    return fields


def wired(project: Project) -> list[Agent]:
    """Those whose config runs our hook. This still works if the record is lost."""
    return [x for x in OPTIONAL if settings.OUR_CALL.search(project.peek(x.config))]


def choose(answer: str, before: list[Agent]) -> list[Agent]:
    """The agents that an answer asks for. `auto` stands for those wired before."""
    words = answer.lower().replace(",", " ").split() or ["auto"]
    names = [agent.name for agent in OPTIONAL]
    if words == ["none"]:
        return []
    for word in words:
        if word not in ("auto", CLAUDE.name, *names):
            raise Problem(
                f"_agents cannot be {word!r}. Answer none, or choose from: "
                f"{', '.join(names)}. Copilot, Cursor and VS Code need no answer, "
                f"since they read {CLAUDE.config}."
            )
    kept = before if "auto" in words else []
    return [agent for agent in OPTIONAL if agent.name in words or agent in kept]


def notes(project: Project, before: list[Agent], now: list[Agent]) -> Iterator[str]:
    """What to trust in a newly wired agent, and an offer for one that is in use."""
    for agent in OPTIONAL:
        trust = STYLES[agent.name].trust
        folder = agent.config.partition("/")[0]
        if agent in now and agent not in before:
            yield trust
        elif agent not in now + before and project.names(folder):
            answer = ",".join(x.name for x in OPTIONAL if x in (*now, agent))
            yield (
                f"To check {agent.title}'s turns too, run this again with "
                f"_agents={answer}. {trust}"
            )
