"""Whatever runs a repo's git hooks, the advice given makes commits reach the check."""

import os
import re
import shutil

import pytest
from install_support import (
    CONFIG,
    FORMATTERS,
    SCRIPT,
    cookiecutter,
    install,
    repo,
    said,
    shipped,
    snapshot,
)

from installer import manifest, precommit, prek
from stop_hook.commands import commits
from support import BIN, Project, first_release, run

YML, TOML = ".pre-commit-config.yml", "prek.toml"
THEIR_YAML = """\
repos:
  - repo: local
    hooks:
      - {id: forbid-x, name: theirs, language: fail, entry: banned, files: banned}
"""
THEIR_HOOK = '{ id = "forbid-x", name = "theirs", language = "fail", entry = "banned"'
THEIR_HOOK += ', files = "banned" }'
THEIR_TOML = f'[[repos]]\nrepo = "local"\nhooks = [{THEIR_HOOK}]\n'
INLINE_TOML = f'repos = [\n  {{ repo = "local", hooks = [{THEIR_HOOK}] }},\n]\n'


@pytest.fixture(params=["system git", "current git"])
def either_git(request):
    if request.param == "current git":
        request.getfixturevalue("new_git")


def adopt(tmp_path, files, setup="true"):
    project = repo(tmp_path / "repo", {"app.py": "", **files})
    project.sh(f"git branch older && {setup}")
    done = cookiecutter(project.root)
    project.commit()
    return project, done.stdout


def to_copy(output):
    """The lines that a message sets apart for copying."""
    return re.findall(r"(?m)^    (\S.*)", output)


def gaps(project):
    top = project.sh("git rev-parse --show-toplevel").stdout.strip()
    return commits.gaps(commits.survey(top, str(project.root)))


def commit(project, path, text):
    """Try to commit one file. Returns what refused it, or an empty string."""
    project.write(path, text)
    done = project.sh(f"git add {path} && git commit -m work", check=False)
    if done.returncode:
        project.sh(f"git reset -q && rm {path}")
    return said(done) if done.returncode else ""


def assert_checked(project):
    assert gaps(project) == []
    assert commit(project, "bad.py", "breakpoint()\n").count("bad.py:1") == 1
    assert commit(project, "good.py", "x = 1\n") == ""


def assert_older_branch_commits(project):
    project.sh("git checkout -q older")
    assert commit(project, "old.py", "breakpoint()\n") == ""


def test_a_repo_without_pre_commit_commits_with_an_unwritable_home(tmp_path):
    project, _ = adopt(tmp_path, {})
    # Files in the place of these folders stop even root from writing there.
    project.sh("rm -rf ~/.cache ~/.local && touch ~/.cache ~/.local")
    project.write("app.py", "unstaged = True\n")
    assert_checked(project)
    project.sh("git checkout app.py")
    assert_older_branch_commits(project)


def test_a_teammate_gets_the_plain_hook_and_can_move_on_to_pre_commit(project):
    (gap,) = gaps(project)
    project.sh(gap.cure.splitlines()[-1])
    assert_checked(project)
    project.sh("git rm -q good.py && git commit -m undo && pre-commit install")
    assert_checked(project)


@pytest.mark.parametrize(
    ("name", "text"),
    [(CONFIG, THEIR_YAML), (YML, THEIR_YAML), (TOML, THEIR_TOML), (TOML, INLINE_TOML)],
    ids=["yaml", "yml", "toml", "inline toml"],
)
def test_prek_runs_their_hooks_and_ours(name, text, either_git, tmp_path):
    project, output = adopt(tmp_path, {name: text}, "prek install")
    assert to_copy(output) == []
    assert [x for x in commits.CONFIGS if (project.root / x).exists()] == [name]
    assert_checked(project)
    assert "banned" in commit(project, "banned.txt", "")
    assert "up to date" in install(project)

    project.write(name, text)
    assert [gap.fault for gap in gaps(project)] == [f"{name} lacks the hook `mistakes`"]
    project.sh(f"git checkout {name}")
    install(project, "_uninstall=yes")
    assert project.read(name) == text


@pytest.mark.parametrize(
    ("name", "text"), [(CONFIG, THEIR_YAML), (YML, THEIR_YAML), (TOML, THEIR_TOML)]
)
def test_the_command_for_a_config_that_git_does_not_run_yet(name, text, tmp_path):
    project, output = adopt(tmp_path, {name: text})
    (command,) = to_copy(output)
    assert gaps(project)[0].cure.endswith(command)
    project.sh(command)
    assert_checked(project)
    project.sh(f"git rm -q {name}")
    assert commit(project, "without_a_config.py", "") == ""


def test_pre_commit_is_not_trusted_with_a_config_that_it_does_not_read(tmp_path):
    setup = "pre-commit install --allow-missing-config"
    project, output = adopt(tmp_path, {YML: THEIR_YAML}, setup)
    assert [gap.fault for gap in gaps(project)] == [f"pre-commit does not read {YML}"]
    project.sh(" && ".join(to_copy(output)))
    assert_checked(project)


def test_prek_reaches_a_package_through_its_own_config(tmp_path):
    top = repo(tmp_path / "repo", {TOML: THEIR_TOML, "my api/app.py": ""})
    top.sh("prek install")
    package = Project(top.root / "my api")
    assert to_copy(cookiecutter(package.root).stdout) == []
    top.commit()
    assert_checked(package)


def test_husky_gets_a_line_and_no_config(tmp_path):
    husky = FORMATTERS / "husky"
    if not husky.exists():
        pytest.skip("husky is not installed: make test")
    project, output = adopt(tmp_path, {".husky/pre-commit": "echo lint\n"})
    assert not (project.root / CONFIG).exists()
    line, command = to_copy(output)
    assert [gap.cure.splitlines()[-1] for gap in gaps(project)] == [line, command]
    assert command == "npx husky"
    run(husky, cwd=project.root)
    project.commit({".husky/pre-commit": f"echo lint\n{line}\n"})
    assert_checked(project)
    assert "up to date" in install(project)
    assert "from .husky/pre-commit" in install(project, "_uninstall=yes")


@pytest.mark.parametrize(
    "files",
    [
        {"lefthook.yml": "pre-commit:\n"},
        {"package.json": '{"simple-git-hooks": {}}'},
        {"package.json": '{"gitHooks": {}}'},
    ],
)
def test_other_managers_keep_gits_hook_for_themselves(files, tmp_path):
    project, output = adopt(tmp_path, files)
    assert f"commands in {next(iter(files))}" in " ".join(output.split())
    assert not (project.root / CONFIG).exists()
    assert not (project.root / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize("hook", [".git/hooks/pre-commit", "../shared/pre-commit"])
def test_a_hook_of_their_own_is_left_alone_and_given_a_line(hook, tmp_path):
    setup = f"mkdir ../shared && echo true > {hook} && chmod +x {hook}"
    if "shared" in hook:
        setup += " && git config --global core.hooksPath ../shared"
    project, output = adopt(tmp_path, {}, setup)
    assert project.read(hook) == "true\n"
    (line,) = to_copy(output)
    project.write(hook, f"{line}\ntrue\n")
    assert_checked(project)
    assert_older_branch_commits(project)


def test_a_new_repo_leaves_a_shared_hooks_folder_alone(tmp_path):
    run("git", "config", "--global", "core.hooksPath", tmp_path / "hooks")
    assert f"make {tmp_path}/hooks/pre-commit an" in said(cookiecutter(tmp_path))
    assert not (tmp_path / "hooks").exists()


def test_the_config_needs_neither_sh_nor_python3_on_the_path(project, tmp_path):
    # As on Windows, git has a shell that the PATH of pre-commit lacks.
    for folder, name, program in (
        ("path", "git", shutil.which("git")),
        ("gits-own", "sh", shutil.which("sh")),
    ):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).symlink_to(program)
    (tmp_path / "path/py").symlink_to(BIN / "python")
    launcher = project.read(commits.LAUNCHER).replace("/usr/bin/python3 ", "")
    project.commit({commits.LAUNCHER: launcher})
    project.write("bad.py", "breakpoint()\n")
    project.sh("git add bad.py")
    env = {**os.environ, "PATH": str(tmp_path / "path")}
    env["GIT_EXEC_PATH"] = str(tmp_path / "gits-own")
    done = run(BIN / "pre-commit", "run", cwd=project.root, env=env, check=False)
    assert done.returncode == 1 and "bad.py:1" in done.stdout

    (tmp_path / "path/py").unlink()
    done = run(BIN / "pre-commit", "run", cwd=project.root, env=env)
    assert "Not checked: no Python 3.9+" in done.stdout


@pytest.fixture
def version_one(tmp_path):
    """A repo that had no pre-commit until 1.0.0 was installed in it."""
    project = repo(tmp_path / "repo", {"app.py": ""})
    install(project, template=first_release(tmp_path / "template"))
    project.commit()
    return project


def test_an_upgrade_takes_back_the_pre_commit_that_we_installed(version_one):
    project = version_one
    project.sh(f"python {SCRIPT} check")  # Leaves bytecode.
    assert "If you add other hooks" in install(project)
    assert not [*project.root.rglob("*.bak"), *project.root.rglob("blame.*")]
    assert precommit.load(project.read(CONFIG)) == precommit.load(shipped(CONFIG))
    assert project.read(".git/hooks/pre-commit") == commits.HOOK


@pytest.mark.parametrize(("name", "text"), [(YML, THEIR_YAML), (TOML, THEIR_TOML)])
def test_an_upgrade_moves_our_hook_into_their_config(name, text, version_one):
    project = version_one
    project.write(CONFIG, project.read(CONFIG).replace("known mistakes", "my name"))
    project.write(name, text)
    project.sh("prek install --force")
    install(project)
    assert not (project.root / CONFIG).exists()
    assert "my name" in project.read(name) and "mistakes.run" in project.read(name)
    project.commit()
    assert_checked(project)
    assert "banned" in commit(project, "banned.txt", "")


@pytest.mark.parametrize(
    "text",
    [
        "",
        THEIR_TOML,
        THEIR_TOML.rstrip(),
        THEIR_TOML.replace("\n", "\r\n"),
        INLINE_TOML,
        "repos = []\n",
        'default_stages = ["pre-push"]\n' + THEIR_TOML,
        '[[repos]]\nrepo = "meta"\n\n[[repos.hooks]]\nid = "identity"\n# The end.\n',
    ],
)
def test_prek_accepts_the_merged_toml_and_uninstall_restores_it(text, tmp_path):
    merged = prek.merge(text, shipped(CONFIG), None)
    (tmp_path / TOML).write_bytes(merged.encode())
    run(BIN / "prek", "validate-config", tmp_path / TOML)
    base = manifest.digests(prek.wanted_hook(text, shipped(CONFIG)))
    assert prek.merge(merged, shipped(CONFIG), base) == merged
    assert ('stages = ["pre-commit"]' in merged) == ("default_stages" in text)
    assert prek.remove(merged, []) == text


def test_an_invalid_yml_is_refused_under_its_own_name(tmp_path):
    project = repo(tmp_path / "repo", {YML: "repos:\n\t- a"})
    before = snapshot(project.root)
    assert f"{YML}:2: not valid YAML" in install(project, check=False)
    assert snapshot(project.root) == before


@pytest.mark.parametrize(
    ("text", "prefix", "calls"),
    [
        ("python3 .claude/hooks/mistakes.py check --staged", "", True),
        ("sh ./.claude/hooks/mistakes.run check", "", True),
        ('sh "$top"/.claude/hooks/mistakes.run check', "", True),
        ("sh $(pwd)/.claude/hooks/mistakes.run check", "", True),
        ("  # sh .claude/hooks/mistakes.run check", "", False),
        ("sh api/.claude/hooks/mistakes.run check", "", False),
        ("sh 'my api/.claude/hooks/mistakes.run' check", "my api/", True),
        ("sh old-api/.claude/hooks/mistakes.run check", "api/", False),
        ("sh .claude/hooks/mistakes.run check", "api/", False),
    ],
)
def test_a_call_counts_only_for_its_own_project(text, prefix, calls):
    assert commits.calls_check(text, prefix) == calls
