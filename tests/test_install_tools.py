"""A repo's own linters and formatters give the same result after adoption."""

import json
import re

import pytest
from install_support import (
    CONFIG,
    FORMATTERS,
    LIST,
    PACKAGE,
    RECORD,
    SCRIPT,
    SETTINGS,
    cookiecutter,
    install,
    repo,
    said,
    snapshot,
)

from installer import tools
from installer.project import Project as Target
from support import BIN, TEMPLATE, Project, clean_environment, run

# Settings that disagree with our own style wherever they can.
STRICT = {
    "pyproject.toml": """\
[tool.ruff]
line-length = 60
preview = true
target-version = "py37"
format = { quote-style = "single", indent-style = "tab" }
lint.select = ["ALL"]
lint.isort.required-imports = ["from __future__ import annotations"]

[tool.black]
line-length = 60

[tool.isort]
force_single_line = true

[tool.pylint]
main.enable = "all"
main.disable = "I"
format.max-line-length = 60

[tool.mypy]
strict = true
disallow_any_explicit = true
disallow_any_expr = true
""",
    ".flake8": "[flake8]\nmax-line-length = 60\nmax-complexity = 2\n",
}
EVERY_LANGUAGE = "languages=" + ",".join(x.stem for x in TEMPLATE.glob("starters/*.md"))
THEIRS = ".claude/hooks/theirs.py"
SKILL = ".claude/skills/mistake/SKILL.md"


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """An adopted repo, which no test may change."""
    env = clean_environment(tmp_path_factory.mktemp("home"))
    project = Project(tmp_path_factory.mktemp("strict"))
    for path, text in {**STRICT, THEIRS: "import os, sys\n"}.items():
        project.write(path, text)
    run("git", "init", cwd=project.root, env=env)
    cookiecutter(project.root, EVERY_LANGUAGE, env=env)
    return project


def prettier(project, *arguments):
    if not (FORMATTERS / "prettier").exists():
        pytest.skip("prettier is not installed: make test")
    return run(FORMATTERS / "prettier", *arguments, cwd=project.root)


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --no-cache",
        "ruff check --no-cache --isolated --select ALL --target-version py39",
        "ruff format --no-cache --check",
        "black --check",
        "flake8",
        "isort --check",
        "pylint",
        "mypy --cache-dir /dev/null",
        "pyupgrade --py314-plus",
    ],
)
def test_python_tools_pass_our_files_when_given_their_names(strict, command):
    ours = [SCRIPT, *(strict.root / PACKAGE).rglob("*.py")]
    before = snapshot(strict.root)
    tool, *words = command.split()
    run(BIN / tool, *words, *ours, cwd=strict.root)
    assert snapshot(strict.root) == before


def test_codespell_finds_nothing(strict):
    run(BIN / "codespell", "--check-hidden", ".claude", CONFIG, cwd=strict.root)


def test_their_own_script_beside_ours_is_still_linted(strict):
    for command in ("ruff check --no-cache --output-format concise", "flake8"):
        output = strict.sh(f"{command} .claude/hooks", check=False).stdout
        assert set(re.findall(r"(?m)^(\S+\.py):\d", output)) == {THEIRS}


def test_our_own_linters_still_see_the_source():
    runtime = TEMPLATE / "{{cookiecutter.project_slug}}/.claude"
    assert not list(runtime.rglob("ruff.toml")) + list(runtime.rglob(".ignore"))
    for path in runtime.rglob("*.py"):
        assert not re.search(r"flake8: noqa|mypy: ignore", path.read_text()), path


def test_github_folds_our_code_and_not_theirs(strict):
    paths = f"{SCRIPT} {PACKAGE}/rules/model.py {THEIRS} {LIST}"
    for attribute in ("linguist-vendored", "linguist-generated"):
        output = strict.sh(f"git check-attr {attribute} -- {paths}").stdout
        assert output.split()[2::3] == ["set", "set", "unspecified", "unspecified"]


def test_searches_pass_over_our_code_and_not_theirs(strict):
    # ruff walks folders with ripgrep's library, and so obeys the same .ignore.
    listed = strict.sh("ruff check --no-cache --show-files .claude").stdout.split("\n")
    assert [x for x in listed if x.endswith(".py")] == [str(strict.root / THEIRS)]


def test_bytecode_stays_unseen_on_a_branch_from_before_the_install(tmp_path):
    project = repo(tmp_path / "repo", {"app.py": ""})
    project.sh("git branch older")
    install(project)
    project.commit()
    project.cli("check")
    project.sh("git checkout -q older")
    assert list(project.root.rglob("*.pyc"))
    assert project.sh("git status --porcelain -uall").stdout == ""


@pytest.mark.parametrize(
    "config",
    [
        "{}\n",
        '{\n\t"useTabs": true,\n\t"singleQuote": true,\n\t"printWidth": 100\n}\n',
    ],
    ids=["default", "tabs"],
)
def test_prettier_passes_as_shipped(config, tmp_path):
    files = {".prettierrc": config, "tasks/lessons.md": "- Never round twice.\n"}
    project = repo(tmp_path / "repo", files)
    told = install(project, EVERY_LANGUAGE, "_agents=codex,gemini")
    assert ".prettierignore" not in told
    prettier(project, "--check", ".")
    prettier(project, "--no-config", "--parser=json", "--check", RECORD)


@pytest.mark.parametrize("formatter", ["prettier", "mdformat"])
def test_a_rerun_keeps_the_formatting_and_the_list_reads_the_same(formatter, project):
    def entries():
        listed = json.loads(project.cli("list", "--json").stdout)
        return [{**entry, "line": 0} for entry in listed]

    before, skill = entries(), project.read(SKILL)
    if formatter == "prettier":
        options = "--prose-wrap=always --print-width=60 --tab-width=4 --single-quote"
        prettier(project, *options.split(), "--write", ".")
    else:
        project.sh("mdformat --wrap 80 .claude")
    assert project.read(SKILL) != skill
    formatted = snapshot(project.root)
    assert "up to date" in install(project)
    assert snapshot(project.root) == formatted
    assert entries() == before


def test_an_edited_skill_is_still_saved(project):
    project.write(SKILL, project.read(SKILL) + "\nAlso tell Sam.\n")
    assert f"{SKILL}.bak" in install(project)


@pytest.mark.parametrize("exclude", ["", "exclude: ^docs/\n"])
def test_the_line_for_a_hook_that_heeds_no_comment_works(exclude, tmp_path):
    hook = "{id: mdformat, name: md, entry: mdformat --wrap 60, language: system"
    config = (
        f"{exclude}repos:\n- repo: local\n  hooks:\n  - {hook}, types: [markdown]}}\n"
    )
    project = repo(tmp_path / "repo", {CONFIG: config, "README.md": "# Hello\n"})
    done = cookiecutter(project.root)
    assert "Your hooks mdformat" in said(done)
    (line,) = [x.strip() for x in done.stdout.splitlines() if "stop_hook/" in x]
    rest = project.read(CONFIG).removeprefix(exclude)
    project.commit({CONFIG: f"{exclude.strip()}{line}\n{rest}"})
    project.sh("pre-commit run --all-files")
    assert "Your hooks" not in install(project, "languages=go")


@pytest.mark.parametrize(
    ("files", "needs_a_line"),
    [
        ({".prettierrc": '{"tabWidth": 4}'}, True),
        ({".prettierrc.yaml": "proseWrap: always"}, True),
        ({CONFIG: "- {id: prettier, args: [--prose-wrap=always]}"}, True),
        ({CONFIG: "- {id: pyupgrade, args: [--py315-plus]}"}, True),
        ({CONFIG: "- {id: pyupgrade, args: [--py314-plus]}\n- id: ruff-check"}, False),
        ({"package.json": '{"prettier": {"tabWidth": 4}}'}, True),
        ({".prettierrc": "{}", ".editorconfig": "[*]\nindent_size = 4\n"}, True),
        ({".prettierrc": "{}", ".editorconfig": "[*.py]\nindent_size = 4\n"}, False),
        ({".editorconfig": "[*]\nindent_size = 4\n"}, False),
        ({".prettierrc": '{"tabWidth": 2, "semi": false}'}, False),
        ({".prettierrc": '{"tabWidth": 4}', ".prettierignore": ".claude/\n"}, False),
    ],
)
def test_a_tool_gets_a_line_only_where_it_needs_one(files, needs_a_line, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert bool(list(tools.notes(Target(tmp_path), []))) == needs_a_line


def test_the_line_for_prettier_works(tmp_path):
    project = repo(tmp_path / "repo", {".prettierrc": '{\n    "tabWidth": 4\n}\n'})
    output = cookiecutter(project.root).stdout
    project.write(".prettierignore", "\n".join(re.findall(r"(?m)^    (\S+)$", output)))
    prettier(project, "--check", ".")
    assert project.read(SETTINGS).startswith('{\n    "hooks"')
