"""Where the list's patterns match what is new: in a turn, or at commit."""

from __future__ import annotations

import re

from . import diff, globs, literals, patterns, report
from .diff import Change, Side
from .entries import Entry
from .text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

STRIKES = 2  # Files on which a pattern may run away before it is dropped.
REACH = 100  # Characters of the words beside a match that identify it.


class Hit:
    def __init__(self, entry: Entry, key: str, path: str, line: int) -> None:
        self.entry, self.key, self.path, self.line = entry, key, path, line
        self.note = ""


class Match:
    """A pattern's match in one version of a file."""

    def __init__(self, text: Text, found: re.Match[str], shown: str) -> None:
        self.text, self.shown = text, shown
        matched = found[0].strip()
        self.start = found.end() - len(found[0].lstrip())
        self.start = self.start if matched else found.start()
        self.end = self.start + len(matched)
        self.first = text.index(self.start)
        self.last = text.index(max(self.start, self.end - 1))

    def read_words(self) -> None:
        """Note the words around it, which no formatter changes."""
        text, start, end = self.text.text, self.start, self.end
        opens = max(self.text.starts[self.first], start - 400)
        closes = min(self.text.starts[self.last + 1], end + 400)
        self.words = _words(text, start, end)
        # Reading away from the match: in its own lines, and then beyond.
        self.head = _words(text, opens, start)[::-1][:REACH]
        self.tail = _words(text, end, closes)[:REACH]
        self.before = _words(text, start - 800, start)[::-1][:REACH]
        self.after = _words(text, end, end + 800)[:REACH]

    def within(self, other: Match) -> bool:
        """Do the words of its lines surround the other match too?"""
        same_head = other.before.startswith(self.head)
        return same_head and other.after.startswith(self.tail)


class Search:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.notices: list[str] = []
        self.runaways: list[Entry] = []
        self._scopes: dict[tuple[str, ...], bool] = {}

    def covers(self, entry: Entry, path: str) -> bool:
        key = (path, *entry.get("files"))
        if key not in self._scopes:
            self._scopes[key] = globs.matches(entry.get("files"), path)
        return self._scopes[key]

    def applies(self, path: str, key: str) -> bool:
        """Is the next file worth reading? Earlier files' scopes are let go."""
        self._scopes.clear()
        keyed = (entry for entry in self.entries if key in entry.keys)
        return any(self.covers(entry, path) for entry in keyed)

    def whole(
        self,
        path: str,
        content: bytes | str,
        keys: Iterable[str] = ("forbid", "watch"),
    ) -> list[Hit]:
        """The hits in all of a file."""
        text, hits = Text(path, content), []
        folded = literals.fold(text.text)
        for key in keys:
            for entry in self.entries:
                if key in entry.keys and self.covers(entry, path):
                    rules = patterns.candidates(entry, key, folded)
                    found = self.matches(entry, rules, text, None, path)
                    hits += _hits(entry, key, found)
        return sorted(hits, key=lambda hit: hit.line)

    def changes(self, versions: list[list[Change]], key: str) -> list[Hit]:
        """The hits that are new against every one of the versions."""
        hits, removal = [], key == "watch-removed"
        entries = [entry for entry in self.entries if key in entry.keys]
        sides = [c.old if removal else c.new for c in versions[0]]
        folded = "".join([side.folded for side in sides if entries])
        for entry in entries:
            if patterns.candidates(entry, key, folded):
                found = self.fresh(entry, key, versions[0])
                for changes in versions[1:] if found else []:
                    also = self.fresh(entry, key, changes)
                    found = {at: found[at] for at in found if at in also}
                new = _hits(entry, key, found.values())
                hits += _relocate(new, versions[0]) if removal else new
        return sorted(hits, key=lambda hit: (hit.path, hit.line))

    def fresh(
        self,
        entry: Entry,
        key: str,
        changes: list[Change],
    ) -> dict[tuple[str, int], Match]:
        """Matches in the edits, less those that only moved or were rewrapped.

        For a removal, old and new change places.
        """
        found, gone, removal = [], [], key == "watch-removed"
        for change in changes:
            if self.covers(entry, change.path):
                side = change.old if removal else change.new
                found += self.edited(entry, key, side, change.shown)
        for change in changes if found else []:
            side = change.new if removal else change.old
            gone += self.edited(entry, key, side, change.shown)
        found = _unexplained(found, gone)
        if found and not removal:  # A formatter can make old code match.
            relaid = {change.shown: change.relaid for change in changes}
            found = [m for m in found if not relaid[m.shown](m.start, m.end)]
        return {(m.shown, m.start): m for m in found}

    def edited(
        self,
        entry: Entry,
        key: str,
        side: Side,
        shown: str,
    ) -> list[Match]:
        rules = patterns.candidates(entry, key, side.folded)
        found = self.matches(entry, rules, side.text, side.windows, shown)
        return [m for m in found if not side.intact(m.first, m.last)]

    def matches(
        self,
        entry: Entry,
        rules: list[str],
        text: Text,
        windows: list[list[int]] | None,
        shown: str,
    ) -> list[Match]:
        found: list[Match] = []
        if not rules or text.binary or self.runaways.count(entry) >= STRIKES:
            return found
        code = entry.get("in") == ["code"]
        windows = [[0, len(text.text)]] if windows is None else windows
        try:
            with patterns.limit(len(text.text)):
                for regex in map(patterns.regex, rules):
                    for start, end in windows:
                        while start <= min(end, len(text.text)) and (
                            result := regex.search(text.text, start, end)
                        ):
                            match = Match(text, result, shown)
                            span = text.quoted(match.start) if code else None
                            found += [] if span else [match]
                            stop = span[1] if span else result.end()
                            start = max(stop, result.start() + 1)
        except patterns.Runaway:
            text.rescan()
            self.runaways.append(entry)
            dropped = self.runaways.count(entry) == STRIKES
            what = shown + " and later files" * dropped
            self.notices.append(report.runaway(entry, what))
        return found


def _hits(entry: Entry, key: str, matches: Iterable[Match]) -> list[Hit]:
    """One hit a line, unless a `mistake-ok` accepts it."""
    hits, name = {}, entry.id.lower()
    for match in matches:
        lines = range(match.first - 1, match.last + 1)
        if not any((index, name) in match.text.accepted for index in lines):
            line = match.text.number(match.first)
            line = match.first if key == "watch-removed" else line
            hits[match.shown, line] = Hit(entry, key, match.shown, line)
    return list(hits.values())


def _relocate(hits: list[Hit], changes: list[Change]) -> list[Hit]:
    """Point each removal at the place that it left."""
    files, found = {change.shown: change for change in changes}, {}
    for hit in hits[:100]:
        change = files[hit.path]
        hit.line = change.new.text.number(diff.nearest(change, hit.line))
        found[hit.path, hit.line] = hit
    return list(found.values())


def _unexplained(found: list[Match], gone: list[Match]) -> list[Match]:
    """Each match that went explains one that came, if their words agree.

    Among equal copies, the one with the same surroundings is the old one.
    """
    for match in found + gone if gone else []:
        match.read_words()
    likenesses: list[Callable[[Match], object]] = [
        lambda m: (m.shown, m.before[:40], m.after[:40]),
        lambda m: m.before[:40],
        lambda m: m.after[:40],
        lambda m: (m.head, m.tail),
        lambda m: tuple(m.after.split()[:1]),
        lambda m: None,
    ]
    for likeness in likenesses if gone else []:
        pool: dict[object, list[Match]] = {}
        for old in reversed(gone):
            pool.setdefault((old.words, likeness(old)), []).append(old)
        left = []
        for new in found:
            olds = pool.get((new.words, likeness(new)), [])
            for back, old in enumerate(olds[:-50:-1], 1):
                if new.within(old) and old.within(new):
                    del olds[-back]
                    break
            else:
                left.append(new)
        found, gone = left, [m for olds in pool.values() for m in olds[::-1]]
    return found


def _words(text: str, start: int, end: int) -> str:
    start = max(start, 0)
    return " ".join(["", *re.findall(r"\w+", text[start:end].lower()), ""])
