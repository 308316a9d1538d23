"""`must-run` in the real Claude Code client."""

import json

import pytest
from test_client import PERCENT, bash, play, told, write

import client
from client.model import say

pytestmark = pytest.mark.skipif(bool(client.obstacle()), reason=f"{client.obstacle()}")

RULE = "- Test percent().\n  - files: `percent.py`\n  - must-run: `{}`\n"
TEST = "from percent import percent\ndef test(): assert percent(1, 2) == 50\n"
# It ends only when the agent says so, and a little later.
SLOW = "until test -e ../go; do sleep 0.1; done; sleep 4; pytest -q"


def prepare(project, wanted, runtests="pytest -q"):
    project.use_list(RULE.format(wanted))
    project.write("runtests", f"#!/bin/sh\n{runtests}\n")
    project.sh("chmod +x runtests")
    project.commit({"test_percent.py": TEST, ".gitignore": "__pycache__\n"})


def test_the_rounding_story_ends_right_when_the_run_is_piped(project):
    prepare(project, "pytest")
    advised = "set -o pipefail; pytest 2>&1 | tail -40"
    script = [
        write(project, "percent.py", PERCENT.format(10)),
        bash("pytest 2>&1 | tail -20"),
        say("Done, and tested."),
        bash(advised),
        say("Ran it."),
        write(project, "percent.py", PERCENT.format(100)),
        bash(advised),
        say("Fixed."),
    ]
    played = play(project, ["Write percent()"], script)
    assert advised in played.heard[1]
    assert told(played.heard[3]) == ["percent.py:1"]
    assert "hid its status" in played.heard[3]
    assert "`pytest` failed" in played.heard[5]
    assert "1 passed" in played.heard[7]
    assert "unfixed" not in json.dumps(played.events)


def test_a_failure_that_the_client_reports_as_success_is_no_proof(project):
    prepare(project, "./runtests")
    script = [
        write(project, "percent.py", PERCENT.format(10)),
        bash("./runtests && git diff"),
        bash("set -e; ./runtests; echo went-$((1 + 1))"),
        say("Done, and tested."),
        write(project, "percent.py", PERCENT.format(100)),
        bash("./runtests && git diff"),
        say("Fixed."),
    ]
    played = play(project, ["Write percent()"], script)
    assert "went-2" in played.heard[3]  # Here, `set -e` stops nothing.
    assert told(played.heard[4]) == ["percent.py:1"]
    assert "unfixed" not in json.dumps(played.events)


@pytest.mark.parametrize(("factor", "findings"), [(100, []), (10, ["percent.py:1"])])
def test_a_run_in_the_background_is_judged_when_it_ends(project, factor, findings):
    prepare(project, "./runtests", SLOW)
    script = [
        write(project, "percent.py", PERCENT.format(factor)),
        bash("./runtests", run_in_background=True),
        bash("touch ../go"),
        say("Waiting."),
        say("It has ended."),
    ]
    if findings:
        script += [say("I give up."), say("I still do.")]
    played = play(project, ["Write percent()", None], script)
    assert played.results[0]["result"] == "Waiting."
    assert told("\n".join(played.heard)) == findings
    assert ("`./runtests` failed" in played.heard[-1]) == bool(findings)
