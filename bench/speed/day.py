"""A scripted day of 40 turns in the real client, beside the baseline."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import client
from client.model import call, say

from . import repos
from .events import BASELINE
from .timing import heading, row

DAY = ["question", "read", "edit", "question", "shell", "read", "edit", "mistake"] * 5


def script(root: Path, hook: str) -> list[Any]:
    """The model obeys: it fixes a finding, and rereads the list when told to."""
    replies = []
    for number, kind in enumerate(DAY):
        path = str(root / f"new{number}.py")
        good = call("Write", file_path=path, content=f"x = {number}\n")
        bad = call("Write", file_path=path, content=repos.PLANTED)
        work = {
            "question": [],
            "read": [call("Bash", command="head -5 app/m0.py")],
            "edit": [good],
            "shell": [call("Bash", command=f"echo 'x = 1' > new{number}.py")],
            "mistake": [bad],
        }
        replies += [*work[kind], say("Done.")]
        fix = [good] if kind == "mistake" else []
        if hook == "baseline":
            reread = call("Read", file_path=str(root / ".claude/mistakes.md"))
            replies += [reread, *fix, say("Checked.")]
        elif hook == "ours" and kind not in ("question", "read"):
            replies += [*fix, say("Checked.")]
    return replies


def day(folder: Path) -> None:
    if obstacle := client.obstacle():
        print(f"\nThe day in the real client was not played: {obstacle}.")
        return
    columns = "Extra model calls", "Extra characters", "The same, as resent"
    heading("A day of 40 turns, 20 of them idle", "Hook", *columns)
    root = repos.make(folder / "day", 10)
    repos.use_list(root, 100)
    settings = root / ".claude/settings.json"
    handler = {"type": "command", "command": f"bash '{BASELINE}'"}
    hooks = {
        "none": "{}",
        "ours": settings.read_text(),
        "baseline": json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}}),
    }
    bare: list[int] = []
    for hook, text in hooks.items():
        settings.write_text(text)
        repos.sh(root, "rm -f new*.py; git commit -qnam hook")
        replies = script(root, hook)
        played = client.play(root, [f"Now a {kind}." for kind in DAY], replies)
        if played.left or len(played.heard) != len(replies):
            raise SystemExit(f"The day with {hook} did not go as scripted.")
        used = [len(replies), sum(map(len, played.heard)), sum(played.sizes)]
        bare = bare or used
        if hook != "none":
            row(hook, *(f"{a - b:,}" for a, b in zip(used, bare)))
    print("\nTarget for ours: 0 calls an idle turn, 1 a clean change, 2 a fix: 25.")
