"""A generated project, and a session that sends its hook what Claude Code would."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

TEMPLATE = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
MACHINE_PATH = os.environ["PATH"]
# A current git and jj, which `make test` installs.
NEW_GIT = TEMPLATE / ".cache/git/bin"
PYENV = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))


def clean_environment(home):
    environment = {
        "PATH": f"{BIN}{os.pathsep}{MACHINE_PATH}",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    Path(home, ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n"
        "[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n'
    )
    return environment


def isolate(home):
    """Put this process, for good, in a clean environment."""
    environment = clean_environment(home)
    os.environ.clear()
    os.environ.update(environment)


def find_python(version):
    """The real path of a Python such as "3.9", or None."""
    pyenv = sorted(PYENV.glob(f"versions/{version}.*/bin/python3"))
    for name in (f"/usr/bin/python{version}", f"python{version}", *pyenv):
        if path := shutil.which(name):
            ask = "import sys; print(sys.executable, end='')"
            if found := run(path, "-c", ask, check=False).stdout:
                return found
    return None


def run(*command, cwd=None, check=True, env=None, input=None):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=env,
        input=input or "",
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=120,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def render(folder, languages="python", slug="app", template=TEMPLATE, env=None):
    """Run the real cookiecutter in `folder` and return the project's path."""
    answers = [f"project_slug={slug}", f"languages={languages}"]
    run(BIN / "cookiecutter", "--no-input", template, *answers, cwd=folder, env=env)
    return Path(folder, slug)


def first_release(folder):
    """Unpack the template as it was at 1.0.0, from this repo's history."""
    Path(folder).mkdir(parents=True)
    run("git", "archive", "-o", f"{folder}.tar", "cb1391d", cwd=TEMPLATE)
    run("tar", "-xf", f"{folder}.tar", "-C", folder)
    return Path(folder)


def places(text):
    """The `path:line` of every finding line in some output."""
    return re.findall(r"(?m)^ *(\S.*?:\d+): .* \[\S+\]$", text or "")


class Project:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def copy(cls, rendered, root):
        """A copy with everything committed, and no git hook until a test asks."""
        shutil.copytree(rendered, root, ignore=shutil.ignore_patterns(".git"))
        project = cls(root)
        project.sh("git init -q")
        project.commit()
        return project

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def sh(self, command, check=True):
        return run("sh", "-c", command, cwd=self.root, check=check)

    def commit(self, files=None):
        for path, content in (files or {}).items():
            self.write(path, content)
        self.sh("git add -A && git commit -qm work --no-verify --allow-empty")

    def use_list(self, text):
        self.commit({".claude/mistakes.md": text})

    def cli(self, *arguments, cwd=None):
        script = self.root / ".claude/hooks/mistakes.py"
        return run(
            sys.executable, script, *arguments, cwd=cwd or self.root, check=False
        )

    def session(self, **env):
        """A session that has been sent SessionStart."""
        session = Session(self, **env)
        session.greeting = session.send("SessionStart", source="startup")
        return session


class Answer(dict):
    @property
    def context(self):
        """What the model is told without being stopped."""
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def reason(self):
        """Why the hook held the turn open or denied a call, or an empty string."""
        specific = self.get("hookSpecificOutput", {})
        if specific.get("hookEventName") == "Stop":
            return self.context
        return self.get("reason") or specific.get("permissionDecisionReason", "")

    @property
    def notice(self):
        return self.get("systemMessage", "")

    @property
    def places(self):
        return places(self.reason)


class Session:
    """Runs the commands in settings.json through `sh`, with the client's payloads."""

    def __init__(self, project, **env):
        self.project, self.cwd = project, project.root
        self.env = {"CLAUDE_CODE_SESSION_ATTENDED": "1", **env}
        self.common = {"session_id": str(uuid.uuid4())}
        self.prompt()

    def prompt(self):
        """Start the next turn."""
        self.common["prompt_id"] = str(uuid.uuid4())
        self.blocked = False

    def handler(self, event, tool=""):
        settings = json.loads(self.project.read(".claude/settings.json").encode())
        for group in settings["hooks"][event]:
            for handler in group["hooks"]:
                ours = "mistakes.py" in handler["command"]
                if ours and re.search(group.get("matcher", ""), tool):
                    return handler["command"]
        raise AssertionError(f"no handler for {event} {tool}")

    def send_text(self, command, text):
        root = str(self.project.root)
        env = {**os.environ, "CLAUDE_PROJECT_DIR": root, **self.env}
        output = run("sh", "-c", command, cwd=self.cwd, env=env, input=text).stdout
        return Answer(json.loads(output) if output else {})

    def send(self, event, **fields):
        """Send one event. A field given as None is left out."""
        payload = {**self.common, "cwd": str(self.cwd), "hook_event_name": event}
        payload = {k: v for k, v in {**payload, **fields}.items() if v is not None}
        command = self.handler(event, fields.get("tool_name", ""))
        return self.send_text(command, json.dumps(payload))

    def write(self, path, content, **fields):
        """The Write tool. Returns the answer to PostToolUse."""
        arguments = {"file_path": str(self.cwd / path), "content": str(content)}
        call = {"tool_name": "Write", "tool_input": arguments, **fields}
        self.send("PreToolUse", **call)
        self.project.write(self.cwd / path, content)
        return self.send("PostToolUse", **call)

    @contextlib.contextmanager
    def running(self, command="make", **fields):
        """A Bash call that lasts while the block runs, and is only announced."""
        call = bash_call(command, **fields)
        self.send("PreToolUse", **call)
        yield
        self.send("PostToolUse", **call)

    def bash(self, command, check=True, **arguments):
        """The Bash tool. Returns the answer to PreToolUse; `result` has the other."""
        call = bash_call(command)
        call["tool_input"].update(arguments)
        answer = self.send("PreToolUse", **call)
        if not answer.reason:
            failed = run("bash", "-c", command, cwd=self.cwd, check=check).returncode
            event = "PostToolUseFailure" if failed else "PostToolUse"
            self.result = self.send(event, **call)
        return answer

    def stop(self, **fields):
        answer = self.send("Stop", **{"stop_hook_active": self.blocked, **fields})
        self.blocked = bool(answer.reason)
        return answer


def bash_call(command, **fields):
    return {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": str(uuid.uuid4()),
        **fields,
    }
