"""Which files make up a rulebook, and the scope that they give their entries."""

from pathlib import Path

import pytest

from stop_hook.rules import globs, loading, sources
from stop_hook.rules.loading import LOCAL, MAIN


def load(root, files, personal=True):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return loading.load(str(root), personal)


def titles(rulebook):
    return [entry.title for entry in rulebook.entries]


FILES = {
    "top.md": "- Top\n",
    ".claude/rules/a.md": "- A\n",
    ".claude/rules/b.py": "- Code\n",
    ".claude/rules/deep/c.mdc": "- C\n",
    LOCAL: "- Local\n",
    "CLAUDE.md": "# App\n- Hi\n## Common Mistakes!\n- One\n### Go\n- Two\n## Z\n- Z\n",
}


@pytest.mark.parametrize(
    ("target", "found"),
    [
        (".claude/rules/*.md", ["A"]),
        ("rules/*", ["A"]),
        (".claude/rules", ["A", "C"]),
        (".claude/rules/", ["A", "C"]),
        (".claude/**/*.mdc", ["C"]),
        (".claude/*/a.md", ["A"]),
        (".claude/", ["A", "C"]),
        ("t*.md", ["Top"]),
        ("CLAUDE.md#common-mistakes", ["One", "Go: Two"]),
        ("CLAUDE.md#Common Mistakes", ["One", "Go: Two"]),
        ("top.md` `./top.md", ["Top"]),
        ("CLAUDE.md#common-mistakes` `CLAUDE.md#go", ["One", "Go: Two"]),
    ],
)
def test_what_an_include_may_name(tmp_path, target, found):
    files = {**FILES, MAIN: f"- include: `{target}`\n"}
    rulebook = load(tmp_path, files, personal=False)
    assert (titles(rulebook), rulebook.problems) == (found, [])


def test_a_banner_ends_a_section_as_a_heading_does(tmp_path):
    text = "### Mistakes\n\n- One\n\n=== shop/tax rules ===\n\n- Two\n"
    files = {MAIN: "- include: `AGENTS.md#mistakes`\n", "AGENTS.md": text}
    assert titles(load(tmp_path, files, personal=False)) == ["One"]


def test_a_banner_that_gives_an_order_is_kept(tmp_path):
    files = {MAIN: "- One\n\n=== Never push to main ===\n"}
    assert titles(load(tmp_path, files, personal=False))[1:] == ["Never push to main"]


@pytest.mark.parametrize(
    ("target", "problem"),
    [
        ("docs/*.md", "docs/*.md matches no Markdown file"),
        ("CLAUDE.md#gone", "CLAUDE.md has no section `gone`"),
        ("../../*.md", "../../*.md is outside the project"),
        ("out/", "out is outside the project"),
        ("~/.claude/mistakes.md", "~/.claude/mistakes.md is missing"),
    ],
)
def test_an_include_that_finds_nothing_is_reported(tmp_path, target, problem):
    load(Path.home(), {MAIN: "- Private\n"})
    (tmp_path / "out").symlink_to(Path.home() / ".claude")
    files = {**FILES, MAIN: f"- include: `{target}`\n"}
    rulebook = load(tmp_path, files, personal=False)
    assert titles(rulebook) == []
    assert rulebook.problems == [f"{MAIN}:1: {problem}, so it is not read"]


def test_a_glob_has_a_limit(tmp_path):
    files = {f"d/{n}.md": "- A\n" for n in range(sources.MAX_FILES + 1)}
    (problem,) = load(tmp_path, {**files, MAIN: "- include: `d`\n"}).problems
    assert "d matches over 200 files" in problem


def test_a_file_of_which_one_section_is_read_is_still_checked(tmp_path):
    main = "- include: `CLAUDE.md#common-mistakes` `top.md`\n"
    rulebook = load(tmp_path, {**FILES, MAIN: main})
    assert rulebook.owns("top.md") and not rulebook.owns("CLAUDE.md")


@pytest.mark.parametrize(
    ("matter", "scope"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"\nname: x', ["src/**/*.ts", "src/**/*.tsx"]),
        ("paths:\n- lib/ # why\n- '*.py'", ["lib/", "*.py"]),
        ('paths: ["app/[id]/*", "*.[ch]"]', ["app/[id]/*", "*.[ch]"]),
        ("description: x\nglobs: *.ts, *.js\nalwaysApply: false", ["*.ts", "*.js"]),
        ("globs: *.ts\nalwaysApply: true", []),
        ("globs:\ntags:\n  - x", []),
    ],
)
def test_front_matter_is_a_files_scope(tmp_path, matter, scope):
    files = {MAIN: "- include: `a.md`\n", "a.md": f"---\n{matter}\n---\n- A\n"}
    assert load(tmp_path, files).entries[0].get("files") == scope


@pytest.mark.parametrize("title", ["", "# Mistakes\n"])
@pytest.mark.parametrize("level", ["#", "##"])
def test_an_exclusion_at_the_top_reaches_every_entry(tmp_path, title, level):
    main = f"{title}- files: `!vendor/`\n- include: `a.md`\n{level} Python\n"
    main += "- files: `*.py`\n- Section\n- Own\n  - files: `*`\n"
    main += "- About vendor\n  - files: `vendor/*.py`\n"
    files = {MAIN: main, "a.md": "- include: `b.md`\n", "b.md": "- Included\n"}
    entries = load(tmp_path, files).entries

    def covering(path):
        return [x.title for x in entries if globs.matches(x.get("files"), path)]

    assert covering("src/a.py") == ["Included", "Section", "Own"]
    assert covering("vendor/a.py") == ["About vendor"]


def test_the_users_list_counts_in_turns_and_renames_nothing(tmp_path):
    mine = "- include: `more.md`\n- Mine\n  - id: `same`\n- Other\n"
    load(Path.home(), {MAIN: mine, ".claude/more.md": "- More\n"})
    files = {MAIN: "- Same\n- Other\n"}
    assert [(x.id, x.file) for x in load(tmp_path, files).entries] == [
        ("same", MAIN),
        ("other", MAIN),
        ("more", "~/.claude/more.md"),
        ("same", "~/.claude/mistakes.md"),
        ("other-2", "~/.claude/mistakes.md"),
    ]
    assert titles(load(tmp_path, files, personal=False)) == ["Same", "Other"]


def test_a_worktree_shares_the_local_list_until_it_has_its_own(project, tmp_path):
    project.use_list("- Shared\n")
    project.sh("git worktree add -q ../other")
    other = tmp_path / "other"
    assert titles(load(other, {})) == ["Shared"]
    project.write(LOCAL, "- Local\n")
    assert load(other, {}).entries[1].place == f"{project.root / LOCAL}:1"
    assert titles(load(other, {LOCAL: "- Its own\n"})) == ["Shared", "Its own"]


def test_lists_past_the_limit_together_are_named(project):
    padding = "<!-- " + "x" * 1_500_000 + " -->\n"
    for name in "abc":
        project.write(f"rules/{name}.md", f"{padding}- Rule {name}.\n")
    project.write(".claude/mistakes.md", "- include: `rules/`\n- Main.\n")
    done = project.cli("list")
    assert all(text in done.stdout for text in ("Rule a.", "Rule b.", "Main."))
    assert "rules/c.md takes the lists over their limit of 4 MB" in done.stderr
