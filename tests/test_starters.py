"""The starter sets: their form, their examples, and what they raise in real turns."""

import re
import shutil

import pytest
from starter_cases import CASES, FILES

from installer import starters
from stop_hook.rules import globs, parser, verify
from stop_hook.rules.model import MAIN, PATTERNS
from stop_hook.scan import search
from support import (
    BIN,
    TEMPLATE,
    Project,
    clean_environment,
    first_release,
    places,
    render,
    run,
)

SETS = starters.load(TEMPLATE / "starters")
# The sets as they are in the template, with the examples that seeding leaves out.
LISTINGS = {
    name: verify.verified(
        parser.parse((TEMPLATE / f"starters/{name}.md").read_text("utf-8"), name)
    )
    for name in SETS
}
BY_ID = {entry.id: entry for listing in LISTINGS.values() for entry in listing.entries}
FOR_LARGE_CHANGES = ["edge-cases", "second-place", "outside-guess", "honest-test"]
MIGRATION = "db/migrations/001_users.sql"
TABLE = "CREATE TABLE users (\n  id int,\n  name text\n);\n"


def file_for(entry, stem):
    """A path in the entry's scope, in a language that the entry is about."""
    paths = [path.format(stem) for path in FILES]
    return next(path for path in paths if globs.matches(entry.get("files"), path))


def verdict(entry, text):
    path = file_for(entry, "case")
    for key in ("forbid", "watch", "watch-removed"):
        if search.find_in_file([entry], path, text + "\n", key).hits:
            return key
    return "clean"


def raised(answer):
    return {name for name, entry in BY_ID.items() if entry.title in answer.reason}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    environment = clean_environment(tmp_path_factory.mktemp("home"))
    return render(tmp_path_factory.mktemp("all"), ",".join(SETS), env=environment)


@pytest.fixture
def full(everything, tmp_path):
    """A committed project with every set."""
    return Project.copy(everything, tmp_path / "full")


@pytest.mark.parametrize("name", SETS)
def test_a_set_is_sound_and_waits_for_evidence(name):
    assert LISTINGS[name].problems == []
    assert len(re.findall(r"(?m)^#", SETS[name].text)) == 1
    assert SETS[name].detect or name == "general"
    for entry in LISTINGS[name].entries:
        assert entry.get("id") and len(entry.title) <= 110
        assert entry.kinds or entry.get("min-lines") or entry.get("unless-ran")
        if set(entry.kinds) & set(PATTERNS):
            assert entry.get("bad") and entry.get("good"), entry.id


def test_names_and_ids_are_unique():
    names = [name for s in SETS.values() for name in (s.name, *s.aliases)]
    assert len(names) == len(set(names))
    assert len(BY_ID) == sum(len(listing.entries) for listing in LISTINGS.values())


def test_each_example_gets_its_verdict_in_a_file_of_its_language():
    for entry in BY_ID.values():
        if "deny-command" in entry.keys:
            continue
        for text in entry.get("bad"):
            assert verdict(entry, text) != "clean", entry.id
        for text in entry.get("good"):
            assert verdict(entry, text) == "clean", entry.id


@pytest.mark.parametrize("name, expected, text", CASES)
def test_verdict(name, expected, text):
    assert verdict(BY_ID[name], text) == expected


def test_the_seeded_list_is_short_and_has_no_examples(tmp_path):
    project = Project(render(tmp_path, "typescript,shell,docker,github-actions"))
    text = project.read(MAIN)
    assert len(text.splitlines()) <= 200
    assert "- bad:" not in text and "- good:" not in text


def test_all_sets_load_together(everything):
    done = Project(everything).cli("list")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(name in done.stdout for name in BY_ID)


def test_a_change_is_asked_about_only_if_nothing_ran_after_it(full):
    session = full.session()
    session.write("a.py", "x = 1\n")
    session.bash("git status && cat a.py | wc -l")
    assert raised(session.stop()) == {"honest-done"}
    session.prompt()
    session.write("a.py", "x = 2\n")
    session.bash("python3 a.py")
    assert session.stop().reason == ""
    session.prompt()
    session.write("README.md", "Half is 1 / two.\n" * 40)
    assert session.stop().reason == ""


@pytest.mark.parametrize("lines, expected", [(29, []), (30, FOR_LARGE_CHANGES)])
def test_a_change_of_thirty_lines_is_reviewed(full, lines, expected):
    session = full.session()
    session.write("a.py", "".join(f"x{n} = {n}\n" for n in range(lines)))
    session.bash("python3 a.py")
    assert raised(session.stop()) == set(expected)


def test_a_renamed_function_and_a_moved_script_are_followed(full):
    full.commit(
        {
            "cart.py": "def add_item():\n    return 1\n",
            "page.py": "import cart\n\ncart.add_item()\n",
            "bin/ship.sh": "echo shipped\n",
            "Makefile": "ship:\n\tsh bin/ship.sh\n",
        }
    )
    session = full.session()
    session.write("cart.py", "def put_item():\n    return 1\n")
    session.bash("git mv bin/ship.sh ship.sh")
    answer = session.stop()
    assert "page.py:3" in answer.reason and "Makefile:2" in answer.reason
    assert answer.places == []


@pytest.mark.parametrize(
    "path, text, is_raised",
    [
        (MIGRATION, TABLE.replace("name text", "name varchar"), True),
        (MIGRATION, TABLE.replace("  name", "  age int,\n  name"), True),
        (MIGRATION, TABLE + "CREATE INDEX by_name ON users (name);\n", True),
        (MIGRATION, "-- The first table.\n" + TABLE, False),
        ("db/migrations/002_age.sql", "ALTER TABLE users ADD age int;\n", False),
    ],
)
def test_any_edit_to_an_old_migration_is_raised(full, path, text, is_raised):
    full.commit({MIGRATION: TABLE})
    session = full.session()
    session.write(path, text)
    assert ("sql-old-migration" in raised(session.stop())) == is_raised


def test_examples_in_markdown_and_other_peoples_code_are_no_findings(full):
    conflict = "<" * 7 + " HEAD\n"
    full.write("guide.md", f"```\n{conflict}```\n")
    full.write("notes.md", conflict)
    full.write(".venv/lib/tool.py", "breakpoint()\n")
    full.write("vendor/tool.js", "debugger;\n")
    full.write("dist/index-Bx3f.js", "try{go()}catch{}\n")
    full.write("public/worker.js", "try{go()}catch{}" + "x=1;" * 300)
    full.write("src/logo.js", f"try{{go()}}catch{{}}\n'{'x' * 1100}'" + "\ngo()" * 300)
    assert places(full.cli("check").stdout) == ["notes.md:1", "src/logo.js:1"]


def test_an_upgrade_from_the_first_release_keeps_only_what_was_edited(tmp_path):
    languages = "python,typescript,shell,csharp"
    old = first_release(tmp_path / "old")
    project = Project(render(tmp_path, languages, template=old))
    text = project.read(MAIN).replace("Remove debug logging", "Remove our logging")
    text = text.replace("Remove the debugger call", "Drop the debugger call")
    project.use_list(text)

    answers = "project_slug=app", f"languages={languages}"
    run(BIN / "cookiecutter", "--no-input", "-f", TEMPLATE, *answers, cwd=tmp_path)
    fresh = Project(render(tmp_path, languages, slug="fresh"))
    upgraded, expected = (
        {entry.id: entry for entry in parser.parse(each.read(MAIN), MAIN).entries}
        for each in (project, fresh)
    )
    assert upgraded.pop("js-console").title.startswith("Remove our logging")
    assert upgraded.pop("py-debugger").title.startswith("Drop the debugger call")
    del expected["py-debugger"]
    assert {name: (x.title, x.keys) for name, x in upgraded.items()} == {
        name: (x.title, x.keys) for name, x in expected.items()
    }


def test_this_repo_passes_its_own_check(full):
    tracked = run("git", "ls-files", "-z", cwd=TEMPLATE).stdout.split("\0")
    for path in tracked:
        if (TEMPLATE / path).is_file():
            (full.root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TEMPLATE / path, full.root / path)
    full.commit()
    done = full.cli("check", "--all")
    assert (places(done.stdout + done.stderr), done.returncode) == ([], 0)


def test_the_page_names_every_entry():
    page = (TEMPLATE / "docs/starters.md").read_text("utf-8")
    rows = dict(re.findall(r"(?m)^\| `([\w-]+)` \| (`.*`) \|$", page))
    assert rows == {
        name: " ".join(f"`{entry.id}`" for entry in listing.entries)
        for name, listing in LISTINGS.items()
    }
