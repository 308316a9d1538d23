"""`doctor`: try each link of the chain, and give the cure for what fails."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Any

from . import Problem, files, git, globs, lists, report, state
from .check import every_file
from .hook import MODES

Faults = Iterator[tuple[str, str]]  # What is wrong, and its cure.

SETTINGS = ".claude/settings.json"
CONFIG = ".pre-commit-config.yaml"
REINSTALL = "run the cookiecutter command again, in this folder"
CHECK_LINE = f"{report.COMMAND} check --staged"
TOOLS = {
    "SessionStart": ["startup"],
    "PreToolUse": ["Bash", "Write", "Edit", "StructuredOutput"],
    "PostToolUse": ["Bash"],
    "PostToolUseFailure": ["Bash"],
    "Stop": [],
}


def examine(project: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for subject, test in (
        ("the list reads, and its patterns and examples hold", _list),
        ("your own `files` globs match something", _globs),
        ("the settings parse, and leave hooks on", _settings),
        ("each handler is there and runs", _handlers),
        ("the hook can keep its notes", _notes),
        ("commits are checked", _commits),
    ):
        try:
            yield subject, list(test(project))
        except (Problem, OSError) as error:
            yield subject, [(str(error), "mend that, and run doctor again")]


def _list(project: str) -> Faults:
    loaded = lists.Loaded(project)
    for problem in loaded.problems:
        gone = problem.startswith(f"{lists.MAIN} is missing")
        yield problem, "restore it from git" if gone else "correct that file"


def _globs(project: str) -> Faults:
    try:
        record = json.loads(_text(project, ".claude/mistakes.lock"))
        seeded = {name for ids in record["starters"].values() for name in ids}
    except (ValueError, LookupError, TypeError, AttributeError):
        seeded = set()
    entries = lists.Loaded(project).entries()
    shared = {x for e in entries if e.id in seeded for x in e.get("files")}
    own = {glob: e for e in entries[::-1] for glob in e.get("files")}
    own = {x: e for x, e in own.items() if x not in shared and x[0] != "!"}
    paths = every_file(project) if own else []
    for glob, entry in own.items():
        # Of a language's several extensions, one in use is enough.
        kin = [x for x in entry.get("files") if re.fullmatch(r"\*\.\w+", x)]
        wanted = kin if glob in kin else [glob]
        if not any(globs.matches(wanted, path) for path in paths):
            fault = f"{entry.place}: no file matches `{glob}`"
            yield fault, "correct the glob, or remove the entry"


def _settings(project: str) -> Faults:
    home = os.environ.get("CLAUDE_CONFIG_DIR", os.path.expanduser("~/.claude"))
    local = ".claude/settings.local.json"
    mode, origin = os.environ.get("MISTAKES_REVIEW", ""), "the environment"
    disabled = ""
    for name in (os.path.join(home, "settings.json"), SETTINGS, local):
        try:
            settings = _load(project, name)
        except Problem as problem:
            yield str(problem), "make it plain JSON: no comment, no last comma"
            continue
        if "disableAllHooks" in settings:
            disabled = name if settings["disableAllHooks"] else ""
        if "MISTAKES_REVIEW" in _part(settings, "env", {}):
            mode, origin = str(settings["env"]["MISTAKES_REVIEW"]), name
    if disabled:
        yield f"{disabled} sets disableAllHooks", "remove that setting"
    if mode.strip().lower() not in ("", *MODES[:-1]):
        cure = f"unset it, or use one of {', '.join(MODES[:-1])}"
        yield f"MISTAKES_REVIEW is {mode} in {origin}", cure


def _handlers(project: str) -> Faults:
    hooks = _part(_load(project, SETTINGS), "hooks", {})
    for event, tools in TOOLS.items():
        ours = [
            (str(group.get("matcher", "")), handler)
            for group in _part(hooks, event, [])
            for handler in _part(group, "hooks", [])
            if "hooks/mistakes.py" in _part(handler, "command", "")
        ]
        if not ours:
            yield f"{SETTINGS} lacks our {event} handler", REINSTALL
            continue
        anew = f"delete that handler, then {REINSTALL}"
        for tool in tools:
            if not any(_covers(matcher, tool) for matcher, _ in ours):
                yield f"our {event} matcher leaves out {tool}", anew
        handler = ours[0][1]
        if handler.get("async"):
            yield f"our {event} handler is async", "remove its `async`"
        elif failure := _try(project, event, handler):
            cure = f"with Python 3.9+ on the PATH, {anew}"
            yield f"our {event} handler {failure}", cure


def _try(project: str, name: str, handler: dict[str, Any]) -> str:
    """Send a handler its event, with a state folder of its own."""
    event = {"hook_event_name": name, "session_id": "doctor", "cwd": project}
    event["tool_name"] = "Bash" if "Tool" in name else ""
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "CLAUDE_PROJECT_DIR": project}
        env.update(XDG_STATE_HOME=folder, MISTAKES_REVIEW="always")
        try:
            done = subprocess.run(
                ["sh", "-c", handler["command"]],
                input=json.dumps(event).encode(),
                cwd=project,
                env=env,
                capture_output=True,
                check=False,
                timeout=float(handler.get("timeout", 60)),
            )
            answer = json.loads(done.stdout or "{}")
        except subprocess.TimeoutExpired:
            return "times out"
        except ValueError:
            return "prints something that is not JSON"
        noted = any("sessions" in names for _, names, _ in os.walk(folder))
    answered = name != "Stop" or "reason" in answer
    if noted and answered and not done.returncode:
        return ""
    said = _part(answer, "systemMessage", "") or os.fsdecode(done.stderr)
    return f"does not work: {said.strip()[-200:] or 'it does nothing'}"


def _notes(project: str) -> Faults:
    try:
        probe = os.path.join(state.folder(project), "probe")
        state.save(probe, None, replace=False)
        state.remove(probe)
    except (Problem, OSError) as error:
        yield str(error), "set XDG_STATE_HOME to a folder that you can write"


def _commits(project: str) -> Faults:
    top = files.top(project)
    if not top:
        yield "this is not a git repository", "git init && pre-commit install"
        return
    if top != project and git.ignored(top, [files.relative(project, top)]):
        yield f"{top} ignores this whole project", "run `git init` here"
    hooks = git.ask(top, "rev-parse", "--git-path", "hooks").rstrip("\n")
    path = os.path.join(top, hooks, "pre-commit")
    runs = os.access(path, os.X_OK)
    path = path.replace(".husky/_/", ".husky/")  # The first calls the second.
    script = _text(top, path)
    custom = git.ask(top, "config", "core.hooksPath")
    if not (runs and re.search("pre.commit|prek|mistakes", script)):
        cure = "pip install pre-commit && pre-commit install"
        cure = f"add to {path}: {CHECK_LINE}" if custom else cure
        yield "git has no pre-commit hook that runs the check", cure
    elif "mistakes.py" not in script:
        config = re.sub(r"(?m)^\s*#.*", "", _text(top, CONFIG))
        if "hooks/mistakes.py" not in config:
            yield f"{CONFIG} lacks the hook `mistakes`", REINSTALL
        elif shutil.which("pre-commit"):
            command = "pre-commit", "validate-config", CONFIG
            quiet = subprocess.DEVNULL
            if subprocess.call(command, cwd=top, stdout=quiet, stderr=quiet):
                yield f"{CONFIG} is invalid", f"see `{' '.join(command)}`"
    local = files.relative(os.path.join(project, lists.LOCAL), top)
    if os.path.exists(f"{top}/{local}") and not git.ignored(top, [local]):
        yield f"git does not ignore {local}", "add it to .gitignore"


def _covers(matcher: str, tool: str) -> bool:
    try:
        exact = re.fullmatch(r"[\w|]+", matcher)
        find = re.fullmatch if exact else re.search
        return matcher == "*" or bool(find(matcher, tool))
    except re.error:
        return False


def _text(folder: str, name: str) -> str:
    return files.text(os.path.join(folder, name)).removeprefix("\ufeff")


def _load(project: str, name: str) -> dict[str, Any]:
    try:
        settings = json.loads(_text(project, name).strip() or "{}")
    except json.JSONDecodeError as error:
        raise Problem(f"{name}:{error.lineno}: {error.msg}") from None
    if not isinstance(settings, dict):
        raise Problem(f"{name}:1: not a JSON object")
    return settings


def _part(holder: Any, key: str, default: Any) -> Any:
    """A field of the settings, if it has the type that it should."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, type(default)) else default
