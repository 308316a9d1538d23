"""Play turns in the real Claude Code client. Only the model is scripted.

The client is the copy that `make test` installs here. It runs in a network
namespace of its own, with a dummy key and an environment built from scratch.
"""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).resolve().parent
BASH = ("--allowedTools", "Bash")
UNSHARE = ["unshare", "--net", "--map-current-user", "--keep-caps"]


def binary():
    found = HERE.glob("node_modules/@anthropic-ai/claude-code-linux-*/claude")
    return min(found, key=lambda path: len(str(path)), default=None)


def obstacle():
    """Why the client cannot run on this machine, if it cannot."""
    if not binary():
        return "no Linux client is installed: `make test` needs npm for that"
    probe = subprocess.run(" ".join([*UNSHARE, "true"]), shell=True)
    return "network namespaces are not available" if probe.returncode else None


def play(root, prompts, script, subagents=None, flags=BASH, path=""):
    """One session. A prompt of None waits for a turn that the client starts.

    `path` is appended to the client's PATH.

    Returns `heard` (what was new to the model at each call), `sizes`, `left`
    (unused replies), `events` and `results` (the printed answer of each turn).
    """
    job = {
        "client": str(binary()),
        "root": str(root),
        "prompts": prompts,
        "scripts": {"": script, **(subagents or {})},
        "flags": flags,
        "path": path,
    }
    done = subprocess.run(
        [*UNSHARE, sys.executable, str(HERE / "drive.py")],
        input=json.dumps(job),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    played = SimpleNamespace(**json.loads(done.stdout))
    played.results = [event for event in played.events if event["type"] == "result"]
    return played
