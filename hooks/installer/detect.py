"""Which starter sets a project's own files call for."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from installer.project import Project
from installer.starters import Starter
from stop_hook.rules import globs

# Other people's code and build output, even where it is committed, and our own.
FOREIGN_FOLDERS = """
    .claude .git .terraform .tox .venv .yarn __pycache__ _vendor bower_components build
    Carthage dist node_modules Pods site-packages target third-party third_party
    thirdparty vendor vendored venv
"""
FOREIGN = frozenset(FOREIGN_FOLDERS.split())
GENERATED = (".min.js", ".bundle.js")
# Without git's index, a large folder is judged by its first files.
WALK_LIMIT = 20_000


def detect(project: Project, starters: Iterable[Starter]) -> list[str]:
    if not project.names():
        return []
    listed = project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = listed.split("\0") if listed else walk(project.root)
    own = (p for p in paths if FOREIGN.isdisjoint(p.split("/")[:-1]))
    names = "\0" + "\0".join(p for p in own if not p.endswith(GENERATED)) + "\0"
    return [
        starter.name
        for starter in starters
        if any(
            globs.matches(starter.detect, path)
            for glob in starter.detect
            for path in candidates(glob, names)
        )
    ]


def walk(root: Path) -> Iterator[str]:
    def files() -> Iterator[str]:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(set(subfolders) - FOREIGN)
            prefix = "".join(
                f"{part}/" for part in Path(folder).relative_to(root).parts
            )
            yield from (prefix + name for name in names)

    return itertools.islice(files(), WALK_LIMIT)


def candidates(glob: str, names: str) -> Iterator[str]:
    """The paths that hold a glob's longest literal: far fewer to match in full."""
    literals = re.split(r"\[.*?\]|[*?/\\]", glob)
    longest = max(literals, key=len)
    ending = "[\0/]" if longest == literals[-1] else ""
    for hit in re.finditer(f"{re.escape(longest)}(?={ending})", names):
        start, end = names.rfind("\0", 0, hit.start()), names.find("\0", hit.end())
        yield names[start + 1 : end]
