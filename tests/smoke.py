"""A user's first hour, on any system: `python tests/smoke.py [SHELL]`.

It needs only git and cookiecutter. The handlers run through SHELL, which is sh,
bash, pwsh or powershell. With none, as under Wine, events go straight to the script.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

TEMPLATE = Path(__file__).resolve().parent.parent
SLUG = "{{cookiecutter.project_slug}}"
SCRIPT = ".claude/hooks/mistakes.py"
WINDOWS = sys.platform == "win32"
BAD = "breakpoint()\n"
SETTINGS = '{\r\n  "model": "opus"\r\n}\r\n'
LIST = """\
# Mistakes

- Ne laissez pas de « breakpoint » → 禁止.
  - id: `stop`
  - files: `src/**/*.py`
  - forbid: `breakpoint\\(`
- Run the tests.
  - id: `tests`
  - files: `lib/`
  - must-run: `pytest`
- Use pnpm.
  - deny-command: `^npm i`
- This pattern runs away.
  - id: `slow`
  - files: `*.slow`
  - forbid: `(\\w+\\s*)+=$`
"""


def run(*command, cwd, status=0, text="", env=None):
    """All that a command printed, which must be UTF-8."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=text.encode(),
        capture_output=True,
    )
    output = done.stdout.decode() + done.stderr.decode(errors="replace")
    assert done.returncode == status, f"{command} gave {done.returncode}:\n{output}"
    return output


def expect(words, output):
    assert words in str(output), f"{words!r} is not in:\n{output}"


class Repo:
    def __init__(self, root, shell):
        self.root, self.shell = root, shell

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())

    def git(self, *words):
        return run("git", *words, cwd=self.root)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Work")

    def install(self, template, *answers):
        command = sys.executable, "-B", "-m", "cookiecutter", "--no-input", template
        return run(*command, *answers, cwd=self.root)

    def cli(self, *words, status=0, folder="."):
        script = self.root / SCRIPT
        return run(
            sys.executable, script, *words, cwd=self.root / folder, status=status
        )

    def handler(self, event):
        settings = json.loads((self.root / ".claude/settings.json").read_bytes())
        command = settings["hooks"][event][0]["hooks"][0]["command"]
        if not self.shell:
            return sys.executable, "-I", "-S", "-X", "utf8", self.root / SCRIPT, "hook"
        if self.shell.endswith("sh") and self.shell != "pwsh":
            return shutil.which(self.shell), "-c", command
        return self.shell, "-NoProfile", "-NonInteractive", "-Command", command


class Session:
    """What Claude Code would send."""

    def __init__(self, repo, cwd=None):
        self.repo, self.cwd = repo, cwd or repo.root
        self.ids = {"session_id": str(uuid.uuid4())}
        self.greeting = self.send("SessionStart")
        self.prompt()

    def send(self, event, **fields):
        payload = {"hook_event_name": event, "cwd": str(self.cwd), **self.ids, **fields}
        text = json.dumps(payload, ensure_ascii=False)
        env = {"CLAUDE_PROJECT_DIR": str(self.repo.root)}
        output = run(*self.repo.handler(event), cwd=self.cwd, text=text, env=env)
        return json.loads(output or "{}")

    def prompt(self):
        self.ids["prompt_id"] = str(uuid.uuid4())
        self.send("UserPromptSubmit", prompt="Go")

    def edit(self, path, content):
        call = {"tool_name": "Write", "tool_input": {"file_path": str(self.cwd / path)}}
        self.send("PreToolUse", **call)
        self.repo.write(self.cwd / path, content)
        return self.send("PostToolUse", **call)

    def command(self, command, writes=None):
        call = {"tool_name": "PowerShell", "tool_input": {"command": command}}
        call["tool_use_id"] = str(uuid.uuid4())
        refusal = self.send("PreToolUse", **call)
        if not refusal:
            for path, content in (writes or {}).items():
                self.repo.write(self.cwd / path, content)
            self.send("PostToolUse", **call)
        return refusal

    def stop(self, held=False):
        return self.send("Stop", stop_hook_active=held)


def install(repo):
    """An older version first, so that there is something to upgrade."""
    older = repo.root.parent / "older"
    for folder in ("hooks", "starters", SLUG):
        shutil.copytree(TEMPLATE / folder, older / folder)
    shutil.copy(TEMPLATE / "cookiecutter.json", older)
    source = older / SLUG / ".claude/hooks/stop_hook/__init__.py"
    source.write_bytes(
        re.sub(rb'(VERSION = ")[^"]+', rb"\g<1>0.1", source.read_bytes())
    )
    repo.write(".claude/settings.json", SETTINGS)
    repo.write("src/old.py", BAD)
    repo.git("init", "-q", "-b", "main")
    repo.commit()
    expect("Installed", repo.install(older, "_agents=codex,gemini"))
    repo.write(".claude/mistakes.md", LIST)
    repo.commit()


def a_turn_is_held_twice_and_released(repo):
    session = Session(repo)
    expect("/mistake", session.greeting)
    assert session.stop() == {}
    session.prompt()
    expect("src/é à/a.py:1", session.edit("src/é à/a.py", BAD))
    session.command("make", writes={"src/old.py": f"{BAD}x = 1\r\n{BAD}"})
    for held in (False, True):
        reason = session.stop(held)["reason"]
        expect("src/é à/a.py:1: Ne laissez pas de « breakpoint » → 禁止.", reason)
        assert re.findall(r"old.py:\d", reason) == ["old.py:3"], reason
    released = session.stop(held=True)
    assert "reason" not in released
    expect("still unfixed", released)
    session.send("SessionEnd")


def commands_are_read_as_powershell(repo):
    session = Session(repo)
    expect("Use pnpm.", session.command('cd "C:\\work\\"; npm i x'))
    session.edit("lib/a.py", "x = 1\n")
    expect("[tests]", session.stop()["reason"])
    session.command(".venv\\Scripts\\pytest.exe")
    assert session.stop(held=True) == {}


def a_runaway_pattern_spoils_neither_this_turn_nor_the_next(repo):
    session = Session(repo)
    session.command("make", writes={"a.slow": "a" * 60 + " =!\n", "src/b.py": BAD})
    answer = session.stop()
    expect("[slow]", answer["systemMessage"])
    expect("src/b.py:1", answer["reason"])
    session.edit("src/b.py", "")
    session.stop(held=True)
    session.prompt()
    session.edit("src/c.py", BAD)
    expect("src/c.py:1", session.stop()["reason"])


def a_path_in_another_letter_case_is_checked(repo):
    shouted = Path(str(repo.root).upper())
    if not shouted.exists():
        return "case matters here"
    session = Session(repo, cwd=shouted)
    session.edit("SRC/OLD.PY", f"{BAD}x = {BAD}")
    expect("src/old.py:2", session.stop()["reason"])
    expect("src/old.py:", repo.cli("check", shouted / "SRC/OLD.PY", status=1))
    return None


def a_worktree_on_another_drive_is_checked(repo):
    if TEMPLATE.drive == repo.root.drive:
        return "no second drive"
    with tempfile.TemporaryDirectory(dir=TEMPLATE.parent) as folder:
        worktree = Path(folder, "other")
        repo.git("worktree", "add", "-q", worktree)
        for cwd in (repo.root, worktree):
            session = Session(repo, cwd)
            session.command("dir")
            session.edit(worktree / f"src/{len(cwd.name)}.py", BAD)
            expect(f"src/{len(cwd.name)}.py:1", session.stop()["reason"])
    repo.git("worktree", "prune")
    return None


def check_finds_it_in_each_mode(repo):
    finding = "src/deep/é.py:1: Ne laissez pas de « breakpoint » → 禁止. [stop]"
    repo.cli("check")
    repo.write("src/deep/é.py", BAD)
    expect(finding, repo.cli("check", status=1))
    expect(finding, repo.cli("check", Path("src/deep/é.py"), status=1))
    expect("deep/é.py:1", repo.cli("check", status=1, folder="src"))
    repo.cli("check", "--staged")
    repo.git("add", "-A")
    expect(finding, repo.cli("check", "--staged", status=1))
    expect(finding, repo.cli("check", "--pre-commit", "--", "src/deep/é.py", status=1))
    repo.commit()
    since = repo.cli("check", "--since", "HEAD~1", status=1)
    expect(finding, since)
    assert "old.py" not in since
    expect("src/old.py:1", repo.cli("check", "--all", status=1))
    expect("src/deep/é.py:1", repo.cli("backtest", "--last", "1"))


def pre_commit_runs_the_check(repo):
    if not (repo.shell and shutil.which("pre-commit")):
        return "it needs pre-commit, and git's own sh"
    repo.write("src/a.py", BAD)
    repo.git("add", "-A")
    expect("src/a.py:1", run("pre-commit", "run", cwd=repo.root, status=1))
    expect("src/a.py:1", run("git", "commit", "-m", "Bad", cwd=repo.root, status=1))
    return None


def add_records_a_rule(repo):
    repo.cli("add", "Don't print « → ».", "--forbid", r"print\(", "--bad", "print(1)")
    expect("Don't print « → ».", repo.cli("list"))
    repo.write("a.py", "print(1)\n")
    expect("a.py:1: Don't print", repo.cli("check", status=1))


def hints_name_a_python_that_exists(repo):
    session = Session(repo)
    session.edit("src/a.py", BAD * 12)
    expect("`python ." if WINDOWS else "`python3 .", session.stop()["reason"])


def doctor_passes(repo):
    repo.write("lib/a.slow", "")
    hook = repo.root / ".git/hooks/pre-commit"
    if not hook.exists():  # The installer found no pre-commit to run.
        repo.write(hook, f"#!/bin/sh\npython {SCRIPT} check --staged\n")
        hook.chmod(0o755)
    repo.cli("doctor")


def upgrade(repo):
    expect("Upgraded", repo.install(TEMPLATE))
    expect("is up to date", repo.install(TEMPLATE))
    expect("/mistake", Session(repo).greeting)
    repo.commit()


def uninstall(repo):
    expect("Removed", repo.install(TEMPLATE, "_uninstall=yes"))
    files = [x for x in repo.root.rglob("*") if x.is_file() and ".git" not in x.parts]
    left = sorted(x.name for x in files if "src" not in x.parts)
    assert left == ["mistakes.md", "settings.json"], left
    assert (repo.root / ".claude/settings.json").read_bytes() == SETTINGS.encode()


STEPS = (
    install,
    a_turn_is_held_twice_and_released,
    commands_are_read_as_powershell,
    a_runaway_pattern_spoils_neither_this_turn_nor_the_next,
    a_path_in_another_letter_case_is_checked,
    a_worktree_on_another_drive_is_checked,
    check_finds_it_in_each_mode,
    pre_commit_runs_the_check,
    add_records_a_rule,
    hints_name_a_python_that_exists,
    doctor_passes,
    upgrade,
    uninstall,
)


def isolate(home):
    """Keep this machine's settings out, and take Git for Windows' line ends."""
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n"
        f"[core]\nautocrlf = {WINDOWS}\nsafecrlf = false\n"
    )
    os.environ.update(HOME=str(home), USERPROFILE=str(home), GIT_CONFIG_NOSYSTEM="1")
    for name in ("XDG_STATE_HOME", "MISTAKES_REVIEW", "PYTHONUTF8", "PYTHONIOENCODING"):
        os.environ.pop(name, None)


def main(shell=""):
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        isolate(Path(folder, "home"))
        repo = Repo(Path(folder, "my project").resolve(), shell)
        for step in STEPS:
            name = step.__name__.replace("_", " ")
            try:
                excuse = step(repo)
            except (AssertionError, KeyError, ValueError) as error:
                failures += 1
                print(f"FAILED {name}: {type(error).__name__}: {error}")
            else:
                print(f"skipped {name}: {excuse}" if excuse else f"ok {name}")
            repo.git("reset", "-q", "--hard")
            repo.git("clean", "-qfd")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
