"""Inside the network namespace: serve the model and run one client against it."""

import fcntl
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from agents.model import Model

MODULES = Path(__file__).resolve().parent / "node_modules"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "workspace-write"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "DUMMY_KEY"
"""
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}

# Each of these returns the command, up to its prompt, and the variables it needs.


def copilot(home, url, resume):
    program = min(MODULES.glob("@github/copilot-linux-*/copilot"))
    return [program, "--allow-all-tools", *(["--continue"] if resume else []), "-p"], {
        "COPILOT_ALLOW_ALL": "true",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
    }


def copilot_gpt(home, url, resume):
    """With a GPT model, Copilot edits by patch."""
    command, variables = copilot(home, url, resume)
    gpt = {"COPILOT_MODEL": "gpt-5.5", "COPILOT_PROVIDER_WIRE_API": "responses"}
    return command, {**variables, **gpt}


def codex(home, url, resume):
    (home / ".codex").mkdir(exist_ok=True)
    if not resume:
        (home / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=url))
    # These stand for the user's two approvals, of the folder and of our hooks.
    trust = ["--trust", "--dangerously-bypass-hook-trust"]
    again = ["resume", "--last"] if resume else []
    return [MODULES / ".bin/codex", "exec", *trust, *again], {"DUMMY_KEY": "dummy"}


def gemini(home, url, resume):
    (home / ".gemini").mkdir(exist_ok=True)
    (home / ".gemini/settings.json").write_text(json.dumps(GEMINI_SETTINGS))
    again = ["--resume", "latest"] if resume else []
    return [MODULES / ".bin/gemini", "-m", "gemini-2.5-pro", "--yolo", *again, "-p"], {
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GOOGLE_GEMINI_BASE_URL": url,
    }


CLIENTS = {
    "copilot": copilot,
    "copilot-gpt": copilot_gpt,
    "codex": codex,
    "gemini": gemini,
}


def converse(job, home, url):
    path = f"/usr/bin:/bin:{os.path.dirname(shutil.which('node'))}"
    basics = {"HOME": str(home), "LANG": "C.UTF-8", "PATH": path, "SHELL": "/bin/bash"}
    for number, prompt in enumerate(job["prompts"]):
        command, variables = CLIENTS[job["agent"]](home, url, resume=number > 0)
        yield subprocess.run(
            ["timeout", "-s", "KILL", "180", *command, prompt],
            cwd=job["folder"],
            env={**basics, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout


if __name__ == "__main__":
    job = json.load(sys.stdin)
    with socket.socket() as handle:
        request = b"lo".ljust(16, b"\0") + IFF_UP.to_bytes(2, sys.byteorder)
        fcntl.ioctl(handle, SIOCSIFFLAGS, request.ljust(40, b"\0"))
    model = Model(job["script"])
    with tempfile.TemporaryDirectory() as home:
        url = f"http://127.0.0.1:{model.server_port}"
        output = "".join(converse(job, Path(home), url))
    print(json.dumps({"heard": model.heard, "tools": model.tools, "output": output}))
