"""`check`, alone and through the real pre-commit."""

import itertools
import json
import os
import pty
import subprocess
import sys

import pytest

from stop_hook.commands import cli, terminal
from support import TEMPLATE, Project, places, run

OLD = "try:\n    old()\nexcept Exception:\n    pass\n"
NEW = "breakpoint()\n"


@pytest.fixture
def repo(project):
    project.commit({"a.py": OLD})
    return project


def found(project, *arguments):
    done = project.cli("check", *arguments)
    assert (done.returncode, done.stderr) == (bool(done.stdout), "")
    return places(done.stdout)


def test_each_mode(repo):
    repo.sh("git checkout -qb topic")
    repo.commit({"committed.py": NEW})
    repo.sh("git checkout -q main; git rm -q a.py; git commit -qm x; git checkout -q -")
    repo.write("staged.py", NEW)
    repo.sh("git add staged.py")
    repo.write("staged.py", "x = 1\n")
    repo.write("d/new.py", NEW)
    assert found(repo) == ["d/new.py:1"]
    assert found(repo, "--staged") == ["staged.py:1"]
    assert found(repo, "--since", "main") == ["committed.py:1", "d/new.py:1"]
    assert found(repo, "--all") == ["a.py:3", "committed.py:1", "d/new.py:1"]
    assert found(repo, "a.py", "d") == ["a.py:3", "d/new.py:1"]
    assert found(repo, "staged.py") == []
    inside = repo.cli("check", "new.py", cwd=repo.root / "d")
    assert places(inside.stdout) == ["d/new.py:1"]


def test_formats(project):
    project.use_list("- 100% no: `::error::`\n  - id: `x`\n  - forbid: `bad`\n")
    assert project.cli("check", "--format", "json").stdout == "[]\n"
    project.write("a,b:\n.txt", "\nbad\n")
    assert json.loads(project.cli("check", "--format", "json").stdout) == [
        {
            "path": "a,b:\n.txt",
            "line": 2,
            "id": "x",
            "title": "100% no: `::error::`",
            "entry": ".claude/mistakes.md:1",
        }
    ]
    assert project.cli("check", "--format", "github").stdout == (
        "::error file=a%2Cb%3A%0A.txt,line=2,"
        "title=Known mistake at .claude/mistakes.md%3A1"
        "::a,b:?.txt:2: 100%25 no: `::error::` [x]\n"
    )


@pytest.mark.parametrize(
    ("setup", "arguments", "message"),
    [
        (":", ["--since", "nope"], "nope is not a commit"),
        (":", ["nope.py"], "nope.py does not exist"),
        (":", [".."], "outside the project"),
        (":", ["--all", "a.py"], "either files or"),
        ("rm -rf .git", [], "not a git repository"),
        ("rm .claude/mistakes.md", [], ".claude/mistakes.md is missing"),
        ("printf '\\351' > .claude/mistakes.md", [], "is not UTF-8"),
    ],
)
def test_what_cannot_be_checked_exits_2(repo, setup, arguments, message):
    repo.sh(setup)
    done = repo.cli("check", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_whole_files_need_no_git_and_staged_files_no_commit(repo):
    repo.sh("rm -rf .git")
    assert found(repo, "--all") == ["a.py:3"]
    repo.sh("git init -q; git add .")
    assert found(repo, "--staged") == found(repo) == ["a.py:3"]


def test_a_commit_fails_until_it_is_fixed_or_accepted(repo):
    repo.sh("pre-commit install")
    repo.write("a.py", OLD + NEW)
    repo.sh("git add a.py")
    repo.write("a.py", OLD)  # Fixed, but not staged.
    done = repo.sh("git commit -m bad", check=False)
    assert (done.returncode, places(done.stderr)) == (1, ["a.py:5"])
    assert ".claude/mistakes.md:" in done.stderr
    assert "mistake-ok: py-debugger" in done.stderr
    repo.write("a.py", OLD + "x = 1\n")
    repo.sh("git commit -am fixed")
    repo.write("-b.py", "breakpoint()  # mistake-ok: py-debugger a tutorial\n")
    repo.sh("git add . && git commit -m accepted")
    rows = json.loads(repo.cli("list", "--json").stdout)
    assert [row["id"] for row in rows if row["caught"]] == ["py-debugger"]


@pytest.mark.parametrize(
    "command",
    [
        "git mv a.py b.py; git commit -m x",
        "cat a.py >> b.py; echo 'x = 1' | tee a.py >> b.py; git add .; git commit -m x",
        "sed -i 's/    /  /' a.py; echo 'x = 1' >> a.py; git commit -am x",
        "git rm a.py; git commit -m x",
        "echo '- New.' >> .claude/mistakes.md; echo x >> a.py; git commit -am x",
        "echo x >> a.py; git commit -am x; git checkout side; echo y >> a.py;"
        " git commit -am y; git merge main; git checkout --ours a.py; git commit -am m",
        "git merge --no-commit --no-ff side; git commit -m x",
        "git merge --squash side; git mv side.py s.py; git commit -m x",
        "git worktree add ../w; cd ../w; echo 'x = 1' >> a.py; git commit -am x",
    ],
)
def test_old_code_never_blocks_a_commit(repo, command):
    repo.sh("git checkout -qb side")
    repo.commit({"side.py": NEW})
    repo.sh("git checkout -q main; pre-commit install")
    assert "Failed" not in repo.sh(command).stderr


def test_pre_commit_run(repo):
    repo.commit({"a.py": OLD + NEW})
    repo.write("staged.py", NEW)
    repo.sh("git add .")

    def seen(flags):
        return places(repo.sh(f"pre-commit run {flags}", check=False).stdout)

    assert seen("") == ["staged.py:1"]
    assert seen("--from-ref HEAD~ --to-ref HEAD") == ["a.py:5"]
    assert seen("--all-files") == ["staged.py:1"]


@pytest.mark.parametrize(
    ("clone", "variables", "judged"),
    [
        ("", "", True),
        ("", "GITHUB_BASE_REF=main", True),
        ("--depth 1", "GITHUB_BASE_REF=main", False),
    ],
)
def test_all_files_in_ci_judges_only_what_the_branch_adds(
    repo, tmp_path, clone, variables, judged
):
    repo.sh("git checkout -qb topic")
    repo.commit({"new.py": NEW})
    repo.sh(f'git checkout -q main; git clone -q {clone} -b topic "file://$PWD" ../ci')
    ci = Project(tmp_path / "ci")
    done = ci.sh(f"{variables} pre-commit run --all-files", check=False)
    assert places(done.stdout) == ["new.py:1"] * judged
    assert done.returncode == judged
    assert ("only uncommitted changes were judged" in done.stdout) != judged


def test_all_files_passes_code_from_before_an_entry_on_a_long_branch(repo):
    repo.sh("git checkout -qb release")
    repo.commit({"old.py": "risky()\n"})
    repo.use_list("- From now on.\n  - forbid: `risky`\n")
    repo.commit({"new.py": "risky(1)\n"})
    done = repo.sh("pre-commit run --all-files", check=False)
    assert places(done.stdout) == ["new.py:1"]


@pytest.mark.parametrize("git", ["this", "current"])
@pytest.mark.parametrize("how", ["--filter=blob:none", "--sparse", "offline"])
def test_since_in_a_partial_clone(repo, tmp_path, request, git, how):
    if git == "current":
        request.getfixturevalue("new_git")
    far = OLD.replace("old", "far")
    repo.commit({"far/a.py": far})
    repo.sh("git config uploadpack.allowFilter true; git checkout -qb topic")
    repo.commit({"far/a.py": far + NEW, "new.py": NEW})
    flag = how.replace("offline", "--filter=blob:none")
    repo.sh(f'git clone -q {flag} "file://$PWD" ../ci')
    ci = Project(tmp_path / "ci")
    if how == "--sparse":
        ci.sh("git sparse-checkout set .claude")
    if how == "offline":
        ci.sh("git remote set-url origin /nowhere")
    done = ci.cli("check", "--since", "origin/main")
    assert done.returncode == 1
    assert places(done.stdout) == ["far/a.py:5", "new.py:1"][how == "offline" :]
    assert ("not checked in far/a.py" in done.stderr) == (how == "offline")


@pytest.mark.parametrize(
    ("path", "old", "new", "pattern"),
    [
        ("a.rb", "where('id = #{id}')\n", 'where("id = #{id}")\n', r'where\("'),
        ("Makefile", "all:\n\tcc a.c\n", "all:\n    cc a.c\n", "^ +cc"),
        (
            "a.js",
            "function f() {\n  return g();\n}\n",
            "function f() {\n  return\n  g();\n}\n",
            "return$",
        ),
        ("a.go", "var n = (a + b) << c\n", "var n = a + b<<c\n", r"\w<<"),
        ("a.c", "if (ok)\n  go();\n", "if (ok);\n  go();\n", r"if \(\w+\);"),
    ],
)
def test_a_change_of_meaning_is_not_formatting(project, path, old, new, pattern):
    project.use_list(f"- Think.\n- No.\n  - forbid: `{pattern}`\n")
    project.commit({path: old})
    session = project.session()
    session.write(path, new)
    answer = session.stop()
    project.sh("git add .")
    assert "Think." in answer.reason
    assert answer.places == found(project, "--staged") != []


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.c"])
def test_a_copy_directly_below_an_old_line_is_new(project, path):
    project.use_list("- No.\n  - forbid: `bad\\(`\n")
    project.commit({path: "bad();\n" * 2})
    project.write(path, "bad();\n" * 3)
    assert found(project) == [f"{path}:3"]


def test_a_file_that_pre_commit_excludes_is_not_reported(repo):
    config = repo.read(".pre-commit-config.yaml")
    repo.commit({".pre-commit-config.yaml": "exclude: ^gen/\n" + config})
    repo.write("gen/a.py", NEW)
    repo.write("b.py", NEW)
    done = repo.sh("git add .; pre-commit run", check=False)
    assert places(done.stdout) == ["b.py:1"]


def test_copies_of_one_file_each_count_toward_the_size_of_a_change(repo):
    for name in "bcdef":
        repo.write(f"{name}.py", f"# {'x' * 4_500_000}\n")
    repo.write("z.py", NEW)
    repo.sh("git add .")
    done = repo.cli("check", "--staged")
    assert places(done.stdout) == ["z.py:1"]
    assert "not checked in f.py:" in done.stderr


def test_names_that_are_like_gits_answers(repo):
    repo.write("test blob", "x\n")
    repo.commit({"a\nb.py": OLD})
    repo.write("a\nb.py", OLD + NEW)
    repo.write("x blob", "x\n")
    assert found(repo) == ["a?b.py:5"]


def test_a_broken_list_warns_at_commit_and_blocks_nobody(repo):
    repo.sh("pre-commit install")
    repo.write(".claude/mistakes.md", "- Typo.\n  - forbids: `x`\n")
    assert ".claude/mistakes.md:2: unknown key" in repo.sh("git commit -am x").stderr


def test_output_survives_a_closed_pipe(repo):
    repo.write("many.py", NEW * 5000)
    script = "python3 .claude/hooks/mistakes.py"
    done = repo.sh(f"{script} check | head -1; {script} list | true")
    assert (places(done.stdout), done.stderr) == (["many.py:1"], "")


@pytest.mark.parametrize("on_terminal", [True, False])
def test_a_long_check_shows_progress_on_a_terminal(
    repo, capsys, monkeypatch, on_terminal
):
    monkeypatch.setattr(terminal.time, "monotonic", itertools.count(step=2).__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    assert cli.main(str(repo.root), ["check", "--all"]) == 1
    assert ("\rFile " in capsys.readouterr().err) == on_terminal


def test_a_project_in_a_subfolder_is_checked_by_the_line_it_is_given(tmp_path):
    top = Project(tmp_path)
    top.sh("git init -q; mkdir app; pre-commit install")
    answers = "--no-input", TEMPLATE, "project_slug=app", "languages=python"
    said = run("cookiecutter", *answers, cwd=tmp_path).stdout
    (line,) = [line for line in said.splitlines() if "- {" in line]
    top.commit({".pre-commit-config.yaml": f"repos:\n{line}\n", "app/a.py": OLD})
    top.write("app/a.py", OLD + NEW)
    top.write("other.py", NEW)
    assert places(top.sh("git add .; git commit -m x", check=False).stderr) == [
        "a.py:5"
    ]
    everything = top.sh("pre-commit run --all-files", check=False).stdout
    assert places(everything) == ["a.py:5"]


def test_colour_only_on_a_terminal(repo):
    assert "\033" not in repo.cli("list").stdout
    repo.use_list("- One.\n")
    ours, theirs = pty.openpty()
    script = repo.root / ".claude/hooks/mistakes.py"
    subprocess.run([sys.executable, script, "list"], stdout=theirs, check=True)
    assert b"\033[" in os.read(ours, 10000)
