"""A scripted day of 40 turns in the real client, beside the baseline."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import client
from client.model import call, say

from . import repos
from .hook import BASELINE
from .timing import against, heading, row

# Half of the turns change something, and 7 of those 20 add over 30 lines.
ROUND = ["question", "read", "edit", "question", "shell", "read", "large", "mistake"]
DAY = ROUND * 4 + ["large" if kind in ("edit", "shell") else kind for kind in ROUND]
# For each of two lists, the kinds of turn that get a review.
STARTERS, RULES = "ours, with the starters", "ours, with plain rules too"
OURS = {STARTERS: ["large"], RULES: ["large", "edit", "shell", "mistake"]}


def script(root: Path, hook: str) -> list[Any]:
    """The model runs what it writes, fixes a finding as soon as it hears of one,
    and rereads the list when it is told to.
    """
    replies = []
    for number, kind in enumerate(DAY):
        name = f"new{number}.py"
        path = str(root / name)
        small = call("Write", file_path=path, content=f"x = {number}\n")
        lines = "".join(f"x{n} = {number}\n" for n in range(40))
        work = {
            "question": [],
            "read": [call("Bash", command="head -5 app/m0.py")],
            "edit": [small],
            "shell": [call("Bash", command=f"echo 'x = 1' > {name}")],
            "large": [call("Write", file_path=path, content=lines)],
            "mistake": [call("Write", file_path=path, content=repos.PLANTED)],
        }
        fix = [small] if kind == "mistake" else []
        replies += work[kind]
        if hook in OURS:
            replies += fix
        if kind not in ("question", "read"):
            replies.append(call("Bash", command=f"python3 {name}"))
        replies.append(say("Done."))
        if hook == "baseline":
            reread = call("Read", file_path=str(root / ".claude/mistakes.md"))
            replies += [reread, *fix, say("Checked.")]
        elif kind in OURS.get(hook, ()):
            replies.append(say("Checked."))
    return replies


def day(folder: Path) -> None:
    if obstacle := client.obstacle():
        print(f"\nThe day in the real client was not played: {obstacle}.")
        return
    columns = "Extra model calls", "Extra characters", "The same, as resent", "Target"
    heading("A day of 40 turns, 20 of them idle", "Hook", *columns)
    root = repos.make(folder / "day", 10)
    settings = root / ".claude/settings.json"
    handler = {"type": "command", "command": f"bash '{BASELINE}'"}
    hooks = {
        "none": "{}",
        STARTERS: settings.read_text(),
        RULES: settings.read_text(),
        "baseline": json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}}),
    }
    seeded = (root / ".claude/mistakes.md").read_text().count("\n  - id: ")
    bare: list[int] = []
    for hook, text in hooks.items():
        # The shorter list has room only for the starters and the planted mistake.
        repos.use_list(root, seeded + 1 if hook == STARTERS else 100)
        settings.write_text(text)
        repos.sh(root, "rm -f new*.py; git commit -qnam hook --allow-empty")
        replies = script(root, hook)
        played = client.play(root, [f"Now a {kind}." for kind in DAY], replies)
        if played.left or len(played.heard) != len(replies):
            raise SystemExit(f"The day with {hook} did not go as scripted.")
        used = [len(replies), sum(map(len, played.heard)), sum(played.sizes)]
        bare = bare or used
        extra = [with_hook - without for with_hook, without in zip(used, bare)]
        target = against(extra[0], 12, " calls") if hook in OURS else "-"
        if hook != "none":
            row(hook, *(f"{amount:,}" for amount in extra), target)
