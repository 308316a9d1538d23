"""Our rules in the files of .claude that hold one rule to a line."""

from __future__ import annotations

import re

from installer.spans import insert_lines, remove_lines

PATHS = (".claude/.gitignore", ".claude/.gitattributes", ".claude/.ignore")


def find(text: str, rule: str) -> re.Match[str] | None:
    return re.search(rf"(?m)^{re.escape(rule)} *\r?$", text)


def found(text: str, shipped: str) -> list[str]:
    """What uninstall must leave: an empty file, and rules that were already there."""
    rules = [rule for rule in shipped.splitlines() if find(text, rule)]
    if rules == shipped.splitlines():
        return []  # They are ours, from an install whose record is missing.
    return rules if text.strip() else ["file"]


def merge(text: str, shipped: str) -> str:
    for rule in shipped.splitlines():
        if not find(text, rule):
            text = insert_lines(text, len(text), rule + "\n")
    return text


def remove(text: str, shipped: str, keep: list[str]) -> str | None:
    """The file without our rules, or None if it was all ours."""
    rest = text
    for rule in shipped.splitlines():
        if rule not in keep and (match := find(rest, rule)):
            rest = remove_lines(rest, *match.span())
    return rest if rest or rest == text or "file" in keep else None
