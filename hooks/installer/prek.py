"""Our hook in prek.toml, as one inline table. The functions mirror precommit.py's.

Python has no TOML parser before 3.11, and none that gives positions. So the hook is
written in a form that patterns can find again.
"""

from __future__ import annotations

import json
import re
from typing import Any

from installer import precommit
from installer.manifest import Digests, field_updates
from installer.spans import insert_lines, remove_lines, splice
from stop_hook.commands.commits import TOML as PATH
from stop_hook.commands.commits import calls_check
from stop_hook.errors import Problem

STRING = r"""(?:"(?:\\.|[^"\\])*"|'[^']*')"""
FIELD = re.compile(rf"(\w+)\s*=\s*({STRING}|\w+|\[(?:{STRING}|[\s,])*\])")
HOOK = rf"""\{{\s*id\s*=\s*["']mistakes["'](?:{STRING}|[^"'}}])*\}}"""
LOCAL = r"""repo\s*=\s*["']local["']"""
ONLY_OURS = rf"hooks\s*=\s*\[\s*{HOOK}[\s,]*\]"
TABLE = re.compile(rf"(?m)(?:^\r?\n)?^\[\[repos\]\]\s*{LOCAL}\s*{ONLY_OURS}")
ITEM = re.compile(rf"(?:\r?\n *)?\{{\s*{LOCAL}\s*,\s*{ONLY_OURS}\s*\}},?")
INLINE_REPOS = re.compile(r"(?m)^[ \t]*repos\s*=\s*\[")


def wanted_hook(text: str, shipped: str) -> dict[str, Any]:
    """The hook in the shipped YAML, with `stages` if the config has a default."""
    hook = precommit.our_hook(shipped) or {}
    if re.search(r"(?m)^[ \t]*default_stages\b", text):
        hook["stages"] = ["pre-commit"]
    return hook


def found(text: str) -> list[str]:
    """We never create this file, so uninstall has nothing to put back."""
    return []


def merge(text: str, shipped: str, base: Digests | None) -> str:
    """Add our hook, or update those of its fields that the user has not changed."""
    hook = wanted_hook(text, shipped)
    if ours := re.search(HOOK, text):
        return update(text, ours, hook, base)
    if calls_check(text):
        return text  # The user has rewritten it in another form.
    table = inline({key: json.dumps(value) for key, value in hook.items()})
    if repos := INLINE_REPOS.search(text):
        item = f'\n  {{ repo = "local", hooks = [{table}] }},'
        return splice(text, repos.end(), repos.end(), item)
    block = f'\n[[repos]]\nrepo = "local"\nhooks = [{table}]\n'
    return insert_lines(text, len(text), block)


def update(
    text: str, ours: re.Match[str], hook: dict[str, Any], base: Digests | None
) -> str:
    written = dict(FIELD.findall(ours[0]))
    current = {key: value_of(source) for key, source in written.items()}
    updates = field_updates(current, base, hook)
    if not updates:
        return text
    for key, value in updates.items():
        written[key] = json.dumps(value)
        if value is None:
            del written[key]
    return splice(text, *ours.span(), inline(written))


def value_of(source: str) -> Any:
    """What we write is also JSON. A formatter may have turned it to single quotes."""
    try:
        return json.loads(source)
    except ValueError:
        return source.strip("'")


def inline(fields: dict[str, str]) -> str:
    return "{ " + ", ".join(f"{key} = {value}" for key, value in fields.items()) + " }"


def remove(text: str, found: list[str]) -> str:
    if table := TABLE.search(text):
        return remove_lines(text, *table.span())
    if item := ITEM.search(text):
        return splice(text, *item.span())
    if calls_check(text):
        raise Problem(f"{PATH}: delete the hook `mistakes` and run this again.")
    return text
