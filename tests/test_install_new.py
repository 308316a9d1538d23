"""Generating a new project, and choosing its starter sets."""

import json
import os
import shutil

import pytest
from install_support import (
    CONFIG,
    LIST,
    PACKAGE,
    RECORD,
    SCRIPT,
    SLUG,
    Template,
    cookiecutter,
    repo,
    said,
    snapshot,
)

from installer import starters
from installer.detect import detect
from installer.project import Project as Target
from stop_hook.errors import Problem
from support import BIN, TEMPLATE, Project, run

SETS = starters.load(TEMPLATE / "starters")
SWALLOW = "try:\n    run()\nexcept Exception:\n    pass\n"


def test_a_new_folder_becomes_a_repo_whose_commits_are_checked(tmp_path):
    told = said(cookiecutter(tmp_path, "languages=py"))
    project = Project(tmp_path / "my-project")
    assert "Ran git init" in told and "general, python" in told
    project.sh("git add -A && git commit -m start")
    project.write("app.py", SWALLOW)
    refused = project.sh("git add -A && git commit -m swallow", check=False)
    assert refused.returncode and "app.py:3" in said(refused)


def test_without_git_it_installs_and_says_what_is_left(tmp_path):
    told = said(cookiecutter(tmp_path, env={**os.environ, "PATH": str(tmp_path)}))
    assert "not a git repo" in told
    assert (tmp_path / "my-project" / RECORD).exists()


@pytest.mark.parametrize("form", ["git", "zip"])
def test_the_hook_runs_from_a_git_url_and_from_a_zip(form, tmp_path):
    template = Template(tmp_path / "template")
    if form == "git":
        source = template.publish()
    else:
        source = shutil.make_archive(tmp_path / "t", "zip", tmp_path, "template")
    cookiecutter(tmp_path, "project_slug=app", "languages=python", template=source)
    shutil.rmtree(template.root)
    project = Project(tmp_path / "app")
    assert os.access(project.root / SCRIPT, os.X_OK)
    session = project.session()
    session.write("app.py", SWALLOW)
    assert session.stop().places == ["app.py:3"]


def test_bytecode_neither_leaks_out_of_the_template_nor_is_left_in_it(tmp_path):
    template = Template(tmp_path / "template")
    template.write(f"{SLUG}/{PACKAGE}/__pycache__/old.pyc", b"\0{{")
    before = snapshot(template.root)
    for _ in ("new", "again"):
        cookiecutter(tmp_path, "project_slug=app", template="template")
        assert not list((tmp_path / "app").rglob("__pycache__"))
    assert snapshot(template.root) == before


def test_a_path_is_text_to_jinja_python_and_the_shell(tmp_path):
    folder = tmp_path / """a {{ b }} {# \"\"\" ' $(c) \\ é😀"""
    folder.mkdir()
    for _ in ("new", "again"):
        cookiecutter(folder, "project_slug=my app/")
    assert os.listdir(tmp_path) == [folder.name]
    assert (folder / "my app" / RECORD).exists()


def test_a_new_folder_in_a_repo_gets_a_line_that_works_in_the_root_config(tmp_path):
    project = repo(tmp_path / "repo", {"README": ""})
    done = cookiecutter(project.root, "project_slug=my app", "languages=python")
    assert not (project.root / "my app/.git").exists()
    assert not (project.root / CONFIG).exists()
    (line,) = [x for x in done.stdout.splitlines() if "repo: local" in x]
    project.commit({CONFIG: f"repos:\n{line}\n"})
    project.write("my app/app.py", SWALLOW)
    project.sh("git add -A")
    failed = run(BIN / "pre-commit", "run", cwd=project.root, check=False)
    assert failed.returncode == 1 and "app.py:3" in failed.stdout
    assert "repo: local" not in cookiecutter(project.root / "my app").stdout


def test_adding_a_set_takes_one_file(tmp_path):
    template = Template(tmp_path / "template")
    template.write(
        "starters/zig.md",
        "<!--\ndetect: *.zig\nwith: shell\n-->\n## Zig\n\n- Free it.\n  - id: `zig`\n",
    )
    project = repo(tmp_path / "repo", {"src/main.zig": ""})
    cookiecutter(project.root, template=template.root)
    assert list(json.loads(project.read(RECORD))["starters"]) == [
        "general",
        "shell",
        "zig",
    ]
    assert "Free it." in project.read(LIST) and "detect:" not in project.read(LIST)


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [
        (" Py ,C++", "general c-cpp python"),
        ("TS", "general javascript typescript"),
        ("go rust,", "general go rust"),
        ("GitHub Actions", "general github-actions"),
        ("general", "general"),
        ("None", ""),
        ("", "general ruby"),
        ("auto, go", "general go ruby"),
    ],
)
def test_language_names(answer, chosen):
    assert starters.choose(answer, SETS, lambda: ["general", "ruby"]) == chosen.split()


@pytest.mark.parametrize("answer", ["pyhton", "none, go", "../starters/go"])
def test_an_unknown_language_gets_the_valid_names(answer):
    with pytest.raises(Problem, match="general, .*python, "):
        starters.choose(answer, SETS, list)


@pytest.mark.parametrize("in_git", [True, False])
def test_detection_looks_at_the_projects_own_files(in_git, tmp_path):
    project = Project(tmp_path)
    own = ["a b/é.go", ".github/workflows/ci.yml", "Dockerfile.dev"]
    others = ["vendor/a.rb", "web/node_modules/a/a.js", "a.min.js", SCRIPT, "a.css"]
    for path in own + others:
        project.write(path, "")
    if in_git:
        project.sh("git init -q && git add vendor && echo out > .gitignore")
        project.write("out/a.rs", "")
    assert detect(Target(tmp_path), SETS.values()) == ["docker", "github-actions", "go"]
