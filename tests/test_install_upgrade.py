"""Running the template again over an install."""

import json
import re
import shutil

import pytest
from install_support import (
    CONFIG,
    LIST,
    PACKAGE,
    RECORD,
    SCRIPT,
    SETTINGS,
    SLUG,
    Template,
    install,
    repo,
    snapshot,
)

from installer import manifest, owned
from stop_hook import VERSION
from stop_hook.errors import Problem
from support import BIN, Project, run

MODULE = f"{PACKAGE}/errors.py"


def test_upgrade_between_two_commits_of_a_template_repo(tmp_path):
    template = Template(tmp_path / "template", "0.9.0")
    template.write(f"{SLUG}/{PACKAGE}/retired.py", "")
    template.edit(f"{SLUG}/{SETTINGS}", r'"timeout": \d+', '"timeout": 11')
    template.edit(f"{SLUG}/{CONFIG}", "name: .*", "name: the old name")
    demo = "## Demo\n\n- Old {0}.\n  - id: `{0}`\n- Old {1}.\n  - id: `{1}`\n"
    template.write("starters/demo.md", demo.format("untouched", "edited"))
    url = template.publish()
    project = repo(tmp_path / "repo")
    install(project, "languages=demo", template=url)
    run(BIN / "ruff", "format", "--line-length=120", ".claude", cwd=project.root)
    project.session().stop()  # Leaves bytecode of the old version.
    project.write(LIST, project.read(LIST).replace("Old edited", "My edited"))
    project.write(SETTINGS, project.read(SETTINGS).replace(": 11", ": 5", 1))

    template.sh("git rm -rq . && git clean -qfdx")
    Template(template.root)
    arrival = "- Never say TBD.\n  - id: `arrived`\n  - forbid: `TBD`\n"
    demo = demo.format("untouched", "edited").replace("Old", "New") + arrival
    template.write("starters/demo.md", demo)
    template.publish()
    assert f"from 0.9.0 to {VERSION}" in install(project, template=url)

    text = project.read(LIST)
    assert "New untouched" in text and "My edited" in text and "round money" in text
    assert project.read(SETTINGS).count('"timeout": 5') == 1
    assert '"timeout": 11' not in project.read(SETTINGS)
    assert "the old name" not in project.read(CONFIG)
    assert not (project.root / PACKAGE / "retired.py").exists()
    assert not list(project.root.rglob("*.bak*"))
    session = project.session()
    session.write("app.py", "x = 'TBD'\n")
    assert session.stop().places == ["app.py:1"]


def test_retired_packages_go_with_their_bytecode(tmp_path):
    template = Template(tmp_path / "template", "0.9.0")
    for path in ("flat.py", "old/__init__.py", "old/deep/module.py"):
        template.write(f"{SLUG}/{PACKAGE}/{path}", "")
    project = repo(tmp_path / "repo")
    install(project, template=template.root)
    project.sh(f"python -m compileall -q {PACKAGE}")
    install(project)
    left = snapshot(project.root / PACKAGE)
    assert not [path for path in left if re.match(r"flat|old|.*\.pyc", path)]

    project.sh(f"python -m compileall -q {PACKAGE}")
    install(project, "_uninstall=yes")
    assert not (project.root / PACKAGE).exists()


def test_languages_can_be_added_and_dropped_and_auto_remembers(project):
    original = snapshot(project.root)
    install(project, "languages=go")
    assert "## Go" in project.read(LIST) and "## Python" not in project.read(LIST)
    project.write("lib.rs", "")
    assert "up to date" in install(project)
    (project.root / "lib.rs").unlink()
    install(project, "languages=python")
    assert snapshot(project.root) == original


def test_an_edited_hook_file_is_backed_up_once_and_named(project):
    original = project.read(MODULE)
    for edit, backup in (("# one\n", f"{MODULE}.bak"), ("# two\n", f"{MODULE}.bak1")):
        project.write(MODULE, original + edit)
        assert backup in install(project)
        assert project.read(MODULE) == original
    assert "up to date" in install(project)
    assert project.read(f"{MODULE}.bak") == original + "# one\n"


@pytest.mark.parametrize(
    "edited",
    [
        b"if a:\n    b = (c + d) * 2\n    e('f g')\n",
        b"if a:\n    b = c + d * 2\ne('f g')\n",
        b"if a:\n    b = (c + d) * 2\ne('fg')\n",
        b"if a:\n    b = (c + d) * 2\ne('f g')  # Why?\n",
    ],
)
def test_an_edit_is_not_taken_for_a_formatters_work(edited):
    fingerprint = owned.fingerprint(MODULE, b"if a:\n    b = (c + d) * 2\ne('f g')\n")
    assert owned.fits(
        MODULE, b'if (a):\n\tb = (c+d)*2\n\ne(\n\t"f g",\n)\n', fingerprint
    )
    assert not owned.fits(MODULE, edited, fingerprint)


def test_a_teammates_renamed_autocrlf_clone_is_up_to_date(project, tmp_path):
    project.sh("git clone -q -c core.autocrlf=true . ../renamed")
    clone = Project(tmp_path / "renamed")
    before = snapshot(clone.root)
    assert "\r\n" in clone.read(RECORD)
    assert "up to date" in install(clone)
    assert snapshot(clone.root) == before


def test_a_formatters_work_is_not_an_edit(project):
    run(BIN / "ruff", "format", "--line-length=120", ".claude", cwd=project.root)
    for path in (RECORD, SETTINGS):
        data = json.loads(project.read(path))
        project.write(path, json.dumps(data, indent="\t", sort_keys=True))
    before = snapshot(project.root)
    assert "up to date" in install(project)
    assert snapshot(project.root) == before


@pytest.mark.parametrize("damage", [None, "<<<<<<< HEAD\n"])
def test_a_lost_record_loses_nothing(damage, project):
    record = project.read(RECORD)
    text = project.read(LIST).replace("Never swallow", "Do not swallow")
    start = text.index("- Never divide")
    project.write(
        LIST, text[:start] + text[text.index("\n- ", start) + 1 :] + "- Mine."
    )
    project.write(SETTINGS, project.read(SETTINGS).replace("python3 python", "pypy3"))
    before = snapshot(project.root)
    (project.root / RECORD).unlink()
    if damage:
        project.write(RECORD, damage + record)
    assert "missing or damaged" in install(project)
    assert snapshot(project.root) == before


def test_what_was_deleted_of_the_hook_is_put_back(project):
    before = snapshot(project.root)
    shutil.rmtree(project.root / PACKAGE)
    for path in (SETTINGS, CONFIG, LIST, SCRIPT):
        (project.root / path).unlink()
    install(project)
    assert snapshot(project.root) == before


@pytest.mark.parametrize(
    "fields",
    [
        {"files": {"src/app.py": "0"}},
        {"files": {".claude/hooks/../../app.py": "0"}},
        {"starters": {"python": []}},
        {"found": {"a": "b"}},
        {"version": 1},
        {"format": "1"},
    ],
)
def test_a_record_of_the_wrong_shape_counts_as_lost(fields):
    assert manifest.load(json.dumps({"format": 1, **fields}).encode()) is None


def test_a_record_in_a_later_format_is_refused():
    with pytest.raises(Problem, match="newer template"):
        manifest.load(b'{"format": 2, "unknown": 1}')
