"""`check`: the findings in a commit, a range or whole files."""

from __future__ import annotations

import argparse
import json
import os
from typing import NamedTuple

from .. import files, messages, store
from ..errors import Problem
from ..rules import globs, loading
from ..rules.model import Entry, Rulebook
from ..scan import changes, search
from ..scan.model import FileChange, Hit
from ..turn import verdict
from . import selection
from .terminal import progress, say, warn

NO_BASE = (
    "only uncommitted changes were judged, as it is not known where this branch "
    "began. In CI, fetch the history (fetch-depth: 0)."
)


class Result(NamedTuple):
    hits: list[Hit]
    notices: list[str]


def main(project: str, options: argparse.Namespace) -> int:
    whole_change = options.staged or options.all or options.since is not None
    if options.files and whole_change:
        raise Problem("give either files or one of --staged, --since, --all")
    rulebook = loading.load(project, personal=False)
    warn(rulebook.problems)
    if rulebook.unread and not options.pre_commit:
        return 2
    result = examine(project, rulebook, options)
    if is_committing():
        store.count(project, [hit.entry.id for hit in result.hits])
    warn(result.notices)
    say(FORMATS[options.format](result.hits, project))
    return 1 if result.hits else 0


def is_committing() -> bool:
    """Has git run us, as a hook of a commit?"""
    return "GIT_INDEX_FILE" in os.environ


def examine(project: str, rulebook: Rulebook, options: argparse.Namespace) -> Result:
    if options.pre_commit:
        return for_pre_commit(project, rulebook, options.files)
    if options.staged:
        return in_changes(rulebook, selection.staged(project))
    if options.all:
        return in_files(project, rulebook, selection.every_file(project))
    if options.files:
        return in_files(project, rulebook, selection.named(project, options.files))
    base = ""
    if options.since is not None:
        top = selection.checkout_of(project)
        base = selection.branch_point(top, options.since, "HEAD")
    return in_changes(rulebook, selection.uncommitted(project, base))


def for_pre_commit(project: str, rulebook: Rulebook, names: list[str]) -> Result:
    """The framework gives us file names, but does not say which mode it is in."""
    here = files.real(os.curdir)
    given = {selection.in_project(project, here, name) for name in names}
    start = os.environ.get("PRE_COMMIT_FROM_REF")
    end = os.environ.get("PRE_COMMIT_TO_REF")
    notices = []
    if start and end:
        found = selection.between(project, start, end)
    else:
        found = selection.staged(project)
        # Files that are not staged mean --all-files. Old code must not fail that.
        unstaged = given.difference(change.path for change in found)
        if unstaged and not is_committing():
            base = selection.likely_base(project)
            found = selection.uncommitted(project, base)
            notices = [] if base else [NO_BASE]
    result = in_changes(rulebook, found)
    return Result([x for x in result.hits if x.path in given], notices + result.notices)


def in_changes(rulebook: Rulebook, found: list[FileChange]) -> Result:
    comparison = changes.compare([x for x in found if not rulebook.owns(x.path)])
    entries = [entry for entry in rulebook.entries if "forbid" in entry.keys]
    judged = verdict.judge(entries, None, verdict.Evidence(comparison))
    skipped = [change.shown for change in comparison.skipped]
    return Result(judged.findings, limits_met(judged.runaways, skipped))


def in_files(
    project: str, rulebook: Rulebook, paths: list[str], key: str = "forbid"
) -> Result:
    """The hits of one kind of pattern in whole files."""
    entries = [entry for entry in rulebook.entries if key in entry.keys]
    hits = []
    runaways = []
    skipped = []
    for path in progress(paths, "File"):
        covering = [x for x in entries if globs.matches(x.get("files"), path)]
        if not covering or rulebook.owns(path):
            continue
        content = files.read(files.join(project, path))
        if content is None:
            skipped.append(path)
            continue
        found = search.find_in_file(covering, path, content, key)
        hits += found.hits
        runaways += found.runaways
        if found.runaways:
            entries = [x for x in entries if not is_hopeless(x, runaways)]
    return Result(hits, limits_met(runaways, skipped))


def is_hopeless(entry: Entry, runaways: list[search.Runaway]) -> bool:
    """A pattern that has run away on two files is not tried on any more."""
    return sum(runaway.entry.id == entry.id for runaway in runaways) >= 2


def limits_met(runaways: list[search.Runaway], skipped: list[str]) -> list[str]:
    notices = [messages.runaway(x.entry, x.path) for x in runaways]
    if skipped:
        notices.append(messages.not_checked(skipped))
    return notices


def as_text(hits: list[Hit], project: str) -> str:
    if not hits:
        return ""
    places = {hit.entry.id: hit.entry.place for hit in hits}
    example = hits[0].entry.id if len(places) == 1 else "ID"
    advice = [
        "",
        "This project keeps a list of known mistakes. The entries are at:",
        *(f"  {place} ({name})" for name, place in places.items()),
        "Fix each line. To accept one, add a comment on it or above it:",
        f"  mistake-ok: {example} <why this is right here>",
    ]
    return "\n".join([*map(messages.finding, hits), *map(messages.printable, advice)])


def as_json(hits: list[Hit], project: str) -> str:
    rows = [
        {
            "path": hit.path,
            "line": hit.line,
            "id": hit.entry.id,
            "title": hit.entry.title,
            "entry": hit.entry.place,
        }
        for hit in hits
    ]
    return json.dumps(rows, indent=2)


def as_github(hits: list[Hit], project: str) -> str:
    top = files.top(project) or project
    lines = []
    for hit in hits:
        path = escape(files.relative(files.join(project, hit.path), top), ":,")
        title = escape(f"Known mistake at {hit.entry.place}", ":,")
        where = f"file={path},line={hit.line},title={title}"
        lines.append(f"::error {where}::{escape(messages.finding(hit))}")
    return "\n".join(lines)


def escape(text: str, more: str = "") -> str:
    """Keep text from being read as part of a GitHub workflow command."""
    for character in "%\r\n" + more:
        text = text.replace(character, f"%{ord(character):02X}")
    return text


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
