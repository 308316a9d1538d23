"""Splits the history of one file into the turn's work and everyone else's.

The hook sees a file at a few moments: around an edit, in a snapshot and at
Stop. Each difference between two of those was made either by one of the
turn's calls or by someone else. Nothing here does I/O.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from typing import NamedTuple

from ...scan import diff
from .calls import Call


class Moment(NamedTuple):
    """A file as it was seen once."""

    time: int
    content: bytes | None
    # When it last changed before that, and the turn's call that did it.
    changed: int = 0
    author: Call | None = None
    # It was last written outside the turn, so a command can only have moved it.
    only_moved: bool = False

    @property
    def by_command(self) -> bool:
        return self.author is not None and not self.author.is_edit


class Step(NamedTuple):
    """Someone else's change to a file."""

    old: bytes
    new: bytes


class Incoming(NamedTuple):
    """What git could have put in a file."""

    # Its versions in commits and stashes that are not the turn's.
    versions: list[bytes]
    # The changes to it that git is known to have applied.
    steps: list[Step]


class Work(NamedTuple):
    """The turn's change to one file. The first three fields are a FileChange's."""

    before: bytes | None
    now: bytes | None
    incoming: list[bytes]
    # The moments at which the turn had changed it.
    own: list[Moment]


class Parts(NamedTuple):
    """A file's changes, by who made them."""

    # The file before the turn first changed it.
    before: bytes | None
    own: list[Moment]
    # What others did after that.
    others: list[Step]
    # The lines that the turn's commands added, which git may have supplied.
    by_commands: set[bytes]


NOTHING = Incoming([], [])


def split(moments: list[Moment], from_git: Incoming) -> Work:
    """Take the turn's work out of a file's moments, given earliest first."""
    earliest = moments[0].content or b""
    now = moments[-1].content
    before, own, others, by_commands = sort_changes(moments, from_git)
    if not own:
        return untouched(earliest, now or b"", from_git)
    if before is None or now is None:
        return Work(None, now, [], own)

    incoming = {earliest, before}
    if any(moment.by_command for moment in own):
        others += from_git.steps
        incoming.update(sources(from_git.versions, before, by_commands))
    incoming.update(without_own_lines(before, step) for step in others)
    kept = without_removals(before, now, others)
    return Work(kept, now, sorted(incoming - {kept}), own)


def sort_changes(moments: list[Moment], from_git: Incoming) -> Parts:
    before = moments[0].content
    own = []
    others = []
    by_commands: set[bytes] = set()
    for previous, moment in zip(moments, moments[1:]):
        if moment.content is not None and moment.content == previous.content:
            continue
        step = Step(previous.content or b"", moment.content or b"")
        if is_own(moment, from_git):
            own.append(moment)
            if moment.by_command:
                by_commands.update(gained(step.old, step.new))
        elif own:
            others.append(step)
        else:
            before = moment.content
    return Parts(before, own, others, by_commands)


def untouched(earliest: bytes, now: bytes, from_git: Incoming) -> Work:
    """A file that the turn did not write, in a form that counts as no change.

    It still matters, as the other end of a rename or of a move of some lines.
    """
    if not now:
        brought = [*from_git.versions, *(step.new for step in from_git.steps)]
        return Work(b"", b"", [earliest, *brought], [])
    if not earliest:
        return Work(b"", now, [now], [])
    return Work(now, now, [earliest], [])


def is_own(moment: Moment, from_git: Incoming) -> bool:
    """Did the turn write what the file holds at this moment?"""
    if not moment.by_command:
        return moment.author is not None
    return not moment.only_moved and moment.content not in from_git.versions


def lines(content: bytes) -> list[str]:
    """Latin-1 turns any bytes into text and back again unchanged."""
    return content.decode("latin-1").split("\n")


def gained(old: bytes, new: bytes) -> set[bytes]:
    """The lines that `new` has more of than `old`, without their indentation."""
    counts = Counter(map(bytes.strip, new.split(b"\n")))
    return set(counts - Counter(map(bytes.strip, old.split(b"\n"))))


def squeezed(found: set[bytes]) -> set[str]:
    return {diff.squeeze(line.decode("latin-1")) for line in found} - {""}


def sources(versions: list[bytes], before: bytes, added: set[bytes]) -> list[bytes]:
    """The versions that may have supplied one of the lines that commands added.

    The others are left out, or a mistake that was fixed once could not return.
    """
    wanted = squeezed(added)
    return [x for x in versions if wanted.intersection(squeezed(gained(before, x)))]


def without_own_lines(before: bytes, step: Step) -> bytes:
    """The file after someone else's step, less what the turn had added by then.

    A step that only reformats the turn's lines does not make them another's.
    """
    old, new = lines(step.old), lines(step.new)
    _, in_before = diff.align(lines(before), old)
    own = {index for index, twin in enumerate(in_before) if twin < 0}
    own_text = diff.squeeze("".join(old[index] for index in sorted(own)))
    old_text = diff.squeeze("".join(old))
    _, in_old = diff.align(old, new)
    kept = []
    for is_new, indexes in itertools.groupby(range(len(new)), lambda n: in_old[n] < 0):
        if is_new:
            kept += without_rewrapped([new[n] for n in indexes], old_text, own_text)
        else:
            kept += ["" if in_old[n] in own else new[n] for n in indexes]
    return "\n".join(kept).encode("latin-1")


def without_rewrapped(block: list[str], old_text: str, own_text: str) -> list[str]:
    """Some changed lines, less the turn's own if they are old text laid out anew."""
    if diff.squeeze("".join(block)) not in old_text:
        return block
    return [line for line in block if diff.squeeze(line) not in own_text]


def without_removals(before: bytes, now: bytes, steps: list[Step]) -> bytes:
    """`before` without the lines that are gone because of someone else's step."""
    removed: set[bytes] = set()
    for step in steps:
        removed.update(gained(step.new, step.old))
    if not removed:
        return before
    twins, _ = diff.align(lines(before), lines(now))
    pairs = zip(before.split(b"\n"), twins)
    return b"\n".join(x for x, twin in pairs if twin >= 0 or x.strip() not in removed)


def without_conflict_markers(content: bytes) -> bytes:
    """In a file that is still unmerged, it was git that wrote the markers."""
    return re.sub(rb"(?m)^([<=>|])\1{6}.*", b"", content)
