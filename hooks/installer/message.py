"""What the user is told at the end."""

from __future__ import annotations

import difflib
import re
import textwrap
from collections.abc import Iterator
from pathlib import PurePosixPath

from installer import settings, tools
from installer.listtext import PATH as LIST
from installer.plan import MERGED, Change, Plan
from installer.starters import GENERAL
from stop_hook import VERSION
from stop_hook.commands import reach
from stop_hook.errors import Problem

NAME = "stop-hook-template"
WIDTH = 80
NAMES_A_LIST = re.compile(r"(mistakes|lessons)\.md", re.IGNORECASE)
HOLDS_THE_AGENT = re.compile(r"decision\W+block|(exit|return)\W+2\b|additionalContext")


def observations(plan: Plan) -> Iterator[str]:
    """What the user should know about their own setup after an install."""
    project, text = plan.project, plan.text(settings.PATH)
    if project.repo:
        yield from reach.notes(str(project.root), list(plan.own_files()))
    if settings.load(text).get("disableAllHooks") is True:
        yield f"{settings.PATH} sets disableAllHooks, so no turn is checked."
    for path in (settings.PATH, ".claude/settings.local.json"):
        if has_hand_made_review(plan, path):
            yield (
                f"{path} has a Stop hook of your own that rereads a list of mistakes. "
                "It was left in place; remove it unless you want two reviews."
            )
    if plan.changes:
        yield from tools.notes(project, [c.path for c in plan.changes if c.old is None])


def has_hand_made_review(plan: Plan, path: str) -> bool:
    try:
        handlers = list(settings.handlers(plan.project.peek(path).lstrip("\ufeff")))
    except Problem:
        return False
    theirs = [x for x in handlers if x.event == "Stop" and not x.is_ours]
    return any(is_review(plan, handler) for handler in theirs)


def is_review(plan: Plan, handler: settings.Handler) -> bool:
    """It names a list, and can send the agent back. A printed reminder cannot."""
    relative = re.sub(r"\$\{?CLAUDE_PROJECT_DIR\}?\"?/", "", handler.action)
    paths = re.findall(r"[\w./-]+\.\w+", relative)
    scripts = [plan.project.peek(path) for path in paths if not path.endswith(".md")]
    code = "\n".join([handler.action, *scripts])
    can_hold = "prompt" in handler.fields or HOLDS_THE_AGENT.search(code)
    return bool(can_hold and NAMES_A_LIST.search(code))


def headline(plan: Plan, uninstall: bool, dry_run: bool) -> str:
    root, previous = plan.project.root, plan.previous
    if not plan.changes and uninstall:
        return f"{NAME} is not installed in {root}."
    if not plan.changes:
        return f"{NAME} {VERSION} is up to date in {root}."
    if uninstall:
        forms, what = ("Removed", "remove"), f"{NAME} from {root}. {LIST} stays"
    elif not previous:
        forms, what = ("Installed", "install"), f"{NAME} {VERSION} in {root}"
    elif previous == VERSION:
        forms, what = ("Updated", "update"), f"{NAME} {VERSION} in {root}"
    else:
        forms = ("Upgraded", "upgrade")
        what = f"{NAME} from {previous} to {VERSION} in {root}"
    return f"Dry run: would {forms[1]} {what}." if dry_run else f"{forms[0]} {what}."


def rows(plan: Plan, commands: list[str], dry_run: bool) -> Iterator[tuple[str, str]]:
    labels = ("Created", "Changed", "Deleted", "Ran")
    labels = ("Create", "Change", "Delete", "Run") if dry_run else labels
    kinds = (
        [c.path for c in plan.changes if c.old is None],
        [c.path for c in plan.changes if c.old is not None and c.new is not None],
        [c.path for c in plan.changes if c.new is None],
    )
    groups = [paths if dry_run else briefly(paths) for paths in kinds]
    for label, names in zip(labels, (*groups, commands)):
        if names:
            yield label, ", ".join(names)
    if merged := plan.merged_list:
        counts = {
            "added": merged.added,
            "updated": merged.updated,
            "removed": merged.removed,
        }
        told = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        sets = ", ".join(merged.starters) or "none"
        yield "Starters", f"{sets} (entries: {told})" if told else sets


def briefly(paths: list[str]) -> list[str]:
    """Several files in one of our folders are named as one."""
    folders: dict[str, list[str]] = {}
    for path in sorted(paths):
        folders.setdefault("/".join(PurePosixPath(path).parts[:2]), []).append(path)
    return [
        f"{len(files)} files in {folder}/" if len(files) > 1 else files[0]
        for folder, files in folders.items()
    ]


def next_steps(plan: Plan) -> Iterator[str]:
    if not plan.previous:
        if plan.merged_list and list(plan.merged_list.starters) == [GENERAL]:
            yield "To add languages, run this again with, say, languages=auto,go."
        yield (
            f"Read {LIST}, delete what does not fit and add your own. Then commit, "
            "and start Claude Code in that folder."
        )


def closing(
    plan: Plan, commands: list[str], notes: list[str], uninstall: bool, dry_run: bool
) -> str:
    lines = [headline(plan, uninstall, dry_run)]
    for label, text in rows(plan, commands, dry_run):
        lines.append(wrap(text, f"  {label:<9} "))
    if not (uninstall or dry_run):
        notes = [*notes, *next_steps(plan)]
    lines += [""] * bool(notes)
    for note in notes:
        prose, *to_copy = note.split("\n")
        lines += [wrap(prose, "- "), *(f"    {line}" for line in to_copy)]
    return "\n".join(lines)


def wrap(text: str, lead: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def diffs(changes: list[Change]) -> Iterator[str]:
    """The changes to files that hold the user's own text."""
    for path, old, new in changes:
        if path in MERGED and old is not None:
            before, after = (c.decode().splitlines() for c in (old, new or b""))
            yield from difflib.unified_diff(before, after, path, path, lineterm="")
