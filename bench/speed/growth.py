"""How the hook's time grows with the list, the turn and the repo."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from . import repos
from .hook import Hook
from .timing import Job, against, heading, interleave, row, total

LINES = 1, 500, 5_000, 50_000
ENTRIES = 10, 300, 3_000


def scaling(root: Path, python: str, rounds: int) -> None:
    """An edit and Stop, with a list of patterns and with a list of prose."""
    columns = [f"Stop, {lines:,} lines" for lines in LINES]
    title = "By the size of list and turn, in ms"
    heading(title, "Entries", "An edit", *columns, "Worst x10", "MB", "A shell call")
    hook = Hook(root, python)
    for kind, use in (("patterns", repos.use_list), ("prose", repos.use_lessons)):
        smaller: list[float] = []
        for entries in ENTRIES:
            hook.reset()
            use(root, entries)
            edit = hook.after(hook.edits(500)[2:4])
            stops = [hook.stop_after_edits(lines) for lines in LINES]
            later = hook.after(hook.shell()[:1], *hook.shell())
            for jobs in (edit, *stops, later):
                interleave(root, jobs, rounds)
            times = [total(jobs) for jobs in (edit, *stops)]
            steps = list(zip(times[2:], times[3:]))
            if entries == ENTRIES[-1]:
                steps += zip(smaller, times)
            worst = max(after / before for before, after in steps)
            growth = f"x{worst:.1f}, {against(worst, 10)}"
            memory = f"{stops[-1][0].megabytes(root):.0f}"
            row(f"{entries:,} {kind}", *times, growth, memory, total(later))
            smaller = times
    hook.reset()


def removed_names(root: Path, python: str, title: str, rounds: int) -> None:
    """What a Stop pays for asking whether a removed name is still used."""
    hook = Hook(root, python)
    text = repos.typical(1)[0]
    name = "settle_old_invoice"
    (root / "app/user.py").write_text(f"{name}()\n")
    removing = hook.edit("app/m0.py", text)
    harmless = hook.edit("app/m0.py", text + repos.PLANTED)
    define = Job(["sh", "-c", f"echo 'def {name}(): ...' >> app/m0.py"])
    with_search = hook.after([hook.stop("app/user.py:1")], define, *removing)
    without = hook.after([hook.stop("Planted.")], *harmless)
    grep = Job(["git", "grep", "-n", "-I", "-w", "-F", "--untracked", name])
    interleave(root, [*with_search, *without, grep], rounds)
    added = total(with_search) - total(without)
    heading(title, "Stop, ms", "With a removed name", "One git grep", "Added, in greps")
    row(total(without), total(with_search), grep.ms, f"{added / grep.ms:.2f}")
    (root / "app/user.py").unlink()
    hook.reset()


def clutter(root: Path, python: str) -> None:
    """A shell turn beside a 10 GB sparse file and 20,000 untracked files."""
    hook, small = Hook(root, python), [x for x in repos.sources() if len(x) < 6000]
    for number in range(20_000):
        path = root / f"junk/{number // 100}/{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(small[number % len(small)])
    subprocess.run(["truncate", "-s", "10G", root / "junk/disk.img"], check=True)
    jobs = [*hook.after(hook.shell()[:1]), *hook.stop_after_shell()]
    interleave(root, jobs, 5)
    memory = max(job.megabytes(root) for job in jobs)
    print(
        "\nBeside a 10 GB sparse file and 20,000 untracked files, a shell turn's "
        f"finding takes {total(jobs):,.0f} ms ({against(total(jobs), 2000)}) and "
        f"{memory:.0f} MB ({against(memory, 100)})."
    )
    shutil.rmtree(root / "junk")
    hook.reset()
