"""No way of calling cookiecutter harms a user's file, on 2.3 or on the newest."""

import json
import os
import sys

import pytest
from install_support import (
    RECORD,
    USERS_FILES,
    Template,
    cookiecutter,
    only_inserted,
    repo,
    said,
    snapshot,
)

from support import BIN, TEMPLATE, Project, run

OLDEST = TEMPLATE / ".venv/oldest"


@pytest.fixture(autouse=True, params=["oldest", "newest"])
def version(request, isolated, monkeypatch):
    if request.param == "oldest":
        if not OLDEST.is_dir():
            pytest.skip("cookiecutter 2.3 is not installed: make .venv/oldest")
        monkeypatch.setenv("PYTHONPATH", str(OLDEST))


def check_adopted(project):
    assert (project.root / RECORD).exists()
    for path, text in USERS_FILES.items():
        assert only_inserted(text, project.read(path))


@pytest.mark.parametrize("flags", ["-f", "-s", "-f -s --keep-project-on-failure"])
def test_flags_that_would_overwrite_or_skip(flags, tmp_path):
    project = repo(tmp_path / "out/repo")
    cookiecutter(tmp_path, "project_slug=repo", "-o", "out", *flags.split())
    check_adopted(project)


def test_replay_installs_where_it_is_run(tmp_path):
    first, second = repo(tmp_path / "first"), repo(tmp_path / "second")
    cookiecutter(first.root, "_dry_run=no")
    (first.root / RECORD).unlink()
    before = snapshot(first.root)
    run(BIN / "cookiecutter", "--replay", "-f", TEMPLATE, cwd=second.root)
    check_adopted(second)
    assert snapshot(first.root) == before


def test_the_python_api_twice_in_one_process(tmp_path):
    project = repo(tmp_path / "repo")
    program = (
        "import sys; from cookiecutter.main import cookiecutter\n"
        "for slug in 'repo', 'new':\n"
        "    path = cookiecutter(sys.argv[1], no_input=True, overwrite_if_exists=True,"
        " extra_context={'project_slug': slug})\n"
        "print(path)"
    )
    (tmp_path / "tmp").mkdir()
    env = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    done = run(sys.executable, "-c", program, TEMPLATE, cwd=tmp_path, env=env)
    check_adopted(project)
    assert done.stdout.splitlines()[-1] == str(tmp_path / "new")
    assert not list((tmp_path / "tmp").glob("stop-hook-template-*"))


def test_cruft(tmp_path):
    template = Template(tmp_path / "template")
    template.publish()
    own = repo(tmp_path / "own")
    before = snapshot(own.root)

    def create(slug):
        answers = json.dumps({"project_slug": slug, "languages": "python"})
        flags = ["--no-input", "--overwrite-if-exists"][: 1 + (slug == "own")]
        command = ["create", template.root, *flags, "--extra-context", answers]
        return run(BIN / "cruft", *command, cwd=tmp_path, check=False)

    assert "is not empty" in said(create("own"))
    assert create("new").returncode == 0
    new = Project(tmp_path / "new")
    assert new.sh("cruft diff --exit-code").stdout == ""

    state = json.loads(new.read(".cruft.json"))
    state["context"]["cookiecutter"]["project_slug"] = str(own.root)
    new.write(".cruft.json", json.dumps(state))
    assert "one plain folder name" in said(new.sh("cruft diff", check=False))
    assert snapshot(own.root) == before
