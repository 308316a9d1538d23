"""The calls of other sessions in the same project, which write to its files too."""

from __future__ import annotations

import os

from ... import store
from ..session import Session
from .calls import Call


def announce(session: Session, call: Call) -> None:
    """Let the other sessions know when one of our calls ran, and where."""
    row = {"session": session.name, "call": call._replace(foreign=True)}
    store.append(os.path.join(session.shared, "calls"), row)


def calls(session: Session) -> list[Call]:
    found = []
    for row in store.rows(os.path.join(session.shared, "calls")):
        try:
            if row["session"] != session.name:
                found.append(Call(*row["call"]))
        except (TypeError, KeyError):
            continue  # The line is torn.
    return found
