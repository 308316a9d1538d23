"""Who will not get the check although it is installed, for the installer and `doctor`.

These may be the team's choice, so they are notes and not faults. A note's later lines
are to copy.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from .. import files, git

RECORD = ".claude/mistakes.lock"
PACKAGE = ".claude/hooks/stop_hook"
SKILL = ".claude/skills/mistake"
SHARED = (
    RECORD,
    ".claude/mistakes.md",
    ".claude/settings.json",
    ".claude/.gitattributes",
    ".claude/.gitignore",
)


def notes(project: str, installed: list[str]) -> Iterator[str]:
    """`installed` holds the paths of our code and skill, relative to the project."""
    top = files.top(project)
    if not top:
        return
    if os.path.isdir(project):
        yield from _ignored(project, [*installed, *SHARED])
        yield from _inner_installs(project)
    if top != project:
        yield (
            f"An agent reads .claude only in the folder where it starts, so sessions "
            f"started in {top} do not use this list. To cover them, install there."
        )


def _ignored(project: str, installed: list[str]) -> Iterator[str]:
    parts = sorted({_part(path) for path in git.ignored(project, installed)})
    if not parts:
        return
    loss = "/mistake" if parts == [SKILL] else "the check"
    without_bytecode = ' ":!*__pycache__*"' if PACKAGE in parts else ""
    yield (
        f"Git ignores some of our files, so teammates will not get {loss}. Their "
        "commits still work. To share those files:\n"
        f"git add --force {' '.join(parts)}{without_bytecode}"
    )


def _part(path: str) -> str:
    """A folder that is wholly ours stands for the files in it."""
    folders = (folder for folder in (PACKAGE, SKILL) if path.startswith(f"{folder}/"))
    return next(folders, path)


def _inner_installs(project: str) -> Iterator[str]:
    words = "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    records = git.ask(project, *words, "--", f"*/{RECORD}").split("\0")[:-1]
    for record in sorted(set(records)):
        yield (
            f"{record.removesuffix(RECORD)} has an install of its own, which sessions "
            "started here do not use. Start the agent in that folder, or move its "
            "entries into this list, under a heading with `files`."
        )
