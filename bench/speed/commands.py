"""The command line, alone and through pre-commit."""

from __future__ import annotations

import subprocess
from pathlib import Path

from . import repos
from .hook import Hook
from .timing import Job, against, heading, interleave, row, yardsticks


def each_command(root: Path, python: str, title: str, rounds: int) -> None:
    heading(title, "Command", "ms", "floors", "Target", "MB")
    script = [python, "-I", "-S", ".claude/hooks/mistakes.py"]
    framework = [str(repos.BIN / "pre-commit"), "run"]
    listing = root / ".claude/mistakes.md"

    def measure(name: str, job: Job, target: str = "") -> None:
        floor, status = yardsticks(python)
        interleave(root, [job, floor, status], rounds)
        if target == "staged":
            target = against(job.ms, round(3.5 * floor.ms + 1.25 * status.ms, 1))
        elif target == "all":
            lines = sum(x.read_bytes().count(b"\n") for x in root.glob("[al]*/**/*.py"))
            rate = lines / job.ms * 1000
            verdict = "met" if rate >= 200_000 else "MISSED"
            target = f"{rate:,.0f} lines/s, 200,000 {verdict}"
        memory = f"{job.megabytes(root):.0f}"
        row(f"`{name}`", job.ms, job.ms / floor.ms, target or "-", memory)

    def ours(words: str, expect: str = "Planted.", target: str = "") -> None:
        measure(words, Job([*script, *words.split()], expect=expect), target)

    def through(words: str, expect: str = "Planted.") -> None:
        job = Job([*framework, *words.split()], expect=expect)
        measure(f"pre-commit run {words}".strip(), job)

    Hook(root, python).reset()
    for name, text in repos.edits(500).items():
        (root / name).write_text(text)
    repos.sh(root, "sleep 1; git add -u")
    ours("check")
    ours("check --staged", target="staged")
    through("")
    repos.sh(root, "git commit -qnm edits")
    ours("check --since HEAD~")
    through("--from-ref HEAD~ --to-ref HEAD")
    ours("check app/m0.py")
    ours("list")
    ours("doctor", "ok")
    before = listing.read_bytes()
    for name, options in (("add", []), ("add --forbid", ["--forbid", r"\bsleep\("])):
        job = Job([*script, "add", "Never guess.", *options], expect="Added")
        job.prepare = lambda: listing.write_bytes(before)
        measure(name, job)
    repos.sh(root, "git reset -q --hard HEAD~")
    repos.use_list(root, None)
    ours("check --all", "[py-swallow]", "all")
    through("--all-files", "Passed")
    repos.use_list(root, 100)


def backtest(root: Path, python: str, title: str, counts: list[int]) -> None:
    """Commits that each replace about 50 lines in two files."""
    heading(title, "Commits", "ms", "Commits a second", "Target", "MB")
    start = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True)
    repos.add_history(root, max(counts))
    for count in counts:
        words = "-I", "-S", ".claude/hooks/mistakes.py", "backtest", "--last"
        job = Job([python, *words, str(count)], expect="zero-divisor")
        interleave(root, [job], 1)
        rate = count / job.ms * 1000
        verdict = "50 met" if rate >= 50 else "50 MISSED"
        row(f"{count:,}", job.ms, rate, verdict, f"{job.megabytes(root):.0f}")
    repos.sh(root, f"git reset -q --hard {start}")
