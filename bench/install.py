"""What install and upgrade add to cookiecutter's own time, in a large repo.

Cookiecutter's own time is that of rendering the same files into a new folder, from
a copy of the template that has no hooks and no extension.

    .venv/bin/python bench/install.py [REPO]
"""

from __future__ import annotations

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TEMPLATE = Path(__file__).resolve().parent.parent
SLUG = "{{cookiecutter.project_slug}}"
BIN = Path(sys.executable).parent
FILES = 50_000
RUNS = 7
TARGET = 0.5
WRITTEN = (".claude", ".pre-commit-config.yaml", ".git/hooks/pre-commit")


def copy_template(folder: Path, *parts: str) -> Path:
    for part in (SLUG, *parts):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(TEMPLATE / part, folder / part, ignore=ignore)
    shutil.copy(TEMPLATE / "cookiecutter.json", folder)
    return folder


def plain_template(folder: Path) -> Path:
    file = copy_template(folder) / "cookiecutter.json"
    config = json.loads(file.read_text("utf-8"))
    del config["_extensions"]
    file.write_text(json.dumps({**config, "project_slug": "plain"}), "utf-8")
    return folder


def older_template(folder: Path) -> Path:
    """A version in which every module and every starter entry was different."""
    copy_template(folder, "hooks", "starters")
    for file in (folder / SLUG).rglob("*.py"):
        text = re.sub('VERSION = ".*"', 'VERSION = "0.1.0"', file.read_text("utf-8"))
        file.write_text(text + "# Older.\n", "utf-8")
    for file in (folder / "starters").glob("*.md"):
        text = re.sub(r"(?m)^- (?=[A-Z])", "- Older: ", file.read_text("utf-8"))
        file.write_text(text, "utf-8")
    return folder


def measure(repo: Path) -> dict[str, float]:
    """Median seconds added by each job. `repo` is left as it was found."""
    times: dict[str, list[float]] = {"own": [], "install": [], "upgrade": []}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        plain, older = plain_template(scratch / "a"), older_template(scratch / "b")
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # So that pre-commit is found.
        env = {**os.environ, "HOME": name, "PATH": path}

        def timed(template: Path, *flags: str) -> float:
            command = [str(BIN / "cookiecutter"), "--no-input", str(template), *flags]
            start = time.perf_counter()
            subprocess.run(command, cwd=repo, env=env, check=True, capture_output=True)
            return time.perf_counter() - start

        saved = scratch / "saved"
        copy_written(repo, saved)
        try:
            for run in range(RUNS):
                times["own"].append(timed(plain, "-o", str(scratch / str(run))))
                times["install"].append(timed(TEMPLATE))
                copy_written(saved, repo)
                timed(older)
                times["upgrade"].append(timed(TEMPLATE))
                copy_written(saved, repo)
        finally:
            copy_written(saved, repo)
    own = statistics.median(times.pop("own"))
    return {job: statistics.median(seconds) - own for job, seconds in times.items()}


def copy_written(source: Path, target: Path) -> None:
    """Make all that the installer writes the same in `target` as in `source`."""
    for name in WRITTEN:
        old, new = source / name, target / name
        if old.is_symlink():
            raise SystemExit(f"{old} is a symlink, which could not be restored.")
        if new.is_dir():
            shutil.rmtree(new)
        else:
            new.unlink(missing_ok=True)
        if old.is_dir():
            shutil.copytree(old, new, symlinks=True)
        elif old.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(old, new)


def generate(repo: Path) -> None:
    suffixes = (".py", ".ts", ".css", ".md", ".json")
    for number in range(FILES):
        folder = repo / f"package{number // 1000}" / f"part{number // 25}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}{suffixes[number % len(suffixes)]}").touch()
    for command in ("git init -q", "git add -A"):
        subprocess.run(command.split(), cwd=repo, check=True)


def main(arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(arguments[0] if arguments else scratch).resolve()
        if not arguments:
            generate(repo)
        added = measure(repo)
    for job, seconds in added.items():
        print(f"{job}: {seconds:+.2f} s on cookiecutter's own time (target {TARGET} s)")
    return int(max(added.values()) >= TARGET)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
