"""How the checkouts stood before a turn's first shell command."""

from __future__ import annotations

import os
import time

from . import Problem, files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Uncommitted files past these are copied only when a command names them.
MAX_COPIES, MAX_BYTES = 2_000, 16_000_000


def take(root: str, roots: list[str]) -> dict[str, Any]:
    """`starts` has each checkout under `root`; `blind`, why it does not."""
    top = files.top(root)
    value: dict[str, Any] = {"root": root, "roots": roots, "blind": ""}
    value.update(time=time.time_ns(), starts={})
    try:
        if not top:
            raise Problem("this is not a git repository")
        tops = [top]
        for top in tops:
            value["starts"][top], status = _start(top, root)
            tops += nested(top, status, root, roots)
    except Problem as problem:
        value["blind"] = str(problem)
    dirty = [x for s in value["starts"].values() for x in s["dirty"].values()]
    value["partial"] = value["blind"] or any(x is None for _, x in dirty)
    return {**value, "finished": time.time_ns()}


def empty(log: int, since: int = 0) -> dict[str, Any]:
    """The start of a checkout that has no baseline."""
    mark = log, since // 10**9
    return {"log": mark, "head": None, "tips": {}, "stashes": [], "dirty": {}}


def nested(
    top: str,
    status: git.Status,
    root: str,
    roots: list[str],
) -> list[str]:
    """Submodules, and other repos in a checkout. Worktrees stand alone."""
    found = {os.path.realpath(os.path.join(top, x)) for x in status.nested}
    found = {x for x in found if x != top and files.inside(x, top)}
    found = {x for x in found if files.home(x, roots) == root}
    return sorted(x for x in found if files.top(x) == x and x not in roots)


def _start(top: str, root: str) -> tuple[dict[str, Any], git.Status]:
    words = "for-each-ref --sort=-committerdate refs/heads refs/stash"
    refs = git.start(top, *words.split())
    start = empty(files.log_size(top))
    start["index"] = files.signature(files.git_path(top, "index"))
    stashes = git.reflog(files.git_path(top, "common/logs/refs/stash"))
    start["stashes"] = [new for _, new, _ in reversed(stashes)][:20]
    status = git.Status(top, root)
    start["head"] = status.head
    for line in os.fsdecode(refs()).split("\n")[:-1]:
        oid, _, ref = line.replace("\t", " ").split(" ")
        if ref == "refs/stash":
            start["stashes"] = start["stashes"] or [oid]
        else:
            start["tips"][ref.removeprefix("refs/heads/")] = oid
    paths = status.tracked + status.untracked
    signatures = {path: files.signature(f"{top}/{path}") for path in paths}
    newest = sorted(status.untracked, key=signatures.__getitem__, reverse=True)
    room = MAX_BYTES
    for count, path in enumerate(status.tracked + newest):
        fits = count < MAX_COPIES and room > 0
        content = files.read(f"{top}/{path}") if fits else None
        start["dirty"][path] = signatures[path], content
        room -= len(content or b"")
    return start, status
