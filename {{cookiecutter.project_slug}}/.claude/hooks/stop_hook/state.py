"""The private folder, outside the work tree, in which the hook keeps notes.

    ~/.local/state/stop-hook-template/PROJECT/
        counts.jsonl    when each entry caught something
        cache-*         the list, parsed
        touched/        which session's edit tool last went to each file
        sessions/ID/    the count of blocks, and turn/ until the turn ends

Names that come from outside are digests, so none can lead out of it.
"""

from __future__ import annotations

import json
import marshal
import os
import stat
import time

from . import VERSION, Problem, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = f"stop-hook-template {VERSION} {marshal.version}\n".encode()
WRITE = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
DAY = 24 * 60 * 60


def digest(name: str) -> str:
    """Short and stable. hashlib takes longer to import than the hook runs."""
    number = int.from_bytes(name.encode("utf-8", "surrogatepass"), "big")
    return f"{number % 0xE3B7A1C95D2F48061B9C7E35A4D8F067:x}"


def folder(project: str) -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.local/state")
    base = os.path.join(base, "stop-hook-template")
    if hasattr(os, "getuid") and os.path.lexists(base):
        info = os.lstat(base)
        if info.st_uid != os.getuid():
            raise Problem(f"{base} belongs to another user")
        if info.st_mode & 0o077 and stat.S_ISDIR(info.st_mode):
            os.chmod(base, 0o700)
    return os.path.join(base, digest(project))


def make(path: str) -> None:
    """Make a folder and those above it, for their owner only."""
    if not os.path.isdir(path):
        make(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def write(path: str, data: bytes, flag: int = os.O_TRUNC) -> None:
    make(os.path.dirname(path))
    with open(os.open(path, WRITE | flag, 0o600), "wb") as file:
        file.write(data)


def save(path: str, value: Any, replace: bool = True) -> None:
    """Write a value whole. Without `replace`, the first writer wins."""
    draft = f"{path}.{os.getpid()}.draft"
    write(draft, HEADER + marshal.dumps(value))
    if replace:
        os.replace(draft, path)
        return
    try:
        os.link(draft, path)
    except FileExistsError:
        pass
    os.unlink(draft)


def load(path: str) -> Any:
    """A saved value, or None if there is none. ValueError if it is damaged."""
    data = files.read(path, 2**30)
    if data == b"" and not os.path.lexists(path):
        return None
    try:
        if data and data.startswith(HEADER):
            return marshal.loads(data.removeprefix(HEADER))
    except (EOFError, TypeError):
        pass
    raise ValueError("unreadable state")


def append(path: str, *values: object) -> None:
    """Add lines in one write, so that parallel hooks lose none."""
    lines = "".join([json.dumps(value) + "\n" for value in values])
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


def count(project: str, ids: list[str]) -> None:
    """Note that these entries caught something. Never worth a failure."""
    try:
        new = [{"id": name, "time": int(time.time())} for name in ids]
        if new:
            append(os.path.join(folder(project), "counts.jsonl"), *new)
    except (OSError, Problem):
        pass


def catches(project: str) -> dict[str, list[int]]:
    """When each entry caught something."""
    found: dict[str, list[int]] = {}
    for row in rows(os.path.join(folder(project), "counts.jsonl")):
        if isinstance(row, dict) and isinstance(row.get("time"), int):
            found.setdefault(str(row.get("id")), []).append(row["time"])
    return found


def listing(path: str) -> list[str]:
    try:
        return [os.path.join(path, name) for name in os.listdir(path)]
    except OSError:
        return []


def remove(path: str) -> None:
    try:
        if stat.S_ISDIR(os.lstat(path).st_mode):
            for child in listing(path):
                remove(child)
            os.rmdir(path)
        else:
            os.unlink(path)
    except OSError:
        pass  # Another hook was at it; the sweep takes what is left.


def sweep(base: str) -> None:
    """Remove what abandoned sessions left, in every project."""

    def old(path: str, days: int) -> bool:
        return 0 < files.signature(path)[1] / 1e9 < time.time() - days * DAY

    for project in listing(base):
        for session in listing(os.path.join(project, "sessions")):
            if old(os.path.join(session, "turn"), 1) or old(session, 7):
                remove(session)
        for mark in listing(os.path.join(project, "touched")):
            if old(mark, 1):
                remove(mark)
