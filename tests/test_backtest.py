"""`backtest`: the list, tried on a repo's own history."""

import json
import pty
import shutil

import pytest

from stop_hook import git
from stop_hook.commands import backtest, past_uses, replay, terminal
from stop_hook.rules import loading
from support import Project, run

LIST = """\
## This project
- Money is never a float.
  - id: `float`
  - forbid: `float\\(`
- Sleep is no way to wait.
  - id: `sleep`
  - watch: `sleep\\(`
- Change the worker too.
  - id: `worker`
  - files: `engine.py`
  - unless-changed: `worker.py`
- Follow a rename.
  - id: `stale`
  - still-used: `names`
- Run the tests.
  - id: `tests`
  - unless-ran: `pytest`
"""


@pytest.fixture
def listed(project):
    project.use_list(LIST)
    return project


def commit(project, files):
    project.commit(files)
    return project.sh("git rev-parse HEAD").stdout.strip()


def fired(project, *arguments):
    done = project.cli("backtest", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    rows = json.loads(done.stdout)
    return [(row["commit"], row["id"], row["path"], row["line"]) for row in rows]


def clone(project, folder, *flags):
    project.sh("git config uploadpack.allowFilter true")
    run("git", "clone", "-q", *flags, project.root.as_uri(), folder)
    return Project(folder)


def test_each_commit_is_judged_against_its_parent(listed):
    pay = "def charge_card():\n    return float(price)\n"
    first = commit(listed, {"pay.py": pay, "shop.py": "charge_card()\n"})
    commit(listed, {"pay.py": "import os\n" + pay})
    listed.sh("git mv pay.py 'my pay.py'")
    commit(listed, {"engine.py": "a = 1\n", "worker.py": "a = 2\n"})
    second = commit(listed, {"engine.py": "a = 1\nsleep(1)\n"})
    third = commit(listed, {"my pay.py": "import os\n"})
    listed.write("uncommitted.py", "float(1)\n")

    assert fired(listed) == [
        (third, "stale", "shop.py", 1),
        (second, "sleep", "engine.py", 2),
        (second, "worker", "engine.py", 2),
        (first, "float", "pay.py", 2),
    ]
    assert fired(listed, "--last", "1") == [(third, "stale", "shop.py", 1)]
    assert [row[1] for row in fired(listed, "float", "worker")] == ["worker", "float"]

    text = listed.cli("backtest").stdout
    assert "Commits judged: 7. With a finding: 1. With only points to check: 2." in text
    assert "float: in 1 of 7 (14%)" in text
    assert f"{first[:8]}  forbid  pay.py:2" in text
    assert "which commands ran: tests." in text
    assert "price" not in text
    rows = json.loads(listed.cli("list", "--json").stdout)
    assert not any(row["caught"] or row["asked"] for row in rows)


def test_patterns_come_first_and_prose_takes_a_line_each(listed):
    listed.use_list(LIST + "".join(f"- Mind rule number {n}.\n" for n in range(12)))
    commit(listed, {"a.py": "x = 1\n"})
    commit(listed, {"b.py": "y = float(2)\n"})
    text = listed.cli("backtest", "--last=2").stdout
    with_patterns, _, prose = text.partition("Shown for review")
    assert "b.py:1" in with_patterns and "b.py" not in prose
    assert prose.count(" in 2 of 2 ") == 10 and "and 2 more" in prose


def test_a_merge_repeats_nothing_and_the_first_commit_counts(listed):
    listed.sh("git checkout -q --orphan fresh")
    root = commit(listed, {"a.py": "float(1)\n"})
    listed.sh("git checkout -qb side")
    side = commit(listed, {"b.py": "x = float(2)\n"})
    listed.sh("git checkout -q fresh && git merge -q --no-ff side -m merge")
    assert sorted(row[0] for row in fired(listed)) == sorted([side, root])


def test_the_edge_of_a_shallow_clone_is_not_taken_for_new_code(listed, tmp_path):
    commit(listed, {"old.py": "float(1)\n"})
    commit(listed, {"edge.py": "x = 1\n"})
    newest = commit(listed, {"new.py": "y = float(2)\n"})
    shallow = clone(listed, tmp_path / "shallow", "--depth=2")
    assert fired(shallow) == [(newest, "float", "new.py", 1)]
    assert "--unshallow" in shallow.cli("backtest").stderr


def test_a_blobless_clone_says_what_it_lacks_and_downloads_nothing(listed, tmp_path):
    commit(listed, {"a.py": "float(1)\n"})
    commit(listed, {"a.py": "x = 1\n"})
    newest = commit(listed, {"b.py": "y = float(2)\n"})
    partial = clone(listed, tmp_path / "partial", "--filter=blob:none")
    assert fired(partial) == [(newest, "float", "b.py", 1)]
    notice = partial.cli("backtest").stderr
    assert "lacks the files of 4 of these commits" in notice
    partial.sh(notice.split("`")[1])
    assert len(fired(partial)) == 2


def test_a_project_in_a_subfolder_sees_only_its_own_commits(listed, tmp_path):
    outer = Project(tmp_path / "outer")
    inner = Project(outer.root / "api")
    shutil.copytree(listed.root / ".claude", inner.root / ".claude")
    outer.sh("git init -q")
    assert inner.cli("backtest").stdout.startswith("Commits judged: 0.")
    ours = commit(outer, {"api/a.py": "float(1)\n", "web/a.py": "x = float(2)\n"})
    commit(outer, {"web/b.py": "y = float(3)\n"})
    assert fired(inner, "--last", "1") == [(ours, "float", "a.py", 1)]


@pytest.mark.parametrize(
    "arguments, cause", [(["nope"], "no entry has the id"), (["--last=0"], "from 1 up")]
)
def test_bad_arguments_are_explained(listed, arguments, cause):
    done = listed.cli("backtest", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_without_git_there_is_no_history(listed):
    shutil.rmtree(listed.root / ".git")
    done = listed.cli("backtest")
    assert done.returncode == 2 and "not a git repository" in done.stderr


def test_commits_are_read_in_batches_that_fit_the_limit(listed, monkeypatch):
    for n in range(6):
        commit(listed, {f"{n}.py": f"x{n} = float({n})\n".ljust(100)})
    root = str(listed.root)
    history = replay.recent(root, root, 6)
    monkeypatch.setattr(git, "MAX_TOTAL", 250)
    assert [len(batch) for batch in replay.batches(history.commits)] == [2, 2, 2]
    rulebook = loading.load(root)
    judged = replay.judge(root, root, rulebook, history)
    assert [x.hits[0].path for x in judged] == [f"{n}.py" for n in range(5, -1, -1)]


@pytest.mark.parametrize(
    "most_named, at_once, whole_searches", [(200, 500, 1), (0, 500, 3), (200, 2, 2)]
)
def test_each_commit_has_its_own_uses_of_a_removed_name(
    listed, monkeypatch, most_named, at_once, whole_searches
):
    homes = {f"{x}.py": f"def {x}_fee():\n    return 1\n" for x in ("a", "b", "c")}
    commit(listed, {**homes, "[x] y.py": "a_fee()\n", "z.py": "c_fee()\n"})
    first = commit(listed, {"a.py": "A = 1\n"})
    commit(listed, {"[x] y.py": "pass\n"})
    commit(listed, {"b.py": "B = 1\n"})
    commit(listed, {"z.py": "b_fee()\nc_fee()\n"})
    last = commit(listed, {"c.py": "C = 1\n"})
    searches = []
    grep = git.grep
    monkeypatch.setattr(git, "MAX_NAMED", most_named)
    monkeypatch.setattr(past_uses, "WORDS_AT_ONCE", at_once)
    monkeypatch.setattr(git, "grep", lambda *x: searches.append(x[-1]) or grep(*x))

    root = str(listed.root)
    judged = replay.judge(root, root, loading.load(root), replay.recent(root, root, 9))
    places = [(x.id, hit.path, hit.line) for x in judged for hit in x.hits]
    assert places == [(last, "z.py", 2), (first, "[x] y.py", 1)]
    assert sum(not paths for paths in searches) == whole_searches


def test_progress_shows_on_a_terminal(listed, monkeypatch):
    ours, its = pty.openpty()
    clock = iter(range(0, 1000, 2))
    root = str(listed.root)
    rulebook, history = loading.load(root), replay.recent(root, root, 2)
    with open(its, "w") as screen, monkeypatch.context() as patch:
        patch.setattr("sys.stderr", screen)
        patch.setattr(terminal, "time", type("", (), {"monotonic": clock.__next__}))
        replay.judge(root, root, rulebook, history)
        print(flush=True, file=screen)
        with open(ours, "rb") as display:
            shown = display.readline().removesuffix(b"\r\n")
    assert b"Commit 1 of 2" in shown and shown.endswith(b"\r\033[K")


def test_lately_speaks_only_of_what_history_can_tell(listed):
    commit(listed, {"a.py": "float(1)\n"})
    root = str(listed.root)
    entries = {entry.id: entry for entry in loading.load(root).entries}
    assert "fired in 1 of the last 3 commits" in backtest.lately(root, entries["float"])
    assert backtest.lately(root, entries["tests"]) == ""
