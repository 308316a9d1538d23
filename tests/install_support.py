"""What the installer's tests share: templates of other versions, and snapshots."""

import os
import re
import shutil
import stat
from pathlib import Path

from support import BIN, TEMPLATE, Project, run

SLUG = "{{cookiecutter.project_slug}}"
SETTINGS = ".claude/settings.json"
CONFIG = ".pre-commit-config.yaml"
LIST = ".claude/mistakes.md"
RECORD = ".claude/mistakes.lock"
SCRIPT = ".claude/hooks/mistakes.py"
PACKAGE = ".claude/hooks/stop_hook"
FORMATTERS = TEMPLATE / "tests/formatters/node_modules/.bin"

USERS_FILES = {
    "app.py": "print('hello')\n",
    SETTINGS: '{\n    "model": "opus"\n}\n',
    CONFIG: "# Ours.\nrepos:\n- repo: meta\n  hooks:\n  - id: identity\n",
    LIST: "# Mistakes\n\n- Never round money twice.\n",
    ".claude/.gitignore": "/notes\n",
    ".claude/hooks/greet.sh": "echo hello\n",
}


def shipped(path):
    return (TEMPLATE / SLUG / path).read_text(encoding="utf-8")


def repo(root, files=USERS_FILES):
    project = Project(root)
    project.root.mkdir(parents=True)
    project.sh("git init -q")
    project.commit(files)
    return project


def cookiecutter(folder, *arguments, template=TEMPLATE, check=True, env=None):
    command = [BIN / "cookiecutter", "--no-input", template, *arguments]
    return run(*command, cwd=folder, check=check, env=env)


def said(done):
    """Everything printed, with the wrapping undone."""
    return " ".join((done.stdout + done.stderr).split())


def install(project, *arguments, **options):
    return said(cookiecutter(project.root, *arguments, **options))


def snapshot(root):
    """Everything under a folder except git's own files."""
    state = {}
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        for path in (Path(folder, name) for name in subfolders + files):
            content = path.read_bytes() if path.is_file() else None
            link = os.readlink(path) if path.is_symlink() else None
            mode = stat.S_IMODE(path.lstat().st_mode)
            state[path.relative_to(root).as_posix()] = (content, link, mode)
    return state


def only_inserted(before, after):
    rest = iter(after)
    return all(character in rest for character in before)


class Template(Project):
    """A copy of this template, to turn into another version."""

    def __init__(self, root, version=None):
        super().__init__(root)
        ignore = shutil.ignore_patterns("__pycache__")
        for folder in ("hooks", "starters", SLUG):
            shutil.copytree(TEMPLATE / folder, self.root / folder, ignore=ignore)
        shutil.copy(TEMPLATE / "cookiecutter.json", self.root)
        if version:
            self.set_version(version)

    def edit(self, path, pattern, new):
        text, count = re.subn(pattern, new, self.read(path))
        assert count
        self.write(path, text)

    def set_version(self, version):
        path = f"{SLUG}/{PACKAGE}/__init__.py"
        self.edit(path, r'VERSION = ".*"', f'VERSION = "{version}"')

    def publish(self):
        """Commit, and return a URL that cookiecutter will clone."""
        self.sh("git init -q")
        self.commit()
        return f"git+file://{self.root}"
