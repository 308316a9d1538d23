"""Reads the work tree safely, and finds its way there without running git."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from typing import NamedTuple

MAX_BYTES = 5_000_000
# Opening a FIFO would otherwise wait for a writer.
READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Stamp(NamedTuple):
    """What the file system says of a file. Times are in nanoseconds."""

    # When it was last written, renamed or deleted.
    changed: int
    # When its content was last written. A rename leaves this alone.
    written: int
    size: int
    exists: bool


def stamp(path: str) -> Stamp:
    """A file's stamp. A missing file changed when its folder last did."""
    try:
        info = os.lstat(path)
    except OSError:
        folder = os.path.dirname(path)
        changed = stamp(folder).changed if folder != path else 0
        return Stamp(changed, 0, 0, False)
    changed = info.st_ctime_ns
    if sys.platform == "win32":  # There, ctime is when the file was made.
        changed = max(changed, info.st_mtime_ns)
    return Stamp(changed, info.st_mtime_ns, info.st_size, True)


def read(path: str, limit: int = MAX_BYTES) -> bytes | None:
    """A file as git would store it. None if it is too large or unreadable.

    What is absent is empty. So is a FIFO or a device, which is never opened.
    """
    try:
        info = os.lstat(path)
        if stat.S_ISLNK(info.st_mode):
            return os.fsencode(os.readlink(path))
        if not stat.S_ISREG(info.st_mode):
            return b""
        with open(os.open(path, READ), "rb", buffering=0) as file:
            if info.st_size <= limit:
                return file.read()
            head = file.read(8000)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError:
        return None
    if b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    # Of a large binary file, all that matters is whether it changed.
    return b"\0%d %d" % (info.st_size, info.st_mtime_ns)


def read_many(paths: list[str], most: int, room: int) -> dict[str, bytes | None]:
    """Up to `most` files and `room` bytes, smallest first. The rest are None."""
    contents: dict[str, bytes | None] = dict.fromkeys(paths)
    visible = direct(paths[:most])
    for path in sorted(paths[:most], key=lambda path: stamp(path).size):
        content = read(path, min(room, MAX_BYTES)) if path in visible else b""
        contents[path] = content
        room -= len(content or b"")
    return contents


def text(path: str) -> str:
    return os.fsdecode(read(os.path.realpath(path)) or b"")


def direct(paths: list[str]) -> set[str]:
    """The paths that lead through no symlink. To git, no others exist."""
    folders = {os.path.dirname(path) for path in paths}
    plain = {folder for folder in folders if os.path.realpath(folder) == folder}
    return {path for path in paths if os.path.dirname(path) in plain}


def real(path: str) -> str:
    """The one spelling of a path: absolute, and with symlinks followed."""
    path = os.path.realpath(path)
    # macOS ignores letter case, and its realpath keeps the case that was typed.
    return in_stored_case(path) if sys.platform == "darwin" else path


def in_stored_case(path: str) -> str:
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = in_stored_case(folder)
    names = listing(folder)
    if name not in names and os.path.lexists(path):
        stored = {other.casefold(): other for other in names}
        name = stored.get(name.casefold(), name)
    return os.path.join(folder, name)


def listing(folder: str) -> list[str]:
    """The names in a folder, or none if it cannot be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def walk(root: str) -> Iterator[str]:
    """Each file and each git checkout under a folder that is no repo.

    No ignore rules apply there, so hidden names and packages are passed over.
    """
    for folder, subfolders, names in os.walk(root):
        if ".git" in subfolders or ".git" in names:
            subfolders.clear()
            yield folder
            continue
        for name in list(subfolders):
            if name.startswith(".") or name in ("node_modules", "__pycache__"):
                subfolders.remove(name)
        for name in names:
            if not name.startswith("."):
                yield os.path.join(folder, name)


def inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """A path as seen from a folder, with forward slashes as git has them."""
    if path != folder and inside(path, folder):
        path = path.removeprefix(os.path.join(folder, ""))
    elif os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]:
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def join(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))


def top(folder: str) -> str | None:
    """The top of the git checkout that holds a folder."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def git_folder(checkout: str) -> str:
    """Where git keeps a checkout's index. In a worktree, `.git` only names it."""
    folder = os.path.join(checkout, ".git")
    if os.path.isdir(folder):
        return folder
    return join(checkout, text(folder).removeprefix("gitdir:").strip())


def roots(project: str) -> list[str]:
    """The project's folder in each worktree of its repo, deepest first."""
    checkout = top(project)
    if not checkout:
        return [project]
    own = git_folder(checkout)
    shared = join(own, text(os.path.join(own, "commondir")).strip())
    links = [shared]
    for name in listing(os.path.join(shared, "worktrees")):
        folder = os.path.join(shared, "worktrees", name)
        links.append(join(folder, text(os.path.join(folder, "gitdir")).strip()))
    found = {project}
    for worktree, name in map(os.path.split, links):
        root = join(worktree, relative(project, checkout))
        if name == ".git" and root != project and os.path.isdir(root):
            found.add(real(root))
    return sorted(found, key=len, reverse=True)


def home(path: str, among: list[str]) -> str | None:
    """The first of some folders that holds a path."""
    return next((root for root in among if inside(path, root)), None)
