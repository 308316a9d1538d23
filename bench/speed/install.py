"""What install and upgrade add to cookiecutter's own time, in a large repo.

Cookiecutter's own time is that of rendering the same files into a new folder, from
a copy of the template that has no hooks and no extension.
"""

from __future__ import annotations

import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from .repos import BIN, TEMPLATE

SLUG = "{{cookiecutter.project_slug}}"
RUNS = 7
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

        def timed(template: Path, *flags: str) -> float:
            command = [str(BIN / "cookiecutter"), "--no-input", str(template), *flags]
            start = time.perf_counter()
            subprocess.run(command, cwd=repo, check=True, capture_output=True)
            return time.perf_counter() - start

        saved = scratch / "saved"
        copy_written(repo, saved)
        try:
            for run in range(RUNS):
                times["own"].append(timed(plain, "-o", str(scratch / str(run))))
                copy_written(scratch / "nothing", repo)
                times["install"].append(timed(TEMPLATE))
                copy_written(scratch / "nothing", repo)
                timed(older)
                times["upgrade"].append(timed(TEMPLATE))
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
