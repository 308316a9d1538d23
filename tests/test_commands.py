"""`must-run` and `deny-command`: how the work was done."""

import pytest

from stop_hook import shell

MUST = "- Test it.\n  - files: `*.py`\n  - must-run: `sh check`\n"
DENY = "- Use pnpm.\n  - deny-command: `\\bnpm (install|i|add)\\b`\n"


@pytest.mark.parametrize(
    ("command", "wanted", "ran"),
    [
        ("pytest", "pytest", True),
        ("cd api && CI=1 uv run pytest -q 2>&1 | tail -5", "pytest", True),
        (".venv/bin/python -m pytest", "pytest", True),
        ("(cd a; .venv/bin/pytest)", "pytest", True),
        ("make   test", "make test", True),
        ("make \\\n  lint && make test", "make test", True),
        ("make lint && make test", "make lint && make test", True),
        ('pytest -k "a b"', 'pytest -k "a b"', True),
        ("git diff --check", "git diff --check", True),
        ("make lint", "make lint && make test", False),
        ("make test-fast", "make test", False),
        ("echo pytest", "pytest", False),
        ("python -c 'pytest'", "pytest", False),
        ("ls # pytest", "pytest", False),
        ("cat > run <<EOF\npytest\nEOF", "pytest", False),
        ("grep -r pytest .", "pytest", False),
        ("pip install pytest", "pytest", False),
        ("pytest --version", "pytest", False),
        ("command -v pytest", "pytest", False),
        ("vim pytest.ini", "pytest", False),
        ("true || pytest", "pytest", False),
        ("pytest &", "pytest", False),
        ("(pytest > log 2>&1) &", "pytest", False),
        ("pytest -k add", "pytest", True),
        ("uv run --with pytest pytest", "pytest", True),
        ("uv run --with pytest python x.py", "pytest", False),
        ("npm run test:e2e", "npm run test", False),
        ("chmod +x ./check.sh", "./check.sh", False),
    ],
)
def test_what_counts_as_running(command, wanted, ran):
    assert shell.runs(command, wanted)[0] == ran


@pytest.mark.parametrize(
    ("commands", "owed"),
    [
        ([], "has not run"),
        (["sh check"], None),
        (["sh check", "echo 1 > notes.txt"], None),
        (["echo 'x = 2' > a.py && sh check; echo done"], None),
        (["touch fail; sh check"], "failed"),
        (["sh check", "touch fail; sh check"], "failed"),
        (["touch fail; sh check", "rm fail; sh check"], None),
        (["sh check", "echo 'x = 2' > a.py"], "has not run"),
        (["sh check && echo 'x = 2' > a.py"], "has not run"),
        (["sh check", "rm old.py"], "has not run"),
        (["rm old.py", "sh check", "echo 1 > notes.txt"], None),
        (["echo 'x = 2' > a.py && sh check && date"], None),
        (["sh check && echo 'x = 2' | tee a.py"], "has not run"),
    ],
)
def test_must_run(project, commands, owed):
    project.use_list(MUST)
    project.commit({"check": "echo >> ../runs; test ! -e fail", "old.py": "o = 1\n"})
    session = project.session()
    session.write("a.py", "x = 1\n")
    for command in commands:
        session.bash(command, check=False)
    answer = session.stop()
    assert answer.places == (["a.py:1"] if owed else [])
    assert not owed or (owed in answer.reason and "`sh check`" in answer.reason)
    runs = project.root.parent / "runs"
    assert len(runs.read_text() if commands else "") == str(commands).count("sh check")
    assert runs.exists() == bool(commands)


def test_a_run_in_the_background_has_no_known_end(project):
    project.use_list(MUST)
    session = project.session()
    session.write("a.py", "x = 1\n")
    session.bash("sh check || true", run_in_background=True)
    assert session.stop().places == ["a.py:1"]


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("npm install left-pad", True),
        ("cd web && npm \\\n i", True),
        ('echo "$(npm install)"', True),
        ("pnpm install", False),
        ('grep "npm install" docs', False),
        ("git commit -m 'drop npm install'", False),
        ("git commit -m \"$(cat <<'EOF'\nDon't npm install\nEOF\n)\"", False),
        ("ls # npm install", False),
    ],
)
def test_deny_command(project, command, denied):
    project.use_list(DENY)
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    reason = project.session().send("PreToolUse", **call).reason
    assert ("Use pnpm. [use-pnpm]" in reason) == denied


def test_the_same_command_again_asks_the_user(project):
    project.use_list(DENY)
    session = project.session()

    def verdict(command):
        return session.bash(command)["hookSpecificOutput"]["permissionDecision"]

    assert [verdict(f"npm i {name}") for name in "aba"] == ["deny", "deny", "ask"]
    assert session.stop() == {}
    session.prompt()
    assert verdict("npm i a") == "deny"
