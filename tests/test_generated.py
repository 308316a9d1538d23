"""The generated code, under other Pythons, and the rules that its layout keeps."""

import ast
import os
import re
import sys

import pytest

from support import TEMPLATE, find_python, places, run

# A part may import only from itself and from the parts before it.
LAYERS = """
    errors events rules.model rules.globs scan.model files store git scan rules
    messages turn hosts crash answers hook commands
"""
# What the README beside the code says may open a file, or start a program.
MAY_ACT = {"files", "git", "store", "scan.patterns", "hosts.codex"}
ACTS = re.compile(
    r"\bsubprocess\b|(?<![\w.])open\(|\bos\.(open|system|popen|exec|spawn|posix_spawn"
    r"|remove|unlink|rename|replace|mkdir|makedirs|rmdir|chmod|link|symlink)"
)
NETWORK = {"socket", "ssl", "http", "urllib", "ftplib", "smtplib", "asyncio"}
PACKAGE = TEMPLATE / "{{cookiecutter.project_slug}}/.claude/hooks/stop_hook"


@pytest.mark.parametrize("version", ["3.9", "3.13"])
def test_it_runs_with_nothing_installed(project, version):
    python = find_python(version) or pytest.skip(f"Python {version} was not found")
    settings = project.read(".claude/settings.json")
    settings = settings.replace("/usr/bin/python3 python3 python py", python)
    project.commit({".claude/settings.json": settings})
    session = project.session()
    session.write("a.py", "breakpoint()\n")
    session.bash("git checkout -qb x; cp a.py b.py; git add .")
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


def modules():
    """The runtime's modules: each one's dotted name, and its syntax tree."""
    for path in sorted(PACKAGE.rglob("*.py")):
        yield (
            ".".join(path.relative_to(PACKAGE).with_suffix("").parts),
            ast.parse(path.read_text(encoding="utf-8")),
        )


def layer(name):
    """The rank of a module or of a name in one. -1 for the package's own names."""
    layers = LAYERS.split()
    holders = [x for x in layers if f"{name}.".startswith(f"{x}.")]
    return layers.index(max(holders, key=len)) if holders else -1


def imported(name, tree):
    """What a module takes from the runtime, apart from types for annotations."""
    statements = [node for node in tree.body if not isinstance(node, ast.If)]
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = [*name.split(".")[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*parts, alias.name]) for alias in node.names)


def test_modules_import_in_one_direction():
    backwards = [
        (name, used)
        for name, tree in modules()
        for used in imported(name, tree)
        if name != "__init__" and layer(used) > layer(name)
    ]
    assert backwards == []


def test_only_the_files_that_the_readme_names_act_on_the_machine():
    acting = {name for name, tree in modules() if ACTS.search(ast.unparse(tree))}
    assert {name for name in acting if not name.startswith("commands.")} == MAY_ACT
    readme = (PACKAGE / "README.md").read_text()
    assert all(f"`{name.replace('.', '/')}.py`" in readme for name in MAY_ACT)


def test_nothing_imports_a_network_module():
    for name, tree in modules():
        used = re.findall(r"(?m)^ *(?:import|from) (\w+)", ast.unparse(tree))
        assert NETWORK.isdisjoint(used), name


def test_the_demo_plays_to_its_end():
    env = {**os.environ, "PYTHONPATH": str(TEMPLATE / "tests")}
    output = run(sys.executable, "-B", TEMPLATE / "demo/story.py", env=env).stdout
    assert "scripted" in output
    assert "Never divide without handling a zero divisor." in output
    assert output.count("pay.py:4: Never swallow") == 5
    assert "idempotency key" in output and "Commits judged" in output
