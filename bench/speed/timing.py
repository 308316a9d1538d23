"""Run commands in turn, round after round, and print medians beside targets."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# A child starts with its parent's peak, so a small parent has to measure it.
PEAK = (
    "import os,sys;a=sys.argv[1:];"
    "print(os.wait4(os.posix_spawnp(a[0],a,os.environ),0)[2].ru_maxrss,file=sys.stderr)"
)


@dataclass
class Job:
    """A process to time. `expect` is text that proves it did the work."""

    command: list[str]
    feed: str = ""
    prepare: Callable[[], object] = lambda: None
    expect: str = ""
    seconds: list[float] = field(default_factory=list)

    def run(self, root: Path, *wrapper: str) -> subprocess.CompletedProcess[bytes]:
        self.prepare()
        command, feed = [*wrapper, *self.command], self.feed.encode()
        env = {**os.environ, "CLAUDE_PROJECT_DIR": str(root)}
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=root, input=feed, env=env, capture_output=True
        )
        self.seconds.append(time.perf_counter() - began)
        output = done.stdout.decode()
        if self.expect not in output or "hook failed" in output or done.returncode > 1:
            raise SystemExit(f"{command} went wrong: {output[:500]} {done.stderr!r}")
        return done

    def megabytes(self, root: Path) -> float:
        done = self.run(root, sys.executable, "-I", "-S", "-c", PEAK)
        self.seconds.pop()
        return int(done.stderr.split()[-1]) / 1024

    @property
    def ms(self) -> float:
        """The median, without the first run, which fills caches."""
        return statistics.median(self.seconds[1:]) * 1000


def interleave(root: Path, jobs: list[Job], rounds: int) -> None:
    """Up to `rounds` rounds: slow cases stop after ten seconds and three rounds."""
    began = time.monotonic()
    for number in range(rounds + 1):
        for job in jobs:
            job.run(root)
        if number >= 3 and time.monotonic() - began > 10:
            break


def total(jobs: list[Job]) -> float:
    return sum(job.ms for job in jobs)


def yardsticks(python: str) -> tuple[Job, Job]:
    """The floor, and S."""
    floor = Job([python, "-I", "-S", "-c", "import json"])
    return floor, Job(["git", "status"])


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    shown = [f"{x:,.1f}" if isinstance(x, float) else str(x) for x in cells]
    print("| " + " | ".join(shown) + " |", flush=True)


def against(value: float, limit: float, unit: str = "") -> str:
    verdict = "met" if value <= limit else "MISSED"
    return f"{limit:,.2f}".rstrip("0").rstrip(".") + f"{unit} {verdict}"
