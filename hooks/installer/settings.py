"""Our handlers in .claude/settings.json. Other agents' files have the same shape."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from installer import jsontext
from installer.manifest import Digests, digests, field_updates
from installer.spans import splice
from stop_hook.errors import Problem
from stop_hook.hosts import wiring
from stop_hook.hosts.wiring import CLAUDE, Agent

PATH = CLAUDE.config
OUR_CALL = re.compile(r"\.claude[/\\]+hooks[/\\]+mistakes\.py\b.*[\s\"']hook\b", re.S)
JSON_SPACE = " \t\r\n"


class Handler(NamedTuple):
    event: str
    group: int
    place: int
    # With its group's matcher.
    fields: dict[str, Any]
    alone: bool

    @property
    def action(self) -> str:
        """What it runs or asks, whichever form it has."""
        keys = ("command", "args", "prompt")
        return " ".join(str(self.fields[key]) for key in keys if key in self.fields)

    @property
    def is_ours(self) -> bool:
        return bool(OUR_CALL.search(self.action))


def check(text: str, agent: Agent) -> None:
    """Refuse a file that the agent could not read, or that has no place for us."""

    def refusal(index: int, why: str) -> Problem:
        line = text.count("\n", 0, index) + 1
        return Problem(f"{agent.config}:{line}: {why}. Fix it and run this again.")

    def not_json(word: str) -> None:
        raise json.JSONDecodeError(f"{word} is not JSON", text, text.find(word))

    if not text.strip(JSON_SPACE):
        return
    plain = wiring.without_comments(text) if agent.allows_comments else text
    try:
        data = json.loads(plain, parse_constant=not_json)
    except json.JSONDecodeError as error:
        banned = "" if agent.allows_comments else "comments or "
        rule = f"{agent.title} takes no {banned}trailing commas there"
        raise refusal(error.pos, f"not valid JSON: {error.msg}. {rule}") from None
    root = jsontext.scan(text)
    if not isinstance(data, dict):
        raise refusal(root.start, "the settings must be an object")
    hooks = data.get("hooks", {})
    if not isinstance(hooks, dict):
        raise refusal(root.at("hooks").start, "`hooks` must be an object")
    for event in agent.events:
        if not isinstance(hooks.get(event, []), list):
            raise refusal(root.at("hooks", event).start, f"`{event}` must be a list")


def load(text: str) -> dict[str, Any]:
    """Any agent's settings. `check` gives the better message for a faulty file."""
    plain = wiring.without_comments(text)
    check(plain, CLAUDE._replace(events={}))
    return dict(json.loads(plain.strip(JSON_SPACE) or "{}"))


def handlers(text: str) -> Iterator[Handler]:
    def objects(items: Any) -> list[tuple[int, dict[str, Any]]]:
        numbered = enumerate(items if isinstance(items, list) else [])
        return [(i, item) for i, item in numbered if isinstance(item, dict)]

    for event, groups in load(text).get("hooks", {}).items():
        for i, group in objects(groups):
            matcher = {"matcher": group["matcher"]} if "matcher" in group else {}
            for j, handler in objects(group.get("hooks")):
                alone = len(group["hooks"]) == 1
                yield Handler(event, i, j, {**handler, **matcher}, alone)


def ours(text: str) -> list[Handler]:
    return [handler for handler in handlers(text) if handler.is_ours]


def shipped_digests(shipped: str) -> dict[str, Digests]:
    return {handler.event: digests(handler.fields) for handler in handlers(shipped)}


def found(text: str) -> list[str]:
    """The empty things that uninstall must put back, not tidy away."""
    data = load(text)
    if not data:
        return ["{}" if text.strip() else "file"]
    if data.get("hooks") == {}:
        return ["hooks"]
    return [event for event, groups in data.get("hooks", {}).items() if groups == []]


def matcher(tools: Iterable[str]) -> str:
    return f"^({'|'.join(tools)})$"


def merge(
    text: str, shipped: str, base: dict[str, Digests], agent: Agent = CLAUDE
) -> str:
    """Add the handlers that are missing, and update what the user has not changed."""
    check(text, agent)
    if not text.strip(JSON_SPACE):
        return splice(text, len(text), len(text), shipped)
    new = {handler.event: handler.fields for handler in handlers(shipped)}
    present = ours(text)
    for event, groups in load(shipped)["hooks"].items():
        if not any(handler.event == event for handler in present):
            text = add_group(text, event, groups[0])
    for handler in reversed(present):
        old = base.get(handler.event)
        if handler.event in new:
            updates = field_updates(handler.fields, old, new[handler.event])
            text = update(text, handler, updates)
        elif digests(handler.fields) == old:
            text = remove_handler(text, handler, [])
    return see_calls_end(text, shipped, agent)


def see_calls_end(text: str, shipped: str, agent: Agent) -> str:
    """Add a group for the tools that our handlers see begin, but not end.

    A change is checked only if its tool is seen to end, and an upgrade cannot
    widen a matcher that the user has changed or shares with our handler.
    """
    present = ours(text)

    def is_seen(event: str, tool: str) -> bool:
        matchers = [x.fields.get("matcher") for x in present if x.event == event]
        return any(wiring.covers(matcher, tool) for matcher in matchers)

    for event, groups in load(shipped)["hooks"].items():
        if event.startswith("PostToolUse"):
            begun = [x for x in agent.events[event] if is_seen("PreToolUse", x)]
            if unseen := [tool for tool in begun if not is_seen(event, tool)]:
                text = add_group(text, event, {**groups[0], "matcher": matcher(unseen)})
    return text


def add_group(text: str, event: str, group: dict[str, Any]) -> str:
    hooks = load(text).get("hooks")
    if hooks is None:
        return jsontext.append(text, (), {event: [group]}, "hooks")
    if event not in hooks:
        return jsontext.append(text, ("hooks",), [group], event)
    return jsontext.append(text, ("hooks", event), group)


def update(text: str, handler: Handler, updates: dict[str, Any]) -> str:
    group = ("hooks", handler.event, handler.group)
    for key, value in updates.items():
        if key != "matcher":
            text = jsontext.put(text, (*group, "hooks", handler.place), key, value)
        elif handler.alone:  # Otherwise the matcher serves the user's handlers too.
            text = jsontext.put(text, group, key, value)
    return text


def remove_handler(text: str, handler: Handler, found: list[str]) -> str:
    """Remove a handler, and whatever held nothing but it."""
    path: jsontext.Path = ("hooks", handler.event, handler.group)
    if not handler.alone:
        return jsontext.remove(text, (*path, "hooks", handler.place))
    root = jsontext.scan(text)
    while len(path) > 1 and path[-2] not in found:
        holder, outer = root.at(*path[:-1]), root.at(*path[:-2])
        # Removing a duplicate key would bring the one before it to life.
        twins = [child for child in outer.children if child.key == holder.key]
        if len(holder.children) > 1 or len(twins) > 1:
            break
        if jsontext.has_comments(text[holder.head : holder.end]):
            break
        path = path[:-1]
    return jsontext.remove(text, path)


def remove(text: str, found: list[str], agent: Agent = CLAUDE) -> str | None:
    """The settings without our handlers, or None if the file was all ours."""
    check(text, agent._replace(events={}))
    if not ours(text):
        return text
    while present := ours(text):
        text = remove_handler(text, present[-1], found)
    if load(text) or "{}" in found or jsontext.has_comments(text):
        return text
    return text[: text.index("{")] if "file" in found else None
