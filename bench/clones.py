"""Clones of public repos, for the benchmarks that replay real history.

Their content is only read: nothing is checked out, and no code or hook is run.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / ".cache/clones"
HOST = "https://github.com"


class GitFailure(Exception):
    """Git could not do what was asked. The message has its reason."""


def git(folder: Path, *words: str) -> bytes:
    done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise GitFailure(f"git {words[0]} failed in {folder}: {reason}")
    return done.stdout


def ensure(repo: str, folder: Path = FOLDER, host: str = HOST) -> Path:
    """The clone of "owner/name" at `folder`/owner+name, made if it is missing.

    A clone that is already there may be bare or have a work tree.
    """
    clone = folder.resolve() / repo.replace("/", "+")
    if clone.exists():
        return clone
    print(f"Cloning {repo} into {clone}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    # An interrupted clone must not pass for a whole one on the next run.
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        git(Path(staging), "clone", "--quiet", "--bare", f"{host}/{repo}", "clone")
        Path(staging, "clone").rename(clone)
    return clone
