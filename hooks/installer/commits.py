"""How commits reach the check: the commands to run, and what is left to the user."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from installer import precommit, yamltext
from installer.owned import ENTRY_POINT
from installer.plan import Plan
from installer.project import Project

GIT_INIT = "git init"
# Without the flag, commits would fail on every branch that has no config yet.
HOOK_INSTALL = "pre-commit install --allow-missing-config"
HOOK_UNINSTALL = "pre-commit uninstall"


@dataclass
class Wiring:
    """Commands to run before and after the files change, and notes for the user."""

    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class GitHook:
    """The script that git runs before a commit, or that husky runs for it."""

    name: str
    text: str
    # Set by husky or core.hooksPath, where `pre-commit install` refuses to work.
    managed: bool
    # It is outside the repo, so it may also run where the check is not installed.
    shared: bool

    @property
    def runs_pre_commit(self) -> bool:
        return bool(re.search(r"\bhook-impl\b|\b(pre[-_]commit|prek) run\b", self.text))


def git_hook(project: Project) -> GitHook:
    top = Project(project.repo or project.root)
    setting = top.git("config", "--path", "core.hooksPath")
    husky = (top.root / ".husky").is_dir() and (not setting or ".husky" in setting)
    usual = setting or top.git("rev-parse", "--git-path", "hooks") or ".git/hooks"
    file = top.root / (".husky" if husky else usual) / "pre-commit"
    shared = not file.is_relative_to(top.root)
    name = str(file) if shared else os.path.relpath(file, project.root)
    text = Project(Path(file.resolve().anchor)).peek(str(file))
    return GitHook(name, text, managed=husky or bool(setting), shared=shared)


def connect(plan: Plan) -> Wiring:
    project, wiring = plan.project, Wiring()
    first = plan.record is None
    if project.repo is None:
        new = set(project.names()) <= {Path(path).parts[0] for path in plan.shipped}
        if not (first and new and shutil.which("git")):
            wiring.notes.append(
                "This is not a git repo. To check commits, and what shell commands "
                "change: git init && pre-commit install"
            )
            return wiring
        wiring.after.append(GIT_INIT)

    hook, top = git_hook(project), project.repo or project.root
    script = (project.root / ENTRY_POINT).relative_to(top).as_posix()
    config = precommit.load(plan.result(precommit.PATH))
    ours = config == precommit.load(plan.source(precommit.PATH))
    if script in hook.text:
        return wiring
    if (hook.managed or hook.text) and not hook.runs_pre_commit:
        line = check_line(project, script, hook.shared)
        wiring.notes.append(f"To check commits, add this line to {hook.name}:\n{line}")
    elif top != project.root:
        if script not in Project(top).peek(precommit.PATH):
            wiring.notes.append(root_config_note(project, top, script))
    elif hook.runs_pre_commit:
        pass
    elif not shutil.which("pre-commit"):
        wiring.notes.append(
            "To check commits: pipx install pre-commit && pre-commit install"
        )
    elif first and ours and not os.path.lexists(project.root / hook.name):
        wiring.after.append(HOOK_INSTALL)
    else:
        wiring.notes.append("To check commits: pre-commit install")
    return wiring


def check_line(project: Project, script: str, shared: bool = False) -> str:
    line = f"python3 {shlex.quote(script)} check --staged"
    if shared or project.ignored(ENTRY_POINT):  # The script will not be everywhere.
        return f"test ! -f {shlex.quote(script)} || {line}"
    return line


def root_config_note(project: Project, top: Path, script: str) -> str:
    line = check_line(project, script).replace("--staged", '--pre-commit -- "$@"')
    hook = {
        "id": "mistakes",
        "name": f"known mistakes ({project.root.name})",
        "entry": f"sh -c {shlex.quote(line)} --",
        "language": "system",
        "require_serial": True,
    }
    config = os.path.relpath(top / precommit.PATH, project.root)
    return (
        "pre-commit reads only the config at the top of the repo. To check commits, "
        f"add this line under `repos:` in {config}:\n"
        f"- {yamltext.flow({'repo': 'local', 'hooks': [hook]})}"
    )


def disconnect(plan: Plan) -> Wiring:
    project, wiring = plan.project, Wiring()
    if project.repo is None or not plan.changes:
        return wiring
    hook = git_hook(project)
    script = (project.root / ENTRY_POINT).relative_to(project.repo).as_posix()
    if script in hook.text:
        wiring.notes.append(f"Delete the line that runs {script} from {hook.name}.")
    if project.repo != project.root:
        if script in Project(project.repo).peek(precommit.PATH):
            wiring.notes.append(
                f"Delete the hook that runs {script} from the repo's {precommit.PATH}."
            )
    elif any(c.path == precommit.PATH and c.new is None for c in plan.changes):
        if "--skip-on-missing-config" in hook.text and shutil.which("pre-commit"):
            wiring.before.append(HOOK_UNINSTALL)
        wiring.notes.append(
            f"{precommit.PATH} is gone. Whoever ran `pre-commit install` in a clone "
            "should run `pre-commit uninstall` there."
        )
    return wiring
