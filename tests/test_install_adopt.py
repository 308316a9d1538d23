"""Installing into a repo that has files of its own, previewing, and uninstalling."""

import json
import os
from pathlib import Path

import pytest
from install_support import (
    CONFIG,
    LIST,
    PACKAGE,
    RECORD,
    SCRIPT,
    SETTINGS,
    USERS_FILES,
    cookiecutter,
    install,
    only_inserted,
    repo,
    said,
    snapshot,
)

from support import Project

WINDOWS_FILES = {
    path: "\ufeff" + text.rstrip().replace("\n", "\r\n")
    for path, text in USERS_FILES.items()
}
EMPTY_FILES = dict.fromkeys(USERS_FILES, "")


@pytest.mark.parametrize("files", [USERS_FILES, WINDOWS_FILES, EMPTY_FILES])
def test_install_only_inserts_and_uninstall_puts_every_byte_back(files, tmp_path):
    project = repo(tmp_path / "repo", files)
    before = snapshot(project.root)
    told = install(project)
    assert "general, python" in told
    assert all(only_inserted(text, project.read(path)) for path, text in files.items())
    installed = snapshot(project.root)
    assert "up to date" in install(project)
    assert snapshot(project.root) == installed

    session = project.session()
    session.write("app.py", "breakpoint()\n")
    assert session.stop().places == ["app.py:1"]
    project.sh("git checkout app.py")

    state = Path.home() / ".local/state/stop-hook-template"
    assert [path for path in state.iterdir() if path.is_dir()]
    install(project, "_uninstall=yes")
    assert not [path for path in state.iterdir() if path.is_dir()]
    assert snapshot(project.root) == {**before, LIST: installed[LIST]}


def test_uninstall_from_a_new_project_leaves_the_list_and_working_commits(tmp_path):
    project = repo(tmp_path / "repo", {"README": ""})
    install(project)
    assert (project.root / ".git/hooks/pre-commit").exists()
    install(project, "_uninstall=yes")
    assert set(snapshot(project.root)) == {"README", ".claude", LIST}
    assert not (project.root / ".git/hooks/pre-commit").exists()
    assert "is not installed" in install(project, "_uninstall=yes")


def test_uninstall_leaves_what_is_the_users(project):
    edited = f"{PACKAGE}/errors.py"
    project.write(edited, "# Mine now.\n")
    project.write(".claude/mistakes.local.md", "- Personal.\n")
    assert edited in install(project, "_uninstall=yes")
    assert project.read(edited) == "# Mine now.\n"
    assert "mistakes.local.md" not in project.sh("git status --short -uall").stdout


def test_a_dry_run_shows_the_plan_and_writes_nothing(project, tmp_path):
    own = repo(tmp_path / "own")
    before = snapshot(tmp_path)
    told = install(own, "_dry_run=yes")
    assert "would install" in told and SCRIPT in told and "+- repo: local" in told
    assert "would remove" in install(project, "_dry_run=yes", "_uninstall=yes")
    assert "git init" in cookiecutter(tmp_path, "_dry_run=yes", "-o", "a/b").stdout
    assert snapshot(tmp_path) == before


def test_a_list_kept_elsewhere_is_included_once(tmp_path):
    project = repo(tmp_path / "repo", {"tasks/lessons.md": "- Never round twice.\n"})
    assert "includes your tasks/lessons.md" in install(project, "languages=none")
    listed = json.loads(project.cli("list", "--json").stdout)
    assert [entry["file"] for entry in listed] == ["tasks/lessons.md"]
    text = project.read(LIST).replace("- include: `tasks/lessons.md`\n", "")
    project.write(LIST, text)
    install(project)
    assert project.read(LIST) == text


def test_an_ignored_claude_folder_does_not_break_a_teammates_commit(tmp_path):
    project = repo(tmp_path / "repo", {".gitignore": ".claude/\n"})
    assert "teammates will not get the check" in install(project)
    project.commit()
    project.sh("git clone -q . ../clone")
    clone = Project(tmp_path / "clone")
    clone.sh("pre-commit install && touch a.py && git add .")
    assert clone.sh("git commit -m a", check=False).returncode == 0


@pytest.mark.parametrize(
    ("rule", "loss"), [(".claude/skills/", "/mistake"), (".claude/*", "the check")]
)
def test_ignored_files_are_named_with_a_command_that_shares_them(rule, loss, tmp_path):
    project = repo(tmp_path / "repo", {".gitignore": f"{rule}\n"})
    done = cookiecutter(project.root)
    assert f"teammates will not get {loss}." in said(done)
    assert f"teammates will not get {loss}." in project.cli("doctor").stdout
    (line,) = [x for x in done.stdout.splitlines() if "git add" in x]
    project.sh(line)
    shared = project.sh("git ls-files").stdout
    assert "SKILL.md" in shared and "__pycache__" not in shared
    assert "teammates" not in install(project)


def test_a_packages_own_install_is_pointed_out_from_both_sides(tmp_path):
    top = repo(tmp_path / "repo", {"packages/api/app.py": ""})
    inner = said(cookiecutter(top.root / "packages/api"))
    assert f"sessions started in {top.root} do not use this list" in inner
    assert "packages/api/ has an install of its own" in install(top)
    assert "packages/api/ has an install of its own" in top.cli("doctor").stdout


def test_a_commit_message_is_not_judged_as_a_file(project):
    project.use_list("- Say no more.\n  - forbid: `hush`\n")
    project.sh("pre-commit install --hook-type commit-msg")
    assert project.sh("git commit --allow-empty -m hush", check=False).returncode == 0


@pytest.mark.parametrize(
    ("handler", "is_rival"),
    [
        ({"command": "echo Reread MISTAKES.md >&2; exit 2"}, True),
        ({"command": '"$CLAUDE_PROJECT_DIR"/.claude/reread.sh'}, True),
        ({"type": "prompt", "prompt": "Was tasks/lessons.md followed?"}, True),
        ({"command": "echo 'Remember to update tasks/lessons.md'"}, False),
    ],
)
def test_a_hand_made_review_hook_is_pointed_out_and_kept(handler, is_rival, tmp_path):
    group = {"hooks": [{"type": "command", **handler}]}
    files = {
        SETTINGS: json.dumps({"hooks": {"Stop": [group]}}),
        ".claude/reread.sh": "cat .claude/mistakes.md >&2\nexit 2\n",
        "tasks/lessons.md": "- A hook blocks with exit 2.\n",
        CONFIG: "repos: []\n",
    }
    project = repo(tmp_path / "repo", files)
    assert ("Stop hook of your own" in install(project)) == is_rival
    assert json.loads(project.read(SETTINGS))["hooks"]["Stop"][0] == group


def test_symlinks_inside_the_project_and_modes_survive(tmp_path):
    files = {"agents/shared.json": "{}\n", "MISTAKES.md": "- Mine.\n", CONFIG: ""}
    project = repo(tmp_path / "repo", files)
    project.sh(
        "ln -s agents .claude && ln -s shared.json agents/settings.json"
        " && ln -s ../MISTAKES.md agents/mistakes.md"
        f" && chmod 600 agents/shared.json && chmod 664 {CONFIG}"
    )
    before = snapshot(project.root)
    install(project)
    after = snapshot(project.root)
    assert all(after[path][1:] == state[1:] for path, state in before.items())
    assert "mistakes.py" in project.read("agents/shared.json")
    assert "include" not in project.read("MISTAKES.md").split("## ")[0]
    assert os.path.isfile(project.root / RECORD)
    install(project, "_uninstall=yes")
    assert (
        snapshot(project.root)["agents/settings.json"] == before["agents/settings.json"]
    )
