"""`make bench`. It prints Markdown, and needs no network."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

from support import find_python, isolate

from . import commands, day, events, install, repos
from .timing import against, heading, row

PARTS = "events", "commands", "install", "scaling", "clutter", "day"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--files", nargs="+", type=int, default=[1000, 50_000])
    parser.add_argument("--pythons", nargs="+", default=["3.11", "3.13"])
    parser.add_argument("--rounds", type=int, default=21)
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
            subprocess.run([events.AGENTLINT, "init"], cwd=root, capture_output=True)
            repos.sh(root, "git add -A; git commit -qnm peer --allow-empty")
            for name, python in pythons.items() if "events" in options.parts else []:
                title = f"Events: Python {name}, {files:,} files"
                events.each_event(root, python, title, options.rounds)
            if "commands" in options.parts:
                title = f"Commands: Python {next(iter(pythons))}, {files:,} files"
                commands.each_command(root, first, title, options.rounds)
            if "install" in options.parts:
                heading(f"Installer: {files:,} files", "Run", "ms added", "Target")
                for name, seconds in install.measure(root).items():
                    row(name, seconds * 1000, against(seconds * 1000, 500))
            if "scaling" in options.parts and files == options.files[0]:
                events.scaling(root, first, options.rounds)
                repos.use_list(root, 100)
            if "clutter" in options.parts and files == options.files[0]:
                events.clutter(root, first)
        if "day" in options.parts:
            day.day(folder)


if __name__ == "__main__":
    main()
