"""Inside the network namespace: serve the model and talk to the client."""

import fcntl
import json
import os
import socket
import subprocess
import sys
import tempfile

from model import Model

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def serve(scripts, home):
    """Start the model, and return it with an environment for the client."""
    with socket.socket() as handle:
        request = b"lo".ljust(16, b"\0") + IFF_UP.to_bytes(2, sys.byteorder)
        fcntl.ioctl(handle, SIOCSIFFLAGS, request.ljust(40, b"\0"))
    model = Model(scripts)
    return model, {
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "DISABLE_AUTOUPDATER": "1",
        "HOME": home,
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin",
        "TMPDIR": home,
    }


def converse(job, environment):
    command = ["timeout", "-s", "KILL", "180", job["client"], "--print", "--verbose"]
    command += ["--input-format=stream-json", "--output-format=stream-json"]
    command += ["--permission-mode=acceptEdits", *job["flags"]]
    events = []
    with subprocess.Popen(
        command,
        cwd=job["root"],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as client:
        for prompt in job["prompts"]:
            if prompt:
                message = {"role": "user", "content": prompt}
                client.stdin.write(json.dumps({"type": "user", "message": message}))
                print(file=client.stdin, flush=True)
            for line in client.stdout:
                events.append(json.loads(line))
                if events[-1]["type"] == "result":
                    break
        client.stdin.close()
        return events + [json.loads(line) for line in client.stdout]


if __name__ == "__main__":
    job = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as home:
        model, environment = serve(job["scripts"], home)
        environment["PATH"] += job["path"]
        events = converse(job, environment)
    outcome = {"heard": model.heard, "sizes": model.sizes, "events": events}
    outcome["overheard"] = model.overheard
    json.dump({**outcome, "left": len(model.scripts[""])}, sys.stdout)
