"""`/mistake` in the real Claude Code client, with nothing allowed beforehand."""

import re

import pytest

import client
from client.model import call, say

pytestmark = pytest.mark.skipif(bool(client.obstacle()), reason=f"{client.obstacle()}")

SKILL = ".claude/skills/mistake"
LIST = ".claude/mistakes.md"
ASKING = ["--permission-mode=default"]


def script(project):
    return f'python3 "{project.root / SKILL}/../../hooks/mistakes.py"'


def play(root, prompts, replies):
    played = client.play(root, prompts, replies, flags=ASKING)
    assert not any(result["permission_denials"] for result in played.results)
    return played


@pytest.mark.parametrize("folder", ["", "api"])
def test_the_skills_own_example_and_any_quoting_need_no_permission(project, folder):
    project.commit({"api/old.py": "total = float(price)\n"})
    example = re.search(r"(?s)```sh\n(.*?)\n```", project.read(f"{SKILL}/SKILL.md"))[1]
    example = example.replace("${CLAUDE_SKILL_DIR}", str(project.root / SKILL))
    rule = "Don't put `$HOME` or \"$(pwd)\" in a path; it's # wrong."
    awkward = f"{script(project)} add - <<'EOF'\n{rule}\nwatch: ['\"]\\$HOME\nEOF"
    commands = [
        example,
        awkward,
        f"{script(project)} list",
        f"{script(project)} backtest",
    ]
    replies = [*(call("Bash", command=command) for command in commands), say("Done.")]
    played = play(project.root / folder, ["/mistake money as float"], replies)
    assert example in played.heard[0]
    assert "api/old.py:1" in played.heard[1]
    assert f"\n- {rule}\n" in project.read(LIST)
    assert "don-t-keep-money" in played.heard[3]


def test_after_entering_a_worktree_it_writes_to_that_worktrees_list(project):
    replies = [
        call("EnterWorktree", name="topic"),
        say("Entered."),
        call("Bash", command=f"{script(project)} add 'Round once.'"),
        say("Recorded."),
    ]
    play(project.root, ["Use a worktree", "/mistake rounding"], replies)
    assert "- Round once." in project.read(f".claude/worktrees/topic/{LIST}")
    assert "Round once." not in project.read(LIST)
