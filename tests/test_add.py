"""`add` and `list`."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from stop_hook import cli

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
    shown = rf"no-floats +forbid +1 +{row['last']} +{LIST}:{row['line']} +\*\.py\n"
    assert re.search(shown, project.cli("list").stdout)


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
        (["R", "--id", "py-swallow"], "is taken"),
        (["R", "--files", ""], "is empty"),
        ([" "], "say in a sentence"),
        (["never divide  without handling a zero divisor"], "has that already"),
    ],
)
def test_refusals_change_nothing(project, arguments, why):
    before = project.read(LIST)
    done = project.cli("add", *arguments)
    assert (done.returncode, project.read(LIST)) == (2, before)
    assert why in done.stderr


def test_a_near_duplicate_is_pointed_out(project):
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


def test_parallel_calls_lose_nothing(project):
    project.write(LIST, "## Go\n- files: `*.go`\n- Check errors.")
    titles = [f"Rule {n % 8}" for n in range(12)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda title: project.cli("add", title), titles))
    assert sorted(row["title"] for row in rows(project)[1:]) == titles[:8]


def test_any_title_and_pattern_round_trips(project, capsys):
    dice, root = random.Random(0), str(project.root)
    pieces = [*"`*_#>|\\[]<(:.- \n\té", "``", "```", "**", "<!--", "-->", "[ ] ", "x"]
    pieces += ["forbid: `y`", "1. ", "\n- ", "\n## ", "YYYY-MM", "TODO", "\r\n", "---"]
    for count in range(300):
        project.write(LIST, dice.choice(["", "- Old.\n", "### Old\n**Fix**: a\n"]))
        title, bad = ("".join(dice.choices(pieces, k=6)) for _ in range(2))
        title = dice.choice([f"{title}{count}", f"w{count}{title}"])
        bad = bad.replace("\r", "") + "z"
        pattern = re.escape(bad)
        code = cli.main(root, ["add", "--forbid", pattern, "--bad", bad, "--", title])
        assert (code, capsys.readouterr().err) == (0, ""), (title, bad)
        cli.main(root, ["list", "--json"])
        row = json.loads(capsys.readouterr().out)[-1]
        assert row["title"] == " ".join(title.split())
        assert row["keys"]["forbid"] == [pattern.replace("\\\n", "\\n")]
        assert row["keys"]["bad"] == [bad.replace("\n", "⏎")]
