"""Finding the lists that a project already keeps."""

import pytest

from installer import discover
from installer.project import Project
from support import run

LIST = "# Notes\n\n- Round once.\n"
SECTION = "# App\n\n## Build\n- Run make.\n\n## Common Mistakes\n- Round once.\n"


def find(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return discover.find(Project(root.resolve()))


@pytest.mark.parametrize(
    "path",
    [
        "MISTAKES.md",
        "tasks/lessons.md",
        ".claude/Lessons-Learned.md",
        ".claude/napkin.md",
        ".claude/COMMON_MISTAKES.md",
        ".claude/rules/gotchas.md",
        ".claude/memory/mistakes.md",
        ".cursor/rules/pitfalls.mdc",
        ".agent/tasks/lessons.md",
        ".learnings/LEARNINGS.md",
        ".learnings/ERRORS.md",
        ".Jules/bolt.md",
        "docs/LESSONS_LEARNED.md",
    ],
)
def test_usual_lists_are_plain(tmp_path, path):
    assert find(tmp_path, {path: LIST}) == ([path], [])


@pytest.mark.parametrize(
    ("files", "plain", "doubtful"),
    [
        ({"docs/lessons.md": LIST}, [], ["docs/lessons.md"]),
        ({"docs/api-gotchas.md": LIST}, [], ["docs/api-gotchas.md"]),
        ({"gotchas.md": LIST, "AGENTS.md": "See gotchas.md"}, ["gotchas.md"], []),
        ({"MISTAKES.md": LIST + "```\n"}, [], ["MISTAKES.md"]),
        ({"src/lessons.md": LIST, "docs/errors.md": LIST, "MISTAKES.md": ""}, [], []),
        ({".claude/mistakes.md": LIST, ".claude/mistakes.local.md": LIST}, [], []),
        (
            {"CLAUDE.md": SECTION, "AGENTS.md": SECTION},
            ["CLAUDE.md#common-mistakes"],
            [],
        ),
        ({"AGENTS.md": "## Lessons\n- Each has a quiz.\n"}, [], ["AGENTS.md#lessons"]),
        ({"CLAUDE.md": "# App\n## Gotchas\n"}, [], []),
    ],
)
def test_what_is_plain_and_what_is_doubtful(tmp_path, files, plain, doubtful):
    assert find(tmp_path, files) == (plain, doubtful)


def test_a_list_that_teammates_would_lack_is_doubtful(tmp_path):
    run("git", "init", tmp_path)
    files = {".claude/napkin.md": LIST, ".gitignore": "napkin.md\n"}
    assert find(tmp_path, files) == ([], [".claude/napkin.md"])
