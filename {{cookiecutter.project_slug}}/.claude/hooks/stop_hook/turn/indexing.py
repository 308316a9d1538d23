"""The ranking's index of the list, which is built once for each version of it."""

from __future__ import annotations

from typing import Any

from .. import files, store
from ..rules.model import Rulebook
from . import ranking
from .session import Session


def load(session: Session, rulebook: Rulebook) -> ranking.Index:
    def build() -> tuple[Any, ...]:
        # Only plain tuples can be saved, not named ones.
        return tuple(ranking.build_index(rulebook.entries))

    # An upgrade may change how the index is built, and leave the list as it was.
    key = rulebook.version, tuple(files.stamp(ranking.__file__))
    return ranking.Index(*store.cached(session.root, "index", key, build))
