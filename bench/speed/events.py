"""Hook events, through the commands in settings.json, beside the peers'."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median_low
from typing import Any

from . import repos
from .timing import Job, against, heading, interleave, row, yardsticks

BASELINE = str(Path(__file__).with_name("baseline.sh"))
AGENTLINT = repos.TEMPLATE / ".cache/agentlint/bin/agentlint"
SHELL = {"tool_name": "Bash", "tool_input": {"command": "ls app && git diff --stat"}}


class Hook:
    """Our handlers on one Python, or AgentLint's."""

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

    def edit(self, name: str) -> Job:
        arguments = {"file_path": str(self.root / name), "content": "x = 1\n"}
        return self.job("PreToolUse", tool_name="Write", tool_input=arguments)

    def shell(self, event: str = "PreToolUse") -> Job:
        return self.job(event, **SHELL)

    def stop(self) -> Job:
        return self.job("Stop", stop_hook_active=False)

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

    def after(self, job: Job, *steps: Job, writes: dict[str, str] | None = None) -> Job:
        def prepare() -> None:
            self.reset()
            for step in steps:
                step.run(self.root)
            for name, text in (writes or {}).items():
                (self.root / name).write_text(text)

        job.prepare, job.expect = prepare, "Planted." if writes else ""
        return job

    def cold(self) -> Job:
        job = self.job("SessionStart")
        job.prepare = lambda: repos.sh(Path.home(), "rm -f .local/state/*/*/cache-*")
        return job

    def stop_after_edits(self, lines: int) -> Job:
        writes = repos.edits(lines)
        return self.after(self.stop(), *map(self.edit, writes), writes=writes)

    def stop_after_shell(self) -> Job:
        return self.after(self.stop(), self.shell(), writes=repos.edits(1))


def agentlint(ours: Job) -> Job | None:
    """The same event, through the command that AgentLint installs for it."""
    event = json.loads(ours.feed)["hook_event_name"]
    words = "report" if event == "Stop" else f"check --event {event}"
    if event not in ("Stop", "PreToolUse", "PostToolUse"):
        return None
    return Job(["sh", "-c", f"'{AGENTLINT}' {words}"], ours.feed)


def cases(hook: Hook) -> list[tuple[str, Job, float, float]]:
    """Each event, and its target in floors and in S."""
    shell = hook.shell
    first, second = hook.edit("app/m0.py"), hook.edit("app/m1.py")
    push = {"command": "git push --force"}
    denied = hook.job("PreToolUse", tool_name="Bash", tool_input=push)
    failure = shell("PostToolUseFailure")
    return [
        ("SessionStart", hook.after(hook.job("SessionStart")), 1.25, 0),
        ("Idle Stop", hook.after(hook.stop()), 1.25, 0),
        ("First edit of a turn", hook.after(hook.edit("app/m0.py")), 1.25, 0),
        ("Edit of another file", hook.after(second, first), 1.25, 0),
        ("First shell call", hook.after(shell()), 1.5, 1.25),
        ("Later shell call", hook.after(shell(), shell()), 1.25, 0),
        ("After a shell call", hook.after(shell("PostToolUse"), shell()), 1.25, 0),
        ("After a failed one", hook.after(failure, shell()), 1.25, 0),
        ("A denied command", hook.after(denied, shell()), 1.25, 0),
        ("First call after the list changed", hook.cold(), 1.25, 0),
        ("Stop, 10 files, 500 lines", hook.stop_after_edits(500), 2.5, 0),
        ("Stop, 1 line by shell", hook.stop_after_shell(), 2.5, 1.25),
    ]


def each_event(root: Path, python: str, title: str, rounds: int) -> None:
    columns = "ms", "floors", "Target, ms", "AgentLint, ms", "Share of it", "MB"
    heading(title, "Event", *columns)
    hook, floors, statuses = Hook(root, python), [], []
    for name, job, in_floors, in_status in cases(hook):
        floor, status = yardsticks(python)
        peer = agentlint(job)
        interleave(root, [job, floor, status, *filter(None, [peer])], rounds)
        target = against(job.ms, round(in_floors * floor.ms + in_status * status.ms, 1))
        share = peer and f"{job.ms / peer.ms:.2f}, {against(job.ms / peer.ms, 0.5)}"
        ratio, memory = f"{job.ms / floor.ms:.2f}", job.megabytes(root)
        used = f"{memory:.0f}, {against(memory, 30)}"
        row(name, job.ms, ratio, target, peer.ms if peer else "-", share or "-", used)
        floors.append(floor.ms)
        statuses.append(status.ms)
    idle = hook.after(hook.stop())
    pair = [
        Job(["sh", "-c", f"bash '{BASELINE}'"], json.dumps({"stop_hook_active": again}))
        for again in (False, True)
    ]
    interleave(root, [idle, *pair], rounds)
    theirs = sum(job.ms for job in pair)
    print(
        f"\nFloor {median_low(floors):.1f} ms, S {median_low(statuses):.1f} ms. "
        f"An idle turn takes {idle.ms / theirs:.2f} of the baseline's {theirs:.1f} ms: "
        f"{against(idle.ms / theirs, 1 / 3)}."
    )


def scaling(root: Path, python: str, rounds: int) -> None:
    """Stop as the list and the turn grow."""
    sizes = 1, 500, 5_000, 50_000
    columns = [f"{lines:,} lines" for lines in sizes]
    title = "Stop by the size of list and turn, in ms"
    heading(title, "Entries", *columns, "Worst x10", "MB", "A later shell call")
    hook, smaller = Hook(root, python), list[float]()
    for entries in (10, 100, 1000):
        hook.reset()
        repos.use_list(root, entries)
        jobs = [hook.stop_after_edits(lines) for lines in sizes]
        later = hook.after(hook.shell(), hook.shell())
        interleave(root, jobs, rounds)
        interleave(root, [later], rounds)
        times = [job.ms for job in jobs]
        steps = [*zip(times[1:], times[2:]), *zip(smaller, times)]
        worst = max(after / before for before, after in steps)
        growth = f"x{worst:.1f}, {against(worst, 10)}"
        row(f"{entries:,}", *times, growth, f"{jobs[-1].megabytes(root):.0f}", later.ms)
        smaller = times
    hook.reset()


def clutter(root: Path, python: str) -> None:
    """A shell turn beside a 10 GB sparse file and 20,000 untracked files."""
    hook, small = Hook(root, python), [x for x in repos.sources() if len(x) < 6000]
    for number in range(20_000):
        path = root / f"junk/{number // 100}/{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(small[number % len(small)])
    subprocess.run(["truncate", "-s", "10G", root / "junk/disk.img"], check=True)
    jobs = [hook.after(hook.shell()), hook.stop_after_shell()]
    interleave(root, jobs, 5)
    total, memory = sum(x.ms for x in jobs), max(x.megabytes(root) for x in jobs)
    print(
        "\nBeside a 10 GB sparse file and 20,000 untracked files, a shell turn's "
        f"finding takes {total:,.0f} ms ({against(total, 2000)}) and "
        f"{memory:.0f} MB ({against(memory, 100)})."
    )
    shutil.rmtree(root / "junk")
    hook.reset()
