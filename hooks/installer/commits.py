"""Connects git to the check where that disturbs nothing, and else says what to do."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from installer import precommit
from installer.plan import Plan
from installer.project import Project
from stop_hook import files
from stop_hook.commands import commits
from stop_hook.commands.commits import CONFIGS, HOOK, INSTALL_HOOK, LAUNCHER, Setup


class Step(NamedTuple):
    """Something to do, and the command by which the user could do the same."""

    command: str
    action: Callable[[], object]


@dataclass
class Wiring:
    """Steps to take before and after the files change, and notes for the user."""

    before: list[Step] = field(default_factory=list)
    after: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def run(project: Project, command: str) -> Step:
    action = partial(
        subprocess.run,
        command.split(),
        cwd=project.root,
        capture_output=True,
        check=True,
    )
    return Step(command, action)


def add_plain_hook(project: Project, wiring: Wiring) -> Wiring:
    root = str(project.root)

    def action() -> None:
        # In a new repo, the user's global git settings may have taken the place.
        wiring.notes += advice(commits.install_hook(root, root))

    wiring.after.append(Step(INSTALL_HOOK, action))
    return wiring


def advice(gaps: list[commits.Gap]) -> list[str]:
    return [f"To check commits, {gap.cure}" for gap in gaps]


def connect(plan: Plan) -> Wiring:
    project = plan.project
    if project.setup is None:
        return start_repo(plan)
    setup = as_planned(plan, project.setup)
    if commits.wants_plain_hook(setup):
        if plan.record is None and commits.hook_is_free(setup):
            return add_plain_hook(project, Wiring())
        if we_installed_pre_commit(plan, setup):
            note = (
                "Git now runs the check without pre-commit, which fails in an agent's "
                f"sandbox. If you add other hooks to {precommit.PATH}, run:\n"
                f"pre-commit {commits.INSTALL}"
            )
            steps = [run(project, "pre-commit uninstall")]
            return add_plain_hook(project, Wiring(after=steps, notes=[note]))
    return Wiring(notes=advice(commits.gaps(setup)))


def start_repo(plan: Plan) -> Wiring:
    project = plan.project
    new = set(project.names()) <= {Path(path).parts[0] for path in plan.shipped}
    if plan.record is None and new and shutil.which("git"):
        return add_plain_hook(project, Wiring(after=[run(project, "git init")]))
    note = (
        "This is not a git repo. To check commits, and what shell commands change, "
        + commits.NO_REPO.cure
    )
    return Wiring(notes=[note])


def as_planned(plan: Plan, setup: Setup) -> Setup:
    """The setup once the plan is carried out."""
    configs = {**setup.configs}
    for name in CONFIGS:
        configs[setup.prefix + name] = plan.result(name)
    return setup._replace(configs={k: text for k, text in configs.items() if text})


def we_installed_pre_commit(plan: Plan, setup: Setup) -> bool:
    """Versions without the launcher ran `pre-commit install` in a repo with none."""
    return bool(
        plan.record
        and LAUNCHER not in plan.record.files
        and is_lenient_pre_commit(setup)
        and not os.path.lexists(f"{setup.hook_path}.legacy")
    )


def is_lenient_pre_commit(setup: Setup) -> bool:
    """Git's hook is pre-commit's, as we install it, and pre-commit can remove it."""
    return bool(
        commits.runner(setup.hook_text) == "pre-commit"
        and "--skip-on-missing-config" in setup.hook_text
        and shutil.which("pre-commit")
    )


def disconnect(plan: Plan) -> Wiring:
    project, setup, wiring = plan.project, plan.project.setup, Wiring()
    if setup is None or not plan.changes:
        return wiring
    if setup.hook_text == HOOK and not setup.prefix:
        name = os.path.relpath(setup.hook_path, project.root)
        wiring.before.append(Step(f"rm {name}", partial(os.remove, setup.hook_path)))
    wiring.notes += leftovers(project, setup)
    gone = any(c.path == precommit.PATH and c.new is None for c in plan.changes)
    if gone and not setup.prefix:
        if is_lenient_pre_commit(setup):
            wiring.before.append(run(project, "pre-commit uninstall"))
        wiring.notes.append(
            f"{precommit.PATH} is gone. Whoever ran `pre-commit install` in a clone "
            "should run `pre-commit uninstall` there."
        )
    return wiring


def leftovers(project: Project, setup: Setup) -> list[str]:
    """The calls of the check that the user added, and so has to remove."""
    names = [] if setup.hook_text == HOOK else [setup.hook_path]
    if setup.manager:
        names.append(setup.manager.file)
    if setup.prefix:
        names += CONFIGS
    paths = dict.fromkeys(files.join(setup.top, name) for name in names)
    return [
        f"Delete what runs the check from {os.path.relpath(path, project.root)}."
        for path in paths
        if commits.calls_check(files.text(path), setup.prefix)
    ]
