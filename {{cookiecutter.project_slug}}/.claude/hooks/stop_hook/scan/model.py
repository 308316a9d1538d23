"""What goes into a scan, and what comes out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..rules.model import Entry


class FileChange(NamedTuple):
    """A file before and after some work.

    A file that does not exist is empty. None stands for content that is too
    large or could not be read.
    """

    # Its place in the project, which globs are matched against.
    path: str
    # Its name in messages. This differs for a file in another worktree.
    shown: str
    before: bytes | None
    now: bytes | None
    # Versions that someone else wrote. Lines that they have and `before`
    # lacks are not new, in this file or in one that they were moved to.
    incoming: tuple[bytes, ...] = ()


class ChangedFile(NamedTuple):
    """What is really new in a file, leaving out moves and formatting."""

    path: str
    shown: str
    # The number of the first line that changed.
    line: int
    # The lines that are new, without blank ones.
    added: list[str]
    # The lines that are gone, and did not move elsewhere.
    removed: list[str]
    # The other lines of the new version that are close to any of those.
    nearby: Sequence[str] = ()


class Hit(NamedTuple):
    """A place where an entry applies."""

    entry: Entry
    # The key that raised it, such as "forbid".
    key: str
    path: str
    line: int
    # A further sentence for the reader. It never quotes the matched text.
    note: str = ""
    # The same for this match even after its line has moved.
    mark: str = ""
