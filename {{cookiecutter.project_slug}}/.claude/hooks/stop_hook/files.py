"""Read the work tree safely, and find one's way in it without running git."""

from __future__ import annotations

import os
import stat

MAX_BYTES = 5_000_000
TICK = 10_000_000  # File times may lag the clock by this many nanoseconds.
READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read(path: str, limit: int = MAX_BYTES) -> bytes | None:
    """A file as git would store it. None if too large or unreadable.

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
    # Of a large binary file, all that matters is whether it changed.
    stamp = b"\0%d %d" % (info.st_size, info.st_mtime_ns)
    return stamp if b"\0" in head else None


def text(path: str) -> str:
    return os.fsdecode(read(os.path.realpath(path)) or b"")


def signature(path: str) -> tuple[int, int, int, int]:
    """Time of last change, of last write, size and inode. Zeros if absent."""
    try:
        info = os.lstat(path)
    except OSError:
        return 0, 0, 0, 0
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


def direct(paths: list[str]) -> set[str]:
    """The paths that lead through no symlink. To git, no others exist."""
    folders = {os.path.dirname(path) for path in paths}
    real = {folder for folder in folders if os.path.realpath(folder) == folder}
    return {path for path in paths if os.path.dirname(path) in real}


def inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    if path != folder and inside(path, folder):
        path = path.removeprefix(os.path.join(folder, ""))
    else:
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


def git_path(checkout: str, name: str) -> str:
    """A file in a checkout's git folder. "common/" is shared by worktrees."""
    folder = os.path.join(checkout, ".git")
    if not os.path.isdir(folder):
        folder = join(checkout, text(folder).removeprefix("gitdir:").strip())
    if name.startswith("common/"):
        link = read(os.path.join(folder, "commondir")) or b""
        folder = join(folder, os.fsdecode(link).strip())
    return join(folder, name.removeprefix("common/"))


def log_size(checkout: str) -> int:
    """A bookmark in the checkout's reflog."""
    return signature(git_path(checkout, "logs/HEAD"))[2]


def roots(project: str) -> list[str]:
    """The project's folder in each worktree of its repo, deepest first."""
    checkout, found = top(project), {project}
    listed = git_path(checkout, "common/worktrees") if checkout else ""
    if checkout and os.path.isdir(listed):
        links = [os.path.dirname(listed)]
        for name in os.listdir(listed):
            folder = os.path.join(listed, name)
            links.append(join(folder, text(f"{folder}/gitdir").strip()))
        for other, name in map(os.path.split, links):
            root = join(other, relative(project, checkout))
            if name == ".git" and os.path.isdir(root):
                found.add(os.path.realpath(root))
    return sorted(found, key=len, reverse=True)


def home(path: str, among: list[str]) -> str | None:
    """The root that holds a path."""
    return next((root for root in among if inside(path, root)), None)
