"""The files that are wholly ours: the hook's code and the skill."""

from __future__ import annotations

import ast
import itertools
import re

from installer import manifest
from installer.project import Project
from stop_hook.errors import Problem

ENTRY_POINT = ".claude/hooks/mistakes.py"
PACKAGE = ".claude/hooks/stop_hook"
LAYOUT = b" \t\r\n\"'(),\\"
# Spacing, bullets, list numbers, emphasis, escapes, fences, rules and heading marks.
MARKDOWN_LAYOUT = re.compile(rb"""(?<!\S)\d+[.)](?!\S)|[-\s*_+\\`~>#'"]""")


def installed_version(project: Project) -> str:
    """Read from the code, which is there even if the record is not."""
    source = project.peek(f"{PACKAGE}/__init__.py")
    match = re.search(r"(?m)^VERSION\b.*?[\"'](.+?)[\"']", source)
    return match[1] if match else ""


def check_entry_point(project: Project) -> None:
    """Replacing a user's script of that name would break whatever calls it."""
    content = project.read(ENTRY_POINT)
    if content and not re.search(rb"\bstop_hook\b", content):
        raise Problem(
            f"{ENTRY_POINT} is a script of your own, and the hook needs that name. "
            "Rename it and run this again."
        )


def fingerprint(path: str, content: bytes, recorded: str = "") -> str:
    """A digest of the bytes, then one of their shape.

    The recorded one is kept while it fits, so that a re-run under another Python,
    whose syntax trees may differ, has nothing to rewrite.
    """
    exact = manifest.digest(content)
    return recorded if recorded.startswith(exact) else f"{exact} {shape(path, content)}"


def shape(path: str, content: bytes) -> str:
    """A digest that a formatter does not change, and an edit does."""
    if path.endswith(".md"):
        return manifest.digest(MARKDOWN_LAYOUT.sub(b"", content))
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError):
        return manifest.digest(content)
    kinds = [type(node).__name__ for node in nodes]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    words = content.translate(None, LAYOUT)
    return manifest.digest(words + ascii([kinds, values]).encode())


def fits(path: str, content: bytes, fingerprint: str) -> bool:
    exact, _, shaped = fingerprint.partition(" ")
    return manifest.digest(content) == exact or shape(path, content) == shaped


def backup_path(project: Project, path: str, content: bytes) -> str:
    """A free name, or the one under which an interrupted run saved this content."""
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    return next(name for name in names if project.read(name) in (None, content))
