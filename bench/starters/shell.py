"""Where things are, and how to run a program."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CACHE = ROOT / ".cache"


class Failure(Exception):
    """A step failed; the message says which and why."""


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
) -> str:
    """Run a program and return its output."""
    try:
        done = subprocess.run(
            command, cwd=cwd, env=env, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        raise Failure(f"{command[0]} is needed: install it and run again.") from None
    if done.returncode not in ok:
        words = " ".join(map(str, command[:8]))
        raise Failure(f"`{words}` failed:\n{(done.stderr or done.stdout)[-2000:]}")
    return done.stdout


def rows(file: Path) -> list[list[str]]:
    """The rows of a table with blank-separated columns and `#` comments."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and line[0] != "#"]
