"""Reading a list: keys, the shapes that people keep, and includes."""

import json
import random
import re
from pathlib import Path

import pytest

from stop_hook.commands import add
from stop_hook.rules import globs, loading, parser, writing
from support import run

CLEAN = """\
# Mistakes

## Python
- files: `*.py` `!tests/`
- in: `code`

- Never swallow an exception.
  - id: `swallow`
  - forbid: `except: *pass`
  - bad: `except: pass`
- Mind the docs.
  - files: `*.md`
  - watch: `` `x` ``

## This project
- Never divide by zero.
- Test it.
  - must-run: `make test`
"""
SCOPE = {"files": ["*.py", "!tests/"], "in": ["code"]}
SWALLOW = {"id": ["swallow"], "forbid": ["except: *pass"], "bad": ["except: pass"]}
ENTRIES = [
    ("swallow", "Never swallow an exception.", {**SCOPE, **SWALLOW}),
    ("mind-docs", "Mind the docs.", {**SCOPE, "files": ["*.md"], "watch": ["`x`"]}),
    ("never-divide-by-zero", "Never divide by zero.", {}),
    ("test-it", "Test it.", {"must-run": ["make test"]}),
]


def read(text):
    """The rulebook of a project whose list is this text."""
    root = Path.home() / "project"
    (root / ".claude").mkdir(parents=True, exist_ok=True)
    (root / loading.MAIN).write_bytes(text.encode())
    return loading.load(str(root))


def sub(pattern, replacement):
    return re.sub(pattern, replacement, CLEAN, flags=re.MULTILINE)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("# Mistakes\n", ""),
        "---\ntitle: Mistakes\n---\n" + CLEAN,
        *(sub(r"^( *)-", rf"\g<1>{bullet}") for bullet in ("*", "+", "1.", "2)", "•")),
        *(sub(r"^  ", indent) for indent in ("\t", " ", "    ")),
        sub(r"^- ", " - "),
        sub(r"^  - ", "  "),
        sub(r"^## (.*)", r"\1\n------").replace("# Mistakes", "Mistakes\n==="),
        sub(r"^(#+) (.*)", r"\1 \2 \1"),
        sub(r"- [a-z-]+:", lambda match: match[0].upper()),
        sub(r"- ([a-z-]+): ", r"-   \1 :").replace("must-run", "Must run"),
        CLEAN.replace(": `", "：`"),
        sub(r"^- ([A-Z].*)", r"- _\1_"),
        sub(r"^ *- .*", lambda m: re.sub(r"(?<=[a-z:]) ", "\n    ", m[0])),
        sub(r"^- ([A-Z].*)", r"- [ ] **\1** <!-- note -->"),
    ],
)
def test_files_as_people_type_them(text):
    listing = read(text)
    assert [(e.id, e.title, e.keys) for e in listing.entries] == ENTRIES
    assert not listing.problems


@pytest.mark.parametrize(
    ("key", "problem"),
    [
        ("forbids: `x`", "did you mean `forbid`"),
        ("file: `*.py`", "did you mean `files`"),
        ("forbid: x", "in backticks"),
        ("forbid: `x` or so", "in backticks"),
        ("files: *.py", "in backticks"),
        ("files: `*.{ts,tsx}`", "one glob at a time"),
        ("**forbid**: `x`", "plain text"),
        ("**forbid:** `x`", "plain text"),
        ("forbid `x`", "did you mean"),
        ("regex: `x\\(`", "did you mean"),
        ("files: `*.py *.pyi`", "one glob at a time"),
        ("in: `strings`", "`code` or `anywhere`"),
        ("id: `a b`", "one word"),
        ("min-lines: `many`", "one whole number"),
        ("min_line: `3`", "did you mean `min-lines`"),
        ("unless-ran: `(`", "not a valid regex"),
        ("unless-ran: `x?`", "matches empty text"),
        ("unless-changed: `*.a, *.b`", "one glob at a time"),
        ("still-used: `words`", "`names`, `files` or both"),
        ("forbid: `(`", "not a valid regex"),
        ("forbid: `x*`", "matches empty text"),
        ("bad: `no`", "misses its `bad`"),
        ("good: `w`", "matches its `good`"),
        ("include: `a.md`", "to the top"),
    ],
)
def test_a_broken_entry_is_reported_at_its_key_and_kept_as_prose(key, problem):
    listing = read(f"- One.\n  - watch: `w`\n  - {key}\n- Two.\n  - forbid: `y`\n")
    (said,) = listing.problems
    assert said.startswith(".claude/mistakes.md:3: ")
    assert problem in said
    assert [entry.kinds for entry in listing.entries] == [[], ["forbid"]]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("- One.\n- forbid: `x`\n", ":2: indent `forbid`"),
        ("## A\n- files: *.py\n- One.\n  - forbid: `x`\n", ":2: the value of"),
        ("## A\n- files: *.py, *.js, *.ts, *.c\n- One.\n", ":2: the value of"),
        ("- No print. forbid: `print`\n", ":1: `forbid` needs a sub-bullet"),
        ("# M\r- One.\r", ":1: a line ends in CR alone"),
        ("- One.\n```\n- Two.\n", ":2: this fence or comment never closes"),
        ("- files: *.py\n", ":1: the value of"),
        ("- A.\n  - id: `x`\n- B.\n  - id: `x`\n", ":4: the id `x` is also at"),
    ],
)
def test_other_problems(text, problem):
    (said,) = read(text).problems
    assert problem in said


LONG = "Round each amount only once, at the very end, and never in the middle of step"
SHAPES = {
    "empty": ("", []),
    "bare lines": ("Never guess\nRound half up\n", ["Never guess", "Round half up"]),
    "bare lines under a title": (
        "# Mistakes\n\nRound half up.\nClose every file.\n",
        ["Round half up.", "Close every file."],
    ),
    "a bare line at the end": (
        "# M\n\n## This project\nRound half up.\n- Close files.\nTest it\n",
        ["Round half up.", "Close files.", "Test it"],
    ),
    "wrapped bullets under topics": (
        "# Lessons\n\n> Add one like so:\n> - **Kind**: text\n\n## Style\n_Names._\n\n"
        "_(no entries yet)_\n\n## Tests\n_What to test._\n\n- **Pin clocks** in\n"
        "  every test.\n- Seed dice.\n  - They flake.\n",
        ["Pin clocks in every test.", "Seed dice."],
    ),
    "a heading each, with fields": (
        "# Log\n\nRead before you plan.\n\nThe format:\n\n- One heading a mistake.\n\n"
        "<!--\n### YYYY-MM-DD Title\n- **Fix:** [what]\n-->\n\n"
        "### 2026-03-01\n\n- **What happened:** Es brach.\n- **Fix:** Zeit in UTC.\n\n"
        "### 2. 캐시 오류\n\n- **원인**: 낡음\n- **규칙**: 캐시를 비운다\n",
        ["2026-03-01: Zeit in UTC.", "캐시 오류: 캐시를 비운다"],
    ),
    "fields as subheadings": (
        "# Errors\n\nFailures seen so far.\n\n## [E-7] port\n\n**Status**: done\n\n"
        "### Summary\nIt clashed.\n\n### Error\n```\n# boom\n- x\n```\n\n"
        "### Suggested Fix\nPick a free port.\n\n### Metadata\n- Files: a.py\n",
        ["[E-7] port: Pick a free port."],
    ),
    "a heading each, with prose": (
        "## Never mock the database\nIt hid a bad\nmigration.\n\n"
        "## Caching\nClear it on deploy.\n",
        ["Never mock the database", "Caching: Clear it on deploy."],
    ),
    "a heading with keys": ("## No eval\n- forbid: `eval`\n", ["No eval"]),
    "a table": (
        "## Corrections\n| Date | What went wrong | What to do instead |\n|--|--|--|\n"
        "| 1 May | Usou `a \\| b` | Usar `or` |\n\n## More\n- Keep it small.\n",
        ["Usar `or` (Usou `a | b`)", "Keep it small."],
    ),
    "dated bullets": (
        "- 2026-05-01 · audio\n  LESSON: Name the\n  source.\n  EVIDENCE: clip 4\n",
        ["2026-05-01 · audio: Name the source."],
    ),
    "grouped bullets": ("- Python:\n  - One.\n  - Two.\n", ["One.", "Two."]),
    "the same topic twice": (
        "## Go\n### Testing\n- One.\n## Rust\n### Testing\n- Two.\n",
        ["Testing: One.", "Testing: Two."],
    ),
    "an unfilled template": (
        "# Lessons\n\n## How to use this file\n1. Read it.\n\n## Log\n\n"
        "### [Date: YYYY-MM-DD]\n**Mistake:**\n> What\n\n**Rule:**\n> Which\n\n"
        "## 形式\n- **原因**: なぜ\n\n## Notes\n- [your note]\n- TODO\n",
        [],
    ),
    "headings with no prose": (
        "## Forgetting await\n```js\nf()\n```\n## 3. Never mutate props\n## Later\n",
        ["Forgetting await", "Never mutate props"],
    ),
    "rules in odd places": (
        "> **Never reset the database.**\n> See the wiki.\n\n## References\n"
        "- Never return one to a local.\n- [Wiki](x)\n## Things to avoid\n- Globals\n"
        "- ~~yarn~~\n## More\n<details><summary>Pin it</summary>\n\n</details>\n",
        [
            "Never reset the database.",
            "Never return one to a local.",
            "Things to avoid: Globals",
            "Pin it",
        ],
    ),
    "two rules": (
        "- Rule: a\n- Why: b\n- Fix: c\n- Rule: d\n",
        ["Rule: a", "Fix: c", "Rule: d"],
    ),
    "topics that share labels": (
        "## Go\n- Money: a\n- Time: b\n## C\n- Money: c\n- Time: d\n",
        ["Money: a", "Time: b", "Money: c", "Time: d"],
    ),
    "a list with a heading like a field": (
        "# M\nNever log entries.\n## Go\n- One.\n### Error\n- Two.\n",
        ["Never log entries.", "One.", "Error: Two."],
    ),
    "a bare group": ("- Database\n  - One.\n  - Two.\n", ["One.", "Two."]),
    "fields side by side": (
        "- Mistake: a\n- Rule: b\n- Mistake: c\n- Fix: d\n- Slow\n  Do instead: e\n",
        ["Mistake: a: b", "Mistake: c: d", "Slow: e"],
    ),
    "a report that names files": (
        "## Rounded far too early\n- Files: a.py, b.py\n- Rule: Round once.\n",
        ["Rounded far too early: Round once."],
    ),
    "sections whose rules begin alike": (
        "## Go\n- Be safe: a\n  - id: `a`\n- Be fast: b\n  - id: `b`\n"
        "## C\n- Be safe: c\n  - id: `c`\n- Be fast: d\n  - id: `d`\n",
        ["Be safe: a", "Be fast: b", "Be safe: c", "Be fast: d"],
    ),
    "plain lines and then a bullet": (
        "# Mistakes\nMoney is a Decimal.\nTimes are UTC.\nIds are text.\n- Test it.\n",
        ["Money is a Decimal.", "Times are UTC.", "Ids are text.", "Test it."],
    ),
    "plain lines above a section": (
        "# Mistakes\nMoney is a Decimal.\nTimes are UTC.\n\n## Go\n- Check errors.\n",
        ["Money is a Decimal.", "Times are UTC.", "Check errors."],
    ),
    "a rule with the word entry": (
        "Validate every log entry before saving it.\n",
        ["Validate every log entry before saving it."],
    ),
    "a rule with the word mistakes": (
        "# Mistakes\n\nThis file is read first.\n\nNever hide mistakes.\n",
        ["Never hide mistakes."],
    ),
    "long lines with no full stop": (
        f"{LONG} one\n{LONG} two\n",
        [f"{LONG} one", f"{LONG} two"],
    ),
    "plain lines in French": (
        "## Les erreurs à ne pas refaire\nArrondir une fois.\nFermer.\nTester.\n",
        ["Arrondir une fois.", "Fermer.", "Tester."],
    ),
    "plain lines under any heading": (
        "## What keeps biting us\nRound once.\nClose files.\n",
        ["What keeps biting us: Round once.", "What keeps biting us: Close files."],
    ),
    "Japanese bullets": (
        "## よくある間違い\n・丸めは一度だけ\n・時刻はUTC\n・テストする\n",
        ["丸めは一度だけ", "時刻はUTC", "テストする"],
    ),
    "numbered sections with a reason and bullets": (
        "## 1. Opening the database in a view\nWhy:\n- It leaks.\n- It is slow.\n\n"
        "## 2. Rounding twice\nWhy: cents drift.\n- Round once.\n- Round last.\n",
        ["Opening the database in a view", "Rounding twice: Why: cents drift."],
    ),
    "bold lines in place of headings": (
        "## Data\n\n**The total was a cent off.**\nIt was rounded twice.\n"
        "1. In the cart.\n2. At the till.\n**Rule**: Round once.\n\n"
        "**The clock was an hour off.**\nIt was local.\nSummer came.\n",
        [
            "The total was a cent off: Round once.",
            "The clock was an hour off: It was local.",
        ],
    ),
    "a rule and its reason": (
        "Keep money in Decimal.\n\n**Why:** Floats drift.\n\nTimes are UTC.\n",
        ["Keep money in Decimal.", "Times are UTC."],
    ),
    "a line that leads to code": (
        "## Build\n- One.\n\nBefore each commit:\n```\nmake\n```\n",
        ["One.", "Before each commit:"],
    ),
    "words that look like keys": (
        "- Watch: the cache goes stale after a deploy.\n- Use YYYY-MM-DD.\n"
        "  - Bad: 1/2/26\n  - **Files**: `a.py`\n",
        ["Watch: the cache goes stale after a deploy.", "Use YYYY-MM-DD."],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_lists_as_people_keep_them(shape):
    text, titles = SHAPES[shape]
    listing = read(text)
    assert ([entry.title for entry in listing.entries], listing.problems) == (
        titles,
        [],
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("shape", SHAPES)
def test_add_appends_exactly_one_entry_to_each(shape, ending):
    text, titles = SHAPES[shape]
    text = text.replace("\n", ending).removesuffix(ending)
    after = text + writing.addition(text, "f", add.wanted_entry("A new rule.", []))
    assert "\r" not in text or after.count("\r\n") == after.count("\n")
    assert [entry.title for entry in read(after).entries] == [*titles, "A new rule."]


def test_conflict_markers_are_a_problem_and_both_sides_are_read():
    sides = "<<<<<<< HEAD\nOurs.\n=======\n- Theirs.\n>>>>>>> topic\n"
    listing = read(f"- Old.\n{sides}```\n{sides}```\n")
    assert [entry.title for entry in listing.entries] == ["Old.", "Ours.", "Theirs."]
    (said,) = listing.problems
    assert ":2: a merge left conflict markers" in said


def test_conditions_under_a_heading_cover_its_section():
    listing = read(
        "## Big\n- min-lines: `30`\n- unless-ran: `make`\n- still-used: `Names`\n"
        "- A.\n- B.\n  - min-lines: `5`\n"
        "## Change both copies\n- files: `a.ts`\n- unless-changed: `b.js`\n"
    )
    shared = {"unless-ran": ["make"], "still-used": ["names"]}
    assert [(entry.title, entry.keys) for entry in listing.entries] == [
        ("A.", {"min-lines": ["30"], **shared}),
        ("B.", {"min-lines": ["5"], **shared}),
        ("Change both copies", {"files": ["a.ts"], "unless-changed": ["b.js"]}),
    ]
    assert listing.entries[0].needs == {"make": [["make"]]}


@pytest.mark.parametrize(
    "text",
    [
        "## Rounded a price twice\n{files}{watch}**Why:** Drift.\n**Fix:** Once.\n",
        "Round once.\n  {files}  {watch}\nClose files.\n",
        "**The total was a cent off.**\n{files}{watch}\nIt drifted.\nFix: Once.\n",
    ],
)
def test_keys_can_be_given_to_an_entry_of_any_shape(text):
    keys = {"files": "- files: `*.py`\n", "watch": f"- watch: `{LONG}`\n"}
    bare = read(re.sub(r" *\{\w+\}", "", text)).entries
    keyed = read(text.format(**keys)).entries
    assert [entry.rule for entry in keyed] == [entry.rule for entry in bare]
    assert keyed[0].keys == {"files": ["*.py"], "watch": [LONG]}


def test_includes(project, tmp_path):
    (tmp_path / "outside.md").write_text("- Secret.\n")
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    targets = [
        "docs/a.md",
        "gone.md",
        "../../outside.md",
        "link.md",
        "latin.md",
        ".env",
    ]
    lines = [f"- include: `{target}`\n" for target in targets]
    project.write(".claude/mistakes.md", "".join(lines) + "- Main.\n")
    project.write("docs/a.md", "- include: `b.md`\n- No eval.\n  - forbid: `eval`\n")
    project.write("docs/b.md", "- include: `.claude/mistakes.md`\n- B.\n")
    project.write(".env", "KEY=secret\n")
    project.write("latin.md", b"- Caf\xe9.\n")
    done = project.cli("list", "--json")
    assert [(row["title"], row["file"]) for row in json.loads(done.stdout)] == [
        ("B.", "docs/b.md"),
        ("No eval.", "docs/a.md"),
        ("Main.", ".claude/mistakes.md"),
    ]
    assert [
        line.split(": ", 1)[1].split(",")[0] for line in done.stderr.splitlines()
    ] == [
        "docs/b.md:1: .claude/mistakes.md includes itself",
        ".claude/mistakes.md:2: gone.md is missing",
        ".claude/mistakes.md:3: ../../outside.md is outside the project",
        ".claude/mistakes.md:4: link.md is outside the project",
        ".claude/mistakes.md:5: latin.md is not UTF-8 text (save it as UTF-8)",
        ".claude/mistakes.md:6: .env is not a Markdown file",
    ]
    assert project.cli("check", "docs").returncode == 0
    project.write("gone.md", "- Back.\n")
    assert "Back." in project.cli("list").stdout


def test_a_list_past_the_limit_is_refused_by_name(project):
    project.write(".claude/mistakes.md", "- A rule.\n" * 210_000)
    assert "over the limit of 2 MB" in project.session().greeting.notice


PIECES = [
    *("\n", "\n", "\n", "\n- ", "\n  - ", "\n## ", "\n### ", "# ", "> ", "1. ", "\t"),
    *("`", "``", "```", "~~~", "<!--", "-->", "|", "|-|", "---", "===", "**", "_"),
    *("forbid: ", "files: ", "id: ", "in: ", "bad: ", "include: ", "Fix: ", ":"),
    *("`x`", "`(`", "` `", "word ", "Never ", "é", "\r", "\0", "\\", "[ ] ", "."),
]


def test_any_text_parses():
    dice = random.Random(0)
    for _ in range(2000):
        text = "".join(dice.choices(PIECES, k=dice.randint(0, 30)))
        entries = parser.parse(text, "f").entries
        assert all(1 <= e.line <= e.end <= text.count("\n") + 1 for e in entries), text
        assert all(entry.id for entry in read(text).entries)


@pytest.mark.parametrize(
    ("scope", "path", "covered"),
    [
        ([], "a.py", True),
        (["!*.md"], "a.py", True),
        (["*.py", "!tests/"], "tests/a.py", False),
        (["src/", "!src/gen/"], "src/gen/a.py", False),
        (["src/", "!src/gen/", "keep.py"], "src/gen/keep.py", True),
        (["./src/*.py"], "src/a.py", True),
    ],
)
def test_the_last_glob_that_covers_a_path_decides(scope, path, covered):
    assert globs.matches(scope, path) == covered


def test_globs_agree_with_git(tmp_path):
    dice = random.Random(0)
    names = ["a", "b", "ab", "a.py", "b.py", ".a", "a b", "*", "[a]", "A"]
    paths = {"/".join(dice.choices(names, k=dice.randint(1, 4))) for _ in range(200)}
    parts = [
        *names,
        "*",
        "**",
        "*.py",
        "a*",
        "?",
        "*b*",
        "[ab]",
        "[!a]*",
        "[^a]",
        "\\*",
    ]
    parts += ["[a-b].p?", "\\[a\\]", "a*a", "***", "*\\/b", "\\\\*"]
    run("git", "init", tmp_path)
    for _ in range(400):
        glob = "/".join(dice.choices(parts, k=dice.randint(1, 3)))
        glob = dice.choice(["", "", "/"]) + glob + dice.choice(["", "", "/"])
        (tmp_path / ".gitignore").write_text(glob + "\n")
        ask = "git", "check-ignore", "--stdin", "-z"
        said = run(*ask, cwd=tmp_path, input="\0".join(paths), check=False).stdout
        ours = {path for path in paths if globs.matches([glob], path)}
        assert ours == set(said.split("\0")[:-1]), glob
