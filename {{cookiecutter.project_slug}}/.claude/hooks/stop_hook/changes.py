"""Pair files as they are with their earlier versions."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from . import diff, files, git
from .diff import Change
from .findings import Hit, Search
from .text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Contents = dict[str, bytes | None]  # By the path that is shown.

MAX_FILES = 10_000
LIMITS = (
    f"unreadable, or past the limits of {files.MAX_BYTES // 10**6} MB a file, "
    f"{git.MAX_TOTAL // 10**6} MB or {MAX_FILES:,} files a change"
)


class Changes:
    """`versions[0]` compares with the state before; the rest, with commits
    that git may have taken lines from.
    """

    def __init__(
        self,
        now: Contents,
        earlier: list[Contents],
        paths: dict[str, str],
    ) -> None:
        before = earlier[0]
        self.skipped = [
            shown
            for shown, content in now.items()
            if content is None or (content and before[shown] is None)
            if not (content and b"\0" in content[:8000])
        ]
        known = [name for name in now if None not in (now[name], before[name])]
        texts: dict[tuple[str, bytes], Text] = {}

        def text(shown: str, content: bytes) -> Text:
            if (shown, content) not in texts:
                texts[shown, content] = Text(paths.get(shown, shown), content)
            return texts[shown, content]

        self.versions: list[list[Change]] = []
        seen = []
        for version in earlier:
            olds = {name: version.get(name, before[name]) for name in known}
            if olds in seen:
                continue
            seen.append(olds)
            pairs = [(x, olds[x] or b"", now[x] or b"") for x in known]
            self.versions.append([])
            for shown, old, new in _without_renames(pairs):
                change = Change(shown, text(shown, old), text(shown, new))
                # What git stores encrypted has no old lines to compare with.
                if change.old.text.binary and new and b"\0" not in new:
                    self.skipped.append(shown)
                else:
                    self.versions[-1].append(change)

    @cached_property
    def changed(self) -> dict[Change, int]:
        return diff.changed(self.versions)

    def find(self, search: Search, keys: Iterable[str]) -> list[Hit]:
        """The hits in what is new."""
        hits = search.changes(self.versions, keys)
        names = {change.shown for change in self.changed} if hits else set()
        return [hit for hit in hits if hit.path in names]


def read(places: dict[str, str], unmerged: Iterable[str] = ()) -> Contents:
    """The files as they are now, up to the limits."""
    found: Contents = {}
    room = git.MAX_TOTAL
    for shown, path in places.items():
        fits = len(found) < MAX_FILES and room > 0
        content = found[shown] = files.read(path) if fits else None
        room -= len(content or b"")
    for shown in unmerged:  # git wrote these conflict markers.
        if content := found.get(shown):
            found[shown] = re.sub(rb"(?m)^([<=>|])\1{6}.*", b"", content)
    return found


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
