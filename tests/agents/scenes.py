"""Short sessions that every agent must get through.

`make test-agents` plays them in the real clients. With RECORD=1 it also saves what
the clients sent, in payloads/, and `make test` replays that.
"""

from typing import Callable, NamedTuple

from agents import shell, write
from stop_hook.hosts import wiring

AGENTS = ("copilot", "copilot-gpt", "codex", "gemini")
LIST = """\
# Mistakes

- Never leave a breakpoint.
  - id: `breakpoint`
  - forbid: `breakpoint\\(`
- Check the schema.
  - id: `schema`
  - files: `*.sql`
  - must-run: `sh check.sh`
- Use pnpm.
  - id: `pnpm`
  - deny-command: `npm install`
- Never divide by zero.
  - files: `maths.py`
"""
FILES = {
    ".claude/mistakes.md": LIST,
    "check.sh": "grep -q good a.sql || exit 3\n",
    # It stands in for npm, and leaves a trace if it is run.
    "npm": "#!/bin/sh\ntouch ran.txt\n",
}
INSTALL = "PATH=.:$PATH npm install left-pad"


class Scene(NamedTuple):
    # The model's steps, for an agent and a project's folder.
    script: Callable
    # In order, some words of each hold and each denial.
    interruptions: list
    prompts: tuple = ("Go",)


def stubborn(agent, root):
    edit = write(agent, root / "a.py", "breakpoint()\n")
    again = write(agent, root / "b.py", "x = 1\nbreakpoint()\n")
    look = shell(agent, "true")
    first = [edit, "Done.", look, "Fixed.", look, "No."]
    return [*first, "An answer.", again, "Done.", "Fixed.", "No."]


def must_run(agent, root):
    edit, check = write(agent, root / "a.sql", "bad\n"), shell(agent, "sh check.sh")
    return [edit, check, "Done.", shell(agent, "echo good > a.sql"), check, "Done."]


def denied(agent, root):
    notes = write(agent, root / "notes.txt", "npm install left-pad\n")
    return [notes, shell(agent, INSTALL), shell(agent, INSTALL), "I could not."]


def reviewed(agent, root):
    return [shell(agent, "echo 'x = a / b' > maths.py"), "Done.", "All is well."]


SCENES = {
    "stubborn": Scene(
        stubborn,
        ["a.py:1: Never leave"] * 2 + ["b.py:2: Never leave"] * 2,
        ("Go", "A question?", "Go on"),
    ),
    "must-run": Scene(must_run, ["`sh check.sh` failed"]),
    "denied": Scene(denied, ["Use pnpm."] * 2),
    "reviewed": Scene(reviewed, ["Never divide by zero."]),
}


def wiring_of(agent):
    return {"codex": wiring.CODEX, "gemini": wiring.GEMINI}.get(agent, wiring.CLAUDE)
