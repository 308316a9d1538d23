"""What the hook notes during a turn, for Stop to judge.

Hooks run in parallel, so each appends its notes to one file and none rewrites
it. Times are in nanoseconds.
"""

from __future__ import annotations

import os
from typing import NamedTuple, TypeVar, Union, get_args

from .. import files, store
from .session import Session

# Why a file was looked at.
BEFORE_EDIT = "before edit"
AFTER_EDIT = "after edit"
JUDGED = "judged"


class Seen(NamedTuple):
    """A file as it was at one moment."""

    time: int
    file: str
    why: str
    subagent: str
    # The fields of its files.Stamp.
    stamp: list[int]
    # The name of its copy. Empty if it was too large or unreadable.
    copy: str


class Started(NamedTuple):
    """A command is about to run."""

    time: int
    call: str
    command: str
    dialect: str
    cwd: str
    subagent: str


class Surveyed(NamedTuple):
    """A snapshot of a worktree was begun."""

    time: int
    root: str
    prompt: str


class Ended(NamedTuple):
    """A command has ended, or has gone to the background."""

    time: int
    call: str
    command: str
    outcome: str
    seconds: float | None


class Said(NamedTuple):
    """Something was said, and need not be said again in this turn."""

    kind: str
    what: str


class Due(NamedTuple):
    """A `must-run` command that a change calls for."""

    entry: str
    command: str
    # The change that calls for it: where, and when.
    shown: str
    line: int
    since: int


class Closed(NamedTuple):
    """A turn ended while some of its work was still running."""

    time: int


class Interrupted(NamedTuple):
    """A prompt came before Stop did. The time is that of the last note before it."""

    time: int


Note = Union[Seen, Started, Surveyed, Ended, Said, Due, Closed, Interrupted]
Kind = TypeVar("Kind", bound=Note)
KINDS = {kind.__name__: kind for kind in get_args(Note)}


class Journal(NamedTuple):
    notes: list[Note]
    damaged: bool = False

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [note for note in self.notes if isinstance(note, kind)]

    def recent(self, kind: type[Kind]) -> list[Kind]:
        """The notes of a kind since the last turn was closed."""
        found: list[Kind] = []
        for note in self.notes:
            if isinstance(note, Closed):
                found = []
            if isinstance(note, kind):
                found.append(note)
        return found

    def said(self, kind: str) -> set[str]:
        return {note.what for note in self.recent(Said) if note.kind == kind}


def add(session: Session, *notes: Note) -> None:
    rows = [[type(note).__name__, note._asdict()] for note in notes]
    store.append(os.path.join(session.turn, "journal"), *rows)


def read(session: Session) -> Journal:
    path = os.path.join(session.turn, "journal")
    rows = store.rows(path)
    notes = []
    damaged = not rows and os.path.exists(path)
    for row in rows:
        try:
            kind, fields = row
            notes.append(KINDS[kind](**fields))
        except (TypeError, ValueError, KeyError):
            damaged = True
    return Journal(notes, damaged)


def note_interrupt(session: Session) -> None:
    written = files.stamp(os.path.join(session.turn, "journal")).written
    if written:
        add(session, Interrupted(written))


def look(session: Session, file: str, why: str, time: int) -> Seen:
    """Keep a copy of a file as it is now, and return the note on it."""
    stamp = files.stamp(file)
    content = files.read(file)
    name = ""
    if content is not None:
        name = f"copy-{time}-{store.digest(file)}"
        store.save(os.path.join(session.turn, name), content)
    return Seen(time, file, why, session.subagent, list(stamp), name)


def content_of(session: Session, seen: Seen) -> bytes | None:
    """The copy that goes with a note. None if there is none, or it is damaged."""
    if not seen.copy:
        return None
    try:
        content: bytes | None = store.load(os.path.join(session.turn, seen.copy))
    except ValueError:
        return None
    return content
