"""The command that stands in each agent's config, and the script that it starts."""

import json
import os
import shutil
import sys

import pytest
from install_support import SETTINGS, shipped

from installer import agents, launcher
from stop_hook.hosts import wiring
from support import run

START = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
GREETING = "additionalContext"


def test_the_shipped_settings_are_those_that_the_installer_would_write():
    assert shipped(SETTINGS) == agents.shipped(wiring.CLAUDE)


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    ("launch", "folder"),
    [
        (launcher.by_variable, "."),
        (launcher.in_place, "."),
        (launcher.by_climbing, "a"),
    ],
)
def test_it_finds_the_script_and_never_fails(project, shell, launch, folder):
    cwd = project.root / folder
    cwd.mkdir(exist_ok=True)
    assert GREETING in run(shell, "-c", launch(True), cwd=cwd, input=START).stdout
    project.sh("rm .claude/hooks/mistakes.py")
    told = json.loads(run(shell, "-c", launch(True), cwd=cwd).stdout)
    assert "mistakes.py is missing" in told["systemMessage"]
    quiet = run(shell, "-c", launch(False), cwd=cwd)
    assert quiet.stdout + quiet.stderr == ""


def test_it_does_not_climb_out_of_the_repo(project):
    project.sh("git init -q inner")
    command, inner = launcher.by_climbing(False), project.root / "inner"
    assert run("sh", "-c", command, cwd=inner, input=START).stdout == ""


def test_it_takes_the_event_as_a_here_document(project):
    command = f"{launcher.by_variable(True)} <<'END'\n{START}\nEND"
    assert GREETING in run("sh", "-c", command, cwd=project.root).stdout


@pytest.mark.parametrize("has_tools", [True, False])
def test_apples_python_is_run_only_with_the_command_line_tools(
    project, tmp_path, has_tools
):
    folder = tmp_path / "bin"
    project.write(folder / "python3", "#!/bin/sh\necho >> opened; exit 1\n")
    project.write(folder / "xcode-select", f"#!/bin/sh\nexit {0 if has_tools else 2}\n")
    project.sh(f"chmod +x {folder}/*")
    (project.root / "python").symlink_to(os.path.realpath(sys.executable))
    command = launcher.by_variable(True).replace("/usr/bin/", f"{folder}/")
    env = {**os.environ, "OSTYPE": "darwin24", "PATH": f"{folder}:{project.root}"}
    sh = shutil.which("sh")
    done = run(sh, "-c", command, cwd=project.root, env=env, input=START)
    assert GREETING in done.stdout
    assert (project.root / "opened").exists() == has_tools


def test_bytecode_is_cached_and_git_never_lists_it(project):
    project.sh("git rm -q .claude/.gitignore")
    project.commit()
    project.session(PYTHONDONTWRITEBYTECODE="1")
    assert list(project.root.glob(".claude/hooks/stop_hook/hosts/*/*.pyc"))
    project.sh("git switch -q --orphan older")
    assert project.sh("git status --porcelain -uall").stdout == ""


def test_bytecode_of_a_read_only_hook_is_cached_at_home(project, monkeypatch):
    import mistakes

    package = project.root / ".claude/hooks/stop_hook"
    # The tests may run as root, whom no mode stops.
    monkeypatch.setattr(os, "access", lambda path, mode: path != str(package))
    monkeypatch.setattr(sys, "pycache_prefix", None)
    mistakes.prepare_bytecode(str(package))
    assert sys.pycache_prefix == os.path.expanduser("~/.cache/stop-hook-template")
    assert not list(package.rglob("__pycache__"))
