"""Carries out a plan. No other module of the installer writes."""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import subprocess
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from installer import commits, manifest, message, owned, plan, starters, vendored
from installer.plan import Change
from installer.project import Project
from stop_hook import files, store
from stop_hook.errors import Problem

CACHE = "__pycache__"


def main(request: dict[str, Any]) -> int:
    """Serve a request from extension.py. The working directory is the render."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with exclusive(request["target"]):
            report = run(request, Path.cwd())
    except Problem as problem:
        print(f"{problem}\nNothing was changed.", file=sys.stderr)
        return 1
    except OSError as error:
        cure = "Fix that and run this again: no file is half written."
        print(f"{error.filename}: {error.strerror}. {cure}", file=sys.stderr)
        return 1
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        print(
            f"The installer failed at {place}: {error!r}. No file is half written.",
            file=sys.stderr,
        )
        return 1
    if not request["files_only"]:
        print(report)
    return 0


@contextlib.contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """Wait for any other install into the folder, where the system has locks."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(ImportError, OSError):
            import fcntl

            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def run(request: dict[str, Any], render: Path) -> str:
    project = Project(Path(request["target"]).resolve(), request["in_place"])
    uninstall, dry_run = request["uninstall"], request["dry_run"]
    todo = plan.start(project, vendored.marked(read_render(render)))
    if uninstall:
        plan.uninstall(todo)
        wiring = commits.disconnect(todo)
    else:
        sets = starters.load(Path(request["template"], "starters"))
        plan.install(todo, sets, request["languages"], request["agents"])
        wiring = commits.Wiring() if request["files_only"] else commits.connect(todo)
        todo.notes += message.observations(todo)
    for change in todo.changes:
        check_writable(project, change.path)

    failed = carry_out(todo, wiring) if todo.changes and not dry_run else []
    if uninstall and not dry_run:
        with contextlib.suppress(OSError, Problem):  # Then there can be no notes.
            store.forget(files.real(str(project.root)))
    commands = [step.command for step in wiring.before + wiring.after]
    done = [command for command in commands if command not in failed]
    notes = [*todo.notes, *wiring.notes]
    notes += [f"`{command}` failed. Run it yourself to see why." for command in failed]
    report = message.closing(todo, done, notes, uninstall, dry_run)
    return "\n".join([*message.diffs(todo.changes if dry_run else []), report])


def read_render(render: Path) -> dict[str, bytes]:
    """The rendered files, with the same line ends however the template was cloned."""
    clear_bytecode(render)
    return {
        file.relative_to(render).as_posix(): file.read_bytes().replace(b"\r\n", b"\n")
        for file in sorted(render.rglob("*"))
        if file.is_file()
    }


def clear_bytecode(folder: Path) -> None:
    for cache in list(folder.rglob(CACHE)):
        shutil.rmtree(cache, ignore_errors=True)


def check_writable(project: Project, path: str) -> None:
    file = project.locate(path)
    folder = next(parent for parent in file.parents if parent.exists())
    for place in (
        (folder, file) if file.exists() and not project.is_render else (folder,)
    ):
        # The mode bits say what the user wants even to root, whom nothing stops.
        if not (os.access(place, os.W_OK) and place.stat().st_mode & 0o222):
            raise Problem(f"{place} is read-only. Make it writable first.")


def carry_out(todo: plan.Plan, wiring: commits.Wiring) -> list[str]:
    """Returns the commands that failed.

    Until the record is written, a re-run has the same job to finish.
    """
    project = todo.project
    changes = [change for change in todo.changes if change.path != manifest.PATH]
    record = [change for change in todo.changes if change.path == manifest.PATH]
    for path in todo.shipped:
        with contextlib.suppress(OSError):
            draft(project.locate(path)).unlink()
    with staged(project, todo.changes):
        failed = [step.command for step in wiring.before if not succeeds(step)]
        if any(change.path.endswith(".py") for change in changes):
            # Bytecode is trusted by size and whole seconds, and so can outlive a file.
            clear_bytecode(project.root / owned.PACKAGE)
        for change in changes:
            commit(project, change)
        failed += [step.command for step in wiring.after if not succeeds(step)]
        deleted = [change.path for change in changes if change.new is None]
        recorded = todo.record.files if todo.record else {}
        for path in {*todo.own_files(), *recorded, *deleted}:
            prune(project, (project.root / path).parent)
        for change in record:
            commit(project, change)
    prune(project, project.root / ".claude")
    return failed


def draft(file: Path) -> Path:
    """Always the same name, so that a re-run can clear what a killed run left."""
    return file.with_name(f".{file.name}.mistakes-draft")


@contextlib.contextmanager
def staged(project: Project, changes: list[Change]) -> Iterator[None]:
    """Write every new file beside its place first: a full disk then changes nothing."""
    new = {project.locate(c.path): c.new for c in changes if c.new is not None}
    folders = {parent for file in new for parent in file.parents if not parent.exists()}
    try:
        for file, content in new.items():
            write_draft(
                file, content, keep_mode=file.exists() and not project.is_render
            )
        yield
    except BaseException:
        for file in new:
            with contextlib.suppress(OSError):
                draft(file).unlink()
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise


def write_draft(file: Path, content: bytes, keep_mode: bool) -> None:
    path = draft(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    # A zip loses run bits, so they are not taken from the render.
    usual = 0o777 if content.startswith(b"#!") else 0o666
    path.touch(0o600 if keep_mode else usual, exist_ok=False)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    if keep_mode:
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(path, file.stat().st_uid, file.stat().st_gid)
        shutil.copymode(file, path)


def commit(project: Project, change: Change) -> None:
    file = project.locate(change.path)
    if change.new is None:
        file.unlink()
    else:
        os.replace(draft(file), file)


def prune(project: Project, folder: Path) -> None:
    """Remove a folder of ours, and those above it, as far as they are empty."""
    while folder != project.root:
        with contextlib.suppress(OSError):
            folder.rmdir()
        folder = folder.parent


def succeeds(step: commits.Step) -> bool:
    try:
        step.action()
    except (OSError, subprocess.CalledProcessError, Problem):
        return False
    return True
