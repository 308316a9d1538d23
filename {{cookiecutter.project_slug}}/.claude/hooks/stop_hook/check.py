"""`check`: the findings in a commit, a range or whole files."""

from __future__ import annotations

import json
import os
import sys
import time
from functools import cached_property

from . import Problem, changes, files, git, report
from .findings import Hit, Search
from .lists import Loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .changes import Contents


class Check:
    def __init__(self, project: str, search: Search, loaded: Loaded) -> None:
        self.project, self.search, self.list = project, search, loaded
        self.skipped: list[str] = []

    @cached_property
    def top(self) -> str:
        top = files.top(self.project)
        if not top:
            raise Problem("this is not a git repository: try --all or FILE")
        return top

    def name(self, paths: list[str]) -> dict[str, str]:
        """From paths in the project to git's, without our own files."""
        prefix = _prefix(self.project, self.top)
        paths = [path for path in paths if path.startswith(prefix)]
        shown = {path.removeprefix(prefix): path for path in paths}
        return {x: path for x, path in shown.items() if not self.list.owns(x)}

    def base(self, ref: str, tip: str) -> str:
        """Where `tip` left `ref`."""
        ends = [git.commits(self.top, [word]) for word in (ref, tip)]
        if not all(ends):
            missing = tip if ends[0] else ref
            raise Problem(f"{missing} is not a commit here: fetch it first")
        base = git.merge_base(self.top, ends[0][0], ends[1][0])
        if not base:
            raise Problem(
                f"{ref} and {tip} share no history here. "
                "In a shallow clone, run `git fetch --unshallow`"
            )
        return base

    def staged(self) -> dict[str, list[str]]:
        return git.differences(self.top, self.project, "diff", "--cached")

    def stored(self, blobs: dict[str, list[str]]) -> list[Hit]:
        """The findings in a change that git holds both sides of."""
        paths = self.name(list(blobs))
        most = list(paths)[: changes.MAX_FILES]
        oids = [oid for shown in most for oid in blobs[paths[shown]]]
        found = git.blobs(self.top, oids)
        now = {**dict.fromkeys(paths), **dict(zip(most, found[1::2]))}
        before = {**dict.fromkeys(paths), **dict(zip(most, found[::2]))}
        return self.compare(now, before, paths)

    def uncommitted(self, since: str | None) -> list[Hit]:
        """The findings in the work tree, against HEAD or a branch point."""
        status = git.Status(self.top, self.project)
        base, touched = status.head, status.tracked + status.untracked
        if since is not None:
            base = self.base(since, "HEAD")
            touched += git.between(self.top, self.project, base, status.head)
        paths = self.name(touched)
        now = changes.read({x: f"{self.project}/{x}" for x in paths})
        before = changes.at(self.top, [base], paths)[0]
        return self.compare(now, before, paths)

    def compare(
        self,
        now: Contents,
        before: Contents,
        paths: dict[str, str],
    ) -> list[Hit]:
        earlier = [before]
        for commit in git.pending(self.top):
            earlier += changes.brought(self.top, "HEAD", commit, paths)[1:]
        found = changes.Changes(now, earlier, {}, {})
        self.skipped += found.skipped
        return found.find(self.search, "forbid")

    def for_pre_commit(self, names: list[str]) -> list[Hit]:
        """The framework gives file names, but not which mode it is in."""
        start = os.environ.get("PRE_COMMIT_FROM_REF")
        end = os.environ.get("PRE_COMMIT_TO_REF")
        given = self.name(names)
        if start and end:
            base = self.base(start, end)
            blobs = git.between(self.top, self.project, base, end)
        else:
            blobs = self.staged()
            unstaged = any(path not in blobs for path in given.values())
            if unstaged and not git.committing():
                return self.whole(list(given))
        return [hit for hit in self.stored(blobs) if hit.path in given]

    def whole(self, names: list[str], key: str = "forbid") -> list[Hit]:
        hits, shown, began = [], False, time.monotonic()
        for count, name in enumerate(names):
            if self.list.owns(name) or not self.search.applies(name, key):
                continue
            content = files.read(os.path.join(self.project, name))
            if content is None:
                self.skipped.append(name)
            else:
                hits += self.search.whole(name, content, [key])
            if time.monotonic() > began + 1 and sys.stderr.isatty():
                sys.stderr.write(f"\rFile {count:,} of {len(names):,}")
                shown, began = True, time.monotonic() - 0.9
        sys.stderr.write("\r\033[K" * shown)
        return hits

    def named(self, arguments: list[str]) -> list[str]:
        """The project's paths for files and folders on the command line."""
        found = []
        for argument in arguments:
            path = os.path.realpath(argument)
            if not os.path.exists(path):
                raise Problem(f"{argument} does not exist")
            if not files.inside(path, self.project):
                raise Problem(f"{argument} is outside the project")
            folder = os.path.isdir(path)
            name = files.relative(path, self.project)
            found += every_file(self.project, path) if folder else [name]
        return list(dict.fromkeys(found))

    def notices(self) -> list[str]:
        what = f"not checked: {report.some(self.skipped)}: {changes.LIMITS}"
        return self.search.notices + [what] * bool(self.skipped)


def every_file(project: str, folder: str = "") -> list[str]:
    """The project's files that git does not ignore."""
    folder = folder or project
    if top := files.top(project):
        words = "ls-files", "--cached", "--others", "--exclude-standard"
        prefix = _prefix(project, top)
        found = git.names(top, folder, *words)
        return sorted({name.removeprefix(prefix) for name in found})
    walk = os.walk(folder)
    found = [os.path.join(at, name) for at, _, names in walk for name in names]
    return sorted(files.relative(path, project) for path in found)


def _prefix(project: str, top: str) -> str:
    return "" if project == top else files.relative(project, top) + "/"


def as_text(hits: list[Hit], project: str) -> str:
    if not hits:
        return ""
    entries = {hit.entry.id: hit.entry.place for hit in hits}
    name = next(iter(entries)) if len(entries) == 1 else "ID"
    lines = [
        "",
        "This project keeps a list of known mistakes. The entries are at:",
        *(f"  {place} ({id})" for id, place in entries.items()),
        "Fix each line. To accept one, add a comment on it or above it:",
        f"  mistake-ok: {name} <why this is right here>",
    ]
    lines = [*map(report.finding, hits), *map(report.printable, lines)]
    return "\n".join(lines)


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
    def escape(text: str, more: str = "") -> str:
        for char in "%\r\n" + more:
            text = text.replace(char, f"%{ord(char):02X}")
        return text

    top, lines = files.top(project) or project, []
    for hit in hits:
        path = escape(files.relative(files.join(project, hit.path), top), ":,")
        name = escape(f"Known mistake at {hit.entry.place}", ":,")
        where = f"file={path},line={hit.line},title={name}"
        lines.append(f"::error {where}::{escape(report.finding(hit))}")
    return "\n".join(lines)


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
