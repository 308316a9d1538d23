"""The starter sets: their form, their examples in real turns, and their page."""

import re
import shutil

import pytest
from starter_cases import CASES, FILES

from installer import starters
from stop_hook import globs, parser
from stop_hook.entries import PATTERNS
from stop_hook.findings import Search
from support import TEMPLATE, Project, clean_environment, places, render, run

SETS = starters.load(TEMPLATE / "starters")
ENTRIES = {name: parser.parse(s.text, name).entries for name, s in SETS.items()}
BY_ID = {entry.id: entry for entries in ENTRIES.values() for entry in entries}
SHOWN = 12  # Entries to review in one block.


def file_for(entry, stem):
    """A path in the entry's scope, in a language that the entry is about."""
    paths = [path.format(stem) for path in FILES]
    return next(path for path in paths if globs.matches(entry.get("files"), path))


def examples(entries, kind):
    """Each example's (entry, path, text), every one in a file of its own."""
    return [
        (entry, file_for(entry, f"{entry.id}-{kind}{number}"), text + "\n")
        for entry in entries
        for number, text in enumerate(entry.get(kind))
    ]


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    environment = clean_environment(tmp_path_factory.mktemp("home"))
    return render(tmp_path_factory.mktemp("all"), ",".join(SETS), env=environment)


@pytest.mark.parametrize("name", SETS)
def test_a_set_stays_short_and_proves_its_patterns(name):
    entries = ENTRIES[name]
    assert parser.parse(SETS[name].text, name).problems == []
    assert len(re.findall(r"(?m)^#", SETS[name].text)) == 1
    assert 6 <= len(entries) <= SHOWN
    assert sum(not e.kinds for e in entries) <= (5 if name == "general" else 2)
    assert SETS[name].detect or name == "general"
    for entry in entries:
        assert entry.get("id") and len(entry.title) <= 110
        if set(entry.kinds) & set(PATTERNS):
            assert entry.get("bad") and entry.get("good"), entry.id


def test_names_and_ids_are_unique():
    names = [name for s in SETS.values() for name in (s.name, *s.aliases)]
    assert len(names) == len(set(names))
    assert len(BY_ID) == sum(map(len, ENTRIES.values()))


@pytest.mark.parametrize("path", ["README.md", "docs/a.rst", "tests/notes.txt"])
def test_prose_is_only_searched_for_secrets_and_conflicts(path):
    covering = [e.id for e in BY_ID.values() if globs.matches(e.get("files"), path)]
    assert covering == ["honest-done", "secret", "conflict-marker"]


@pytest.mark.parametrize("name, verdict, text", CASES)
def test_verdict(name, verdict, text):
    entry = BY_ID[name]
    hits = Search([entry]).whole(file_for(entry, "case"), text + "\n")
    assert (hits[0].key if hits else "clean") == verdict


@pytest.mark.parametrize("name", SETS)
def test_each_example_gets_its_verdict_in_a_turn(name, tmp_path):
    project = Project(render(tmp_path, name))
    project.commit()
    entries = ENTRIES[name]
    commands = [e for e in entries if "deny-command" in e.keys]
    removals = [e for e in entries if "watch-removed" in e.keys]
    additions = [e for e in entries if e not in commands + removals]

    for kind in ("good", "bad"):
        removed, added = examples(removals, kind), examples(additions, kind)
        project.commit({path: text for _, path, text in removed})
        session = project.session()
        for entry in commands:
            for command in entry.get(kind):  # Only announced, never run.
                call = {"tool_name": "Bash", "tool_input": {"command": command}}
                reason = session.send("PreToolUse", **call).reason
                assert (entry.title in reason) == (kind == "bad"), command
        session.bash("true")
        for _, path, text in added:
            project.write(path, text)
        for _, path, _ in removed:
            project.write(path, "\n")
        answer = session.stop()
        for entry, path, text in added + removed:
            told = [x for x in answer.reason.splitlines() if entry.title in x]
            assert any(f"{path}:" in x for x in told) == (kind == "bad"), entry.id
            forbidden = Search([entry]).whole(path, text, ["forbid"])
            if kind == "good" or forbidden:
                assert (f"{path}:1" in answer.places) == (kind == "bad"), entry.id


def test_all_sets_load_together(everything):
    done = Project(everything).cli("list")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(name in done.stdout for name in BY_ID)


def test_this_repo_passes_its_own_check(everything, tmp_path):
    project = Project.copy(everything, tmp_path / "copy")
    tracked = run("git", "ls-files", "-z", cwd=TEMPLATE).stdout.split("\0")
    for path in tracked:
        if (TEMPLATE / path).is_file():
            (project.root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TEMPLATE / path, project.root / path)
    project.commit()
    done = project.cli("check", "--all")
    assert (places(done.stdout + done.stderr), done.returncode) == ([], 0)


def test_the_page_lists_every_entry():
    """After a change to a set, run `python -m bench.starters --write`."""
    page = (TEMPLATE / "docs/starters.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(\S+)` \| (.*) \| ([a-z-]+)(?: \|[^|]*){4} \|$", page)
    assert rows == [
        (entry.id, "" if number else entry.title.replace("|", r"\|"), key)
        for entry in BY_ID.values()
        for number, key in enumerate(entry.kinds or ["always"])
    ]
