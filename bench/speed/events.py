"""Hook events, through the commands in settings.json, beside the peers'."""

from __future__ import annotations

from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from . import repos
from .hook import Hook, agentlint, baseline
from .timing import Job, against, heading, interleave, row, total, yardsticks

# hookify is in no package registry, so this is an earlier measurement of it.
HOOKIFY_FLOORS_A_TOOL_CALL = 4.0


class Case(NamedTuple):
    name: str
    jobs: list[Job]
    # The target is so many floors, and so many times S.
    floors: float
    statuses: float = 0


def cases(hook: Hook) -> list[Case]:
    after, shell = hook.after, hook.shell
    first, second = hook.edits(500)[2:4], hook.edits(500)[4:6]
    cold = hook.job("SessionStart")
    cold.prepare = lambda: repos.sh(Path.home(), "rm -f .local/state/*/*/*cpython*")
    planned, ended = shell()
    return [
        Case("SessionStart", after([hook.job("SessionStart")]), 1.5),
        Case("A prompt", after([hook.job("UserPromptSubmit", prompt="Go.")]), 1.5),
        Case("Idle Stop", after([hook.stop()]), 1.5),
        Case("Both calls for a turn's first edit", after(first), 3),
        Case("Both calls for a later edit", after(second, *hook.edits(1)), 3),
        Case("First shell call", after(shell()[:1]), 2, 1.25),
        Case("Later shell call", after(shell()[:1], *shell()), 1.5),
        Case("After a shell call", after([ended], planned), 1.5),
        Case("A denied command", after(shell("git push -f")[:1], *shell()), 1.5),
        Case("First call after the list changed", [cold], 1.5),
        Case("Stop, 10 files, 500 lines", hook.stop_after_edits(500), 3.5),
        Case("Stop after a shell change", hook.stop_after_shell(), 3.5, 1.25),
        Case("The same, if git ran too", hook.stop_after_shell("git log"), 3.5, 1.25),
    ]


def each_event(root: Path, python: str, title: str, rounds: int) -> None:
    columns = "ms", "floors", "Target, ms", "AgentLint, ms", "Share of it", "MB"
    heading(title, "Event", *columns)
    floors, statuses = [], []
    for case in cases(Hook(root, python)):
        floor, status = yardsticks(python)
        peer = agentlint(case.jobs)
        interleave(root, [*case.jobs, floor, status, *peer], rounds)
        ms = total(case.jobs)
        target = round(case.floors * floor.ms + case.statuses * status.ms, 1)
        theirs = (total(peer), f"{ms / total(peer):.2f}") if peer else ("-", "-")
        memory = f"{max(job.megabytes(root) for job in case.jobs):.0f}"
        row(case.name, ms, f"{ms / floor.ms:.2f}", against(ms, target), *theirs, memory)
        floors.append(floor.ms)
        statuses.append(status.ms)
    print(f"\nFloor {median_low(floors):.1f} ms, S {median_low(statuses):.1f} ms.")


def typical_turn(root: Path, python: str, title: str, rounds: int) -> None:
    heading(title, "Hook", "ms", "floors", "Ours as a share of it", "Target")
    ours = Hook(root, python).typical_turn()
    floor, _ = yardsticks(python)
    peer, simplest = agentlint(ours), baseline()
    interleave(root, [*ours, floor, *peer, *simplest], rounds)
    ms = total(ours)
    row("This one", ms, ms / floor.ms, "-", against(ms / floor.ms, 50, " floors"))
    hookify = 25 * HOOKIFY_FLOORS_A_TOOL_CALL * floor.ms
    for name, theirs in (("AgentLint", total(peer)), ("hookify, not run", hookify)):
        share = ms / theirs
        row(name, theirs, theirs / floor.ms, f"{share:.2f}", against(share, 0.5))
    theirs = total(simplest)
    row("Baseline", theirs, theirs / floor.ms, f"{ms / theirs:.2f}", "-")
