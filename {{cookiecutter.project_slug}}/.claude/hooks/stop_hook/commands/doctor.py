"""`doctor`: try each link of the chain, and give the cure for what fails."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator

from .. import files, git, messages, store
from ..errors import Problem
from ..hosts.common import part
from ..rules import globs, loading
from ..rules.model import LOCAL, MAIN, Entry
from ..turn.session import MODES
from . import commits, handlers, reach, selection
from .commits import Gap
from .terminal import GREEN, RED, paint, say

SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
EXTENSION = re.compile(r"\*\.\w+")

Test = Callable[[str], Iterator[Gap]]


def main(project: str, options: argparse.Namespace) -> int:
    tests: dict[str, Test] = {
        "the list reads, and its patterns and examples hold": try_list,
        "your own `files` globs match something": try_globs,
        "the settings parse, and leave hooks on": try_settings,
        "each handler is there and runs": handlers.faults,
        "the hook can keep its notes": try_store,
        "git is new enough, and ignores only what it should": try_git,
        "commits are checked": try_commits,
    }
    status = 0
    for subject, test in tests.items():
        gaps = outcome(test, project)
        say(f"{paint('FAIL', RED) if gaps else paint('ok  ', GREEN)} {subject}")
        for fault, cure in gaps:
            show("       ", fault)
            show("         Cure: ", cure)
            status = 1
    for note in notes(project):
        show("note ", note)
    return status


def outcome(test: Test, project: str) -> list[Gap]:
    try:
        return list(test(project))
    except (Problem, OSError) as error:
        return [Gap(str(error), "mend that, and run doctor again")]


def show(lead: str, text: str) -> None:
    """Print a text. Its later lines, which are there to be copied, are indented."""
    lines = map(messages.printable, text.split("\n"))
    say(lead + ("\n" + " " * 11).join(lines))


def try_list(project: str) -> Iterator[Gap]:
    for problem in loading.load(project).problems:
        is_missing = problem.startswith(f"{MAIN} is missing")
        yield Gap(problem, "restore it from git" if is_missing else "correct that file")


def try_globs(project: str) -> Iterator[Gap]:
    own = own_globs(loading.load(project).entries)
    paths = selection.every_file(project) if own else []
    for glob, entry in own.items():
        if not is_in_use(glob, entry, paths):
            fault = f"{entry.place}: no file matches `{glob}`"
            yield Gap(fault, "correct the glob, or remove the entry")


def own_globs(entries: list[Entry]) -> dict[str, Entry]:
    """The globs written for this project, each with the first entry that has it."""
    # The starters, and a person's list for all projects, may name any kind of file.
    general = [x for x in entries if x.is_starter or x.file.startswith("~")]
    excused = {glob for entry in general for glob in entry.get("files")}
    own: dict[str, Entry] = {}
    for entry in entries:
        for glob in entry.get("files"):
            if glob not in excused and not glob.startswith("!"):
                own.setdefault(glob, entry)
    return own


def is_in_use(glob: str, entry: Entry, paths: list[str]) -> bool:
    wanted = [glob]
    if EXTENSION.fullmatch(glob):
        # Of a language's several extensions, one in use is enough.
        wanted = list(filter(EXTENSION.fullmatch, entry.get("files")))
    return any(globs.matches(wanted, path) for path in paths)


def try_settings(project: str) -> Iterator[Gap]:
    """Read Claude Code's settings files. Each overrides those before it."""
    home = os.environ.get("CLAUDE_CONFIG_DIR", os.path.expanduser("~/.claude"))
    mode, mode_set_in = os.environ.get("MISTAKES_REVIEW", ""), "the environment"
    disabled_in = ""
    for name in (os.path.join(home, "settings.json"), *SETTINGS):
        try:
            settings = handlers.read(project, name)
        except json.JSONDecodeError as error:
            fault = f"{name}:{error.lineno}: {error.msg}"
            yield Gap(fault, "make it plain JSON: no comment, no last comma")
            continue
        if "disableAllHooks" in settings:
            disabled_in = name if settings["disableAllHooks"] else ""
        if "MISTAKES_REVIEW" in part(settings, "env"):
            mode, mode_set_in = str(settings["env"]["MISTAKES_REVIEW"]), name
    if disabled_in:
        yield Gap(f"{disabled_in} sets disableAllHooks", "remove that setting")
    working = [name for name in MODES if name != "off"]
    if mode.strip().lower() not in ("", *working):
        fault = f"MISTAKES_REVIEW is {mode} in {mode_set_in}"
        yield Gap(fault, f"unset it, or use one of {', '.join(working)}")


def try_store(project: str) -> Iterator[Gap]:
    try:
        probe = os.path.join(store.folder(project), "probe")
        store.save(probe, None)
        store.remove(probe)
    except (Problem, OSError) as error:
        yield Gap(str(error), "set XDG_STATE_HOME to a folder that you can write")


def try_git(project: str) -> Iterator[Gap]:
    version = git.version()
    if version < git.OLDEST:
        found, oldest = (".".join(map(str, x)) for x in (version, git.OLDEST))
        yield Gap(f"this is git {found}", f"install git {oldest} or later")
    top = files.top(project)
    if not top:
        return
    if top != project and git.ignored(top, [files.relative(project, top)]):
        yield Gap(f"{top} ignores this whole project", "run `git init` here")
    if os.path.exists(os.path.join(project, LOCAL)) and not git.ignored(
        project, [LOCAL]
    ):
        yield Gap(f"git does not ignore {LOCAL}", "add it to .gitignore")


def try_commits(project: str) -> Iterator[Gap]:
    top = files.top(project)
    if not top:
        yield commits.NO_REPO
        return
    setup = commits.survey(top, project)
    yield from commits.gaps(setup)
    if not os.path.isfile(os.path.join(project, commits.LAUNCHER)):
        yield Gap(f"{commits.LAUNCHER} is missing", commits.REINSTALL)
    tool = commits.runner(setup.runs)
    config = commits.config_in(setup)
    if tool and config in setup.configs and (program := shutil.which(tool)):
        words = ["validate-config", config]
        done = subprocess.run([program, *words], cwd=top, capture_output=True)
        if done.returncode:
            yield Gap(f"{config} is invalid", f"see why:\n{tool} {' '.join(words)}")


def notes(project: str) -> list[str]:
    try:
        recorded = part(handlers.read(project, reach.RECORD), "files")
        return list(reach.notes(project, list(recorded)))
    except json.JSONDecodeError:
        return [f"{reach.RECORD} is damaged. To write it anew, {commits.REINSTALL}."]
    except Problem:
        return []  # Git has failed, which a test above has reported.
