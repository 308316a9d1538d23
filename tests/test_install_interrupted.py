"""Killed at any write, every file is whole, and a re-run finishes the job."""

import errno
import itertools
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from install_support import PACKAGE, SLUG, Template, install, repo, snapshot

from installer.main import main
from support import TEMPLATE

WRITES = ("os.rename", "os.remove", "os.mkdir", "os.chmod")


@pytest.fixture
def render(tmp_path):
    """A render with few modules, since each one multiplies the places to stop at."""
    folder = Template(tmp_path / "template").root / SLUG
    kept = ("__init__.py", "scan/__init__.py")
    for module in list((folder / PACKAGE).rglob("*.py")):
        if module.relative_to(folder / PACKAGE).as_posix() not in kept:
            module.unlink()
    return folder


def run_installer(render, root, uninstall=False, stop_at=None):
    """Run it in a child, which is killed at write number `stop_at`."""
    count = itertools.count()

    def audit(event, arguments):
        opens = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        writes = (opens or event in WRITES) and str(arguments[0]).startswith(str(root))
        if writes and next(count) == stop_at:
            if opens:  # The worst moment: opened, and nothing written yet.
                os.close(os.open(arguments[0], arguments[2], 0o600))
            os.kill(os.getpid(), signal.SIGKILL)

    request = dict.fromkeys(["dry_run", "in_place", "files_only"], False)
    request |= {
        "target": root,
        "template": TEMPLATE,
        "languages": "go",
        "agents": "auto",
    }
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        os.chdir(render)
        sys.addaudithook(audit)
        os._exit(main({**request, "uninstall": uninstall}))
    finally:
        os._exit(2)


@pytest.mark.parametrize("job", ["install", "upgrade", "uninstall"])
def test_killed_at_every_write(job, render, tmp_path):
    project = repo(tmp_path / "repo")
    uninstall = job == "uninstall"
    if job != "install":
        project.write("Gemfile", "")
        old = Template(tmp_path / "old", "0.9.0")
        install(project, template=old.root)
        for module in sorted((project.root / PACKAGE).rglob("*.py"))[3:]:
            module.unlink()
        project.write(f"{PACKAGE}/__init__.py", "# Edited.\n")
    shutil.rmtree(project.root / ".git")
    before = snapshot(project.root)
    work = tmp_path / "work"

    def attempt(**options):
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(project.root, work)
        return run_installer(render, work, uninstall, **options)

    assert attempt() == 0
    after = snapshot(work)
    for number in itertools.count():
        status = attempt(stop_at=number)
        if status == 0:
            break
        assert status == -signal.SIGKILL
        state = snapshot(work)
        for path in {*before, *after}:
            assert state.get(path) in (before.get(path), after.get(path)), path
        assert run_installer(render, work, uninstall) == 0
        assert snapshot(work) == after
    assert number > 10


def test_installs_at_the_same_time_take_turns(tmp_path):
    project = repo(tmp_path / "repo")
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(install, [project] * 3))
    assert sorted("up to date" in report for report in reports) == [False, True, True]


def test_a_full_disk_changes_nothing(render, tmp_path, monkeypatch):
    project = repo(tmp_path / "repo")
    before = snapshot(project.root)

    def write_bytes(path, content):
        if "mistakes.lock" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        with path.open("wb") as file:
            file.write(content)

    monkeypatch.setattr(type(tmp_path), "write_bytes", write_bytes)
    assert run_installer(render, project.root) == 1
    assert snapshot(project.root) == before
