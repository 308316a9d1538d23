"""The files that are wholly ours: the hook's code and the skill."""

from __future__ import annotations

import ast
import itertools
import re

from installer import manifest
from installer.project import Project
from stop_hook import Problem

ENTRY_POINT = ".claude/hooks/mistakes.py"
PACKAGE = ".claude/hooks/stop_hook"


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


def same(current: bytes, shipped: bytes) -> bool:
    """Equal, but for line ends and the work of a Python formatter."""
    if manifest.digest(current) == manifest.digest(shipped):
        return True
    if re.findall(rb"\w", current) != re.findall(rb"\w", shipped):
        return False
    try:
        return ast.dump(ast.parse(current)) == ast.dump(ast.parse(shipped))
    except (SyntaxError, ValueError):
        return False


def backup_path(project: Project, path: str, content: bytes) -> str:
    """A free name, or the one under which an interrupted run saved this content."""
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    return next(name for name in names if project.read(name) in (None, content))
