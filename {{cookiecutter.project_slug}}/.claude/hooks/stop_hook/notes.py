"""What the hook notes during a turn, for Stop to judge."""

from __future__ import annotations

import os
import time

from . import files, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BLOCKS = 2


class Turn:
    """It runs from Stop to Stop. Its folder exists once a tool may write."""

    def __init__(self, project: str, event: dict[str, Any]) -> None:
        self.project, self.event = project, event
        self.state = state.folder(project)
        self.name = state.digest(str(event.get("session_id")))
        self.session = os.path.join(self.state, "sessions", self.name)
        self.folder = os.path.join(self.session, "turn")
        self.prompt = state.digest(str(event.get("prompt_id") or ""))
        self.damaged = False  # Set on reading a note that makes no sense.
        self._journal: list[Any] | None = None
        cwd = event.get("cwd")
        self.cwd = os.path.realpath(cwd if isinstance(cwd, str) else project)

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def note(self, kind: str, *fields: object) -> None:
        row = [kind, self.prompt, time.time_ns(), *fields]
        state.append(self.path("journal"), row)
        self._journal = None

    def notes(self, kind: str) -> list[list[Any]]:
        """The prompt, time and fields of each note of a kind."""
        if self._journal is None:
            self._journal = state.rows(self.path("journal"))
        found = []
        for row in self._journal:
            if not (isinstance(row, list) and row[3:]):
                self.damaged = True
            elif row[0] == kind:
                found.append(row[1:])
        return found

    def saved(self, start: str) -> list[Any]:
        """The values whose names start so."""
        found = []
        for path in state.listing(self.folder):
            if path.startswith(self.path(start)) and path[-6:] != ".draft":
                try:
                    found.append(state.load(path))
                except ValueError:
                    self.damaged = True
        return found

    def begin(self) -> None:
        """Keep the list as it was, to tell the user if the turn changes it."""
        if not os.path.exists(self.path("list")):
            from .lists import Loaded

            sources = Loaded(self.project).sources
            state.save(self.path("list"), sources, replace=False)

    def before_edit(self, path: str, text: object) -> None:
        """`text` is what an edit tool is about to write, if it says."""
        path = os.path.realpath(os.path.join(self.cwd, path))
        if self.keep(path):
            self.note("edit", path, text if isinstance(text, str) else None)
            mark = os.path.join(self.state, "touched", state.digest(path))
            state.write(mark, self.name.encode())

    def keep(self, path: str) -> bool:
        """Keep an image of a file as it first was, if it is the project's."""
        image = self.path(f"file-{state.digest(path)}")
        if not os.path.exists(image):
            if not files.home(path, files.roots(self.project)):
                return False
            top = files.top(os.path.dirname(path))
            value = {
                "path": path,
                "prompt": self.prompt,
                "time": time.time_ns(),
                "changed": files.signature(path)[0],
                "log": files.log_size(top) if top else 0,
                "content": files.read(path),
            }
            state.save(image, value, replace=False)
        return True

    def touched_by_other(self, path: str, since: int) -> bool:
        """Did another session's edit tool go to this file?"""
        mark = os.path.join(self.state, "touched", state.digest(path))
        recent = files.signature(mark)[1] > since
        return recent and files.read(mark) != self.name.encode()

    def take_baseline(self, root: str, owner: str) -> None:
        """`owner` is a prompt, or "carried" for whichever comes next."""
        from . import baseline

        value = baseline.take(root, files.roots(self.project))
        if value["partial"]:
            state.write(self.path("partial"), b"")
        self.note("root", root)
        name = f"base-{owner}-{state.digest(root)}"
        state.save(self.path(name), value, replace=False)

    def before_shell(self, command: str) -> None:
        """Take a baseline of each worktree that the command can reach."""
        self.note("start", command)
        for root in self.reached(command):
            name = state.digest(root)
            names = f"base-carried-{name}", f"base-{self.prompt}-{name}"
            if not any(os.path.exists(self.path(base)) for base in names):
                self.take_baseline(root, self.prompt)
        if os.path.exists(self.path("partial")):
            from . import shell

            for word in shell.words(command)[:200]:
                self.keep(os.path.realpath(os.path.join(self.cwd, word)))

    def reached(self, command: str) -> list[str]:
        """The worktree that a command runs in, and those that it names."""
        roots = files.roots(self.project)
        found = [files.home(self.cwd, roots) or self.project]
        for root in roots if roots[1:] else []:
            top = files.top(root) or root
            names = [top, files.relative(top, self.cwd)]
            names.append(f"cd {os.path.basename(top)} ")
            if root not in found and any(name in command for name in names):
                found.append(root)
            command = command.replace(top, "")
        return found

    def blocks(self, active: bool) -> int:
        """How often this turn was blocked, by our own count.

        `active` is the client's word that some Stop hook is holding it open.
        """
        try:
            saved = state.load(os.path.join(self.session, "blocks"))
            prompt, count, ended = saved or (self.prompt, 0, False)
        except (ValueError, TypeError):
            return MAX_BLOCKS if active else 0
        if prompt != self.prompt:
            return int(count) if active and not ended else 0
        next_turn = ended and not active and not self.event.get("prompt_id")
        return 0 if next_turn else int(count)

    def count(self, blocks: int, ended: bool) -> None:
        value = self.prompt, blocks, ended
        state.save(os.path.join(self.session, "blocks"), value)

    def end(self, blocks: int) -> None:
        """Drop every copy. A task that still runs gets a fresh baseline."""
        running = self.event.get("background_tasks")
        roots = self.notes("root") if running else []
        state.remove(self.folder)
        self.count(blocks, ended=True)
        if running:
            for root in {*self.reached(""), *(row[2] for row in roots)}:
                self.take_baseline(root, "carried")
