"""`doctor` passes on a fresh install, and names each way of breaking one."""

import json
import os
import shutil

import pytest

from support import Project, render

SETTINGS = ".claude/settings.json"
LIST = ".claude/mistakes.md"


def test_a_fresh_install_passes(tmp_path):
    project = Project(render(tmp_path, languages="python,go,docker"))
    before = project.sh("git status --porcelain -uall").stdout
    done = project.cli("doctor")
    assert (done.returncode, "FAIL" in done.stdout) == (0, False), done.stdout
    assert project.sh("git status --porcelain -uall").stdout == before


def handler(settings, event):
    return settings["hooks"][event][0]["hooks"][0]


BREAKS = {
    f"{SETTINGS}:1:": f"sed -i '1s|$| // note|' {SETTINGS}",
    "sets disableAllHooks": """echo '{"disableAllHooks": true}' > """
    ".claude/settings.local.json",
    "MISTAKES_REVIEW is off": lambda s: s.update(env={"MISTAKES_REVIEW": "off"}),
    "lacks our Stop handler": lambda s: s["hooks"].pop("Stop"),
    "leaves out Bash": lambda s: s["hooks"]["PreToolUse"][0].update(matcher="Write"),
    "is async": lambda s: handler(s, "PreToolUse").update({"async": True}),
    "not JSON": lambda s: handler(s, "Stop").update(
        command="echo hi; " + handler(s, "Stop")["command"]
    ),
    "no working Python": f"sed -i 's|for p in [^;]*|for p in snake|' {SETTINGS}",
    "our Stop handler does not work": "rm .claude/hooks/stop_hook/turn/verdict.py",
    "mistakes.md is missing": f"rm {LIST}",
    "not a valid regex": f"printf -- '- R.\\n  - forbid: `(`\\n' >> {LIST}",
    "misses its `bad`": f"echo '- R.\n  - watch: `a`\n  - bad: `b`' >> {LIST}",
    "no file matches `scr/`": f"echo '- R.\n  - files: `scr/`' >> {LIST}",
    "install-hook": "pre-commit uninstall",
    "check --staged": "git config core.hooksPath .githooks",
    "line to .husky/pre-commit:": "mkdir .husky; git config core.hooksPath .husky/_",
    "lacks the hook `mistakes`": "echo 'repos: []' > .pre-commit-config.yaml",
    "is invalid": "echo '  - oops' >> .pre-commit-config.yaml",
    "does not ignore": "rm .claude/.gitignore; touch .claude/mistakes.local.md",
    "mistakes.run is missing": "rm .claude/hooks/mistakes.run",
    "chmod +x .git/hooks/pre-commit": "chmod -x .git/hooks/pre-commit",
    "pre-commit install --allow-missing-config": "pre-commit uninstall; "
    "echo '  - {repo: meta, hooks: [{id: identity}]}' >> .pre-commit-config.yaml",
}


@pytest.mark.parametrize("named", BREAKS)
def test_each_break_is_named_with_a_cure(project, named):
    project.sh("pre-commit install")
    if isinstance(BREAKS[named], str):
        project.sh(BREAKS[named])
    else:
        settings = json.loads(project.read(SETTINGS))
        BREAKS[named](settings)
        project.write(SETTINGS, json.dumps(settings))
    done = project.cli("doctor")
    assert (done.returncode, done.stderr) == (1, "")
    assert named in done.stdout
    assert "Cure: " in done.stdout


def test_a_state_folder_that_cannot_be_written_is_named(project, monkeypatch):
    project.sh("rm -rf ~/.local; touch ~/.local")
    monkeypatch.setenv("TMPDIR", f"{os.environ['HOME']}/.local")
    assert "Cure: set XDG_STATE_HOME" in project.cli("doctor").stdout


def test_a_git_that_is_too_old_is_named(project, tmp_path, monkeypatch):
    old = tmp_path / "old/git"
    old.parent.mkdir()
    version = 'case "$*" in *version) echo git version 2.30.2; exit ;; esac'
    old.write_text(f'#!/bin/sh\n{version}\nexec {shutil.which("git")} "$@"\n')
    old.chmod(0o755)
    monkeypatch.setenv("PATH", f"{old.parent}{os.pathsep}{os.environ['PATH']}")
    done = project.cli("doctor")
    assert done.returncode == 1
    assert "this is git 2.30.2" in done.stdout and "git 2.31 or later" in done.stdout


def test_a_working_prek_passes_on_a_current_git(project, new_git):
    project.sh("prek install")
    assert not (project.root / ".git/hooks/pre-commit").exists()
    done = project.cli("doctor")
    assert done.returncode == 0, done.stdout
