"""Gitignore-style globs: the scope of an entry."""

from __future__ import annotations

import re


def matches(globs: list[str], path: str) -> bool:
    """The last glob that covers the path decides; `!` excludes."""
    names = path.split("/")
    for glob in reversed(globs):
        if _covers(glob.removeprefix("!"), names):
            return not glob.startswith("!")
    return all(glob.startswith("!") for glob in globs)


def _covers(glob: str, names: list[str]) -> bool:
    """Does the glob name the file, or a folder above it?"""
    if glob.endswith("/"):
        glob, names = glob[:-1], names[:-1]
    if "/" not in glob:
        return any(_fits(glob, name) for name in names)
    glob = glob.replace("\\/", "/")
    parts = glob.removeprefix("./").removeprefix("/").split("/")
    depths = [0]  # How many names the parts so far can have used up.
    for count, part in enumerate(parts, 1):
        if len(part) > 1 and not part.strip("*"):
            least = depths[0] + (count == len(parts))
            depths = list(range(least, len(names) + 1))
        else:
            depths = [n for n in depths if n < len(names)]
            depths = [n + 1 for n in depths if _fits(part, names[n])]
        if not depths:
            return False
    return True


def _fits(glob: str, name: str) -> bool:
    head, star, tail = glob.partition("*")
    if "*" in tail or "?" in glob or "[" in glob or "\\" in glob:
        import fnmatch  # Compiles a regex, which the usual globs are spared.

        glob = re.sub(r"\\([*?[])|\\(.)", lambda m: m[2] or f"[{m[1]}]", glob)
        return fnmatch.fnmatchcase(name, glob.replace("[^", "[!"))
    if not star:
        return name == glob
    return name.startswith(head) and name.removeprefix(head).endswith(tail)
