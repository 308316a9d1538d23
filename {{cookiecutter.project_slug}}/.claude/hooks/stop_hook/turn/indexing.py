"""The ranking's index of the list, which is built once for each version of it."""

from __future__ import annotations

from .. import store
from ..rules.model import Rulebook
from . import ranking
from .session import Session


def load(session: Session, rulebook: Rulebook) -> ranking.Index:
    def build() -> ranking.Index:
        return ranking.build_index(rulebook.entries)

    return store.cached(session.root, "index", rulebook.version, build)
