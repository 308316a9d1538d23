"""Load a project's rulebook, through a cache.

The cache holds while no file that went into it has changed, which takes one
`stat` for each. The entries that deny commands are also kept in a small file of
their own, because every shell command asks for them.
"""

from __future__ import annotations

import os
import sys
import time
from typing import Any

from .. import store
from ..errors import Problem
from .model import LOCAL as LOCAL
from .model import MAIN as MAIN
from .model import Entry, Rulebook
from .sources import Stamp, stamp


def load(project: str, personal: bool = True) -> Rulebook:
    """The verified entries. The personal lists count in turns, not at commit."""
    saved = _saved(project, "all" if personal else "shared")
    if saved is None:
        return _rebuild(project, personal)
    rulebook = Rulebook._make(saved)
    return rulebook._replace(entries=list(map(Entry._make, rulebook.entries)))


def load_denials(project: str) -> list[Entry]:
    """Only the entries that have a `deny-command`."""
    saved = _saved(project, "denials")
    if saved is None:
        return _denials(_rebuild(project, personal=True))
    return list(map(Entry._make, saved))


def _denials(rulebook: Rulebook) -> list[Entry]:
    return [entry for entry in rulebook.entries if "deny-command" in entry.keys]


def _path(project: str, name: str) -> str:
    """Each Python has its own cache, since they differ in which regexes compile."""
    python = sys.implementation.cache_tag
    return os.path.join(store.folder(project), f"rules-{name}-{python}")


def _saved(project: str, name: str) -> Any:
    """What was saved under a name, or None if it no longer holds."""
    try:
        home, seen, value = store.load(_path(project, name))
    except (Problem, OSError, ValueError, TypeError):
        return None
    holds = all(stamp(path) == before for path, before in seen.items())
    return value if holds and home == os.path.expanduser("~") else None


def _rebuild(project: str, personal: bool) -> Rulebook:
    from .assemble import assemble  # The parser is slow to import.

    started, seen = time.time_ns(), _code_stamps()
    rulebook = assemble(project, personal, seen)
    # A stamp begins with the file's two times.
    times = [moment for each in seen.values() for moment in each[:2]]
    if any(is_recent(moment, started) for moment in times):
        return rulebook  # The file may yet change unseen, so nothing is cached.
    # Only plain tuples can be saved, not named ones.
    rows: list[Any] = list(map(tuple, rulebook.entries))
    values: dict[str, Any] = {}
    values["all" if personal else "shared"] = tuple(rulebook._replace(entries=rows))
    if personal:
        values["denials"] = list(map(tuple, _denials(rulebook)))
    try:
        for name, value in values.items():
            store.save(_path(project, name), (os.path.expanduser("~"), seen, value))
    except (Problem, OSError):
        pass  # The next call is slower, and no more.
    return rulebook


def is_recent(moment: int, read_at: int) -> bool:
    """File times move in ticks, so a second write within one tick can go unseen."""
    # Some file systems keep only whole seconds, or even ones.
    tick = 20_000_000 if moment % 10**9 else 2 * 10**9
    return read_at - tick < moment < time.time_ns() + tick


def _code_stamps() -> dict[str, Stamp]:
    """The code that reads and verifies a list is a part of what is cached."""
    rules = os.path.dirname(os.path.abspath(__file__))
    scan = os.path.join(os.path.dirname(rules), "scan")
    folders = [rules, scan, os.path.join(scan, "shell")]
    paths = [os.path.join(x, name) for x in folders for name in os.listdir(x)]
    return {path: stamp(path) for path in paths if path.endswith(".py")}
