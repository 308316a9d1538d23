"""Seeds a new project."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from installer import starters
from stop_hook import Problem


def main(request: dict[str, Any]) -> int:
    try:
        if not request["in_place"]:
            raise Problem(f"{request['target']} must be a new folder.")
        sets = starters.load(Path(request["template"], "starters"))
        chosen = starters.choose(request["languages"], sets, lambda: ["general"])
    except Problem as problem:
        print(problem, file=sys.stderr)
        return 1
    for cache in list(Path().rglob("__pycache__")):
        shutil.rmtree(cache)
    file = Path(".claude/mistakes.md")
    top, heading, rest = file.read_text("utf-8").rpartition("## ")
    seeds = "".join(sets[name].text + "\n" for name in chosen)
    file.write_text(top + seeds + heading + rest, "utf-8")
    subprocess.run(["git", "init", "-q"], check=False)
    return 0
