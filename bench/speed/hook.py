"""Jobs that send events to our handlers, and to a peer's."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from typing import Any

from . import repos
from .timing import Job

BASELINE = str(Path(__file__).with_name("baseline.sh"))
AGENTLINT = repos.TEMPLATE / ".cache/agentlint/bin/agentlint"
READING = "ls app && git diff --stat"


class Hook:
    """The handlers in a repo's settings.json, on one Python."""

    def __init__(self, root: Path, python: str) -> None:
        self.root, self.python = root, python
        settings = json.loads((root / ".claude/settings.json").read_text())
        self.commands = {
            event: groups[0]["hooks"][0]["command"].replace("/usr/bin/python3", python)
            for event, groups in settings["hooks"].items()
        }

    def job(self, event: str, **fields: Any) -> Job:
        payload = {"hook_event_name": event, "cwd": str(self.root), **fields}
        payload.update(session_id="bench", prompt_id="one")
        return Job(["sh", "-c", self.commands[event]], json.dumps(payload))

    def edit(self, name: str, text: str) -> list[Job]:
        """Both calls for one edit. The file is written between them."""
        arguments = {"file_path": str(self.root / name), "content": text}
        fields = {"tool_name": "Write", "tool_input": arguments}
        after = self.job("PostToolUse", **fields)
        after.prepare = lambda: (self.root / name).write_text(text)
        return [self.job("PreToolUse", **fields), after]

    def shell(self, command: str = READING) -> list[Job]:
        """Both calls for one command. It is run between them."""
        fields = {"tool_name": "Bash", "tool_input": {"command": command}}
        after = self.job("PostToolUse", **fields)
        after.prepare = lambda: repos.sh(self.root, command)
        return [self.job("PreToolUse", **fields), after]

    def stop(self, expect: str = "") -> Job:
        job = self.job("Stop", stop_hook_active=False)
        job.expect = expect
        return job

    def reset(self) -> None:
        """A clean tree, and a session in which nothing has happened yet."""
        for number, text in enumerate(repos.typical(10)):
            path = self.root / f"app/m{number}.py"
            if path.read_text() != text:
                path.write_text(text)
                os.utime(path, (1e9, 1e9))
        repos.sh(self.root, "git status")
        for session in Path.home().glob(".local/state/*/*/sessions/*"):
            shutil.rmtree(session)
        self.job("SessionStart").run(self.root)

    def after(self, jobs: list[Job], *earlier: Job) -> list[Job]:
        """Have some jobs start in a fresh session, in which others have run."""
        own = jobs[0].prepare

        def prepare() -> None:
            self.reset()
            for job in earlier:
                job.run(self.root)
            own()

        jobs[0].prepare = prepare
        return jobs

    def edits(self, lines: int) -> list[Job]:
        changes = repos.edits(lines).items()
        return [job for name, text in changes for job in self.edit(name, text)]

    def stop_after_edits(self, lines: int) -> list[Job]:
        return self.after([self.stop("Planted.")], *self.edits(lines))

    def stop_after_shell(self, then: str = "true") -> list[Job]:
        command = f"echo '{repos.PLANTED.strip()}' >> app/m0.py; {then}"
        return self.after([self.stop("Planted.")], *self.shell(command))

    def typical_turn(self) -> list[Job]:
        """A prompt, 5 edits, 10 commands and 2 Stops. Reads do not call us."""
        edits = self.edits(100)[2:12]
        commands = [job for n in range(10) for job in self.shell(f"{READING} # {n}")]
        prompt = self.job("UserPromptSubmit", prompt="Go on.")
        stops = [self.stop("to check"), self.stop()]
        return self.after([prompt, *commands[:10], *edits, *commands[10:], *stops])


def agentlint(ours: list[Job]) -> list[Job]:
    """The same events, through the commands that AgentLint installs for them."""
    jobs = []
    for job in ours:
        event = json.loads(job.feed)["hook_event_name"]
        words = "report" if event == "Stop" else f"check --event {event}"
        if event != "SessionStart":
            jobs.append(Job(["sh", "-c", f"'{AGENTLINT}' {words}"], job.feed))
    return jobs


def baseline() -> list[Job]:
    """Its two Stops, which are all that it does in any turn."""
    return [
        Job(["sh", "-c", f"bash '{BASELINE}'"], json.dumps({"stop_hook_active": again}))
        for again in (False, True)
    ]
