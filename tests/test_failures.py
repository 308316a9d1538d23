"""Never trapped, never silent, and private."""

import json
import os
import random
import shutil
import stat
import sys
import time
from pathlib import Path

import pytest

from stop_hook import store
from stop_hook.errors import Problem
from support import Project, find_python

BAD = "breakpoint()  # marker-in-a-file\n"


def state():
    return Path.home() / ".local/state/stop-hook-template"


def blocks(session, **fields):
    """How many of six Stops in a row are blocked."""
    return sum(bool(session.stop(**fields).reason) for _ in range(6))


@pytest.mark.parametrize(
    "fields",
    [
        {"stop_hook_active": True},
        {"stop_hook_active": False},
        {"stop_hook_active": None},
        {"stop_hook_active": None, "loop_count": 0},
        {"permission_mode": "plan"},
        {"background_tasks": [{"id": "b"}]},
    ],
)
@pytest.mark.parametrize("prompt_id", [True, False])
def test_two_blocks_in_each_turn_whatever_the_client_says(project, fields, prompt_id):
    session = project.session()
    for name in ("a.py", "b.py"):
        session.prompt()
        if not prompt_id:
            del session.common["prompt_id"]
            session.stop()
        session.write(name, BAD)
        assert blocks(session, **fields) == 2


def test_another_hook_cannot_restart_our_count(project):
    session = project.session()
    session.write("a.py", BAD)
    assert blocks(session) == 2
    session.write("b.py", BAD)
    answer = session.stop(stop_hook_active=True)
    assert not answer.reason
    assert "b.py:1" in answer.notice


def test_unwritable_state_falls_back_to_one_review(project, tmp_path):
    project.use_list("- Think.\n- No npm.\n  - deny-command: `npm`\n")
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file")
    session = project.session(XDG_STATE_HOME=nowhere, TMPDIR=nowhere)
    assert "cannot write to" in session.greeting.notice
    assert "No npm." in session.bash("npm i").reason
    session.write("a.py", BAD)
    first = session.stop()
    assert "Think." in first.reason
    assert "cannot write to" in first.notice
    assert not session.stop().reason
    assert blocks(session, stop_hook_active=None) == 0


def test_with_a_read_only_home_the_notes_go_to_a_private_temporary_folder(
    project, tmp_path
):
    (Path.home() / ".local").touch()
    (tmp_path / "tmp").mkdir()
    session = project.session(TMPDIR=str(tmp_path / "tmp"))
    session.bash("echo 'breakpoint()' > a.py")
    answer = session.stop()
    assert (answer.places, answer.notice) == (["a.py:1"], "")
    (folder,) = (tmp_path / "tmp").iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.parametrize("garbage", [b"", b"\xff\0junk\n", b"[]\n"])
@pytest.mark.parametrize(
    ("name", "found", "told"),
    [
        ("journal", [], "damaged"),
        ("snapshot-", ["a.py:1"], "damaged"),
        ("copy-", ["b.py:1"], "not checked in a.py"),
        ("list", ["a.py:1", "b.py:1"], ""),
        ("rounds", ["a.py:1", "b.py:1"], ""),
        ("calls", ["a.py:1", "b.py:1"], ""),
        ("*cpython", ["a.py:1", "b.py:1"], ""),
        ("", [], "damaged"),
    ],
)
def test_corrupt_state(project, name, found, told, garbage):
    session = project.session()
    session.write("a.py", BAD)
    session.bash("echo 'breakpoint()' > b.py")
    answers = []
    for _ in range(3):
        for file in state().rglob(f"{name}*"):
            if file.is_file():
                file.write_bytes(garbage)
        answers.append(session.stop())
    assert answers[0].places == found
    assert told in answers[0].notice
    assert not answers[2].reason
    session.prompt()
    session.write("c.py", BAD)
    assert session.stop().places == ["c.py:1"]


def test_state_that_keeps_vanishing(project):
    session = project.session()
    for expected in (True, False, False):
        shutil.rmtree(state())
        assert bool(session.stop(stop_hook_active=not expected).reason) == expected


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (".claude/hooks/mistakes.py", "mistakes.py is missing"),
        (".claude/hooks/stop_hook/hook.py", "stop_hook is damaged"),
        (".claude/hooks/stop_hook/answers/stop.py", "cannot import name 'stop'"),
        (".claude/mistakes.md", ".claude/mistakes.md is missing"),
    ],
)
def test_a_missing_part_is_named(project, path, cause):
    (project.root / path).unlink()
    session = project.session()
    assert session.bash("echo 1 > a.py") == {}
    answer = session.stop()
    assert not answer.reason
    assert cause in answer.notice
    assert "\n" not in answer.notice


@pytest.mark.parametrize("python", [True, False])
def test_a_python3_that_exits_49(project, tmp_path, python):
    settings = project.read(".claude/settings.json")
    project.write(".claude/settings.json", settings.replace("/usr/bin/", "/none/"))
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "python3").write_text("#!/bin/sh\necho Not found >&2; exit 49\n")
    (folder / "python3").chmod(0o755)
    for name in ("sh", "git"):
        (folder / name).symlink_to(shutil.which(name))
    if python:
        (folder / "python").symlink_to(os.path.realpath(sys.executable))
    session = project.session(PATH=str(folder))
    session.write("a.py", BAD)
    answer = session.stop()
    assert answer.places == ["a.py:1"] * python
    assert ("no working Python 3.9+" in answer.notice) != python


def test_git_that_fails_is_named_and_edits_are_still_checked(project):
    project.write(".git/config", "not a config")
    session = project.session()
    session.bash("touch made")
    session.write("a.py", BAD)
    answer = session.stop()
    assert answer.places == ["a.py:1"]
    assert "bad config" in answer.notice


def test_a_crash_leaves_its_traceback_and_the_notice_says_where(project):
    path = ".claude/hooks/stop_hook/answers/stop.py"
    project.write(path, project.read(path) + "1 / 0\n")
    session = project.session()
    session.write("a.py", BAD)
    log = Path(session.stop().notice.rpartition("The traceback is in ")[2])
    assert log.is_relative_to(state())
    assert "answers/stop.py" in log.read_text()


def test_the_deadline_ends_a_stop_that_waits_for_git(project, tmp_path):
    path = ".claude/hooks/stop_hook/hook.py"
    project.commit({path: project.read(path).replace("SECONDS = 45", "SECONDS = 2")})
    slow = tmp_path / "git"
    slow.write_text(f"#!/bin/sh\necho >> '{tmp_path}/calls'; exec sleep 100\n")
    slow.chmod(0o755)
    session = project.session()
    session.bash("true")
    session.write("a.py", BAD)
    session.env["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
    answer = session.stop()
    assert (answer.reason, "it took over 2 seconds" in answer.notice) == ("", True)
    assert (tmp_path / "calls").read_text() == "\n"


def test_a_pattern_that_only_a_newer_python_compiles_costs_only_itself(project):
    old = find_python("3.9") or pytest.skip("Python 3.9 was not found")
    project.use_list("- New.\n  - forbid: `break\\w*+`\n- Old.\n  - forbid: `break`\n")
    time.sleep(0.1)  # A list that has only just changed is not cached.
    session = project.session()
    session.write("a.py", BAD)
    command = session.handler("Stop").replace("/usr/bin/python3", old)
    event = {**session.common, "hook_event_name": "Stop", "stop_hook_active": False}
    answer = session.send_text(command, json.dumps(event))
    assert "a.py:1: Old." in answer.reason
    assert "not a valid regex" in answer.notice


def test_a_broken_entry_is_named_and_reviewed_as_prose(project):
    project.use_list("- One.\n  - forbid: `(`\n- Two.\n  - forbid: `break`\n")
    session = project.session()
    assert ".claude/mistakes.md:2: forbid: not a valid" in session.greeting.notice
    session.write("a.py", BAD)
    answer = session.stop()
    assert (answer.places, "- One." in answer.reason) == (["a.py:1"], True)
    assert ".claude/mistakes.md:2:" in answer.notice


def test_a_pattern_that_runs_away_is_stopped(project):
    slow = "- Slow.\n  - forbid: `(\\w+\\s*)+=`\n  - deny-command: `(\\w+\\s*)+=`\n"
    project.use_list(slow + "- Two.\n  - forbid: `break`\n  - deny-command: `rm`\n")
    session = project.session()
    words = "an ordinary line of words with nothing special in it, = 1\n"
    session.write("a.py", words + BAD)
    answer = session.stop()
    assert (answer.places, "- Slow." in answer.reason) == (["a.py:2"], True)
    assert "[slow] ran too long" in answer.notice
    answer = session.bash(f"rm {words}")
    assert "Two." in answer.reason
    assert "[slow] ran too long" in answer.notice


def test_a_file_past_the_limit_is_named_and_the_rest_is_checked(project):
    session = project.session()
    session.write("big.py", "x = 1\n" * 900_000)
    session.write("a.py", BAD)
    answer = session.stop()
    assert answer.places == ["a.py:1"]
    assert "not checked in big.py" in answer.notice


def test_past_the_size_of_a_change_the_small_files_are_still_checked(project):
    session = project.session()
    for size, name in enumerate("abcde", 4_500_000):
        session.write(f"{name}.py", f"# {name * size}\n")
    session.write("z.py", BAD)
    answer = session.stop()
    project.sh("git add .")
    done = project.cli("check", "--staged")
    assert (answer.places, done.returncode) == (["z.py:1"], 1)
    assert "not checked in e.py:" in answer.notice
    assert "not checked in e.py:" in done.stderr


def holders():
    found = filter(Path.is_file, state().rglob("*"))
    return [file for file in found if b"marker-in-a-file" in file.read_bytes()]


def test_state_is_private_and_keeps_no_content(project, tmp_path):
    project.write("dirty.py", BAD)
    session = project.session()
    session.common["session_id"] = f"../../../../../../../..{tmp_path}/escape"
    session.write("dirty.py", BAD + "x = 1\n")
    session.bash("echo marker-in-a-file")
    assert holders()
    for path in [state(), *state().rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) in (0o600, 0o700)
    assert blocks(session) == 1
    assert not holders()
    assert not (tmp_path / "escape").exists()


def test_a_state_folder_that_others_can_read_is_made_private(project):
    state().mkdir(parents=True)
    state().chmod(0o755)
    project.session()
    assert stat.S_IMODE(state().stat().st_mode) == 0o700


def test_a_state_folder_that_another_user_owns_is_refused(monkeypatch):
    state().mkdir(parents=True)
    monkeypatch.setattr(os, "getuid", lambda: state().stat().st_uid + 1)
    with pytest.raises(Problem, match="belongs to another user"):
        store.base()


def test_the_hook_downloads_nothing_in_a_partial_clone(project, tmp_path):
    project.sh("git config uploadpack.allowFilter true; git checkout -qb side")
    project.commit({"a.py": "only_on_the_branch = 1\n"})
    project.sh(
        'git checkout -q main; git clone -q --filter=blob:none "file://$PWD" ../c'
    )
    clone = Project(tmp_path / "c")
    packs = set(clone.root.glob(".git/objects/pack/*"))
    session = clone.session()
    session.bash("git status; echo 'breakpoint()' > a.py")
    answer = session.stop()
    assert (answer.places, answer.notice) == (["a.py:1"], "")
    assert set(clone.root.glob(".git/objects/pack/*")) == packs


def test_nothing_is_kept_of_an_ignored_file(project):
    project.commit({".gitignore": ".env\n"})
    project.write(".env", BAD)
    session = project.session()
    session.bash("cat .env")
    assert session.write(".env", BAD * 2) == {}
    assert not holders()


def test_the_notes_go_when_the_session_ends(project):
    session = project.session()
    session.write("a.py", BAD)
    assert holders()
    assert session.send("SessionEnd") == {}
    assert not list(state().glob("*/sessions/*"))


def test_what_an_abandoned_session_left_is_swept(project):
    project.session().write("a.py", BAD)
    (old,) = state().glob("*/sessions/*/turn")
    os.utime(old, (0, old.stat().st_mtime - 2 * 86400))
    live = project.session()
    live.write("b.py", BAD)
    project.session()
    assert not old.exists()
    assert live.stop().places == ["b.py:1"]


@pytest.mark.parametrize("seed", range(4))
def test_random_and_malformed_events(project, seed):
    """`send_text` itself insists on exit 0 and on JSON or nothing."""
    dice = random.Random(seed)
    junk = [None, "", 0, 7, True, False, [], [1], {}, {"a": 1}, "\0", "\ud800", "../.."]
    session = project.session(MISTAKES_REVIEW=dice.choice(["changes", "always"]))
    command = session.handler("Stop")
    for turn in range(3):
        session.prompt()
        session.write(f"{turn}.py", BAD)
        blocked = 0
        for _ in range(25):
            event = {
                "hook_event_name": dice.choice(
                    ["Stop", "Stop", "PreToolUse", "PostToolUse", "SessionStart"]
                ),
                "tool_name": dice.choice(["Bash", "Write", "StructuredOutput"]),
                "tool_input": {"command": "ls", "file_path": f"{turn}.py"},
                "stop_hook_active": dice.random() < 0.5,
                "cwd": str(project.root),
            }
            holder = dice.choice([event, event["tool_input"]])
            extra = ["background_tasks", "loop_count", "tool_response", "agent_id"]
            holder[dice.choice([*holder, *extra])] = dice.choice(junk)
            text = json.dumps({**session.common, **event})
            is_event = dice.random() > 0.15
            if not is_event:
                text = dice.choice([text[:40], "", "[]", "null", "[" * 9999])
            answer = session.send_text(command, text)
            assert ("hook failed" in answer.notice) != is_event, text
            assert "Traceback" not in answer.notice.title()
            blocked += bool(answer.reason)
        assert blocked + blocks(session) == 2
