"""Play turns in the real Copilot, Codex and Gemini clients, with a scripted model.

The clients are the copies that `make test-agents` installs here. Each runs in a
network namespace of its own, with a dummy key and an environment built from scratch.
"""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from client import UNSHARE

HERE = Path(__file__).resolve().parent


def write(agent, file, content):
    """The call with which an agent's model creates a file."""
    if agent in ("codex", "copilot-gpt"):
        lines = ["*** Begin Patch", f"*** Add File: {file.name}"]
        lines += [f"+{line}" for line in content.splitlines()]
        return "apply_patch", "\n".join([*lines, "*** End Patch\n"])
    if agent == "gemini":
        return "write_file", {"file_path": file.name, "content": content}
    return "create", {"path": str(file), "file_text": content}


def shell(agent, command, **arguments):
    """The call with which an agent's model runs a command."""
    if agent == "codex":
        return "exec_command", {"cmd": command, **arguments}
    tool = "run_shell_command" if agent == "gemini" else "bash"
    return tool, {"command": command, "description": "Run it", **arguments}


def play(agent, folder, script, prompts=("Go",)):
    """One headless session. A step of the script is a text, or a tool and its input.

    Returns `heard` (what was new to the model at each call), `tools` (those that
    it was offered) and `output` (all that the client printed).
    """
    job = {"agent": agent, "folder": str(folder), "script": script, "prompts": prompts}
    done = subprocess.run(
        [*UNSHARE, sys.executable, "-B", "-m", "agents.drive"],
        cwd=HERE.parent,
        input=json.dumps(job),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return SimpleNamespace(**json.loads(done.stdout))
