"""Read-only questions about the folder being installed into."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from stop_hook.commands import commits
from stop_hook.errors import Problem


@dataclass
class Project:
    root: Path
    # A new folder holds only the render, which is not the user's: it reads as empty.
    is_render: bool = False

    @property
    def is_home(self) -> bool:
        return self.root == Path.home().resolve()

    def locate(self, path: str) -> Path:
        """The real file behind a path, so that writing to it keeps any symlink."""
        real = Path(os.path.realpath(self.root / path))
        if not real.is_relative_to(self.root):
            link = next(p for p in (Path(path), *Path(path).parents) if self.is_link(p))
            raise Problem(
                f"{link.as_posix()} is a symlink that leaves the project, to "
                f"{os.path.realpath(self.root / link)}. Replace it with a copy first."
            )
        return real

    def is_link(self, path: Path) -> bool:
        return (self.root / path).is_symlink()

    def read(self, path: str) -> bytes | None:
        try:
            return None if self.is_render else self.locate(path).read_bytes()
        except FileNotFoundError:
            return None

    def text(self, path: str) -> str | None:
        content = self.read(path)
        try:
            return None if content is None else content.decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise Problem(f"{path}:{line}: not UTF-8. Save it as UTF-8.") from None

    def peek(self, path: str) -> str:
        """A file that only informs a choice. Empty if it cannot be read."""
        try:
            return self.text(path) or ""
        except (OSError, ValueError, Problem):
            return ""

    def names(self, folder: str = ".") -> list[str]:
        path = self.root / folder
        return sorted(os.listdir(path)) if path.is_dir() else []

    def git(self, *arguments: str) -> str:
        """Git's answer, or an empty string where there is no repo or no git."""
        folder = next(p for p in (self.root, *self.root.parents) if p.is_dir())
        try:
            command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
            done = subprocess.run(command, capture_output=True, check=False)
        except OSError:
            return ""
        return "" if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    @cached_property
    def repo(self) -> Path | None:
        top = self.git("rev-parse", "--show-toplevel")
        return Path(top).resolve() if top else None

    def ignored(self, *paths: str) -> list[str]:
        exists = self.root.is_dir()
        return self.git("check-ignore", "--", *paths).splitlines() if exists else []

    @cached_property
    def setup(self) -> commits.Setup | None:
        """What git does before a commit, as it was before this run."""
        return commits.survey(str(self.repo), str(self.root)) if self.repo else None
