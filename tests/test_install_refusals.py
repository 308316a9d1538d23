"""Bad input gets one message, a non-zero exit, and no change on disk."""

import os
import sys
from pathlib import Path

import pytest
from install_support import (
    CONFIG,
    LIST,
    RECORD,
    SCRIPT,
    SETTINGS,
    Template,
    cookiecutter,
    repo,
    said,
    snapshot,
)

from support import TEMPLATE, run


def check_refused(root, folder, message, *arguments, **options):
    before = snapshot(root)
    done = cookiecutter(folder, *arguments, check=False, **options)
    assert done.returncode == 1
    assert said(done).count(message) == 1 and "Traceback" not in said(done)
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (
            f"printf '{{\\n\\n  // note\\n}}' > {SETTINGS}",
            f"{SETTINGS}:3: not valid JSON",
        ),
        (f"printf 'repos:\\n\\t- a' > {CONFIG}", f"{CONFIG}:2: not valid YAML"),
        (f"printf '\\n- caf\\351' > {LIST}", f"{LIST}:2: not UTF-8"),
        ("chmod 555 .", "repo is read-only"),
        (f"chmod 444 {SETTINGS}", "settings.json is read-only"),
        (f"rm {SETTINGS} && mkdir {SETTINGS}", "settings.json: Is a directory"),
        ("mv .claude .. && ln -s ../.claude .", ".claude is a symlink that leaves"),
        (
            f"mv {CONFIG} .. && ln -s ../{CONFIG} .",
            f"{CONFIG} is a symlink that leaves",
        ),
        (f"echo 'print(1)' > {SCRIPT}", "a script of your own"),
    ],
)
def test_a_project_that_cannot_be_merged_into(setup, message, tmp_path):
    project = repo(tmp_path / "repo")
    project.sh(setup)
    check_refused(tmp_path, project.root, message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["project_slug=typo/.."], "one plain folder name"),
        (["project_slug=..", "-f"], "one plain folder name"),
        (["project_slug=.git", "-f"], "one plain folder name"),
        (["project_slug=", "-f"], "one plain folder name"),
        (["project_slug=app.py", "-f"], "app.py is not a folder"),
        (["project_slug=new", "languages=pyhton"], "choose from: general"),
        (["-o", "typo/..", "-f", "languages=pyhton"], "choose from: general"),
        (["dry_run=yes"], "did you mean _dry_run"),
        (["_uninstall=maybe"], "must be yes or no"),
        (["--accept-hooks", "no", "-f"], "Nothing was installed"),
        (["--accept-hooks", "no", "project_slug=new"], "Nothing was installed"),
    ],
)
def test_bad_answers(arguments, message, tmp_path):
    check_refused(tmp_path, repo(tmp_path / "repo").root, message, *arguments)


def test_the_home_folder():
    home = Path.home()
    (home / ".claude").mkdir()
    check_refused(home / ".claude", home, "home folder", "project_slug=.")
    assert not (home / CONFIG).exists()


@pytest.mark.parametrize("with_record", [True, False])
def test_an_older_template(with_record, project, tmp_path):
    old = Template(tmp_path / "template", "0.10.0")
    if not with_record:
        (project.root / RECORD).unlink()
    check_refused(project.root, project.root, "older 0.10.0", template=old.root)


def test_a_cookiecutter_that_is_too_old(tmp_path):
    program = (
        "import cookiecutter; cookiecutter.__version__ = '2.2.3'\n"
        "from cookiecutter.cli import main; main()"
    )
    done = run(sys.executable, "-c", program, TEMPLATE, cwd=tmp_path, check=False)
    assert done.returncode == 1 and "Traceback" not in said(done)
    assert "needs cookiecutter 2.3 or later, not 2.2.3" in said(done)
    assert not os.listdir(tmp_path)
