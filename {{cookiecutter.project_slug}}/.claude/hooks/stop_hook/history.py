"""Tell the commits that a turn wrote from those that git brought in."""

from __future__ import annotations

import re
from collections import Counter

from . import changes, diff, files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .changes import Contents

MAX_SOURCES = 30
RESTORING = {"checkout", "restore", "revert", "reset", "stash", "clean"}


class History:
    """The moves of one checkout's HEAD since `start`."""

    def __init__(self, top: str, start: dict[str, Any], head: str) -> None:
        self.top, self.start, self.head = top, start, head
        log = files.git_path(top, "logs/HEAD")
        self.moves = git.reflog(log, *start["log"])
        self.first: str = start["head"]
        if self.first is None:
            old, new, action = self.moves[0] if self.moves else (head, "", "")
            self.first = old if old or _is_own(action) else new
        elif (self.moves[0][0] if self.moves else head) != self.first:
            self.moves = self._without_reflog()
        self.own: list[tuple[str, str]] = []
        subjects = set()
        for old, new, action in self.moves:
            step, _, subject = action.partition(":")
            rebased = step.endswith("(pick)") and subject in subjects
            if rebased or _is_own(action):
                self.own.append((old, new))
                subjects.add(subject)
        self.moved = len(self.own) < len(self.moves)  # By anything else.

    def adopt(self, base: dict[str, Any]) -> None:
        """Count the new, local commits on HEAD as the turn's. For those made
        since a baseline, in a worktree that is gone and its reflog with it.
        """
        earliest = [*base["starts"].values(), self.start][0]
        self.start["tips"] = earliest["tips"]
        known = [self.first, *self.start["tips"].values()]
        local = f"--since=@{base['time'] // 10**9 - 1}", "--not", "--remotes"
        for commit, *parents in self._graph([self.head], known, *local):
            if len(parents) == 1 and (parents[0], commit) not in self.own:
                self.own.append((parents[0], commit))

    def _without_reflog(self) -> list[tuple[str, str, str]]:
        """Take each new commit that was not fetched to be the turn's."""
        old = [self.first, *self.start["tips"].values(), "FETCH_HEAD"]
        graph = self._graph([self.head], git.commits(self.top, old))
        own = [([*x[1:], ""][0], x[0], "commit") for x in graph]
        return [*own, (self.head, self.head, "checkout")]

    def _graph(
        self,
        tips: list[str],
        known: list[str],
        *flags: str,
    ) -> list[list[str]]:
        """Each commit that `known` lacks, then its parents. Oldest first."""
        revisions = [*filter(None, tips), *(f"^{x}" for x in known if x)]
        words = "rev-list", "--parents", "--topo-order", "--reverse", "--stdin"
        feed = "\n".join([*revisions, ""])
        output = git.ask(self.top, *words, *flags, feed=feed)
        return [line.split() for line in output.splitlines()]

    def others(
        self,
        commands: list[str],
        paths: dict[str, str],
        before: Contents,
        now: Contents,
    ) -> tuple[list[Contents], Contents]:
        """Versions of the files that the turn did not write, and what should
        still be in each after what those took out.
        """
        words, hidden = self._used(commands)
        names = git.pending(self.top) + self._named(words)
        names += list(self.start["tips"].values())[:10] if hidden else []
        sources = self._foreign(names)[:MAX_SOURCES]
        if hidden or "stash" in words:
            untracked = [stash + "^3" for stash in self.start["stashes"]]
            sources += self.start["stashes"] + git.commits(self.top, untracked)
        steps = [
            changes.brought(self.top, self.first, commit, paths)
            for commit in sources
            if commit != self.first
        ]
        if not (steps or self.moved or words or hidden):
            return [], {}
        head = self._head_without_own(paths)
        versions = [head, *(version for _, version in steps)]
        steps.append([changes.at(self.top, [self.first], paths)[0], before])
        restores = RESTORING.intersection(words)
        steps += [[before, head]] if self.moved or restores else []
        kept = dict(head if self.moved else before)
        for shown in paths:
            # `git revert` and `git checkout REV -- FILE` put back whole files.
            whole = now[shown] in [version[shown] for version in versions]
            if whole and ("revert" in words or (now[shown] and "--" in words)):
                kept[shown] = now[shown]
            else:
                pairs = [(old[shown], new[shown]) for old, new in steps]
                kept[shown] = _without_removals(kept[shown], now[shown], pairs)
        return versions, kept

    def _used(self, commands: list[str]) -> tuple[list[str], bool]:
        """The words of the git commands that could bring lines in, and whether
        git may have done more than they say, as in a script.
        """
        used = None
        if any("git" in text for text in commands):
            from . import shell

            used = shell.git_words(commands)
        index = files.signature(files.git_path(self.top, "index"))
        unclear = used is None or any("$" in word for word in used)
        return used or [], unclear and index != self.start.get("index", index)

    def _named(self, words: list[str]) -> list[str]:
        """What the commands' words meant before the turn, and mean now."""
        tips = {**self.start["tips"], "HEAD": self.first, "@": self.first}
        names = []
        for word in words[:500]:
            revisions = word.split("=")[-1].split(":")[0]
            for name in re.split(r"\.\.\.?", revisions):
                name = "@{-1}" if name == "-" else name
                if name and not name.startswith(("-", "stash")):
                    stem = re.split("[~^]", name)[0]
                    was = (tips.get(stem) or stem) + name.removeprefix(stem)
                    names += [was, name]
        if "revert" in words:
            names += [f"{name}^" for name in names]
        actions = " ".join(action.split(":")[0] for *_, action in self.moves)
        if "pull" in words or "pull" in actions:
            names.append("FETCH_HEAD")
        if "rebase" in actions:
            names.append("ORIG_HEAD")
        resets = [x[1] for x in self.moves if x[2].startswith("reset")]
        return list(dict.fromkeys(names + resets))

    def _foreign(self, names: list[str]) -> list[str]:
        """Of those commits, the ones that hold none of the turn's work.

        A merge by the turn adds the parent that it brought in.
        """
        found = git.commits(self.top, names)
        if not self.own:
            return found
        made: set[str] = set()
        for _, new, action in self.moves:
            step = action.partition(":")[0]
            travels = re.match(r"checkout|reset|.*\((start|abort)\)", step)
            if _is_own(action) or (made and not travels):
                made |= set() if action.endswith("Fast-forward") else {new}
        made.update(new for _, new in self.own)
        known = [self.first, *self.start["tips"].values()]
        tainted: set[str] = set()
        for commit, *parents in self._graph([*found, self.head], known):
            if commit in made or tainted.intersection(parents):
                tainted.add(commit)
                found += parents[1:]
        return [x for x in dict.fromkeys(found) if x not in tainted]

    def _head_without_own(self, paths: dict[str, str]) -> Contents:
        """HEAD as it is now, with the turn's own commits taken back."""
        steps = [commit for move in self.own for commit in move]
        head, *rest = changes.at(self.top, [self.head, *steps], paths)
        for old, new in reversed(list(zip(rest[::2], rest[1::2]))):
            for shown, content in head.items():
                head[shown] = _undo(content, old[shown], new[shown])
        return head


def _is_own(action: str) -> bool:
    step = action.partition(":")[0]
    return step.startswith("commit") or step.endswith("(continue)")


def _undo(
    text: bytes | None,
    old: bytes | None,
    new: bytes | None,
) -> bytes | None:
    if text == new:
        return old
    if old == new or text is None or old is None or new is None:
        return text
    before, after = Counter(old.split(b"\n")), Counter(new.split(b"\n"))
    added = after - before
    kept = [b"" if line in added else line for line in text.split(b"\n")]
    return b"\n".join([*kept, *(before - after).elements()])


def _without_removals(
    text: bytes | None,
    now: bytes | None,
    steps: list[tuple[bytes | None, bytes | None]],
) -> bytes | None:
    """`text` without the missing lines that one of the steps took out."""

    def lines(content: bytes | None) -> list[str]:
        return (content or b"").decode("latin-1").split("\n")

    removed: set[str] = set()
    for old, new in steps:
        if old != new:
            was = Counter(map(str.strip, lines(old)))
            removed.update(was - Counter(map(str.strip, lines(new))))
    if not (text and removed):
        return text
    pairs = zip(lines(text), diff.align(lines(text), lines(now))[0])
    left = [x for x, twin in pairs if twin >= 0 or x.strip() not in removed]
    return "\n".join(left).encode("latin-1")
