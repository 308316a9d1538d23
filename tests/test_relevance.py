"""The relevance benchmark, on a small local repo that keeps a list of lessons."""

import sys

import pytest

from support import TEMPLATE, Project

sys.path.append(str(TEMPLATE))

from bench import clones  # noqa: E402
from bench.relevance import cases, replay, tables  # noqa: E402

FILLER = [f"- Lesson {n}: " + "keep the widgets tidy. " * 6 for n in range(40)]
LESSONS = "\n".join(["# Lessons", "", "- Keep prices in integer cents.", *FILLER])


@pytest.fixture
def origin(tmp_path):
    project = Project(tmp_path / "host/owner/shop")
    project.write("lessons.md", LESSONS)
    project.sh("git init -q")
    project.commit({"README.md": "Teh prices.\n", "old.py": "x = 1\n"})
    project.sh("rm old.py")
    project.commit({"pay.py": "price = float(remaining)\n"})
    project.commit({"README.md": "The prices.\n"})
    return project


@pytest.fixture
def clone(origin, tmp_path):
    return clones.ensure("owner/shop", tmp_path / "clones", str(tmp_path / "host"))


def test_a_repo_is_cloned_once_and_a_failure_leaves_nothing(clone, tmp_path):
    folder, nowhere = clone.parent, str(tmp_path / "nowhere")
    assert clones.ensure("owner/shop", folder, nowhere) == clone
    with pytest.raises(clones.GitFailure, match="nowhere/owner/gone"):
        clones.ensure("owner/gone", folder, nowhere)
    assert [path.name for path in folder.iterdir()] == ["owner+shop"]


def test_a_replay_counts_only_the_right_entry(clone, rendered, tmp_path):
    source = cases.Source("owner/shop", "lessons.md", "HEAD")
    project = replay.adopt(rendered, tmp_path / "app", clone, source)
    typo, mistake = cases.small_commits(clone, source)
    assert mistake.paths == ["old.py", "pay.py"]

    right = replay.replay(project, clone, mistake._replace(lines=[3]))
    wrong = replay.replay(project, clone, mistake._replace(lines=[4]))
    assert (right.place, right.at_edit) == (1, True)
    assert (wrong.place, wrong.at_edit) == (None, False)
    assert replay.replay(project, clone, typo).listed == 0
    table = tables.render("Set", tables.MISTAKES, [right, wrong])
    assert "| owner/shop | 2 | 50% | 50% | 50% |" in table


def test_no_held_out_repo_was_tuned_on():
    repos = {name: {x.source.repo for x in cases.read(name)} for name in cases.SETS}
    assert len(repos["held-out"]) >= 5
    assert repos["held-out"].isdisjoint(repos["tuning"] | repos["recurrences"])
