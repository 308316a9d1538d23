"""Tell the commits that a turn wrote from those that git brought in."""

from __future__ import annotations

import re
from collections import Counter

from . import changes, files, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .changes import Contents

MAX_SOURCES = 30


class History:
    """The moves of one checkout's HEAD since `start`."""

    def __init__(self, top: str, start: dict[str, Any], head: str) -> None:
        self.top, self.start, self.head = top, start, head
        self.moves = git.reflog(files.git_path(top, "logs/HEAD"), start["log"])
        self.first: str = start["head"]
        if self.first is None:
            old, new, action = self.moves[0] if self.moves else (head, "", "")
            self.first = old if old or _is_own(action) else new
        elif (self.moves[0][0] if self.moves else head) != self.first:
            self.moves = self._without_reflog()
        self.own = [move[:2] for move in self.moves if _is_own(move[2])]

    def _without_reflog(self) -> list[tuple[str, str, str]]:
        """Take each new commit that was not fetched to be the turn's."""
        old = [self.first, *self.start["tips"].values(), "FETCH_HEAD"]
        graph = self._graph([self.head], git.commits(self.top, old))
        own = [([*x[1:], ""][0], x[0], "commit") for x in graph]
        return [*own, (self.head, self.head, "checkout")]

    def _graph(self, tips: list[str], known: list[str]) -> list[list[str]]:
        """Each commit that `known` lacks, then its parents. Oldest first."""
        revisions = [*filter(None, tips), *(f"^{x}" for x in known if x)]
        words = "rev-list", "--parents", "--topo-order", "--reverse", "--stdin"
        output = git.ask(self.top, *words, feed="\n".join([*revisions, ""]))
        return [line.split() for line in output.splitlines()]

    def others(
        self,
        commands: list[str],
        paths: dict[str, str],
    ) -> list[Contents]:
        """Versions of the files that the turn did not write."""
        used = None
        if any("git" in text or "gh " in text for text in commands):
            from . import shell

            used = shell.git_arguments(commands)
        index = files.signature(files.git_path(self.top, "index"))
        # A script may have run git. Nothing says what it asked for.
        hidden = used is None and index != self.start.get("index", index)
        words = [word for arguments in used or [] for word in arguments]
        moved = len(self.own) < len(self.moves)
        names = git.pending(self.top) + self._named(words)
        if hidden:
            names += list(self.start["tips"].values())[:10]
        if not (moved or names or self.own):
            return []
        sources = self._foreign(names)[:MAX_SOURCES]
        found = changes.at(self.top, sources, paths)
        if moved or hidden or words:
            found.append(self._head_without_own(paths))
        stashes = self.start["stashes"] if hidden or "stash" in words else []
        both = [stash + part for stash in stashes for part in ("", "^3")]
        held = changes.at(self.top, both, paths)
        for tracked, untracked in zip(held[::2], held[1::2]):
            found.append({x: tracked[x] or untracked[x] for x in paths})
        return found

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
                    names += [was, name] if stem != "HEAD" else [was]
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
