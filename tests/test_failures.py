"""Never trapped, never silent, and private."""

import json
import os
import random
import shutil
import stat
import sys
from pathlib import Path

import pytest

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
    session = project.session(XDG_STATE_HOME=str(tmp_path / "file"))
    assert "cannot write to" in session.greeting.notice
    assert "No npm." in session.bash("npm i").reason
    session.write("a.py", BAD)
    first = session.stop()
    assert "Think." in first.reason
    assert "cannot write to" in first.notice
    assert not session.stop().reason
    assert blocks(session, stop_hook_active=None) == 0


@pytest.mark.parametrize("garbage", [b"", b"\xff\0junk\n", b"[]\n"])
@pytest.mark.parametrize("name", ["journal", "base-", "file-", "list", "cache", ""])
def test_corrupt_state(project, name, garbage):
    session = project.session()
    session.write("a.py", BAD)
    session.bash("echo 'breakpoint()' > b.py")
    answers = []
    for _ in range(3):
        for file in state().rglob(f"{name}*"):
            if file.is_file():
                file.write_bytes(garbage)
        answers.append(session.stop())
    assert [bool(answer.reason) for answer in answers] == [True, bool(name), False]
    assert bool(answers[0].places) == bool(name)
    if name != "cache" and (name, garbage) != ("journal", b""):
        assert "damaged" in answers[0].notice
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
        (".claude/hooks/stop_hook/review.py", "review"),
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
    session.bash("true")
    session.write("a.py", BAD)
    answer = session.stop()
    assert answer.places == ["a.py:1"]
    assert "bad config" in answer.notice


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
    assert "not checked: " in done.stderr


def test_state_is_private_and_keeps_no_content(project, tmp_path):
    project.write("dirty.py", BAD)
    session = project.session()
    session.common["session_id"] = f"../../../../../../../..{tmp_path}/escape"
    session.write("dirty.py", BAD + "x = 1\n")
    session.bash("echo marker-in-a-file")

    def holders():
        found = filter(Path.is_file, state().rglob("*"))
        return [file for file in found if b"marker-in-a-file" in file.read_bytes()]

    assert len(holders()) == 3
    for path in [state(), *state().rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) in (0o600, 0o700)
    assert blocks(session) == 1
    assert not holders()
    assert not (tmp_path / "escape").exists()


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
            if dice.random() < 0.15:
                text = dice.choice([text[:40], "", "[]", "null", "[" * 9999])
            blocked += bool(session.send_text(command, text).reason)
            project.write(f"{turn}.py", BAD * dice.randint(1, 3))
        assert blocked <= 2
        assert blocks(session) <= 2 - blocked
