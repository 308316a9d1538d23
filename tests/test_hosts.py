"""Other agents' events: replayed from their real clients, or as documented."""

import json
import random
import re

import agents
import pytest
from agents import scenes

from installer.agents import shipped
from installer.settings import matcher
from stop_hook import events, hosts
from stop_hook.events import BACKGROUND, FAILED, PASSED, UNKNOWN
from stop_hook.hosts import wiring
from support import run

BAD = "breakpoint()\n"


def recording(agent, name):
    text = (agents.HERE / "payloads" / f"{agent}-{name}.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()]


def send(project, agent, event, text):
    hooks = json.loads(shipped(scenes.wiring_of(agent)))["hooks"]
    command = hooks[event][0]["hooks"][0]["command"]
    output = run("sh", "-c", command, cwd=project.root, input=text).stdout
    return json.loads(output or "{}")


def interruption(answer):
    """Why an answer holds the turn or denies a command, if it does."""
    specific = answer.get("hookSpecificOutput", {})
    return answer.get("reason") or specific.get("permissionDecisionReason")


@pytest.mark.parametrize("name", scenes.SCENES)
@pytest.mark.parametrize("agent", scenes.AGENTS)
def test_a_recorded_session(project, tmp_path, agent, name):
    project.commit(scenes.FILES)
    transcript, written, answers = tmp_path / "transcript", {}, []
    for row in recording(agent, name):
        for path, content in row["files"].items() - written.items():
            project.write(path, content)
        written = row["files"]
        transcript.write_text("\n".join(row.get("transcript", [])))
        text = json.dumps(row["payload"]).replace('"/repo', f'"{project.root}')
        text = text.replace('"/transcript"', f'"{transcript}"')
        answers.append(send(project, agent, row["payload"]["hook_event_name"], text))
    found = list(filter(None, map(interruption, answers)))
    assert len(found) == len(scenes.SCENES[name].interruptions), found
    for words, reason in zip(scenes.SCENES[name].interruptions, found):
        assert words in reason
    assert "hook failed" not in str(answers)
    assert ("'ask'" in str(answers)) == (name == "denied" and "copilot" in agent)


def test_a_turn_in_cursor(project):
    project.commit(scenes.FILES)

    def cursor(event, name, **fields):
        payload = {"conversation_id": "c", "generation_id": str(random.random())}
        payload.update(hook_event_name=name, cursor_version="3", **fields)
        return send(project, "cursor", event, "\ufeff" + json.dumps(payload))

    assert "divide" in cursor("SessionStart", "sessionStart")["additional_context"]
    edit = {"tool_name": "Write", "tool_input": {"file_path": f"{project.root}/a.py"}}
    assert cursor("PreToolUse", "preToolUse", **edit) == {}
    project.write("a.py", BAD)
    told = cursor("PostToolUse", "postToolUse", **edit)
    assert "a.py:1" in told["additional_context"]
    install = {"tool_name": "Shell", "tool_input": {"command": "npm install x"}}
    for _ in range(2):
        denial = cursor("PreToolUse", "preToolUse", **install)
        assert denial["permission"] == "deny"
        assert denial["agent_message"].endswith("[pnpm]\n" + hosts.common.NO_ASKING)
    assert cursor("Stop", "stop", status="aborted", loop_count=0) == {}
    for loops in (0, 1):
        held = cursor("Stop", "stop", status="completed", loop_count=loops)
        assert "a.py:1" in held["followup_message"]
        prompt = held["followup_message"]
        assert cursor("UserPromptSubmit", "beforeSubmitPrompt", prompt=prompt) == {}
    assert cursor("Stop", "stop", status="completed", loop_count=2) == {}


@pytest.mark.parametrize(
    ("name", "session"),
    [("hookEventName", "sessionId"), ("hook_event_name", "session_id")],
)
def test_a_turn_in_vs_code(project, name, session):
    project.commit(scenes.FILES)

    def code(event, **fields):
        payload = {name: event, session: "s", "cwd": str(project.root), **fields}
        payload.update(timestamp="2026-02-09T10:30:00.000Z", transcript_path="/t")
        return send(project, "vscode", event, json.dumps(payload))

    assert "divide" in code("SessionStart")["hookSpecificOutput"]["additionalContext"]
    read = {"tool_name": "read_file", "tool_input": {"filePath": "mine.py"}}
    code("PreToolUse", **read)
    project.write("mine.py", BAD)
    code("PostToolUse", **read)
    assert code("Stop", stop_hook_active=False) == {}
    edit = {"tool_name": "editFiles", "tool_input": {"files": ["a.py"]}}
    code("PreToolUse", **edit)
    project.write("a.py", BAD)
    code("PostToolUse", **edit)
    held = code("Stop", stop_hook_active=False)["hookSpecificOutput"]
    assert (held["hookEventName"], held["decision"]) == ("Stop", "block")
    assert re.findall(r"\w+\.py:1", held["reason"]) == ["a.py:1"]


def parsed(payload):
    return hosts.parse(json.dumps(payload).encode())[1]


def copilot(output):
    payload = {"hook_event_name": "PostToolUse", "timestamp": "t", "tool_name": "Bash"}
    return {**payload, "tool_result": {"text_result_for_llm": output}}


def gemini(output):
    payload = {"hook_event_name": "AfterTool", "tool_name": "run_shell_command"}
    content = f"<untrusted_context>\n{output}\n</untrusted_context>"
    return {**payload, "timestamp": "t", "tool_response": {"llmContent": content}}


def cursor(output):
    payload = {"hook_event_name": "postToolUse", "conversation_id": "c"}
    return {**payload, "tool_name": "Shell", "tool_output": output}


def vs_code(tool, **arguments):
    payload = {"hookEventName": "PostToolUse", "tool_response": "exit code 0"}
    return {**payload, "tool_name": tool, "tool_input": arguments}


@pytest.mark.parametrize(
    ("payload", "outcome"),
    [
        (copilot("ok\n<shellId: 0 completed with exit code 0>"), PASSED),
        (copilot("<a with exit code 0>\n<shellId: 1 exited with exit code 3>"), FAILED),
        (copilot("<a with exit code 0>\nand then it was cut short"), UNKNOWN),
        (copilot("<command started in background with shellId: 2>"), BACKGROUND),
        (copilot("<command with shellId: 0 is still running after 30 s.>"), BACKGROUND),
        (gemini("Output: ok\nProcess Group PGID: 7"), PASSED),
        (gemini("Output: no\nExit Code: 3\nProcess Group PGID: 7"), FAILED),
        (gemini("Output: (empty)\nSignal: 9\nProcess Group PGID: 7"), FAILED),
        (
            gemini(
                "Output: a\nExit Code: 1\nBackground PIDs: 8\nProcess Group PGID: 7"
            ),
            FAILED,
        ),
        (gemini("Command moved to background (PID: 7). Output hidden."), BACKGROUND),
        (gemini("Command was cancelled.\nProcess Group PGID: 7"), UNKNOWN),
        (gemini("A summary of the output."), UNKNOWN),
        (cursor('{"exitCode": 0}'), PASSED),
        (cursor('{"exitCode": 2}'), FAILED),
        (cursor("All tests passed"), UNKNOWN),
        (vs_code("run_in_terminal", command="make"), UNKNOWN),
        (vs_code("run_in_terminal", command="make", isBackground=True), BACKGROUND),
    ],
)
def test_only_a_reported_success_is_a_pass(payload, outcome):
    assert parsed(payload).outcome == outcome


def test_an_mcp_tool_in_copilot_may_write_but_is_no_command():
    payload = {**copilot("ok"), "tool_name": "db-run", "tool_input": {"command": "x"}}
    assert wiring.covers(matcher(wiring.CLAUDE.events["PostToolUse"]), "db-run")
    assert parsed(payload).command == ""


def status(call, code):
    return json.dumps({"payload": {"item": {"id": call, "exit_code": code}}})


@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        ([status("mine", 0), status("other", 1)], PASSED),
        ([status("mine", 3), status("other", 0)], FAILED),
        ([status("mine", 0), '{"exit_code": 1, "half writ'], PASSED),
        ([status("other", 0)], UNKNOWN),
        ([status("mine", None)], UNKNOWN),
        (['["exit_code"]'], UNKNOWN),
        (None, UNKNOWN),
    ],
)
def test_an_exit_status_in_a_codex_transcript(tmp_path, lines, outcome):
    if lines:
        (tmp_path / "log").write_text("\n".join(lines))
    payload = {"hook_event_name": "PostToolUse", "turn_id": "t", "tool_name": "Bash"}
    payload.update(tool_use_id="mine", transcript_path=str(tmp_path / "log"))
    assert parsed(payload).outcome == outcome


PATCH = (
    "*** Begin Patch\r\n*** Update File: a b.py\r\n*** Move to: c.py\r\n@@\r\n"
    "+*** Add File: text\r\n*** Delete File: d.py\r\n*** End Patch"
)


@pytest.mark.parametrize(
    ("payload", "paths"),
    [
        (vs_code("apply_patch", input=PATCH), ["a b.py", "c.py", "d.py"]),
        (vs_code("create_file", filePath="a"), ["a"]),
        (
            vs_code("multi_replace_string_in_file", replacements=[{"filePath": "b"}]),
            ["b"],
        ),
    ],
)
def test_the_files_of_an_edit(payload, paths):
    event = parsed(payload)
    assert (type(event), event.paths) == (events.EditEnded, paths)


def test_a_field_of_the_wrong_type_never_raises():
    rows = [row for agent in scenes.AGENTS for row in recording(agent, "must-run")]
    payloads = [row["payload"] for row in rows] + [cursor("1"), vs_code("editFiles")]
    for payload in payloads:
        for key in payload:
            for value in (None, 1, "", [], [{}], {}, {"command": 1, "files": 1}):
                host, event = hosts.parse(json.dumps({**payload, key: value}).encode())
                assert isinstance(host.render(event, events.Reply(text="x")), dict)


def test_recordings_hold_no_path_of_the_machine_that_made_them():
    for file in (agents.HERE / "payloads").iterdir():
        assert not re.search("/tmp|/home|/root|/Users", file.read_text()), file.name
