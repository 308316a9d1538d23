"""The generated code, under other Pythons and a user's own linters."""

import ast
import os
import re
import sys

import pytest

from support import TEMPLATE, find_python, places, run

# Each module imports only from those before it.
ARCHITECTURE = (TEMPLATE / "docs/architecture.md").read_text()
LAYERS = re.findall(r"`(\w+)`", ARCHITECTURE.split("| Layer |")[1].split("\n\n")[0])
PACKAGE = TEMPLATE / "{{cookiecutter.project_slug}}/.claude/hooks/stop_hook"


@pytest.mark.parametrize("version", ["3.9", "3.13"])
def test_it_runs_with_nothing_installed(project, version):
    python = find_python(version) or pytest.skip(f"Python {version} was not found")
    settings = project.read(".claude/settings.json")
    settings = settings.replace("/usr/bin/python3 python3 python py", python)
    project.commit({".claude/settings.json": settings})
    session = project.session()
    session.write("a.py", "breakpoint()\n")
    session.bash("git checkout -qb x; cp a.py b.py; git add .; git commit -qm x")
    assert "no-verify" in session.bash("git commit --no-verify").reason
    answer = session.stop()
    assert (answer.places, answer.notice) == (["a.py:1", "b.py:1"], "")
    project.sh("pre-commit install")
    command = python, "-I", "-S", ".claude/hooks/mistakes.py"
    for words in ("add Rule --forbid zzz", "list", "doctor"):
        assert not run(*command, *words.split(), cwd=project.root).stderr
    done = run(*command, "check", "--since", "main", cwd=project.root, check=False)
    assert places(done.stdout) == ["a.py:1", "b.py:1"]
    cached = {x.name.split(".")[1] for x in project.root.rglob("hook.*.pyc")}
    assert cached == {"cpython-" + version.replace(".", "")}


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --no-cache .",
        "ruff format --no-cache --check .claude/hooks",
        "black --check .claude",
        "flake8 --max-line-length=88 --extend-ignore=E203 .claude",
    ],
)
def test_default_linters_pass(project, command):
    done = project.sh(command, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "No Python files" not in done.stderr


def test_modules_import_in_one_direction():
    for rank, name in enumerate(LAYERS):
        tree = ast.parse((PACKAGE / f"{name}.py").read_text())
        tree.body = [node for node in tree.body if not isinstance(node, ast.If)]
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                used = {node.module, *(x.name for x in node.names if not node.module)}
                assert not used & set(LAYERS[rank:]), name


def test_the_demo_plays_to_its_end():
    env = {**os.environ, "PYTHONPATH": str(TEMPLATE / "tests")}
    output = run(sys.executable, "-B", TEMPLATE / "demo/story.py", env=env).stdout
    assert "scripted" in output
    assert "Never divide without handling a zero divisor." in output
    assert output.count("pay.py:4: Never swallow") == 4
