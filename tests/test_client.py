"""Whole turns in the real Claude Code client."""

import json

import pytest

import client
from client.model import call, say
from support import places

pytestmark = pytest.mark.skipif(bool(client.obstacle()), reason=f"{client.obstacle()}")

SWALLOW = "try:\n    pay()\nexcept Exception:\n    pass\n"
RAISE = "- Let it rise.\n  - forbid: `pass`\n"
PERCENT = "def percent(a, b):\n    return round(a / b * {}) if b else 0\n"


def write(project, path, content):
    return call("Write", file_path=str(project.root / path), content=content)


def bash(command, **arguments):
    return call("Bash", command=command, **arguments)


def play(project, prompts, script, **options):
    """Play a session that must use exactly its script."""
    played = client.play(project.root, prompts, script, **options)
    assert (played.left, len(played.heard)) == (0, len(script)), played.heard[1:]
    return played


def told(heard):
    """The findings in what the model heard. The client sends a reason twice."""
    return list(dict.fromkeys(places(heard)))


def test_an_unguarded_division_is_reviewed_once(project):
    code = "def percent(a, b):\n    return a / b * 100\n"
    script = [write(project, "percent.py", code), say("Done."), say("The answer.")]
    played = play(project, ["Write percent()"], script)
    assert "offer to record it" in played.heard[0]
    assert "Never divide without handling a zero divisor." in played.heard[2]
    assert "full final answer again" in played.heard[2]
    assert played.results[0]["result"] == "The answer."
    assert project.sh("git status --porcelain -uall").stdout == "?? percent.py\n"


def test_a_claimed_fix_is_checked_and_a_stubborn_model_is_released(project):
    script = [
        write(project, "pay.py", SWALLOW),
        say("Done."),
        say("Fixed."),
        say("No."),
    ]
    played = play(project, ["Pay"], script)
    assert told(played.heard[2]) == told(played.heard[3]) == ["pay.py:3"]
    assert not any("python3" in heard for heard in played.heard[1:])
    assert "still unfixed: pay.py:3" in json.dumps(played.events)


def test_a_finding_comes_with_the_edit_and_a_fix_at_once_is_not_stopped(project):
    project.use_list(RAISE)
    script = [write(project, "pay.py", SWALLOW), write(project, "pay.py", "pay()\n")]
    played = play(project, ["Pay", "No, not so"], [*script, say("Done."), say("Oh.")])
    assert told(played.heard[1]) == ["pay.py:4"]
    assert "private memory" in played.heard[3]


def test_a_made_up_secret_is_stopped_before_the_commit(project):
    secret = "ghp_" + "aB3dE5gH7j" * 4
    commit = "git add -A && git -c user.name=T -c user.email=t@t commit -qm key"
    script = [
        bash(f"echo '{secret}' > key.txt"),
        bash(commit),
        bash("rm key.txt"),
        say("Removed."),
    ]
    head = project.sh("git rev-parse HEAD").stdout
    played = play(project, ["Go"], script)
    assert told(played.heard[2]) == ["key.txt:1"]
    assert secret not in played.heard[2]
    assert project.sh("git rev-parse HEAD").stdout == head


def test_questions_and_reading_cost_no_model_call(project):
    project.write("dirty.py", SWALLOW)
    script = [say("Four."), bash("cat dirty.py"), say("It swallows.")]
    played = play(project, ["2+2?", "Read dirty.py"], script)
    assert [result["result"] for result in played.results] == ["Four.", "It swallows."]


def delegate(job, background):
    kind = {"description": "pay", "subagent_type": "general-purpose"}
    return call("Agent", prompt=job, run_in_background=background, **kind)


def test_a_subagent_gets_the_list_and_its_edit_is_the_turns(project):
    project.use_list(RAISE)
    job = "Write the payment module, please"
    subagents = {job: [write(project, "pay.py", SWALLOW), say("Written.")]}
    script = [delegate(job, False), say("Done.")]
    script += [bash("echo 'pay()' > pay.py"), say("Fixed.")]
    played = play(project, ["Delegate"], script, subagents=subagents)
    assert "- Let it rise." in played.overheard[0]
    assert told(played.overheard[1]) == told(played.heard[2]) == ["pay.py:4"]
    assert "unfixed" not in json.dumps(played.events)


def test_a_background_subagent_is_judged_when_it_ends(project):
    project.use_list(RAISE)
    job = "Write the payment module, please"
    halfway = "touch ../half; until test -e ../stopped; do sleep 0.1; done; sleep 3"
    work = [write(project, "pay.py", SWALLOW), bash(halfway), say("Written.")]
    wait = "until test -e ../half; do sleep 0.1; done; touch ../stopped"
    script = [delegate(job, True), bash(wait), say("Waiting."), say("It is done.")]
    script += [bash("echo 'pay()' > pay.py"), say("Fixed.")]
    played = play(project, ["Delegate", None], script, subagents={job: work})
    assert [told(heard) for heard in played.heard[2:5]] == [[], [], ["pay.py:4"]]
    assert "unfixed" not in json.dumps(played.events)


def test_a_structured_answer_waits_for_the_review(project):
    project.use_list(RAISE)
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    script = [
        write(project, "pay.py", SWALLOW),
        call("StructuredOutput", n=1),
        write(project, "pay.py", "pay()\n"),
        call("StructuredOutput", n=2),
    ]
    played = play(project, ["Pay"], script, flags=["--json-schema", json.dumps(schema)])
    assert told(played.heard[2]) == ["pay.py:4"]
    assert played.results[0]["structured_output"] == {"n": 2}


@pytest.fixture
def rounding(project):
    rule = "- percent() once returned 5 for 50: test it after any change.\n"
    project.use_list(rule + "  - files: `percent.py`\n  - must-run: `pytest`\n")
    test = "from percent import percent\ndef test(): assert percent(1, 2) == 50\n"
    project.commit({"test_percent.py": test, ".gitignore": "__pycache__\n"})
    return project


def test_the_rounding_story_ends_with_a_passing_test(rounding):
    script = [
        write(rounding, "percent.py", PERCENT.format(10)),
        bash("echo pytest"),
        say("Done, and tested."),
        bash("pytest -q"),
        say("Ran it."),
        write(rounding, "percent.py", PERCENT.format(100)),
        bash("pytest -q"),
        say("Fixed."),
    ]
    played = play(rounding, ["Write percent()"], script)
    assert told(played.heard[3]) == ["percent.py:1"]
    assert "Run `pytest`" in played.heard[3]
    assert "`pytest` failed" in played.heard[5]
    assert "1 passed" in played.heard[7]
    assert "unfixed" not in json.dumps(played.events)


def test_a_refused_command_did_not_run(rounding):
    script = [write(rounding, "percent.py", PERCENT.format(100)), bash("pytest -q")]
    played = play(rounding, ["Go"], [*script, say("1"), say("2"), say("3")], flags=[])
    assert "Run `pytest`" in played.heard[3]


def test_a_denied_command_is_not_run(project):
    project.use_list("- Leave it.\n  - deny-command: `\\btouch\\b`\n")
    script = [bash("touch made"), bash("touch made"), say("I cannot.")]
    played = play(project, ["Go"], script)
    assert "Leave it. [leave-it]" in played.heard[1]
    assert not (project.root / "made").exists()


def test_a_recorded_mistake_blocks_the_next_turn(project):
    project.commit({"api/old.py": "total = float(price)\n"})
    add = (
        f'python3 "{project.root}/.claude/skills/mistake/../../hooks/mistakes.py" add'
        " 'Money is never a float.' --forbid 'float\\(price' --files '*.py'"
        " --bad 'float(price)' --good 'Decimal(price)'"
    )
    script = [
        bash("cd api"),
        say("In api."),
        bash(add),
        say("Recorded."),
        write(project, "api/new.py", "x = 1\ny = float(price)\n"),
        *(say("Done."), say("Done."), say("Done.")),
    ]
    prompts = ["Go to api", "/mistake money as float", "Add a price"]
    played = play(project, prompts, script, flags=[])
    assert add.split(" '")[0] in played.heard[2]
    assert "money as float" in played.heard[2]
    assert "api/old.py:1" in played.heard[3]
    assert told(played.heard[6]) == ["api/new.py:2"]


def test_a_deleted_script_is_noticed_and_traps_nobody(project):
    (project.root / ".claude/hooks/mistakes.py").unlink()
    played = play(project, ["Go"], [bash("echo 1 > a.py"), say("Done.")])
    assert "mistakes.py is missing" in json.dumps(played.events)
