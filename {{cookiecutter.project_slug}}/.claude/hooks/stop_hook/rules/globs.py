"""Gitignore-style globs: the scope of an entry."""

from __future__ import annotations

import re
from functools import lru_cache

# Many entries share a scope, and many scopes a glob, so answers are remembered.
REMEMBERED = 1 << 15


def matches(globs: list[str], path: str) -> bool:
    """Is the path in scope? The last glob that covers it decides; `!` excludes.

    With no globs, or only exclusions, every other path is in scope.
    """
    return _matches(tuple(globs), path)


@lru_cache(REMEMBERED)
def _matches(globs: tuple[str, ...], path: str) -> bool:
    for glob in reversed(globs):
        if _covers(glob.removeprefix("!"), path):
            return not glob.startswith("!")
    return all(glob.startswith("!") for glob in globs)


def is_within(glob: str, outer: str) -> bool:
    """Does a glob name only what another covers, as `lib/*.js` does for `lib/`?"""
    if glob.startswith("!"):
        return False
    path = glob.removeprefix("./").strip("/")
    return _covers(outer, path + "/" if outer.endswith("/") else path)


@lru_cache(REMEMBERED)
def _covers(glob: str, path: str) -> bool:
    """Does the glob name the file, or a folder above it?"""
    names = path.split("/")
    if glob.endswith("/"):
        # A final slash means that only folders count.
        glob, names = glob[:-1], names[:-1]
    if "/" not in glob:
        return any(_fits(glob, name) for name in names)
    anchored = glob.replace("\\/", "/").removeprefix("./").removeprefix("/")
    return _covers_from_top(anchored.split("/"), names)


def _covers_from_top(parts: list[str], names: list[str]) -> bool:
    # Each depth is a number of names that the parts so far can have used up.
    depths = [0]
    for count, part in enumerate(parts, 1):
        if len(part) > 1 and not part.strip("*"):
            # `**` takes any number of names, and at the end at least one.
            least = depths[0] + 1 if count == len(parts) else depths[0]
            depths = list(range(least, len(names) + 1))
        else:
            depths = [n + 1 for n in depths if n < len(names) and _fits(part, names[n])]
        if not depths:
            return False
    return True


def _fits(glob: str, name: str) -> bool:
    """Does one part of a glob match one name?"""
    head, star, tail = glob.partition("*")
    if "*" in tail or "?" in glob or "[" in glob or "\\" in glob:
        return _fits_by_regex(glob, name)
    if not star:
        return name == glob
    return name.startswith(head) and name.removeprefix(head).endswith(tail)


def _fits_by_regex(glob: str, name: str) -> bool:
    import fnmatch  # It compiles a regex for each glob, which most can do without.

    # Where git has `\*` and `[^a]`, fnmatch has `[*]` and `[!a]`.
    glob = re.sub(r"\\([*?[])|\\(.)", lambda m: m[2] or f"[{m[1]}]", glob)
    return fnmatch.fnmatchcase(name, glob.replace("[^", "[!"))
