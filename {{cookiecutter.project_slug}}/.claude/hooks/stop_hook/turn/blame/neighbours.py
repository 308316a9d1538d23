"""The calls of other sessions in the same project, which write to its files too."""

from __future__ import annotations

import os

from ... import store
from ..session import Session
from .calls import Call


def announce(session: Session, name: int, call: Call) -> None:
    """Tell the other sessions when one of our calls ran, and where.

    A call that is still running has an end of 0, until it is announced again.
    """
    row = {"session": session.name, "name": name, "call": call._replace(foreign=True)}
    store.append(os.path.join(session.shared, "calls"), row)


def calls(session: Session) -> list[Call]:
    found = {}
    for row in store.rows(os.path.join(session.shared, "calls")):
        try:
            if row["session"] != session.name:
                found[row["session"], row["name"]] = Call(*row["call"])
        except (TypeError, KeyError):
            continue  # The line is torn.
    return list(found.values())
