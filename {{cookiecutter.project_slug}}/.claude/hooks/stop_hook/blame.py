"""What a turn changed.

The rule: a line is the turn's if it is new against every version of its file
that the turn did not write. That is the file as it was before the turn, and as
it is in any commit or stash that git took lines from meanwhile (history.py).
"""

from __future__ import annotations

import os
import re

from . import Problem, baseline, changes, earlier, files, git
from .history import History
from .notes import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .changes import Contents


class Blame:
    def __init__(self, turn: Turn, owns: Callable[[str], bool]) -> None:
        self.turn, self.owns = turn, owns
        self.roots = files.roots(turn.project)
        self.here = files.home(turn.cwd, self.roots) or turn.project
        self.blind = ""  # Why some changes cannot be known.
        self.places: dict[str, str] = {}  # From the shown path to the file,
        self.paths: dict[str, str] = {}  # and to its place in the project.
        self.now: Contents = {}
        self.earlier: list[Contents] = [{}]
        self.kept: Contents = {}
        self.commands: list[str] = [row[2] for row in turn.notes("start")]
        self.images: dict[str, Any] = {}
        bases = self.load()
        for base in bases:
            try:
                self.shell_changes(base, bases[0])
            except Problem as problem:
                self.blind = str(problem)
        self.tool_changes()
        self.changes = changes.Changes(
            self.now,
            self.earlier,
            self.kept,
            self.paths,
        )

    def load(self) -> list[dict[str, Any]]:
        """Read the turn's notes, and return its baselines, earliest first.

        That of an interrupted prompt is left: the user has had the files.
        """
        turn = self.turn
        self.images = {image["path"]: image for image in turn.saved("file-")}
        for _, _, path, text in turn.notes("edit"):
            image = self.images.get(path)
            if image and image["prompt"] != turn.prompt:
                image.setdefault("typed", []).append(text)
        bases = turn.saved("base-carried") + turn.saved(f"base-{turn.prompt}-")
        if not bases:
            return []
        bases.sort(key=lambda base: base["time"])
        first = bases[0]
        born = set(self.roots) - set(first["roots"])  # Worktrees, begun empty.
        seen = {base["root"] for base in bases}
        seen.update(turn.reached(" ".join(self.commands)))
        bases = [base for base in bases if base["root"] not in born]
        return bases + [dict(first, root=x, starts={}) for x in born & seen]

    def shell_changes(
        self,
        base: dict[str, Any],
        first: dict[str, Any],
    ) -> None:
        root = base["root"]
        if base["blind"]:
            raise Problem(base["blind"])
        top = files.top(root) if root in self.roots else None
        tops = [top] if top else []
        for top in tops:
            status = git.Status(top, root)
            tops += baseline.nested(top, status, root, self.roots)
            start = base["starts"].get(top) or baseline.empty(0, base["time"])
            history = History(top, start, status.head)
            if history.moved and "worktree remove" in " ".join(self.commands):
                history.adopt(first)
            self.checkout(base, history, status)

    def checkout(
        self,
        base: dict[str, Any],
        history: History,
        status: git.Status,
    ) -> None:
        """The changes in one checkout since its baseline."""
        top, dirty = history.top, history.start["dirty"]
        images = self.take_images(top, {*status.tracked, *status.untracked})
        suspects = [*images, *status.tracked]
        for old, new in history.own:
            suspects += git.between(top, base["root"], old, new)
        suspects += status.untracked
        if history.moved and status.head:
            # Code may have been moved out of a file that git then replaced.
            said, ends = " ".join(self.commands), (history.first, status.head)
            switched = git.between(top, base["root"], *ends)
            suspects += [x for x in switched if x.rpartition("/")[2] in said]
        gone = set(dirty).difference(suspects)
        suspects += sorted(gone - git.ignored(top, sorted(gone)))
        paths = {}
        for path in dict.fromkeys(suspects):
            file = files.join(top, path)
            same = path in dirty and dirty[path][0] == files.signature(file)
            if path not in images and (same or self.is_anothers(file, base)):
                continue
            if shown := self.name(file, base["root"]):
                paths[shown] = path
        unmerged = [x for x in paths if paths[x] in status.unmerged]
        now = changes.read({x: self.places[x] for x in paths}, unmerged)
        before = earlier.in_checkout(base, history, paths, now, images)
        self.add(paths, before, now, history)

    def tool_changes(self) -> None:
        """The edited files that no baseline covers."""
        tops = {files.top(os.path.dirname(path)) for path in self.images}
        for top in tops:
            images = self.take_images(top, set())
            paths = {}
            for path, image in images.items():
                root = files.home(image["path"], self.roots)
                if root and (shown := self.name(image["path"], root)):
                    paths[shown] = path
            now = changes.read({x: self.places[x] for x in paths})
            before = {}
            for shown, path in paths.items():
                before[shown] = earlier.from_image(images[path], now[shown])
            log = min((image["log"] for image in images.values()), default=0)
            history = None
            if top and paths and files.log_size(top) > log and not self.blind:
                head = "".join(git.commits(top, ["HEAD"]))
                history = History(top, baseline.empty(log), head)
            self.add(paths, before, now, history)

    def take_images(self, top: str | None, listed: set[str]) -> dict[str, Any]:
        """A checkout's images by path in it, without the ignored files."""
        found = {}
        for file in list(self.images):
            if files.top(os.path.dirname(file)) == top:
                path = files.relative(file, top or self.turn.project)
                found[path] = self.images.pop(file)
        paths = [path for path in found if ".git" not in path.split("/")]
        try:
            doubtful = [path for path in paths if path not in listed]
            ignored = git.ignored(top, doubtful) if top else set()
        except Problem:
            ignored = set()  # Without git, every edited file is checked.
        return {path: found[path] for path in paths if path not in ignored}

    def is_anothers(self, file: str, base: dict[str, Any]) -> bool:
        """Did another session edit it, while no command here wrote it?"""
        if not self.turn.touched_by_other(file, base["time"]):
            return False
        from . import shell

        name = os.path.basename(file)
        steps = [step for x in self.commands for step in shell.parts(x)]
        return not any(name in x.raw and not x.only_talks for x in steps)

    def name(self, file: str, root: str) -> str:
        """Give a file the path to show. Our own files get none."""
        path = files.relative(file, root)
        if self.owns(path):
            return ""
        shown = path if root == self.here else files.relative(file, self.here)
        self.places[shown], self.paths[shown] = file, path
        return shown

    def add(
        self,
        paths: dict[str, str],
        before: Contents,
        now: Contents,
        history: History | None,
    ) -> None:
        self.now.update(now)
        self.earlier[0].update(before)
        if history and paths:
            versions, kept = history.others(self.commands, paths, before, now)
            self.earlier += versions
            self.kept.update(kept)

    def last_change(self, shown: str) -> int:
        """When a file changed. A deleted one went by the last change to its
        folder, and by the end of the last command that removes files.
        """
        path = self.places[shown]
        if os.path.lexists(path):
            return files.signature(path)[1]
        while not os.path.lexists(path):
            path = os.path.dirname(path)
        notes = self.turn.notes("end")
        ends = [x[1] for x in notes if re.search(r"\b(rm|mv)\b|-delete", x[2])]
        return min([files.signature(path)[1], *ends[-1:]])
