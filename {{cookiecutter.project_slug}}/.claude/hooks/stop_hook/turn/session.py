"""The session that an event belongs to, and where its notes are."""

from __future__ import annotations

import os
from typing import NamedTuple

from .. import files, store
from ..events import Origin

# The values of MISTAKES_REVIEW. The first is the default.
MODES = ("changes", "always", "findings", "off")


class Count(NamedTuple):
    """How often we have held a turn open. The agent's own flag counts any hook."""

    prompt: str
    used: int
    ended: bool


class Session(NamedTuple):
    project: str
    # The project's folder in the worktree where the agent is, whose list counts.
    root: str
    # The project's folder in the store, which its sessions share.
    shared: str
    name: str
    prompt: str
    subagent: str
    cwd: str
    mode: str

    @property
    def folder(self) -> str:
        return os.path.join(self.shared, "sessions", self.name)

    @property
    def turn(self) -> str:
        """The folder of the turn's notes. It exists once a tool may write."""
        return os.path.join(self.folder, "turn")

    @property
    def shown(self) -> str:
        """The ids of the entries that edits have shown since the context began."""
        return os.path.join(self.folder, f"shown-{store.digest(self.subagent)}")

    @property
    def reviewed(self) -> str:
        """Which entries have held a turn for which files since the context began."""
        return os.path.join(self.folder, "reviewed")

    @property
    def reminder(self) -> str:
        """A file that exists if the next prompt may well be a correction."""
        return os.path.join(self.folder, "reminder")

    def names(self, file: str, roots: list[str]) -> tuple[str, str]:
        """A file's place in the project, and its path from where the agent works."""
        root = files.home(file, roots) or self.project
        here = files.home(self.cwd, roots) or self.project
        return files.relative(file, root), files.relative(file, here)

    def load_count(self) -> Count | None:
        """Raises ValueError or TypeError if the count is damaged."""
        saved = store.load(os.path.join(self.folder, "rounds"))
        return None if saved is None else Count(*saved)

    def save_count(self, count: Count) -> None:
        store.save(os.path.join(self.folder, "rounds"), tuple(count))

    def restart_count(self) -> None:
        """A new turn begins, which only matters if prompts have no id."""
        if not self.prompt:
            store.remove(os.path.join(self.folder, "rounds"))


def of(project: str, origin: Origin) -> Session:
    cwd = files.real(origin.cwd) if origin.cwd else project
    root = project if cwd == project else files.home(cwd, files.roots(project))
    if not (root and os.path.exists(os.path.join(root, ".claude", "mistakes.md"))):
        root = project
    return Session(
        project=project,
        root=root,
        shared=store.folder(project),
        name=store.digest(origin.session),
        prompt=origin.prompt,
        subagent=origin.subagent,
        cwd=cwd,
        mode=os.environ.get("MISTAKES_REVIEW", "").strip().lower() or MODES[0],
    )
