"""Pair files as they are with their earlier versions."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import cached_property

from . import diff, files, git
from .diff import Change
from .findings import Hit, Search
from .text import Text, is_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Contents = dict[str, bytes | None]  # By the path that is shown.

GONE = "\0"  # Starts the name of a file that only another commit has.
MAX_FILES = 10_000
LIMITS = (
    f"unreadable, or past the limits of {files.MAX_BYTES // 10**6} MB a file, "
    f"{git.MAX_TOTAL // 10**6} MB or {MAX_FILES:,} files a change"
)


class Changes:
    """Files as they are now, against their earlier versions.

    `earlier` starts with the state before, and goes on with what git may have
    taken lines from. `kept` has, for files that git took lines out of, what
    should still be there. `paths` leads from shown names to the project's.
    """

    def __init__(
        self,
        now: Contents,
        earlier: list[Contents],
        kept: Contents,
        paths: dict[str, str],
    ) -> None:
        self.now, self.before, self.paths = now, earlier[0], paths
        self.texts: dict[tuple[str, bytes], Text] = {}
        self.pairs: dict[tuple[str, bytes], Change] = {}
        self.known, self.skipped = [], []
        for shown, new in now.items():
            old = self.before[shown]
            # What git stores encrypted has no old lines to compare with.
            hidden = old is None or (new and is_binary(old) > is_binary(new))
            if new is not None and not hidden:
                self.known.append(shown)
            elif new is None or (new and not is_binary(new)):
                self.skipped.append(shown)
        self.versions = [self.compare(version) for version in earlier]
        self.losses = self.compare(kept) if kept else self.versions[0]

    def compare(self, version: Contents) -> list[Change]:
        pairs = []
        for shown in self.known + [x for x in version if x[0] == GONE]:
            old = version[shown] if shown in version else self.before[shown]
            pairs.append((shown, old or b"", self.now.get(shown) or b""))
        return [self.change(*pair) for pair in _without_renames(pairs)]

    def change(self, shown: str, old: bytes, new: bytes) -> Change:
        """Versions mostly agree on a file, which is then compared once."""
        if (shown, old) not in self.pairs:
            texts = self.text(shown, old), self.text(shown, new)
            self.pairs[shown, old] = Change(shown, *texts)
        return self.pairs[shown, old]

    def text(self, shown: str, content: bytes) -> Text:
        if (shown, content) not in self.texts:
            path = self.paths.get(shown, shown)
            self.texts[shown, content] = Text(path, content)
        return self.texts[shown, content]

    @cached_property
    def changed(self) -> dict[Change, int]:
        """Each file that has really changed, with the first line that has."""
        lost = diff.removals(self.losses)
        found = {change.shown: (change, lost[change]) for change in lost}
        added = [diff.additions(changes) for changes in self.versions]
        for change in self.versions[0]:
            lines = [version.get(change.shown, set()) for version in added]
            if new := set.intersection(*lines):
                found[change.shown] = change, min(new)
        places = [found[shown] for shown in sorted(found)]
        return {change: change.new.text.number(n) for change, n in places}

    def find(self, search: Search, key: str) -> list[Hit]:
        """The hits of one kind of pattern."""
        versions = [self.losses] if key == "watch-removed" else self.versions
        hits = search.changes(versions, key)
        names = {change.shown for change in self.changed} if hits else set()
        return [hit for hit in hits if hit.path in names]


def read(places: dict[str, str], unmerged: Iterable[str] = ()) -> Contents:
    """The files as they are now, up to the limits."""
    found: Contents = dict.fromkeys(places)
    room, most = git.MAX_TOTAL, list(places)[:MAX_FILES]
    real = files.direct([places[shown] for shown in most])
    for shown in sorted(most, key=lambda x: files.signature(places[x])[2]):
        path, limit = places[shown], min(room, files.MAX_BYTES)
        found[shown] = files.read(path, limit) if path in real else b""
        room -= len(found[shown] or b"")
    for shown in unmerged:  # git wrote these conflict markers.
        if content := found.get(shown):
            found[shown] = re.sub(rb"(?m)^([<=>|])\1{6}.*", b"", content)
    return found


def brought(
    top: str,
    head: str,
    commit: str,
    paths: dict[str, str],
) -> list[Contents]:
    """The files where a commit's line of work left `head`, and in the commit.

    The latter has the commit's changes to files that have been renamed since.
    """
    base = git.merge_base(top, head, commit)
    touched = git.between(top, top, base, commit) if base != commit else {}
    gone = [x for x in touched if not os.path.lexists(f"{top}/{x}")][:200]
    gone = sorted(set(gone) - set(paths.values()))
    return at(top, [base, commit], {**paths, **{GONE + x: x for x in gone}})


def at(top: str, commits: list[str], paths: dict[str, str]) -> list[Contents]:
    """The files in each commit. `paths` leads from shown names to git's.

    An empty name is the commit before the first, which holds nothing.
    """
    commits = [commit or "0" * 40 for commit in commits]
    names = [f"{rev}:{path}" for rev in commits for path in paths.values()]
    found = iter(git.blobs(top, names))
    return [{shown: next(found) for shown in paths} for _ in commits]


def _without_renames(
    pairs: list[tuple[str, bytes, bytes]],
) -> list[tuple[str, bytes, bytes]]:
    gone = Counter([old for _, old, new in pairs if not new])
    come = Counter([new for _, old, new in pairs if not old])
    budgets = gone & come, gone & come
    kept = []
    for shown, old, new in pairs:
        budget = budgets[not new]
        if not (old and new) and budget[old or new]:
            budget[old or new] -= 1
        elif old != new:
            kept.append((shown, old, new))
    return kept
