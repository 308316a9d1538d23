"""The install record: digests of what was shipped, to tell it from a user's edits."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from stop_hook.errors import Problem

PATH = ".claude/mistakes.lock"
FORMAT = 1
# The record comes with the repo, so it must not be able to name just any file.
OWNED = re.compile(r"\.claude/(hooks|skills)(/\w[\w.-]*)+")
SPREAD_ARRAY = re.compile(r'(?m)^(.*": )(\[\n(?: *".*\n)+ *\])(,?)')

Digests = dict[str, str]


@dataclass
class Record:
    version: str = ""
    files: Digests = field(default_factory=dict)
    # By event, then by field.
    handlers: dict[str, Digests] = field(default_factory=dict)
    # The same for each agent that `_agents` asked for.
    agents: dict[str, dict[str, Digests]] = field(default_factory=dict)
    pre_commit: Digests = field(default_factory=dict)
    # By set, then by entry id.
    starters: dict[str, Digests] = field(default_factory=dict)
    # Lists that were included once, and so are not offered again.
    includes: list[str] = field(default_factory=list)
    # By file: what was there before us, and would otherwise look like ours.
    found: dict[str, list[str]] = field(default_factory=dict)


def load(content: bytes) -> Record | None:
    """The record, or None if it is damaged, as by a merge conflict."""
    try:
        data = json.loads(content)
        if data.pop("format") > FORMAT:
            raise Problem(f"{PATH} is from a newer template. Use the newest one.")
        record = Record(**data)
        maps = [record.files, record.pre_commit]
        maps += [*record.handlers.values(), *record.starters.values()]
        maps += [
            fields for agent in record.agents.values() for fields in agent.values()
        ]
        lists = [record.includes, *record.found.values()]
        texts = [record.version, *(v for m in maps for v in m.values())]
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
    sound = (
        all(isinstance(items, list) for items in lists)
        and all(isinstance(text, str) for text in sum(lists, texts))
        and all(OWNED.fullmatch(path) for path in record.files)
    )
    return record if sound else None


def dump(record: Record) -> bytes:
    used = {key: value for key, value in asdict(record).items() if value}
    text = json.dumps({"format": FORMAT, **used}, indent=2) + "\n"
    return SPREAD_ARRAY.sub(on_one_line, text).encode()


def on_one_line(member: re.Match[str]) -> str:
    """prettier puts an array on one line where it fits."""
    line = member[1] + json.dumps(json.loads(member[2])) + member[3]
    return line if len(line) <= 80 else member[0]


def digest(content: bytes) -> str:
    """The same under autocrlf, and too short for secret scanners to mind."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:8]


def digests(fields: Mapping[str, Any]) -> Digests:
    return {key: digest(ascii(value).encode()) for key, value in fields.items()}


def field_updates(
    current: Mapping[str, Any], base: Digests | None, new: Mapping[str, Any]
) -> dict[str, Any]:
    """The fields that we changed and the user did not. None removes a field.

    With no `base`, every difference is taken to be the user's.
    """
    if base is None:
        return {}
    theirs, ours = digests(current), digests(new)
    return {
        key: new.get(key)
        for key in {**ours, **base}
        if theirs.get(key) == base.get(key) != ours.get(key)
    }


def version_key(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
