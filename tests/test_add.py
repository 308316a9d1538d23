"""`add` and `list`."""

import json
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from stop_hook.commands import add, cli
from stop_hook.rules import parser, verify, writing
from support import run

LIST = ".claude/mistakes.md"


def rows(project):
    done = project.cli("list", "--json")
    assert not done.stderr
    return json.loads(done.stdout)


def test_add_proves_lists_other_places_and_is_in_force(project):
    project.commit({"a.py": "\nfloat(price)\n# float(price)\n", "b.md": "float(price)"})
    session = project.session()
    session.write("new.py", "float(price)\n")
    options = "--files *.py --in code --bad float(price) --good Decimal(price)"
    done = project.cli("add", "No floats.", "--forbid", r"float\(", *options.split())
    assert re.findall(r"\w+\.py:\d+", done.stdout) == ["a.py:2", "new.py:1"]
    assert session.stop().places == ["new.py:1"]
    session.stop()
    row = rows(project)[-1]
    assert (row["id"], row["kind"], row["caught"]) == ("no-floats", "forbid", 1)
    assert project.read(LIST).splitlines()[row["line"] - 1] == "- No floats."


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["R", "--forbid", "a", "--bad", "b"], "misses its `bad`"),
        (["R", "--watch", "a", "--good", "a"], "matches its `good`"),
        (["R", "--deny-command", "npm", "--bad", "echo 'npm'"], "quoted text"),
        (["R", "--forbid", "a?"], "matches empty text"),
        (["R", "--forbid", "("], "not a valid regex"),
        (["R", "--forbid", r"(\w+\s*)+="], "runs away"),
        (["R", "--forbid", r"x=(\d+)+;"], "runs away"),
        (["R", "--bad", "x"], "examples for a pattern"),
        (["R", "--in", "strings"], "`code` or `anywhere`"),
        (["R", "--min-lines", "many"], "one whole number"),
        (["R", "--unless-ran", "("], "not a valid regex"),
        (["-"], "say in a sentence"),
        (["R", "--id", "zero"], "is taken"),
        (["R", "--files", ""], "is empty"),
        ([" "], "say in a sentence"),
        (["never divide  without handling a zero divisor"], "has that already"),
    ],
)
def test_refusals_change_nothing(project, arguments, why):
    before = "- Never divide without handling a zero divisor.\n  - id: `zero`\n"
    project.write(LIST, before)
    done = project.cli("add", *arguments)
    assert (done.returncode, project.read(LIST)) == (2, before)
    assert why in done.stderr


def test_an_entry_with_a_date_and_a_story_is_pointed_out_too(project):
    story = "It overflowed in the scheduler, and took a day to find. " * 3
    project.write(LIST, f"- 2026-03-21: Never use `Int.min` as a sentinel. {story}\n")
    assert "Similar, at" in project.cli("add", "Never use Int.min as a marker.").stdout


def test_a_near_duplicate_is_pointed_out(project):
    project.write(LIST, "- Never divide without handling a zero divisor.\n")
    done = project.cli("add", "Never divide without checking for a zero divisor.")
    assert done.returncode == 0
    assert f"Similar, at {LIST}:" in done.stdout


@pytest.mark.parametrize("title", ["## Go\n", "# Go\n", "# M\n## This project\n"])
def test_an_entry_takes_on_no_scope(project, title):
    project.write(LIST, title + "- files: `*.go`\n- Check errors.\n")
    project.cli("add", "Mine.")
    assert [row["keys"] for row in rows(project)] == [{"files": ["*.go"]}, {}]


def test_an_unclosed_fence_is_named(project):
    project.write(LIST, "- One.\n```\n")
    assert f"{LIST}:2: this fence or comment" in project.cli("add", "R").stderr


def test_a_broken_scope_over_the_whole_file_is_named(project):
    project.write(LIST, "in:\n")
    assert f"{LIST}:1: the value of `in`" in project.cli("add", "R").stderr


def test_local(project):
    project.cli("add", "Mine.", "--local", "--deny-command", "--force-me")
    assert rows(project)[-1]["file"] == ".claude/mistakes.local.md"
    assert rows(project)[-1]["keys"] == {"deny-command": ["--force-me"]}
    assert project.sh("git status --porcelain").stdout == ""


def test_user(project):
    assert "at ~/.claude/mistakes.md:1" in project.cli("add", "Mine.", "--user").stdout
    assert (Path.home() / LIST).read_text() == "- Mine.\n"
    assert "has that already" in project.cli("add", "Mine.", "--user").stderr
    assert project.sh("git status --porcelain").stdout == ""


def test_it_says_how_often_the_pattern_would_have_fired(project):
    project.commit({"a.py": "float(price)\n"})
    project.commit({"a.py": "price\n"})
    said = project.cli("add", "No floats.", "--forbid", r"float\(").stdout
    assert "would have fired in 1 of the last" in said


def test_standard_input_needs_no_quoting(project):
    project.write(LIST, "")
    text = "Don't use $HOME.\nforbid: ['\"]\\$HOME\n\n  - files: `*.sh`\nbad: '$HOME'\n"
    script = project.root / ".claude/hooks/mistakes.py"
    run(sys.executable, script, "add", "-", input=text)
    (row,) = rows(project)
    keys = {"forbid": ["['\"]\\$HOME"], "files": ["*.sh"], "bad": ["'$HOME'"]}
    assert (row["title"], row["keys"]) == ("Don't use $HOME.", keys)
    done = run(sys.executable, script, "add", "-", input="R\nmore\n", check=False)
    assert done.returncode == 2 and "each line must be a key" in done.stderr


def test_in_a_worktree_only_the_shared_list_is_the_worktrees(project):
    project.sh("git worktree add -q .claude/worktrees/topic")
    worktree = project.root / ".claude/worktrees/topic"
    project.cli("add", "Shared.", cwd=worktree / ".claude")
    project.cli("add", "Mine.", "--local", cwd=worktree)
    assert (worktree / LIST).read_text().endswith("- Shared.\n")
    assert "Shared." not in project.read(LIST)
    assert project.read(".claude/mistakes.local.md") == "- Mine.\n"


def test_a_full_disk_leaves_no_half_entry(project):
    before = "- One.\n" * 140
    project.write(LIST, before)
    # A limit of two 512-byte blocks stops the write part of the way through.
    add = f"'{sys.executable}' -B .claude/hooks/mistakes.py add '{'Long ' * 400}'"
    done = project.sh(f"ulimit -f 2; {add}", check=False)
    assert (done.returncode, project.read(LIST)) == (2, before)
    assert f"{LIST} is unchanged" in done.stderr


@pytest.mark.parametrize("join", ["merge -q", "rebase -q"])
@pytest.mark.parametrize("shared", [0, 3, 6])
def test_entries_added_on_two_branches_merge_whole(project, join, shared):
    options = ["--files=*.py", "--in=code", *(f"--watch=w{n}" for n in range(4))]

    def record(title):
        assert cli.main(str(project.root), ["add", title, *options[:shared]]) == 0
        project.commit()

    project.use_list("# Mistakes\n\n## Go\n\n- files: `*.go`\n- Check errors.\n")
    project.sh("git branch topic")
    titles = [f"Never use a float for {x}." for x in ("money", "time", "ids", "sums")]
    for title in titles[:2]:
        record(title)
    keys = rows(project)[-1]["keys"]
    project.sh("git checkout -q topic")
    for title in titles[2:]:
        record(title)
    project.sh(f"git {join} main")
    merged = {row["title"]: row["keys"] for row in rows(project)[1:]}
    assert merged == dict.fromkeys(titles, keys)


def test_parallel_calls_lose_nothing(project):
    project.write(LIST, "## Go\n- files: `*.go`\n- Check errors.")
    titles = [f"Rule {n % 8}" for n in range(12)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda title: project.cli("add", title), titles))
    assert sorted(row["title"] for row in rows(project)[1:]) == titles[:8]


def test_any_title_and_pattern_round_trips():
    dice = random.Random(0)
    pieces = [*"`*_#>|\\[]<(:.- \n\té", "``", "```", "**", "<!--", "-->", "[ ] ", "x"]
    pieces += ["forbid: `y`", "1. ", "\n- ", "\n## ", "YYYY-MM", "TODO", "\r\n", "---"]
    for count in range(300):
        text = dice.choice(["", "- Old.\n", "### Old\n**Fix**: a\n"])
        title, bad = ("".join(dice.choices(pieces, k=6)) for _ in range(2))
        title = dice.choice([f"{title}{count}", f"w{count}{title}"])
        bad = bad.replace("\r", "") + "z"
        pattern = re.escape(bad)
        wanted = add.wanted_entry(title, [("forbid", pattern), ("bad", bad)])
        listing = parser.parse(text + writing.addition(text, LIST, wanted), LIST)
        assert not verify.verified(listing).problems, (title, bad)
        entry = listing.entries[-1]
        assert entry.title == " ".join(title.split())
        assert entry.keys["forbid"] == [pattern.replace("\\\n", "\\n")]
        assert entry.keys["bad"] == [bad.replace("\n", "⏎")]
