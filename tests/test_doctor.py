"""`doctor` passes on a fresh install, and names each way of breaking one."""

import json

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
    "our Stop handler does not work": "rm .claude/hooks/stop_hook/review.py",
    "mistakes.md is missing": f"rm {LIST}",
    "not a valid regex": f"printf -- '- R.\\n  - forbid: `(`\\n' >> {LIST}",
    "misses its `bad`": f"echo '- R.\n  - watch: `a`\n  - bad: `b`' >> {LIST}",
    "no file matches `scr/`": f"echo '- R.\n  - files: `scr/`' >> {LIST}",
    "pre-commit install": "pre-commit uninstall",
    "check --staged": "git config core.hooksPath .githooks",
    "/.husky/pre-commit: ": "git config core.hooksPath .husky/_",
    "lacks the hook `mistakes`": "echo 'repos: []' > .pre-commit-config.yaml",
    "is invalid": "echo '  - oops' >> .pre-commit-config.yaml",
    "does not ignore": "rm .claude/.gitignore; touch .claude/mistakes.local.md",
    "set XDG_STATE_HOME": "rm -rf ~/.local; touch ~/.local",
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
