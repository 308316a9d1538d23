"""Makes a case's change as a real turn, through a generated project's hook."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from stop_hook import messages
from stop_hook.rules import loading
from stop_hook.rules.model import Entry
from support import Project, render

from . import ROOT
from .cases import Case, Source, content


class Outcome(NamedTuple):
    """What the model was told in one turn, and where the right entry was in it."""

    case: Case
    # Its place among the points at Stop, from 1, or None if it is not there.
    place: int | None
    at_edit: bool
    in_greeting: bool
    # The length of the notes at the edits and of the review.
    characters: int
    # How many of the points at Stop come from the repo's list.
    listed: int


def generate(folder: Path) -> Path:
    """A project with every starter set, so that their points compete for room."""
    names = sorted(path.stem for path in ROOT.glob("starters/*.md"))
    languages = ",".join(name for name in names if name != "general")
    return Path(render(folder, languages))


def adopt(generated: Path, root: Path, clone: Path, source: Source) -> Any:
    """A copy of the generated project that includes a repo's list."""
    project = Project.copy(generated, root)
    project.write(source.path, content(clone, source.commit, source.path))
    title, _, rest = project.read(loading.MAIN).partition("\n")
    project.use_list(f"{title}\n\n- include: `{source.path}`\n{rest}")
    return project


def points(text: str) -> list[str]:
    """The `file:line` of each point in a message, in order."""
    return re.findall(r"(?m)^ +- .*\(([^()]+:\d+)\)$", text)


def right_entries(project: Any, case: Case) -> list[Entry]:
    entries = loading.load(str(project.root)).entries
    return [
        entry
        for entry in entries
        if entry.file == case.source.path
        and any(entry.line <= line <= entry.end for line in case.lines)
    ]


def set_up(project: Any, clone: Path, case: Case) -> None:
    """Undo the last case, and commit this one's files as they were before it."""
    project.sh("git add -A && git reset -q --hard")
    versions = {path: content(clone, case.before, path) for path in case.paths}
    for path, version in versions.items():
        if version is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write(path, version)
    project.commit()


def edit(session: Any, path: str, version: bytes | None) -> str:
    """Write or delete one file. Returns what the model is told."""
    if version is None:
        planned = session.bash(f"rm -- {shlex.quote(path)}")
        return str(planned.context + session.result.context)
    return str(session.write(path, version).context)


def replay(project: Any, clone: Path, case: Case) -> Outcome:
    set_up(project, clone, case)
    session = project.session()
    notes = "".join(
        edit(session, path, content(clone, case.after, path)) + "\n"
        for path in case.paths
    )
    # A turn that ran nothing is held for that alone, which would flatter the figures.
    session.bash("python3 -I -c pass")
    review = session.stop().reason

    right = right_entries(project, case)
    wanted = {entry.place for entry in right}
    ranks = [n for n, place in enumerate(points(review), 1) if place in wanted]
    return Outcome(
        case,
        place=min(ranks, default=None),
        at_edit=not wanted.isdisjoint(points(notes)),
        in_greeting=any(messages.rule(x) in session.greeting.context for x in right),
        characters=len(notes.strip()) + len(review),
        listed=sum(x.startswith(f"{case.source.path}:") for x in points(review)),
    )
