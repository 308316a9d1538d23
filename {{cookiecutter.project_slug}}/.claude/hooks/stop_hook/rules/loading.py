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
from . import stamps
from .model import LOCAL as LOCAL
from .model import MAIN as MAIN
from .model import Entry, Rulebook
from .stamps import Stamp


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
    return value if home == os.path.expanduser("~") and stamps.hold(seen) else None


def _rebuild(project: str, personal: bool) -> Rulebook:
    from .assemble import assemble  # The parser is slow to import.

    started, seen = time.time_ns(), _code_stamps()
    rulebook = assemble(project, personal, seen)
    if not stamps.are_settled(seen, started):
        return rulebook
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


def _code_stamps() -> dict[str, Stamp]:
    """The code that reads and verifies a list is a part of what is cached."""
    rules = os.path.dirname(os.path.abspath(__file__))
    folders = [rules, os.path.join(os.path.dirname(rules), "scan")]
    paths = [os.path.join(x, name) for x in folders for name in os.listdir(x)]
    return {path: stamps.stamp(path) for path in paths if path.endswith(".py")}
