"""A project that was made and used with 1.0.0 is whole after the upgrade.

The fixture holds what its user stored, with "dot-" for each leading dot. The
code of 1.0.0 comes from this repo's history.
"""

import json
import shutil
from types import SimpleNamespace

import pytest
from install_support import LIST, PACKAGE, SETTINGS, SLUG, install, snapshot

from support import TEMPLATE, Project, first_release, places

FIXTURE = TEMPLATE / "tests/fixtures/first-release"
OWN = ["ask-before-you-change", "money", "keep-audit-calls", "test-till-after-any"]
OWN += ["use-pnpm-not-npm", "rounded-far-too-early", "mine", "py-debugger"]


def entries(project):
    done = project.cli("list", "--json")
    assert not done.stderr
    return {row["id"]: row for row in json.loads(done.stdout)}


def contents(folder):
    return {path: state[0] for path, state in snapshot(folder).items()}


def edit_as_then(session, path, content):
    """1.0.0 heard of an edit only before it."""
    arguments = {"file_path": str(session.cwd / path), "content": content}
    session.send("PreToolUse", tool_name="Write", tool_input=arguments)
    session.project.write(path, content)


@pytest.fixture
def upgraded(tmp_path):
    project = Project(tmp_path / "shop")
    shutil.copytree(first_release(tmp_path / "old") / SLUG, project.root)
    for file in filter(lambda path: path.is_file(), FIXTURE.rglob("*")):
        name = file.relative_to(FIXTURE).as_posix().replace("dot-", ".")
        project.write(name, file.read_bytes())
    project.sh("git init -q")
    project.commit({"check": "true\n", "till.py": ""})
    project.sh("pre-commit install")

    session = project.session()
    edit_as_then(session, "a.py", "float(price)\n")
    assert session.stop().places == ["a.py:1"]
    edit_as_then(session, "a.py", "x = 1\n")
    assert session.stop() == {}
    session.prompt()
    edit_as_then(session, "half.py", "y = 1\n")

    then = SimpleNamespace(entries=entries(project), files=snapshot(project.root))
    assert "from 1.0.0 to" in install(project)
    return SimpleNamespace(project=project, session=session, then=then)


def test_what_the_user_stored_is_whole(upgraded):
    project, then = upgraded.project, upgraded.then
    now, files = entries(project), snapshot(project.root)
    for name in OWN:
        for field in ("title", "kind", "file", "caught", "last"):
            assert now[name][field] == then.entries[name][field], (name, field)
        assert now[name].keys() >= then.entries[name].keys()
        for key, values in then.entries[name]["keys"].items():
            assert now[name]["keys"][key][: len(values)] == values, (name, key)
    assert now["money"]["caught"] == 1
    assert "py-utcnow" not in now
    for path in (".claude/mistakes.local.md", "tasks/lessons.md"):
        assert files[path] == then.files[path]
    own_section = then.files[LIST][0].partition(b"## This project")[2]
    assert files[LIST][0].endswith(own_section)
    settings = json.loads(project.read(SETTINGS))
    assert settings["model"] == "opus"
    assert settings["hooks"]["Stop"][0]["hooks"][0]["command"] == "true my-own-handler"


def test_nothing_old_is_left_and_a_second_run_changes_nothing(upgraded, rendered):
    project = upgraded.project
    assert contents(project.root / PACKAGE) == contents(rendered / PACKAGE)
    assert not list(project.root.rglob("*.bak"))
    hooks = json.loads(project.read(SETTINGS))["hooks"]
    del hooks["Stop"][0]
    assert hooks == json.loads((rendered / SETTINGS).read_text())["hooks"]
    files = snapshot(project.root)
    assert "up to date" in install(project)
    assert snapshot(project.root) == files


def test_a_turn_in_progress_is_reviewed_and_the_next_is_exact(upgraded):
    session = upgraded.session
    answer = session.stop()
    assert "Ask before you change a price." in answer.reason
    assert "not every change can be seen" in answer.notice
    assert session.stop() == {}
    session.prompt()
    assert "Use pnpm" in session.bash("npm install").reason
    session.write("till.py", "print(float(price))\n")
    reason = session.stop().reason
    assert all(f"[{name}]" in reason for name in ("money", "mine", OWN[3]))


def test_each_command_of_the_old_manual_works(upgraded):
    project = upgraded.project
    project.commit()
    project.sh("git update-ref refs/remotes/origin/main HEAD")
    project.write("b.py", "float(price)\n")
    project.sh("git add b.py")
    for mode in ("", "--staged", "--since origin/main", "--all", "b.py"):
        done = project.cli("check", *mode.split())
        assert (done.returncode, places(done.stdout)) == (1, ["b.py:1"]), mode
    (row,) = json.loads(project.cli("check", "--format", "json").stdout)
    assert list(row) == ["path", "line", "id", "title", "entry"]
    assert project.cli("check", "--format", "github").stdout.startswith("::error ")
    assert places(project.sh("git commit -m x", check=False).stderr) == ["b.py:1"]
    options = [
        "--files",
        "*.py",
        "--in",
        "code",
        "--forbid",
        "zzz",
        "--bad",
        "zzz",
        "--good",
        "z",
        "--id",
        "z",
    ]
    assert project.cli("add", "No zzz.", *options).returncode == 0
    assert project.cli("add", "--local", "Just for me.").returncode == 0
    done = project.cli("doctor")
    assert done.returncode == 0, done.stdout
