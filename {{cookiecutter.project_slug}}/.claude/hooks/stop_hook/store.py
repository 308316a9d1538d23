"""The private folder, outside the work tree, in which the hook keeps notes.

    ~/.local/state/stop-hook-template/PROJECT/
        counts.jsonl    when each entry was raised
        cache-*         the list, parsed and indexed
        calls           when each session's tools ran, to tell whose a change is
        crash.log       the traceback of the last crash
        sessions/ID/    what a session was told, and turn/ until the turn ends

Names that come from outside are digests, so none can lead out of it. This is
the only module through which the hook writes.
"""

from __future__ import annotations

import json
import marshal
import os
import stat
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from . import VERSION, files
from .errors import Problem

NAME = "stop-hook-template"
HEADER = f"{NAME} {VERSION} {marshal.version}\n".encode()
WRITE = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
DAY = 24 * 60 * 60
Value = TypeVar("Value")


class Catch(NamedTuple):
    """One time that an entry was raised."""

    # In seconds.
    time: int
    # It was a point to review, and not a finding or a denial.
    asked: bool


def digest(name: str) -> str:
    """A short folder name for any text.

    Users' counts are stored under these names, so the formula must not change.
    """
    number = int.from_bytes(name.encode("utf-8", "surrogatepass"), "big")
    return f"{number % 0xE3B7A1C95D2F48061B9C7E35A4D8F067:x}"


# Where it is


def base() -> str:
    """The folder for all projects. Under a read-only home it is a temporary one."""
    state = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(state):
        state = os.path.expanduser(os.path.join("~", ".local", "state"))
    path = os.path.join(state, NAME)
    if not can_write(path):
        temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
        path = os.path.join(temporary, f"{NAME}-{digest(path)}")
    if can_write(path):
        make(path)
    if os.path.lexists(path):
        keep_private(path)
    return path


def can_write(path: str) -> bool:
    """Could this folder be made, if need be, and written to?"""
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return os.path.isdir(path) and os.access(path, os.W_OK)


def keep_private(path: str) -> None:
    if sys.platform == "win32":
        return
    info = os.lstat(path)
    if info.st_uid != os.getuid():
        raise Problem(f"{path} belongs to another user")
    if stat.S_ISDIR(info.st_mode) and info.st_mode & 0o077:
        os.chmod(path, 0o700)


def folder(project: str) -> str:
    return os.path.join(base(), digest(project))


# Reading and writing


def make(path: str) -> None:
    """Make a folder and those above it, for their owner only."""
    if not os.path.isdir(path):
        make(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def write(path: str, data: bytes, flag: int = os.O_TRUNC) -> None:
    make(os.path.dirname(path))
    with open(os.open(path, WRITE | flag, 0o600), "wb") as file:
        file.write(data)


def save(path: str, value: Any) -> None:
    """Write plain data, so that a parallel hook sees all of it or none."""
    draft = f"{path}.{os.getpid()}.draft"
    write(draft, HEADER + marshal.dumps(value))
    os.replace(draft, path)


def load(path: str) -> Any:
    """A saved value, or None if there is none. ValueError if it is damaged."""
    data = files.read(path, 2**30)
    if data == b"" and not os.path.lexists(path):
        return None
    if not data or not data.startswith(HEADER):
        raise ValueError("damaged state")
    try:
        return marshal.loads(memoryview(data)[len(HEADER) :])
    except (EOFError, TypeError):
        raise ValueError("damaged state") from None


def cached(project: str, name: str, key: Any, build: Callable[[], Value]) -> Value:
    """The plain data that `build` gives, kept until `key` changes.

    Each Python has its own, since they differ in the regexes that they accept.
    """
    path = ""
    try:
        python = sys.implementation.cache_tag
        path = os.path.join(folder(project), f"cache-{name}-{python}")
        saved_key, saved = load(path)
        if saved_key == key:
            value: Value = saved
            return value
    except (Problem, OSError, ValueError, TypeError):
        pass
    value = build()
    try:
        if path:
            save(path, (key, value))
    except OSError:
        pass
    return value


def append(path: str, *values: object) -> None:
    """Add lines of JSON in one write, so that parallel hooks lose none."""
    lines = "".join(json.dumps(value) + "\n" for value in values)
    if lines:
        write(path, lines.encode(), os.O_APPEND)


def rows(path: str) -> list[Any]:
    """What was appended, with None for a line that is torn."""
    found = []
    for line in (files.read(path, 2**30) or b"").splitlines():
        try:
            found.append(json.loads(line))
        except ValueError:
            found.append(None)
    return found


def remove(path: str) -> None:
    try:
        if not stat.S_ISDIR(os.lstat(path).st_mode):
            os.unlink(path)
            return
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)
    except OSError:
        pass  # It is gone already, or another hook is at it.


# Counts


def count(project: str, ids: list[str], asked: bool = False) -> None:
    """Note that these entries were raised. This is never worth a failure."""
    now = int(time.time())
    new = [{"id": name, "time": now, "asked": asked} for name in dict.fromkeys(ids)]
    try:
        append(os.path.join(folder(project), "counts.jsonl"), *new)
    except (OSError, Problem):
        pass


def catches(project: str) -> dict[str, list[Catch]]:
    """When each entry was raised, in any worktree of the project."""
    found: dict[str, list[Catch]] = {}
    for root in files.roots(project):
        for row in rows(os.path.join(folder(root), "counts.jsonl")):
            if isinstance(row, dict) and isinstance(row.get("time"), int):
                catch = Catch(row["time"], bool(row.get("asked")))
                found.setdefault(str(row.get("id")), []).append(catch)
    return found


# Clearing up


def forget(project: str) -> None:
    """Remove all that is kept on a project."""
    remove(folder(project))


def sweep() -> None:
    """Remove what abandoned sessions left, in every project."""
    everything = base()
    for name in files.listing(everything):
        calls = os.path.join(everything, name, "calls")
        if is_older(calls, 1) or files.stamp(calls).size > 1_000_000:
            remove(calls)
        sessions = os.path.join(everything, name, "sessions")
        for session in files.listing(sessions):
            path = os.path.join(sessions, session)
            if is_older(os.path.join(path, "turn"), 1) or is_older(path, 7):
                remove(path)


def is_older(path: str, days: int) -> bool:
    stamp = files.stamp(path)
    return stamp.exists and stamp.written / 1e9 < time.time() - days * DAY
