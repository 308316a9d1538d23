"""`list`: which entries it shows, and what it counts."""

import json

import pytest

from support import Project

LIST = """\
## This project
- Money is never a float.
  - id: `money`
  - files: `*.py`
  - forbid: `float\\(`
- Sleep is no way to wait for the Straße service.
  - id: `waiting`
  - watch: `sleep\\(`
"""


def rows(project, *words):
    return json.loads(project.cli("list", "--json", *words).stdout)


@pytest.mark.parametrize(
    "words, expected",
    [
        (["FLOAT"], ["money"]),
        (["is", "no way"], ["waiting"]),
        (["strasse"], ["waiting"]),
        (["forbid", "*.py"], ["money"]),
        (["money", "sleep"], []),
    ],
)
def test_an_entry_must_have_all_the_words(project, words, expected):
    project.use_list(LIST)
    assert [row["id"] for row in rows(project, *words)] == expected


def test_a_filter_that_leaves_nothing_says_so(project):
    project.use_list(LIST)
    done = project.cli("list", "zebra")
    assert (done.returncode, done.stdout) == (0, "No entry has all of those words.\n")


def test_findings_and_points_are_counted_apart_across_worktrees(project, tmp_path):
    project.use_list(LIST)
    other = Project(tmp_path / "other")
    project.sh(f"git worktree add -q '{other.root}'")
    for checkout, code in [(project, "float(1)\nsleep(1)\n"), (other, "sleep(2)\n")]:
        session = checkout.session()
        session.write("a.py", code)
        assert session.stop().reason

    for checkout in (project, other):
        money, waiting = rows(checkout)
        assert (money["caught"], money["asked"]) == (1, 0)
        assert (waiting["caught"], waiting["asked"]) == (0, 2)
    assert {"id", "title", "kind", "file", "line", "keys", "last"} < money.keys()
    heading, first, title, *_ = project.cli("list").stdout.splitlines()
    assert heading.split()[:5] == ["ID", "KIND", "CAUGHT", "ASKED", "LAST"]
    assert first.split()[:5] == ["money", "forbid", "1", "0", money["last"]]
    assert title.strip() == "Money is never a float."
