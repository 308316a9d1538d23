"""How the checkouts stood before a command.

Git has every file that is clean, so only the uncommitted ones are copied. The
turn's first snapshot has all of those, and a later one only what has changed.
"""

from __future__ import annotations

import itertools
import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from ... import files, git, store
from ...errors import Problem
from ..session import Session

# Past these limits the oldest untracked files are noted, but not copied.
MAX_COPIES = 2_000
MAX_BYTES = 16_000_000
# The most files to follow in a folder that is no repo.
MAX_LOOSE_FILES = 20_000


class Checkout(NamedTuple):
    """A git checkout as it is now, or a folder that is no repo."""

    top: str
    # The project's folder, which holds the checkout or is inside it.
    root: str
    status: git.Status
    is_repo: bool = True

    @property
    def dirty(self) -> list[str]:
        return [*self.status.tracked, *self.status.untracked]


class State(NamedTuple):
    """A file at one moment."""

    stamp: files.Stamp
    content: bytes | None
    # The ids of its versions in HEAD and in the index.
    stored: tuple[str, ...] = ()


class Snapshot(NamedTuple):
    top: str
    time: int
    # It has every uncommitted file, and not only those that changed lately.
    is_whole: bool
    head: str
    tips: list[str]
    index_written: int
    dirty: dict[str, State]


def checkouts(root: str, roots: list[str]) -> Iterator[Checkout]:
    """The checkout that holds a project, then each one that is inside it."""
    top = files.top(root)
    queue = [Checkout(top, root, git.status(top, root)) if top else loose(root)]
    for checkout in queue:
        yield checkout
        for path in checkout.status.nested:
            inner = files.real(os.path.join(checkout.top, path))
            # A worktree inside the project is a root of its own.
            belongs = files.home(inner, roots) == root and inner not in roots
            known = any(inner == other.top for other in queue)
            if belongs and not known and files.top(inner) == inner:
                queue.append(Checkout(inner, root, git.status(inner, root)))


def loose(root: str) -> Checkout:
    """A folder that is no repo, in which every file counts as untracked."""
    status = git.Status("", {}, [], [], [])
    found = list(itertools.islice(files.walk(root), MAX_LOOSE_FILES + 1))
    if len(found) > MAX_LOOSE_FILES:
        raise Problem(f"over {MAX_LOOSE_FILES:,} files are in no git repository")
    for path in found:
        kind = status.nested if os.path.isdir(path) else status.untracked
        kind.append(files.relative(path, root))
    return Checkout(root, root, status, is_repo=False)


def index_written(top: str) -> int:
    return files.stamp(os.path.join(files.git_folder(top), "index")).written


def take(checkout: Checkout, since: int) -> Snapshot:
    """Copy the uncommitted files that changed after a time, which may be 0."""
    top, status = checkout.top, checkout.status
    stamps = {path: files.stamp(files.join(top, path)) for path in checkout.dirty}
    paths = [path for path in stamps if stamps[path].changed >= since]
    paths.sort(key=lambda path: (path not in status.tracked, -stamps[path].changed))
    wanted = [files.join(top, path) for path in paths]
    contents = files.read_many(wanted, MAX_COPIES, MAX_BYTES)
    dirty = {}
    for path, file in zip(paths, wanted):
        change = status.tracked.get(path)
        stored = (change.old, change.new) if change else ()
        dirty[path] = State(stamps[path], contents[file], stored)
    return Snapshot(
        top=top,
        time=time.time_ns(),
        is_whole=not since,
        head=status.head,
        tips=git.tips(top) if checkout.is_repo else [],
        index_written=index_written(top),
        dirty=dirty,
    )


def save(path: str, root: str, roots: list[str], since: int) -> None:
    """Store a snapshot of each checkout of a project, or why none could be taken."""
    try:
        snapshots = [take(checkout, since) for checkout in checkouts(root, roots)]
    except Problem as problem:
        store.save(path, str(problem))
        return
    # Only plain tuples can be stored, not named ones.
    rows = []
    for snapshot in snapshots:
        dirty = {
            name: (tuple(file.stamp), file.content, file.stored)
            for name, file in snapshot.dirty.items()
        }
        rows.append({**snapshot._asdict(), "dirty": dirty})
    store.save(path, rows)


def load_all(session: Session) -> list[Snapshot]:
    """The turn's snapshots, earliest first."""
    found = []
    for name in files.listing(session.turn):
        if not name.startswith("snapshot-") or name.endswith(".draft"):
            continue
        try:
            rows = store.load(os.path.join(session.turn, name))
        except ValueError:
            raise Problem("the hook's notes on this turn were damaged") from None
        if isinstance(rows, str):
            raise Problem(rows)  # It could not be taken, and this says why.
        for row in rows:
            dirty = {
                path: State(files.Stamp(*stamp), content, stored)
                for path, (stamp, content, stored) in row.pop("dirty").items()
            }
            found.append(Snapshot(**row, dirty=dirty))
    return sorted(found, key=lambda snapshot: snapshot.time)
