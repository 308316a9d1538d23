"""Keeps cookiecutter from rendering into a folder that holds a user's files.

Cookiecutter overwrites files in its render folder, and deletes that folder when a
hook fails. So this extension takes over the folder's name: a target that exists is
swapped for a temporary folder, from which the installer merges.

It runs in cookiecutter's process, which may outlive this copy of the template, so
it imports nothing else from here.
"""

from __future__ import annotations

import atexit
import contextlib
import difflib
import importlib.util
import inspect
import logging
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import cookiecutter
from cookiecutter import main
from cookiecutter.exceptions import FailedHookException
from cookiecutter.generate import generate_files
from jinja2 import Environment
from jinja2.ext import Extension

OLDEST = (2, 3)
ROOT_NAME = "{{cookiecutter.project_slug}}"
SLUG = re.compile(r"\.|(?!\.(git|claude)$)\.?\w([\w .+@-]*[\w+])?", re.IGNORECASE)
YES, NO = ("yes", "y", "true", "on", "1"), ("no", "n", "false", "off", "0", "")

# Cookiecutter makes a new Jinja environment for each hook, so this lives here.
request: dict[str, object] = {}


class SafeRender(Extension):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        version = cookiecutter.__version__
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
            raise refusal(
                f"This template needs cookiecutter 2.3 or later, not {version}. "
                "Try `pipx run cookiecutter` or `uvx cookiecutter`."
            )
        environment.globals.update(
            default_slug=default_slug,
            render_folder=render_folder,
            installer_request=installer_request,
        )

    def preprocess(
        self, source: str, name: str | None, filename: str | None = None
    ) -> str:
        if name is None and source == ROOT_NAME:
            return "{{ render_folder(cookiecutter) }}"
        if name is None and os.path.isabs(source):
            # Subfolders are rendered by full path, whose braces are not Jinja.
            return "{{ " + ascii(source) + " }}"
        return source


def refusal(message: str) -> Exception:
    """An error that cookiecutter prints without a traceback."""
    error: Exception = FailedHookException(f"{message}\nNothing was installed.")
    return error


def default_slug() -> str:
    """`.` inside a project. Neither a dotfiles repo nor this template is one."""
    here = Path.cwd()
    not_projects = (Path.home().resolve(), Path(__file__).resolve().parent.parent)
    for folder in (here, *here.parents):
        if folder in not_projects:
            break
        if any(os.path.exists(folder / m) for m in (".git", ".claude/mistakes.lock")):
            return "."
    return "my-project"


def render_folder(answers: dict[str, Any]) -> str:
    """Where cookiecutter may render: a folder with nothing in it to lose."""
    call = arguments_of(generate_files)
    if not call:
        raise refusal("This template has to be rendered by cookiecutter or cruft.")
    for name in arguments_of(main.cookiecutter).get("extra_context") or {}:
        # Cookiecutter drops it in silence, and `dry_run=yes` would then write.
        meant = difflib.get_close_matches(name.lower(), answers, 1, 0.8)
        if meant and name not in answers:
            raise refusal(f"There is no answer {name!r}: did you mean {meant[0]}?")
    if not call["accept_hooks"]:
        raise refusal("A hook does the installing: run again with hooks accepted.")
    slug = checked_slug(str(answers["project_slug"]))
    target = Path(os.path.abspath(os.path.join(call["output_dir"], slug)))
    dry_run, uninstall = switch(answers, "_dry_run"), switch(answers, "_uninstall")

    nearest = next(p for p in (target, *target.parents) if os.path.lexists(p))
    if not os.path.isdir(nearest):
        raise refusal(f"{nearest} is not a folder.")
    exists = nearest == target
    if not exists and not os.access(nearest, os.W_OK | os.X_OK):
        raise refusal(f"{nearest} is read-only.")

    # cruft goes on to use the render folder, so that has to be the target.
    cruft = "_output_dir" not in answers
    if cruft and exists and os.listdir(target):
        raise refusal(f"{target} is not empty. To adopt it, use cookiecutter itself.")
    in_place = (cruft or not exists) and not dry_run and not uninstall

    request.update(
        target=str(target),
        languages=answers["languages"],
        agents=str(answers.get("_agents", "auto")),
        dry_run=dry_run,
        uninstall=uninstall,
        in_place=in_place,
        # `cruft diff` and `cruft update` render only to compare.
        files_only=cruft and call["overwrite_if_exists"],
    )
    logging.getLogger("cookiecutter.hooks").addFilter(is_not_hook_failure)
    if in_place:
        return str(target)
    scratch = tempfile.mkdtemp(prefix="stop-hook-template-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return os.path.join(scratch, "render")


def installer_request() -> dict[str, object]:
    """Called while a hook is rendered, which happens in the template's folder."""
    return {**request, "template": os.getcwd()}


def arguments_of(function: Any) -> dict[str, Any]:
    """The arguments of one of cookiecutter's functions, if it is running.

    The context does not say whether hooks will run, nor, under cruft, where the
    output goes.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code is not function.__code__:
        frame = frame.f_back
    return dict(frame.f_locals) if frame else {}


def checked_slug(answer: str) -> str:
    slug = answer.strip().removesuffix("/").removeprefix("./")
    if not SLUG.fullmatch(slug):
        raise refusal(
            f"project_slug must be one plain folder name, or `.`, not {answer!r}. "
            "To install somewhere else, go there first or use -o."
        )
    return slug


def switch(answers: dict[str, Any], name: str) -> bool:
    # These are strings: up to 2.6, cookiecutter takes `no` for a boolean as true.
    value = str(answers.get(name, "no")).strip().lower()
    if value not in YES + NO:
        raise refusal(f"{name} must be yes or no, not {value!r}.")
    return value in YES


def is_not_hook_failure(record: logging.LogRecord) -> bool:
    """The installer says why it refused; cookiecutter would add a traceback."""
    return not str(record.msg).startswith("Stopping generation")


# Python cached this module before running it. Leave the template as it was found.
with contextlib.suppress(OSError):
    cached = Path(importlib.util.cache_from_source(__file__))
    cached.unlink()
    cached.parent.rmdir()
