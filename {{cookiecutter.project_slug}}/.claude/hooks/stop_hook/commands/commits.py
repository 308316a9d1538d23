"""How commits reach the check, and the cure where they do not.

The installer and `doctor` both ask here, so that they give the same advice.
Git can reach the check by three routes:

- a git hook calls it, such as the one that `install-hook` writes;
- a manager such as husky runs a committed file that calls it;
- pre-commit or prek runs a config that has our hook.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
from typing import NamedTuple

from .. import files, git
from ..errors import Problem
from ..messages import COMMAND

LAUNCHER = ".claude/hooks/mistakes.run"
TOML, YAML, YML = "prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml"
CONFIGS = (TOML, YAML, YML)  # prek reads the first that exists.
INSTALL_HOOK = f"{COMMAND} install-hook"
REINSTALL = "run the cookiecutter command again, in this folder"
# Without the flag, commits fail on every branch that has no config yet.
INSTALL = "install --allow-missing-config"
HOOK = f"""\
#!/bin/sh
# Checks commits against .claude/mistakes.md. Written by stop-hook-template.
# `pre-commit install` renames this file, and then runs the check by itself.
case $0 in *.legacy) exit 0 ;; esac
test ! -f {LAUNCHER} || sh {LAUNCHER} check --staged
"""


class Manager(NamedTuple):
    """A tool that sets up git's hooks from a file in the repo."""

    file: str
    sign_in_file: str  # A regex.
    sign_in_hook: str  # The path or the text of git's hook has it once the tool ran.
    install: str


HUSKY = Manager(".husky/pre-commit", "", ".husky", "npx husky")
MANAGERS = (
    Manager("lefthook.yml", ":", "lefthook", "lefthook install"),
    Manager("lefthook.yaml", ":", "lefthook", "lefthook install"),
    Manager("package.json", r'"gitHooks": *\{', "yorkie", "npm install"),
    # This one copies the commands into git's hook.
    Manager("package.json", r'-git-hooks": *\{', "mistakes", "npx simple-git-hooks"),
)


class Setup(NamedTuple):
    """What a clone does before a commit."""

    top: str
    prefix: str  # The project's path from the top, ending in a slash. Or empty.
    hook_path: str
    hook_text: str
    runs: str  # The hook if it is executable, and the commands in git's config.
    hooks_moved: bool  # core.hooksPath is set, so `pre-commit install` refuses.
    manager: Manager | None
    configs: dict[str, str]  # The text of each one, by its path from the top.


class Gap(NamedTuple):
    """Something that keeps the check from running. A cure's later lines are to copy."""

    fault: str
    cure: str


NO_REPO = Gap("this is not a git repo", f"run these:\ngit init\n{INSTALL_HOOK}")


def survey(top: str, project: str) -> Setup:
    prefix = "" if project == top else files.relative(project, top) + "/"
    hooks = git.ask(top, "rev-parse", "--git-path", "hooks").rstrip("\n")
    hook_path = os.path.normpath(os.path.join(top, hooks, "pre-commit"))
    hook_text = files.text(hook_path)
    runs = _configured_commands(top)
    if os.access(hook_path, os.X_OK):
        runs += hook_text
    paths = [folder + name for folder in ("", prefix) for name in CONFIGS]
    present = [path for path in paths if os.path.isfile(os.path.join(top, path))]
    return Setup(
        top=top,
        prefix=prefix,
        hook_path=hook_path,
        hook_text=hook_text,
        runs=runs,
        hooks_moved=bool(git.ask(top, "config", "core.hooksPath")),
        manager=_manager(top),
        configs={path: files.text(os.path.join(top, path)) for path in present},
    )


def _configured_commands(top: str) -> str:
    """A current git also takes hooks from its config, where prek registers itself."""
    try:
        names = git.ask(top, "hook", "list", "pre-commit").splitlines()
    except Problem:
        return ""  # This git is too old for that.
    return "".join(git.ask(top, "config", f"hook.{name}.command") for name in names)


def _manager(top: str) -> Manager | None:
    if os.path.isdir(os.path.join(top, ".husky")):
        return HUSKY
    for manager in MANAGERS:
        if re.search(manager.sign_in_file, files.text(os.path.join(top, manager.file))):
            return manager
    return None


def gaps(setup: Setup) -> list[Gap]:
    """What keeps commits from the check. Empty if they reach it."""
    if calls_check(setup.runs, setup.prefix):
        return []
    if runner(setup.runs):
        return _config_gaps(setup, runner(setup.runs))
    if setup.manager:
        return _manager_gaps(setup, setup.manager)
    if setup.hook_text or setup.hooks_moved:
        return [_own_hook_gap(setup)]
    return _missing_hook_gaps(setup)


def calls_check(text: str, prefix: str = "") -> bool:
    """Does a script or a config call the check of the project at `prefix`?"""
    unquoted = re.sub("['\"]", "", _without_comments(text))
    path = re.escape(re.sub("['\"]", "", prefix) + ".claude/hooks/mistakes.")
    # The path may follow `./` or a variable, but not another project's folder.
    start = r"(?:(?<![\w/.-])|(?<=[.)}]/)|\$\w+/)"
    return bool(re.search(rf"{start}{path}(py|run)\b", unquoted))


def runner(script: str) -> str:
    """The tool that a script hands over to: "pre-commit", "prek", or neither."""
    code = _without_comments(script)
    if re.search(r"(?i)\bprek\b.* (hook-impl|run)\b", code):
        return "prek"
    if re.search(r"\bhook-impl\b|\bpre[-_]commit run\b", code):
        return "pre-commit"
    return ""


def hook_ids(config: str) -> set[str]:
    """The hooks in a YAML or TOML config."""
    field = r"""\bid["']?\s*[:=]\s*["']?([\w.-]+)"""
    return set(re.findall(field, _without_comments(config)))


def _without_comments(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*#.*", "", text)


def config_in(setup: Setup, folder: str = "") -> str:
    """The config that counts in a folder. The installer adds our hook to each."""
    paths = [folder + name for name in CONFIGS]
    return next((path for path in paths if path in setup.configs), folder + YAML)


def _config_gaps(setup: Setup, tool: str) -> list[Gap]:
    """Why the config that this tool reads would not run our check."""
    name = config_in(setup)
    if tool == "pre-commit" and YAML in setup.configs:
        name = YAML
    elif tool == "pre-commit" and name != YAML and name not in setup.runs:
        cure = f"run these:\npre-commit uninstall\nprek {INSTALL}"
        return [Gap(f"pre-commit does not read {name}", cure)]
    if calls_check(setup.configs.get(name, ""), setup.prefix):
        return []
    if tool == "prek" and name in setup.configs:
        # Unlike pre-commit, prek goes on to the configs in subfolders.
        name = config_in(setup, setup.prefix)
        if calls_check(setup.configs.get(name, "")):
            return []
    return [_lacks_our_hook(setup, name)]


def _lacks_our_hook(setup: Setup, config: str) -> Gap:
    name = _shown(setup, config)
    cure = REINSTALL
    if not config.startswith(setup.prefix):  # The installer stays in the project.
        cure = f"add this line under `repos:` in {name}:\n{_config_line(setup.prefix)}"
    return Gap(f"{name} lacks the hook `mistakes`", cure)


def _config_line(prefix: str) -> str:
    entry = (
        "git -c 'alias.try=!test ! -f \"$1\" || sh' "
        f"try {shlex.quote(prefix + LAUNCHER)} check --pre-commit --"
    )
    name = json.dumps(f"known mistakes ({prefix}.claude)", ensure_ascii=False)
    return (
        f"- {{repo: local, hooks: [{{id: mistakes, name: {name}, language: system, "
        f"require_serial: true, entry: {json.dumps(entry, ensure_ascii=False)}}}]}}"
    )


def _manager_gaps(setup: Setup, manager: Manager) -> list[Gap]:
    found = []
    script = files.text(os.path.join(setup.top, manager.file))
    if runner(script):
        found += _config_gaps(setup, runner(script))
    elif not calls_check(script, setup.prefix):
        name = _shown(setup, manager.file)
        everywhere = not git.ignored(setup.top, [setup.prefix + LAUNCHER])
        line = _check_line(setup.prefix, everywhere)
        where = name if manager == HUSKY else f"the pre-commit commands in {name}"
        cure = f"add this line to {where}:\n{line}"
        found.append(Gap(f"{name} does not run the check", cure))
    if not setup.runs or manager.sign_in_hook not in setup.hook_path + setup.runs:
        fault = f"git does not run {manager.file} in this clone"
        found.append(Gap(fault, f"run this:\n{manager.install}"))
    return found


def _own_hook_gap(setup: Setup) -> Gap:
    name = _shown(setup, setup.hook_path)
    if calls_check(setup.hook_text, setup.prefix) or runner(setup.hook_text):
        cure = f"run this:\nchmod +x {shlex.quote(name)}"
        return Gap(f"{name} is not executable", cure)
    # Git runs this hook on every branch, also on those from before the install.
    line = _check_line(setup.prefix, everywhere=False) + " || exit"
    if setup.hook_text:
        cure = f"add this line to {name}, before its other commands:\n{line}"
    else:
        cure = f"make {name} an executable file with these lines:\n#!/bin/sh\n{line}"
    return Gap(f"{name} does not run the check", cure)


def _check_line(prefix: str, everywhere: bool) -> str:
    launcher = shlex.quote(prefix + LAUNCHER)
    line = f"sh {launcher} check --staged"
    return line if everywhere else f"test ! -f {launcher} || {line}"


def _missing_hook_gaps(setup: Setup) -> list[Gap]:
    fault = "git has no pre-commit hook in this clone"
    has_prek_only = shutil.which("prek") and not shutil.which("pre-commit")
    tool = "prek" if has_prek_only or config_in(setup) != YAML else "pre-commit"
    command = f"{tool} {INSTALL}"
    if wants_plain_hook(setup):
        cure = f"run this, or `{command}` if you use that:\n{INSTALL_HOOK}"
        return [Gap(fault, cure)]
    return [*_config_gaps(setup, tool), Gap(fault, f"run this:\n{command}")]


def wants_plain_hook(setup: Setup) -> bool:
    """A repo that has no other use for pre-commit is better off without it.

    pre-commit stashes unstaged changes under the home folder, so it fails in an
    agent's sandbox, where that folder is read-only.
    """
    in_use = hook_ids("\n".join(setup.configs.values()))
    return not setup.prefix and in_use <= {"mistakes"}


def _shown(setup: Setup, path: str) -> str:
    """A path from the top, as seen from the project. Absolute if outside the repo."""
    path = os.path.join(setup.top, path)
    if not files.inside(path, setup.top):
        return path
    return files.relative(path, os.path.join(setup.top, setup.prefix).rstrip("/"))


def hook_is_free(setup: Setup) -> bool:
    """Is the place of git's hook empty, and does no other tool expect to fill it?"""
    taken = setup.runs or setup.manager or setup.hooks_moved
    return not taken and not os.path.lexists(setup.hook_path)


def install_hook(top: str, project: str) -> list[Gap]:
    """Write our git hook if its place is free. Returns what is still missing."""
    setup = survey(top, project)
    if setup.prefix or not hook_is_free(setup):
        return gaps(setup)
    os.makedirs(os.path.dirname(setup.hook_path), exist_ok=True)
    with open(setup.hook_path, "x", encoding="utf-8", newline="\n") as file:
        file.write(HOOK)
    os.chmod(setup.hook_path, 0o755)
    return []


def main(project: str, options: argparse.Namespace) -> int:
    top = files.top(project)
    left = install_hook(top, project) if top else [NO_REPO]
    for gap in left:
        print(f"Commits are not checked: {gap.fault}.\nCure: {gap.cure}")
    if not left:
        print("Commits are checked.")
    return 1 if left else 0
