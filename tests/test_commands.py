"""`must-run`, `unless-ran` and `deny-command` in whole turns.

The test_shell files have the tables of command lines.
"""

import pytest

MUST = "- Test it.\n  - files: `*.py`\n  - must-run: `sh check`\n"
DENY = "- Use pnpm.\n  - deny-command: `\\bnpm (install|i|add)\\b`\n"


@pytest.mark.parametrize(
    ("commands", "owed"),
    [
        ([], "has not run"),
        (["sh check"], None),
        (["sh check", "echo 1 > notes.txt"], None),
        (["echo 'x = 2' > a.py && sh check; echo done"], "hid its status"),
        (["touch fail; sh check", "sh check | tail"], "failed, and no later"),
        (["set -o pipefail; sh check | tail"], None),
        (["sh check && test -e missing"], "some command on its line failed"),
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


@pytest.mark.parametrize(
    ("commands", "met"),
    [
        (["sh check", "git stash", "git stash pop"], True),
        (["sh check", "git stash && sh check fail", "git stash pop"], True),
        (["git stash -u", "git stash pop && sh check"], True),
        (["git stash list", "sh check"], True),
        (["git stash && sh check", "git stash pop"], False),
        (["git stash push -m old", "sh check", "git stash apply"], False),
        (["git stash -q && sh check && git stash pop"], False),
    ],
)
def test_a_run_while_the_change_is_stashed_does_not_count(project, commands, met):
    project.use_list(MUST)
    project.commit({"check": 'test -z "$1"', "a.py": "x = 1\n"})
    session = project.session()
    session.write("a.py", "x = 2\n")
    for command in commands:
        session.bash(command, check=False)
    assert session.stop().places == ([] if met else ["a.py:1"])


def test_a_run_in_the_background_is_awaited_and_is_no_proof(project):
    project.use_list(MUST)
    project.commit({"check": "true"})
    session = project.session()
    session.write("a.py", "x = 1\n")
    session.bash("sh check", run_in_background=True)
    task = {"type": "shell", "status": "running", "command": "sh check"}
    assert session.stop(background_tasks=[task]) == {}
    session.prompt()
    answer = session.stop()
    assert answer.places == ["a.py:1"]
    assert "ran in the background" in answer.reason


def test_the_edit_says_how_to_run_it(project):
    project.use_list(MUST)
    told = project.session().write("a.py", "x = 1\n").context
    assert "`set -o pipefail; sh check 2>&1 | tail -40`" in told


def test_an_entry_can_say_where(project):
    project.use_list(MUST.replace("sh check", "cd web && sh check"))
    project.commit({"check": "true", "web/check": "true"})
    session = project.session()
    session.write("a.py", "x = 1\n")
    session.bash("sh check")
    assert "wrong folder" in session.stop().reason
    session.cwd = project.root / "web"
    session.bash("sh check")
    assert session.stop() == {}


@pytest.mark.parametrize(
    ("command", "raised"), [("echo sh check", True), ("sh check | tail", False)]
)
def test_unless_ran(project, command, raised):
    project.use_list("- Try it first.\n  - unless-ran: `sh check`\n")
    project.commit({"check": "false"})
    session = project.session()
    session.write("a.py", "x = 1\n")
    session.bash(command)
    assert ("Try it first." in session.stop().reason) == raised


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("npm install left-pad", True),
        ("bash -c 'cd web && npm i'", True),
        ("echo npm install", False),
        ("git commit -m 'drop npm install'", False),
    ],
)
def test_deny_command(project, command, denied):
    project.use_list(DENY)
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    reason = project.session().send("PreToolUse", **call).reason
    assert ("Use pnpm. [use-pnpm]" in reason) == denied


def test_powershell_has_no_backslash_escape(project):
    project.use_list(DENY)
    command = 'cd "C:\\work\\"; npm i x'
    call = {"tool_name": "PowerShell", "tool_input": {"command": command}}
    assert "[use-pnpm]" in project.session().send("PreToolUse", **call).reason


def test_the_same_command_again_asks_the_user(project):
    project.use_list(DENY)
    session = project.session()

    def verdict(command):
        return session.bash(command)["hookSpecificOutput"]["permissionDecision"]

    assert [verdict(f"npm i {name}") for name in "aba"] == ["deny", "deny", "ask"]
    assert session.stop() == {}
    session.prompt()
    assert verdict("npm i a") == "deny"
