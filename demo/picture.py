"""`make picture`: the real client's terminal as it catches a mistake, as SVG.

It runs in a network namespace, against a scripted model.
"""

import html
import json
import tempfile
import time
from pathlib import Path

from drive import serve
from model import call, say
from story import SWALLOWED

import client
from support import Project, isolate, render, run

COLUMNS, LAST_WORDS = 100, "Fixed pay.py"
SPACES = 'xml:space="preserve" style="white-space:pre"'


def screen(folder: Path) -> list[str]:
    project = Project(render(folder, slug="shop"))
    project.commit()
    path = str(project.root / "pay.py")
    fix = {"old_string": "pass", "new_string": "card.release()\n        raise"}
    script = [
        call("Write", file_path=path, content=SWALLOWED),
        say("Done. pay() charges the card."),
        call("Edit", file_path=path, **fix),
        say(f"{LAST_WORDS}: a failed charge is now raised. I have not run it."),
    ]
    return converse(project, folder, script, "Write pay()", LAST_WORDS)


def converse(
    project: Project, home: Path, script: list[object], prompt: str, until: str
) -> list[str]:
    _, environment = serve({"": script}, str(home))
    settings = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(project.root): {"hasTrustDialogAccepted": True}},
    }
    (home / ".claude").mkdir()
    (home / ".claude/.claude.json").write_text(json.dumps(settings))
    tmux = "tmux", "-u", "-S", home / "tmux"
    words = [f"{name}={value}" for name, value in environment.items()]
    command = "env", "-i", "TERM=xterm", "LANG=C.UTF-8", *words, client.binary()
    size = "-x", COLUMNS, "-y", 70, "-c", project.root
    run(*tmux, "new", "-d", *size, *command, "--permission-mode=acceptEdits")

    def wait(text: str) -> str:
        for _ in range(60):
            time.sleep(1)
            shown: str = run(*tmux, "capture-pane", "-p").stdout
            if text in shown:
                return shown
        raise SystemExit(f"{text!r} never appeared:\n{shown}")

    try:
        wait("accept edits")
        run(*tmux, "send-keys", prompt)
        wait(prompt)
        run(*tmux, "send-keys", "Enter")
        wait(until)
        lines = wait(until).split("\n")
    finally:
        run(*tmux, "kill-server")
    first = next(n for n, line in enumerate(lines) if prompt in line)
    last = max(n for n, line in enumerate(lines) if until in line) + 1
    return lines[first:last]


def svg(lines: list[str]) -> str:
    width, height = COLUMNS * 8.5 + 32, len(lines) * 19 + 32
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">',
        f'<rect width="{width}" height="{height}" rx="8" fill="#1c1c22"/>',
    ]
    for number, line in enumerate(lines):
        colour = "#ffc14d" if "pay.py:" in line and "Never" in line else "#dcdce2"
        text = html.escape(line.replace("⎿", "└"))  # Few fonts have the first.
        y = 30 + number * 19
        parts.append(f'<text x="16" y="{y}" fill="{colour}" {SPACES}>{text}</text>')
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        isolate(temporary)
        print(svg(screen(Path(temporary).resolve())))
