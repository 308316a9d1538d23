"""Whole turns in the real clients and in real PowerShell: `make test-agents`."""

import json
import os
import re
import shlex
import shutil
import sys

import pytest
from install_support import install

import agents
import client
from agents import scenes, shell, write
from client.model import call, say
from support import MACHINE_PATH, run

RECORD = bool(os.environ.get("RECORD"))
PWSH = shutil.which("pwsh", path=MACHINE_PATH)
BAD = "breakpoint()\n"


@pytest.fixture
def wired(project):
    install(project, "_agents=codex,gemini")
    project.commit(scenes.FILES)
    project.sh("chmod +x npm")
    project.commit()
    return project


def change_handlers(project, path, change):
    settings = json.loads(project.read(path))
    for groups in settings["hooks"].values():
        change(groups[0]["hooks"])
    project.commit({path: json.dumps(settings)})


def record(project, agent, name):
    log = agents.HERE / "payloads" / f"{agent}-{name}.jsonl"
    log.write_text("")
    words = [sys.executable, agents.HERE / "record.py", log, project.root]
    # It comes first, since Copilot runs no more handlers after a denial.
    spy = {"type": "command", "command": shlex.join(map(str, words))}
    change_handlers(
        project, scenes.wiring_of(agent).config, lambda ours: ours.insert(0, spy)
    )


def play(agent, folder, script, prompts=("Go",)):
    """Play a session that must use exactly its script."""
    played = agents.play(agent, folder, script, prompts)
    assert len(played.heard) == len(script), (played.heard[1:], played.output)
    assert not any("LASTEXITCODE" in heard for heard in played.heard)
    return played


def interruptions(script, heard):
    """What the model heard when it had finished, or in place of a tool's result."""
    for step, reply in zip(script, heard[1:]):
        sign = r"mistakes.md: \d" if isinstance(step, str) else "Use pnpm."
        if re.search(sign, reply):
            yield reply


@pytest.mark.parametrize("name", scenes.SCENES)
@pytest.mark.parametrize("agent", scenes.AGENTS)
def test_scene(wired, agent, name):
    scene = scenes.SCENES[name]
    if RECORD:
        record(wired, agent, name)
    script = scene.script(agent, wired.root)
    played = play(agent, wired.root, script, scene.prompts)
    assert "Never divide by zero." in played.heard[0]
    found = list(interruptions(script, played.heard))
    assert len(found) == len(scene.interruptions), found
    for words, heard in zip(scene.interruptions, found):
        assert words in heard
    assert not (wired.root / "ran.txt").exists()
    if name == "stubborn":
        assert "a.py:1" in played.heard[1]
    if name == "stubborn" and agent != "codex":  # `codex exec` prints no notice.
        assert "still unfixed: a.py:1" in played.output


@pytest.mark.parametrize("agent", ["copilot", "codex"])
def test_a_session_in_a_subfolder(wired, agent):
    folder = wired.root / "src"
    folder.mkdir()
    script = [write(agent, folder / "a.py", BAD), "Done.", shell(agent, "rm a.py"), "."]
    assert "a.py:1" in play(agent, folder, script).heard[2]


def test_a_copilot_subagent_gets_the_list_and_its_parent_answers_for_it(wired):
    task = {"name": "helper", "description": "Help", "prompt": "Write", "mode": "sync"}
    delegate = "task", {**task, "agent_type": "general-purpose"}
    edit = write("copilot", wired.root / "a.py", BAD)
    script = [delegate, edit, "Written.", "Done.", shell("copilot", "rm a.py"), "Gone."]
    played = play("copilot", wired.root, script)
    assert "Never divide by zero." in played.heard[1]
    assert "a.py:1" in played.heard[4]


def test_a_patch_that_codex_runs_in_its_shell_is_no_command(wired):
    _, patch = write("codex", wired.root / "a.py", f"npm install x\n{BAD}")
    apply = shell("codex", f"apply_patch <<'EOF'\n{patch}EOF")
    script = [apply, "Done.", shell("codex", "rm a.py"), "Gone."]
    assert "a.py:2" in play("codex", wired.root, script).heard[2]


def test_a_slow_check_that_codex_polls_to_its_end_is_a_pass(wired):
    wired.commit({"check.sh": "sleep 3\n"})
    check = shell("codex", "sh check.sh", yield_time_ms=300)
    script = [write("codex", wired.root / "a.sql", "x\n"), check, "POLL", "Done."]
    assert "exited with code 0" in play("codex", wired.root, script).heard[3]


def test_without_the_script_copilot_still_works_and_says_so(wired):
    wired.sh("rm .claude/hooks/mistakes.py")
    played = play("copilot", wired.root, [shell("copilot", "touch a.py"), "Done."])
    assert (wired.root / "a.py").exists()
    assert "the hook cannot start" in played.output


def test_without_the_script_claude_code_says_so(wired):
    wired.sh("rm .claude/hooks/mistakes.py")
    played = client.play(wired.root, ["Go"], [say("Done.")])
    assert "Stop says: mistakes.md: nothing is checked" in json.dumps(played.events)


def test_claude_code_is_held_and_released_through_powershell(wired):
    assert PWSH, "pwsh is not on the PATH"
    change_handlers(
        wired,
        scenes.wiring_of("claude").config,
        lambda ours: ours[0].update(shell="powershell"),
    )
    edit = call("Write", file_path=str(wired.root / "a.py"), content=BAD)
    script = [edit, say("Done."), say("Fixed."), say("No.")]
    played = client.play(wired.root, ["Go"], script, path=f":{os.path.dirname(PWSH)}")
    assert len(played.heard) == len(script)
    assert all("a.py:1" in heard for heard in played.heard[1:])


def in_powershell(command, folder, text=""):
    assert PWSH, "pwsh is not on the PATH"
    env = {**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    flags = ["-NoProfile", "-NonInteractive", "-Command"]
    return run(PWSH, *flags, command, cwd=folder, env=env, input=text).stdout


def handler(project, agent, event):
    hooks = json.loads(project.read(scenes.wiring_of(agent).config))["hooks"]
    return hooks[event][0]["hooks"][0]["command"]


@pytest.mark.parametrize(
    ("agent", "folder"), [("claude", "."), ("gemini", "."), ("codex", "src/deep")]
)
def test_each_launcher_in_powershell(wired, agent, folder):
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "é"})
    command, cwd = handler(wired, agent, "SessionStart"), wired.root / folder
    cwd.mkdir(parents=True, exist_ok=True)
    assert "Never divide by zero." in in_powershell(command, cwd, start)
    wired.sh("rm .claude/hooks/mistakes.py")
    assert "is missing" in json.loads(in_powershell(command, cwd))["systemMessage"]
    assert in_powershell(handler(wired, agent, "SessionEnd"), cwd) == ""


def test_the_launcher_takes_an_event_as_cursor_pipes_it_on_windows(wired):
    start = {"hook_event_name": "sessionStart", "conversation_id": "c"}
    wired.write("event.json", json.dumps(start))
    command = handler(wired, "claude", "SessionStart")
    wrapped = "$OutputEncoding = [System.Text.Encoding]::UTF8; "
    wrapped += f"Get-Content event.json -Raw | & {{ $input | {command} }}"
    answer = json.loads(in_powershell(wrapped, wired.root))
    assert "Never divide by zero." in answer["additional_context"]
