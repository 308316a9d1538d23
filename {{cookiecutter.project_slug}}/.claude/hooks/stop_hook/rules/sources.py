"""Read the files that lists are made of, and note what was looked at."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from .. import files
from ..errors import Problem
from . import globs

MAX_BYTES = 2_000_000
# What one `include` of a glob or a folder may take in.
MAX_FILES, MAX_FOLDERS = 200, 2000
SUFFIXES = (".md", ".markdown", ".mdc", ".txt")
# A file's two times, its size and its inode. It is empty for a file that is absent.
Stamp = tuple[int, ...]


def stamp(path: str) -> Stamp:
    """Unlike files.stamp, this follows links, and an absent file never changes."""
    try:
        info = os.stat(path)
    except OSError:
        return ()
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


class Unreadable(Problem):
    """A list cannot be read. The message follows its name, as in "is missing"."""


class Folder(NamedTuple):
    """A project or a home folder, from which lists are read."""

    root: str
    # Every path that was looked at. While none of them changes, the cache holds.
    seen: dict[str, Stamp]
    # What stands before a list's name in messages.
    prefix: str = ""
    # A repo's list must not lead to a file elsewhere. The user's own may.
    is_confined: bool = True

    def look(self, name: str) -> str:
        """The real path of a name."""
        path = os.path.join(self.root, name)
        self.seen.setdefault(path, stamp(path))
        real = os.path.realpath(path)
        if self.is_confined and not files.inside(real, self.root):
            raise Unreadable("is outside the project")
        return real

    def has(self, name: str) -> bool:
        try:
            return os.path.exists(self.look(name))
        except Unreadable:
            return False

    def read(self, name: str) -> str:
        path = self.look(name)
        if not os.path.isfile(path):
            raise Unreadable("is missing")
        if not path.lower().endswith(SUFFIXES):
            raise Unreadable("is not a Markdown file")
        if os.path.getsize(path) > MAX_BYTES:
            raise Unreadable(f"is over the limit of {MAX_BYTES // 10**6} MB")
        return decode(files.read(path))

    def expand(self, name: str) -> list[str]:
        """The lists that a file name, a folder or a glob stands for."""
        path = self.look(name)
        if os.path.isdir(path):
            return self._search(name, "**/*.md*")
        parts = name.split("/")
        wild = [n for n, part in enumerate(parts) if set(part) & set("*?[")]
        if not wild or os.path.exists(path):
            return [name]
        return self._search("/".join(parts[: wild[0]]), "/".join(parts[wild[0] :]))

    def _search(self, start: str, glob: str) -> list[str]:
        depth = MAX_FOLDERS if "**" in glob else glob.count("/")
        found = [path for path in self._walk(start, depth) if _is_list(path, glob)]
        if len(found) > MAX_FILES:
            raise Unreadable(f"matches over {MAX_FILES} files")
        return sorted(posixpath.normpath(posixpath.join(start, path)) for path in found)

    def _walk(self, start: str, depth: int) -> Iterator[str]:
        """The files up to `depth` folders down, as paths from `start`."""
        top = self.look(start)
        for count, (folder, subfolders, names) in enumerate(os.walk(top)):
            self.look(folder)
            if count > MAX_FOLDERS:
                raise Unreadable(f"covers over {MAX_FOLDERS:,} folders")
            subfolders[:] = set(subfolders) - {".git", "node_modules"}
            if folder.removeprefix(top).count(os.sep) >= depth:
                subfolders.clear()
            yield from (files.relative(os.path.join(folder, x), top) for x in names)


def _is_list(path: str, glob: str) -> bool:
    return path.lower().endswith(SUFFIXES) and globs.matches(["/" + glob], path)


def decode(data: bytes | None) -> str:
    if data is None:
        raise Unreadable("cannot be read")
    try:
        return data.decode()
    except UnicodeError:
        raise Unreadable("is not UTF-8 text (save it as UTF-8)") from None
