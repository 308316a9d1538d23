"""The agent's new forbidden line is reported, and nothing else is."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import BIN, Project, bash_call

LIST = "- Think.\n- No eval.\n  - forbid: `\\beval\\(`\n  - in: `code`\n"
OLD = "import os\n\n\ndef one():\n    return eval(OLD)\n\n\ndef two():\n    return 2\n"
MINE = "echo 'eval(mine)' >> mine.py"
COMMIT = "git add -A && git commit -qm work"


@pytest.fixture
def repo(ref_format, project):
    """Old bad code on main, and more of it on a branch and upstream."""
    assert (project.root / ".git/reftable").exists() == (ref_format == "reftable")
    project.use_list(LIST)
    project.commit({"a.py": OLD, "b.py": "b = 1\n", ".gitignore": "build/\n"})
    project.sh(
        f"""set -e
        git checkout -qb side; sed -i '1a eval(side)' a.py; echo 'eval(s)' > side.py
        {COMMIT}; git checkout -qb clash main; echo 'b = eval(clash)' > b.py
        echo 'eval(c)' > clash.py; {COMMIT}; git checkout -q main
        echo 'b = 2' > b.py; {COMMIT}
        git clone -q --bare . ../origin; git remote add origin ../origin
        git fetch -q; git branch -qu origin/main
        git clone -q ../origin ../mate; cd ../mate; sed -i '3a eval(mate)' a.py
        echo 'eval(m)' > mate.py; {COMMIT}; git push -q"""
    )
    return project


# What the user did first, what the agent runs, and the lines to blame.
SHELL = {
    "sed": ("", "sed -i 's/return 2/return eval(x)/' a.py", ["a.py:9"]),
    "here-document in a new folder": (
        "",
        "mkdir -p x/y && cat > x/y/n.py <<EOF\nn = 1\neval(n)\nEOF",
        ["x/y/n.py:2"],
    ),
    "dirty": ("echo 'eval(u)' >> b.py", "echo 'eval(x)' >> b.py", ["b.py:3"]),
    "staged": (
        "echo 'eval(u)' >> b.py; git add b.py",
        "echo 'eval(x)' >> b.py",
        ["b.py:3"],
    ),
    "untracked": ("echo 'eval(u)' > u.py", "echo 'eval(x)' >> u.py", ["u.py:2"]),
    "put back after the user removed it": (
        "sed -i 's/eval(OLD)/1/' a.py",
        "sed -i 's/return 1/return eval(OLD)/' a.py",
        ["a.py:5"],
    ),
    "typed though a branch has it": ("", "sed -i '1a eval(side)' a.py", ["a.py:2"]),
    "commit": ("echo 'eval(u)' > u.py", f"{MINE} && {COMMIT}", ["mine.py:1"]),
    "amend": ("", f"{MINE}; git add .; git commit -q --amend -m x", ["mine.py:1"]),
    "push": ("", f"{MINE}; {COMMIT}; git push -q origin HEAD:new", ["mine.py:1"]),
    "push, then pull more": (
        "git pull -q",
        f"{MINE}; {COMMIT}; git push -q; (cd ../mate; git pull -q;"
        f" echo 'eval(t)' >> mine.py; {COMMIT}; git push -q); git pull -q",
        ["mine.py:1"],
    ),
    "commit, merge, edit the same file": (
        "",
        f"echo 'eval(x)' >> a.py; {COMMIT}; git merge -q side -m m",
        ["a.py:11"],
    ),
    "commit, pull and rebase": (
        "",
        f"echo 'eval(x)' >> a.py; {COMMIT}; git pull -q --rebase",
        ["a.py:11"],
    ),
    "own commit rebased over a rename": (
        f"cd ../mate; git mv a.py z.py; {COMMIT}; git push -q",
        f"echo 'eval(x)' >> a.py; {COMMIT}; git pull -q --rebase",
        ["z.py:11"],
    ),
    "a folder replaced by a symlink": (
        f"mkdir d; echo 'eval(u)' > d/u.py; {COMMIT}",
        f"mv d e; ln -s e d; {MINE}",
        ["mine.py:1"],
    ),
    "an untracked folder replaced by a symlink": (
        "mkdir d; echo 'eval(u)' > d/u.py",
        f"mv d e; ln -s e d; {MINE}",
        ["mine.py:1"],
    ),
    "a name like one of git's answers": (
        "",
        f"echo 'eval(x)' > 'test blob'; {COMMIT}",
        ["test blob:1"],
    ),
    "a line break in an old file's name": (
        f"echo 'eval(u)' > 'n\nl.py'; {COMMIT}",
        "echo 'eval(x)' >> 'n\nl.py'",
        ["n?l.py:2"],
    ),
    "UTF-16": (
        "",
        "printf 'x = 1\\neval(x)\\n' | iconv -t utf-16 > s.ps1",
        ["s.ps1:2"],
    ),
    "own branch squashed": (
        "",
        f"git checkout -qb own; {MINE}; {COMMIT}; git checkout -q main;"
        " git merge -q --squash own",
        ["mine.py:1"],
    ),
    "own stash": ("", f"{MINE}; git stash -qu; git stash pop -q", ["mine.py:1"]),
    "own commit reset": ("", f"{MINE}; {COMMIT}; git reset -q HEAD~", ["mine.py:1"]),
    "conflict resolved badly": (
        "",
        "git merge clash; printf 'b = eval(clash)\\neval(x)\\n' > b.py; " + COMMIT,
        ["b.py:2"],
    ),
    "rebase continued badly": (
        "git checkout -q clash",
        "git rebase main; printf 'b = eval(clash)\\neval(x)\\n' > b.py; git add .;"
        " GIT_EDITOR=true git rebase --continue",
        ["b.py:2"],
    ),
    "a copy below": ("", "echo '    return eval(OLD)' >> a.py", ["a.py:10"]),
    "a copy above": ("", "sed -i '1a\\    return eval(OLD)' a.py", ["a.py:2"]),
    "a copied file": ("", "cp a.py c.py", ["c.py:5"]),
    "a call replaced": ("", "sed -i s/OLD/body/ a.py", ["a.py:5"]),
    "a call shortened": ("", "sed -i s/OLD/OL/ a.py", ["a.py:5"]),
    "uncommented": (
        "echo '# eval(u)' > b.py",
        "sed -i 's/# //' b.py",
        ["b.py:1"],
    ),
    "renamed and edited": ("", "mv a.py z.py; echo 'eval(x)' >> z.py", ["z.py:10"]),
    "cd": ("mkdir d", "cd d && echo 'eval(x)' > n.py", ["d/n.py:1"]),
    "odd names": ("", "echo 'eval(x)' > 'é 日本 \"q\".py'", ['é 日本 "q".py:1']),
    "a name that is not UTF-8": (
        "",
        "echo 'eval(x)' > \"$(printf 'n\\377.py')\"",
        ["n?.py:1"],
    ),
    "bytes that are not UTF-8": (
        "",
        "printf '# \\351\\neval(x)\\n' >> b.py",
        ["b.py:3"],
    ),
    "autocrlf": (
        "git config core.autocrlf true; rm a.py; git checkout -q a.py",
        "printf 'eval(x)\\r\\n' >> a.py",
        ["a.py:10"],
    ),
    "the user's git settings": (
        "git config status.showUntrackedFiles no; git config color.ui always;"
        " git config diff.external false; git config diff.noprefix true;"
        " git config status.showStash true; git config core.quotePath true;"
        " git config diff.renames copies; git config log.showSignature true",
        f"{MINE}; {COMMIT}; echo 'eval(x)' > é.py",
        ["mine.py:1", "é.py:1"],
    ),
    "no reflog": (
        "git config core.logAllRefUpdates false; git reflog expire --expire=all --all",
        f"git pull -q; {MINE}; {COMMIT}",
        ["mine.py:1"],
    ),
    "a held index.lock": ("touch .git/index.lock", MINE, ["mine.py:1"]),
    "a FIFO and a device": (
        "",
        f"rm b.py; mkfifo b.py; ln -s /dev/zero z.py; {MINE}",
        ["mine.py:1"],
    ),
    "a new worktree": (
        "",
        "git worktree add -q .claude/worktrees/w side && cd .claude/worktrees/w && "
        + MINE,
        [".claude/worktrees/w/mine.py:1"],
    ),
    "a worktree merged and removed": (
        "",
        f"git worktree add -q ../w; (cd ../w; {MINE}; {COMMIT}); git pull -q;"
        " git merge -q w -m m; git merge -q side -m m; git worktree remove ../w",
        ["mine.py:1"],
    ),
    "an old worktree, by cd": (
        "git worktree add -q ../w side; echo 'eval(u)' > ../w/u.py",
        f"cd ../w && {MINE}",
        ["../w/mine.py:1"],
    ),
    "a submodule": (
        f"git submodule -q add '../origin' s; {COMMIT}; echo 'eval(u)' > s/u.py",
        f"cd s && echo 'eval(x)' >> b.py && {MINE} && git add mine.py"
        " && git commit -qm x",
        ["s/b.py:2", "s/mine.py:1"],
    ),
}


@pytest.mark.parametrize("case", SHELL)
def test_shell_changes(repo, case):
    before, command, expected = SHELL[case]
    repo.sh('git remote set-url origin "$PWD/../origin"; ' + (before or ":"))
    session = repo.session()
    session.bash(command)
    answer = session.stop()
    assert (answer.places, answer.notice) == (expected, "")


STASH = "echo 'eval(u)' >> a.py; echo 'eval(u)' > u.py; git stash -qu"
# What the user did first, and a command that writes no line of its own.
INNOCENT = {
    "checkout": ("", "git checkout -q side"),
    "checkout of a file": ("", "git checkout side -- a.py side.py"),
    "restore from history": (
        f"git rm -q a.py; {COMMIT}",
        "git checkout HEAD~1 -- a.py && git commit -qm back",
    ),
    "pull": ("", "git pull -q"),
    "pull over dirty work": ("echo 'eval(u)' >> a.py", "git pull -qr --autostash"),
    "pull and squash": ("", "git pull -q --squash && git commit -qm s"),
    "merge": ("", "git merge -q side -m m"),
    "merge uncommitted": ("", "git merge -q --no-commit side"),
    "merge stopped": ("", "git merge clash || true"),
    "squash": ("", "git merge -q --squash side"),
    "squash, commit, delete": (
        "",
        "git merge -q --squash side && git commit -qm s && git branch -qD side",
    ),
    "squash by a script": (
        "echo 'git merge -q --squash side; git commit -qm s' > ../sync",
        "sh ../sync",
    ),
    "squash that removes lines": (
        f"git checkout -qb less; sed -i 8,9d a.py; {COMMIT}; git checkout -q main",
        "git merge -q --squash less && git commit -qm s",
    ),
    "pop that removes lines": ("sed -i 8,9d a.py; git stash -q", "git stash pop -q"),
    "pull and rename": ("", "git pull -q; git mv mate.py m2.py"),
    "merge over a rename": (
        f"git mv a.py z.py; {COMMIT}",
        "git merge -q --no-commit side",
    ),
    "rename, then a checkout": (
        "git checkout -q clash",
        "mv b.py z.py; git checkout -qf main",
    ),
    "rebase": ("git checkout -q side", "git rebase -q main"),
    "rebase stopped": ("git checkout -q clash", "git rebase main || true"),
    "cherry-pick": ("", "git cherry-pick -n side"),
    "revert": (f"git rm -q a.py; {COMMIT}", "git revert -n HEAD"),
    "stash": ("echo 'eval(u)' >> a.py", "git stash -q"),
    "stash and pop": ("echo 'eval(u)' >> a.py", "git stash -q; git stash pop -q"),
    "pop": (STASH, "git stash pop -q"),
    "pop and commit": (STASH, f"git stash pop -q; {COMMIT}"),
    "soft reset": ("git checkout -q side", "git reset -q --soft HEAD~"),
    "hard reset": ("", "git reset -q --hard side"),
    "commit of the user's work": ("echo 'eval(u)' >> a.py", COMMIT),
    "rename": ("", "git mv a.py z.py"),
    "rename of untracked work": ("echo 'eval(u)' > u.py", "mv u.py v.py"),
    "moved to another file": ("", "sed -n 4,5p a.py >> b.py; sed -i 4,5d a.py"),
    "reindented": ("", "sed -i 's/    /\\t/' a.py"),
    "CRLF": ("", "sed -i 's/$/\\r/' a.py"),
    "ignored": ("", "mkdir build; echo 'eval(x)' > build/n.py"),
    "no longer ignored": (
        "mkdir build; echo 'eval(u)' > build/n.py; echo '- files: `*.py`' |"
        " cat - .claude/mistakes.md > l; mv l .claude/mistakes.md",
        "echo > .gitignore",
    ),
    "force-added": ("mkdir build; echo 'eval(u)' > build/n.py", "git add -f build"),
    "moved out of an ignored folder": (
        "mkdir build; echo 'eval(u)' > build/n.py",
        "mv build/n.py n.py",
    ),
    "pop behind a wrapper": (STASH, "git status; timeout 60 git stash pop -q"),
    "pop of an older stash": (
        f"{STASH}; echo 1 >> b.py; git stash -q",
        "git stash pop -q 'stash@{1}'",
    ),
    "restore of a staged line": (
        "echo 'eval(u)' >> b.py; git add b.py; echo 'b = 2' > b.py",
        "git restore b.py",
    ),
    "a file from a tag": (
        "git tag -am t v1 side; git branch -qD side; git push -q origin :side",
        "git show v1:side.py > side.py",
    ),
    "revert and commit": (f"git rm -q a.py; {COMMIT}", "git revert --no-edit HEAD"),
    "squash over a rename": (
        f"git mv a.py z.py; {COMMIT}",
        "git merge -q --squash side && git commit -qm s",
    ),
    "a clone": ("", "git clone -q ../origin vendor"),
}


@pytest.mark.parametrize("case", INNOCENT)
def test_lines_that_came_some_other_way_are_no_change(repo, case):
    before, command = INNOCENT[case]
    repo.sh(before or ":")
    session = repo.session()
    session.bash(command)
    assert session.stop() == {}


@pytest.mark.parametrize("case", INNOCENT)
def test_they_do_not_hide_the_agents_line(repo, case):
    before, command = INNOCENT[case]
    repo.sh(before or ":")
    session = repo.session()
    session.bash(command)
    session.write("mine.py", "x = 1\neval(x)\n")
    assert session.stop().places == ["mine.py:2"]


def test_a_formatter_hides_nothing_and_invents_nothing(repo):
    long = ", ".join(f"argument_number_{n}" for n in range(7))
    repo.commit({"f.py": f"x=eval( 'a' )\nif x:y=g(eval(b),{long});z=eval(c)\n"})
    session = repo.session()
    session.bash(f"{BIN}/black -q f.py")
    assert session.stop() == {}
    repo.sh("git checkout -q f.py")
    session.prompt()
    session.bash(f"echo 'x=eval( \"a\" )' >> f.py; {BIN}/black -q f.py")
    assert session.stop().places == [f"f.py:{len(repo.read('f.py').splitlines())}"]
    repo.sh("git add f.py")
    assert len(json.loads(repo.cli("check", "--staged", "--format=json").stdout)) == 1


def test_old_code_that_a_formatter_makes_match_is_still_old(repo):
    repo.commit({"f.py": "x = eval (a)\n\n# eval (b)\nz = 3\n"})
    session = repo.session()
    session.write("f.py", "x = eval(a)\n\neval(b)\nz = 3\nx = eval(a)\n")
    assert session.stop().places == ["f.py:3", "f.py:5"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("for a in b:\n    f(a)\n    g()\n", "for a in b:\n    f(a)\ng()\n"),
        ("x = (a + b) * c\n", "x = a + b * c\n"),
        ("x = a * b\n", "x = a / b\n"),
        ("f()\ng()\n", "g()\nf()\n"),
        ("x = a\n", "x = 'a'\n"),
        ("s.split(',')\n", "s.split(';')\n"),
        ("' '.join(x)\n", "''.join(x)\n"),
        ("f((x,))\n", "f((x))\n"),
        ("check()\nf()\n", "f()\n"),
    ],
)
def test_small_changes_of_meaning_are_reviewed(repo, old, new):
    repo.commit({"m.py": old})
    session = repo.session()
    session.write("m.py", new)
    assert "Think." in session.stop().reason


@pytest.mark.parametrize(
    "command",
    [
        "git stash -q; git stash pop -q",
        "git checkout -q main; git checkout -q -",
        "git rebase -q side",
        "git show main:b.py 2>/dev/null",
        "touch b.py; echo 'git status' | sh",
    ],
)
def test_a_deletion_is_reviewed_though_other_commits_lack_the_line(repo, command):
    repo.sh(STASH + "; git checkout -qb topic")
    repo.commit({"t.py": "f()\nassert x\n"})
    session = repo.session()
    session.bash(command)
    session.write("t.py", "f()\n")
    assert "(t.py)" in session.stop().reason


@pytest.mark.parametrize("refused", [True, False])
def test_after_an_interrupt_the_user_may_edit_the_same_file(repo, refused):
    session = repo.session()
    if refused:
        arguments = {"file_path": str(repo.root / "b.py")}
        session.send("PreToolUse", tool_name="Write", tool_input=arguments)
    else:
        session.write("b.py", "b = 2\neval(x)\n")
    repo.write("b.py", "eval(user)\n" + repo.read("b.py"))
    session.prompt()
    answer = session.stop()
    assert answer == {} if refused else answer.places == ["b.py:3"]


def test_the_user_edits_another_file_meanwhile(repo):
    session = repo.session()
    session.write("mine.py", "eval(x)\n")
    repo.write("b.py", "eval(user)\n")
    session.bash("true")
    assert session.stop().places == ["mine.py:1"]


def test_the_user_pulls_during_a_turn_of_edits(repo):
    session = repo.session()
    session.write("a.py", OLD + "eval(x)\n")
    repo.sh("git pull -q --rebase --autostash")
    assert session.stop().places == ["a.py:11"]


def test_an_interrupt_keeps_the_turns_edits_and_not_the_users(repo):
    session = repo.session()
    session.bash("echo 'eval(x)' > shell.py")
    session.write("tool.py", "eval(x)\n")
    repo.write("b.py", "eval(user)\n")
    session.prompt()
    assert session.stop().places == ["shell.py:1", "tool.py:1"]
    session.bash("echo 'eval(y)' >> b.py")
    assert session.stop().places == ["b.py:2", "shell.py:1", "tool.py:1"]


def test_a_save_by_the_user_or_another_session_after_a_command(repo):
    one, two = repo.session(), repo.session()
    one.bash("git log")
    repo.write("b.py", "eval(user)\n")
    two.bash("echo 'eval(two)' > two.py")
    one.bash("git log")
    assert one.stop() == {}
    assert two.stop().places == ["two.py:1"]


def test_another_session_writes_during_a_long_command(repo):
    one, two = repo.session(), repo.session()
    with one.running("make test"):
        two.bash("echo 'eval(two)' > shell.py")
        two.write("tool.py", "eval(two)\n")
        assert two.stop().places == ["shell.py:1", "tool.py:1"]
        repo.sh(MINE)
    assert one.stop().places == ["mine.py:1"]


def test_the_user_saves_while_asked_for_permission(repo):
    session = repo.session()
    call = bash_call("make")
    session.send("PreToolUse", **call)
    repo.write("b.py", "eval(user)\n")
    repo.sh(f"sleep 2.1; {MINE}")
    session.send("PostToolUse", duration_ms=5, **call)
    assert session.stop().places == ["mine.py:1"]


def test_a_later_snapshot_tells_the_users_lines_from_a_commands(repo):
    path = ".claude/hooks/stop_hook/turn/notes.py"
    repo.commit({path: repo.read(path).replace("LIFE = 15", "LIFE = 0")})
    session = repo.session()
    session.bash(MINE)
    repo.write("b.py", "eval(user)\n")
    session.bash("echo 'eval(x)' >> b.py")
    session.bash("git stash -qu; git stash pop -q")
    session.bash("true")
    repo.sh("echo 'eval(user2)' >> mine.py")
    assert session.stop().places == ["b.py:2", "mine.py:1"]


@pytest.mark.parametrize("command", ["git log", "sleep 30", "cat a.py | grep x"])
def test_a_command_that_only_reads_is_not_blamed_for_a_save(repo, command):
    session = repo.session()
    with session.running(command):
        repo.write("b.py", "eval(user)\n")
    assert session.stop() == {}


def test_an_interrupt_ends_a_background_commands_turn(repo):
    session = repo.session()
    session.bash("sh -c ./serve || true", run_in_background=True)
    repo.sh("sleep 0.05; echo 'eval(user)' > b.py")
    session.prompt()
    session.send("UserPromptSubmit", prompt="A question")
    assert session.stop() == {}


def test_another_sessions_command_that_has_not_ended(repo):
    one, two = repo.session(), repo.session()
    call = bash_call("make test")
    one.send("PreToolUse", **call)
    with two.running("make code"):
        repo.write("two.py", "eval(two)\n")
        one.send("PostToolUse", **call)
        repo.sh("sleep 1")
        assert one.stop() == {}


def test_another_sessions_refused_command_hides_nothing(repo):
    repo.session().send("PreToolUse", **bash_call("make"))
    repo.sh("sleep 2")
    session = repo.session()
    session.bash(MINE)
    assert session.stop().places == ["mine.py:1"]


@pytest.mark.parametrize("then", ["git diff", "git add -A"])
def test_a_mistake_that_was_fixed_before_is_caught_when_it_returns(repo, then):
    fixed = OLD.replace("eval(OLD)", "1")
    repo.commit({"a.py": fixed})
    session = repo.session()
    session.write("a.py", OLD)
    session.bash(f"sed -i 's/return 2/return 3/' a.py; {then}")
    assert session.stop().places == ["a.py:5"]


def test_a_refused_command_wrote_nothing(repo):
    session = repo.session()
    session.send("PreToolUse", **bash_call("make"))
    repo.write("b.py", "eval(user)\n")
    assert session.stop() == {}


def test_a_formatter_that_the_users_hook_runs_after_an_edit_hides_nothing(repo):
    session = repo.session()
    session.write("b.py", "b = 2\nx=eval( 'a' )\n")
    repo.sh(f"{BIN}/black -q b.py; sed -i '1i eval(user)' b.py")
    assert session.stop().places == ["b.py:3"]


def test_nor_does_one_that_also_tidies_the_line_beside_it(repo):
    repo.commit({"b.py": "x=1\n"})
    session = repo.session()
    session.write("b.py", "x=1\neval( a )\n")
    repo.sh(f"{BIN}/black -q b.py")
    assert session.stop().places == ["b.py:2"]


def test_a_background_command_counts_until_its_turn_ends(repo):
    server = [{"type": "shell", "status": "running", "command": "serve"}]
    session = repo.session()
    session.bash("sh -c ./serve || true", run_in_background=True)
    repo.sh(MINE)
    assert session.stop(background_tasks=server).places == ["mine.py:1"]
    session.bash("rm mine.py")
    assert session.stop(background_tasks=server) == {}
    repo.write("b.py", "eval(user)\n")
    session.prompt()
    session.bash("ls")
    assert session.stop(background_tasks=server) == {}


def test_a_background_command_stops_counting_though_a_subagent_runs_on(repo):
    running = [{"type": "subagent", "status": "running"}]
    session = repo.session()
    session.bash("sh -c ./serve || true", run_in_background=True)
    assert session.stop(background_tasks=running) == {}
    repo.write("b.py", "eval(user)\n")
    session.prompt()
    assert session.stop() == {}


def test_a_worktree_that_no_command_reaches_is_someone_elses(repo):
    repo.sh("git worktree add -q ../w")
    session = repo.session()
    with session.running("make test"):
        repo.sh(f"{MINE}; echo 'eval(other)' > ../w/other.py")
    assert session.stop().places == ["mine.py:1"]


def test_a_running_subagents_files_wait_until_it_ends(repo):
    running = [{"type": "subagent", "status": "running"}]
    session = repo.session()
    session.write("sub.py", "eval(half)\n", agent_id="sub")
    with session.running(agent_id="sub"):
        repo.sh("echo 'eval(x)' > shell.py")
    session.write("parent.py", "eval(x)\n")
    answers = [session.stop(background_tasks=running) for _ in range(3)]
    assert [answer.places for answer in answers] == [["parent.py:1"]] * 2 + [[]]
    assert "sub.py" not in answers[2].notice
    session.write("sub.py", "x = 1\neval(whole)\n", agent_id="sub")
    session.prompt()
    assert session.stop().places == ["shell.py:1", "sub.py:2"]


@pytest.mark.parametrize("then", ["jj commit -m work", "jj commit -m w; jj new"])
def test_a_commit_by_jj_is_the_turns(new_git, project, then):
    project.use_list(LIST)
    project.commit({"a.py": OLD})
    project.sh("jj git init --colocate")
    session = project.session()
    session.bash(f"echo 'eval(x)' >> a.py; {then}")
    assert not project.sh("git status --porcelain").stdout
    assert session.stop().places == ["a.py:10"]


def test_a_folder_that_holds_several_repos(repo):
    repo.sh("rm -rf .git; git clone -q ../origin api; git clone -q ../origin web")
    repo.write("web/b.py", "eval(user)\n")
    session = repo.session()
    session.bash("ls")
    assert session.stop() == {}
    session.prompt()
    session.bash("cd api && echo 'eval(x)' >> a.py")
    answer = session.stop()
    assert (answer.places, answer.notice) == (["api/a.py:11"], "")


def test_a_file_that_git_stores_through_a_filter_is_named_and_not_blamed(repo):
    repo.sh("git config filter.x.clean 'tr e E'; git config filter.x.smudge 'tr E e'")
    repo.commit({".gitattributes": "f.py filter=x\n", "f.py": "eval(old)\n"})
    session = repo.session()
    session.bash("echo 'x = 1' >> f.py")
    answer = session.stop()
    assert not answer.places
    assert "not checked in f.py" in answer.notice


def test_two_sessions_in_one_checkout(repo):
    one, two = repo.session(), repo.session()
    one.bash("echo 'eval(one)' > one.py")
    two.write("two.py", "eval(two)\n")
    one.bash("cat two.py")
    assert one.stop().places == ["one.py:1"]
    assert two.stop().places == ["two.py:1"]


def test_parallel_subagents_lose_no_write(repo):
    session = repo.session()

    def work(n):
        if n % 2:
            session.bash(f"echo 'eval(x)' > p{n}.py")
        else:
            session.write(f"p{n}.py", "eval(x)\n")

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(work, range(10)))
    assert session.stop().places == [f"p{n}.py:1" for n in range(10)]


@pytest.mark.parametrize("place", [".claude/worktrees/w", "../w"])
def test_a_session_in_a_worktree_has_its_scope_there(repo, place):
    repo.use_list("- No eval.\n  - files: `/src/`\n  - forbid: `eval`\n")
    repo.sh(f"git worktree add -q {place}")
    session = repo.session()
    session.cwd = (repo.root / place).resolve()
    session.bash(f"mkdir src; echo 'eval(x)' > src/shell.py; {COMMIT}")
    session.write("src/tool.py", "eval(x)\n")
    repo.write("src/user.py", "eval(user)\n")
    assert session.stop().places == ["src/shell.py:1", "src/tool.py:1"]


def test_a_subagents_worktree_that_is_merged_and_removed(repo):
    session = repo.session()
    repo.sh("git worktree add -q .claude/worktrees/w")
    session.cwd = repo.root / ".claude/worktrees/w"
    session.bash(f"{MINE}; {COMMIT}")
    session.cwd = repo.root
    session.bash("git merge -q w && git worktree remove .claude/worktrees/w")
    assert session.stop().places == ["mine.py:1"]


def test_after_cd_paths_are_still_the_projects(repo):
    repo.sh("mkdir d")
    session = repo.session()
    session.cwd = repo.root / "d"
    session.bash(MINE)
    session.write("../../outside.py", "eval(x)\n")
    assert session.stop().places == ["d/mine.py:1"]


def test_a_project_that_is_a_subfolder_of_its_repo(repo):
    shutil.copytree(repo.root / ".claude", repo.root / "app [1]/.claude")
    repo.commit({"app [1]/a.py": OLD})
    app = Project(repo.root / "app [1]")
    session = app.session()
    session.bash(f"echo 'eval(x)' | tee -a a.py ../b.py; {COMMIT}")
    session.write("tool.py", "eval(x)\n")
    assert session.stop().places == ["a.py:10", "tool.py:1"]


@pytest.mark.parametrize("then", [":", COMMIT])
def test_no_commits_yet(repo, then):
    repo.sh("rm -rf .git; git init -q")
    session = repo.session()
    session.bash(f"echo 'eval(x)' >> a.py; {then}")
    assert session.stop().places == ["a.py:10"]


def test_no_git(repo):
    repo.sh("rm -rf .git")
    session = repo.session()
    session.write("a.py", OLD + "eval(x)\n")
    answer = session.stop()
    assert (answer.places, answer.notice) == (["a.py:10"], "")
    session.write("a.py", OLD)
    assert session.stop() == {}
    session.prompt()
    session.bash("echo 'eval(x)' >> a.py")
    answer = session.stop()
    assert (answer.places, answer.notice) == (["a.py:10"], "")


def test_a_locale_that_is_not_utf8(repo):
    session = repo.session(LC_ALL="C", PYTHONUTF8="0", PYTHONIOENCODING="ascii")
    session.write("é.py", "# ü\neval(x)\n")
    session.bash("echo 'eval(x)' > ö.py")
    assert session.stop().places == ["é.py:2", "ö.py:1"]


def test_notebooks_are_read_as_code(repo):
    def notebook(*sources):
        cells = [{"cell_type": "markdown", "source": ["eval(prose)"]}]
        cells += [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"cells": cells}, indent=1)

    repo.commit({"n.ipynb": notebook(["x = 1\n", "eval(OLD)"])})
    session = repo.session()
    text = notebook("x = 1\neval(OLD)", ["# eval(no)\n", "eval(new)"])
    arguments = {"notebook_path": str(repo.root / "n.ipynb")}
    session.send("PreToolUse", tool_name="NotebookEdit", tool_input=arguments)
    repo.write("n.ipynb", text)
    session.send("PostToolUse", tool_name="NotebookEdit", tool_input=arguments)
    line = text[: text.index("eval(new)")].count("\n") + 1
    assert session.stop().places == [f"n.ipynb:{line}"]


def test_past_the_cap_on_copies_a_changed_file_is_named_and_not_blamed(repo):
    repo.write("many/0.py", "eval(user)\n")
    repo.write("many/1.py", "eval(user)\n")
    repo.sh("sleep 0.05; cd many; seq 2 2100 | xargs touch")
    with open(repo.root / "huge.bin", "wb") as file:
        file.truncate(10**10)
    session = repo.session()
    session.bash("echo 'eval(x)' >> many/0.py; mv many/1.* moved.py")
    answer = session.stop()
    assert not answer.places
    assert "not checked in many/0.py:" in answer.notice


def test_the_hook_leaves_the_index_alone(repo):
    os.utime(repo.root / "a.py", (1, 1))  # A plain `git status` would refresh it.
    before = (repo.root / ".git/index").stat().st_mtime_ns
    session = repo.session()
    session.bash(MINE)
    assert session.stop().places
    assert repo.cli("check").returncode == 1
    assert (repo.root / ".git/index").stat().st_mtime_ns == before
