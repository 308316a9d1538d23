"""`make bench`. It prints Markdown, and needs no network."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

from support import find_python, isolate

from . import commands, day, events, growth, install, repos
from .hook import AGENTLINT
from .timing import against, heading, row

PARTS = "events", "turn", "names", "commands", "backtest", "install"
PARTS_ONCE = "scaling", "clutter", "day"


def main() -> None:
    parts = *PARTS, *PARTS_ONCE
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--files", nargs="+", type=int, default=[1000, 50_000])
    parser.add_argument("--pythons", nargs="+", default=["3.11"])
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    pythons = {name: find_python(name) for name in options.pythons}
    for name in [name for name in pythons if not pythons[name]]:
        print(f"Python {name} was not found, and is left out.")
        del pythons[name]
    first = next(iter(pythons.values()))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        isolate(folder)
        for files in options.files:
            root = repos.make(folder / f"repo{files}", files)
            repos.use_list(root, 100)
            subprocess.run([AGENTLINT, "init"], cwd=root, capture_output=True)
            repos.sh(root, "git add -A; git commit -qnm peer --allow-empty")
            for name, python in pythons.items() if "events" in options.parts else []:
                title = f"Events: Python {name}, {files:,} files"
                events.each_event(root, python, title, options.rounds)
            size = f"{files:,} files"
            if "turn" in options.parts:
                events.typical_turn(root, first, f"A turn: {size}", options.rounds)
            if "names" in options.parts:
                title = f"Removed names: {size}"
                growth.removed_names(root, first, title, options.rounds)
            if "backtest" in options.parts:
                counts = [200, 2_000] if files == options.files[0] else [200]
                commands.backtest(root, first, f"backtest: {size}", counts)
            if "commands" in options.parts:
                title = f"Commands: Python {next(iter(pythons))}, {files:,} files"
                commands.each_command(root, first, title, options.rounds)
            if "install" in options.parts:
                heading(f"Installer: {files:,} files", "Run", "ms added", "Target")
                for name, seconds in install.measure(root).items():
                    row(name, seconds * 1000, against(seconds * 1000, 500))
            if "scaling" in options.parts and files == options.files[0]:
                growth.scaling(root, first, options.rounds)
                repos.use_list(root, 100)
            if "clutter" in options.parts and files == options.files[0]:
                growth.clutter(root, first)
        if "day" in options.parts:
            day.day(folder)


if __name__ == "__main__":
    main()
