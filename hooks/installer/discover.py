"""Find the lists of mistakes that a project already keeps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from installer.project import Project
from stop_hook.rules import parser, words
from stop_hook.rules.model import LOCAL, MAIN
from stop_hook.rules.sources import MAX_BYTES

# What is kept in these folders is written for agents.
AGENT_FOLDERS = re.compile(
    r"(?i)(tasks|memory-bank|\.(claude|agents?|ai|codex|cursor|jules|learnings))"
    r"(/(rules|memory|docs|context|tasks))?"
)
# What is kept in these may be written for the project's users.
OTHER_FOLDERS = re.compile(r"(?i)(docs?|notes|memory|\.github)(/(ai|agents?|dev))?")
INSTRUCTIONS = (
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
)
KINDS = "mistakes|lessons|learnings|gotchas|pitfalls|footguns|anti.?patterns|napkin"
USUAL_NAME = re.compile(rf"(?i)((common|known).)?({KINDS}|corrections)(.learn(ed|t))?")
SIMILAR_NAME = re.compile(rf"(?i)[\w. -]*({KINDS})[\w. -]*")
# Lists that two tools keep under names of their own.
JOURNAL = re.compile(r"(?i)\.learnings/errors\.md|\.jules/(bolt|palette|sentinel)\.md")
USUAL_HEADING = re.compile(
    r"(?i)\b(mistakes|gotchas|pitfalls|footguns|anti.?patterns|lessons learn(ed|t))\b"
)


class Found(NamedTuple):
    """Values for `include`: paths, some with a `#section`."""

    plain: list[str]
    # These may be something else, would be missing for teammates, or have faults.
    doubtful: list[str]


class Candidate(NamedTuple):
    path: str
    heading: str
    is_plain: bool

    @property
    def target(self) -> str:
        return f"{self.path}#{self.heading}" if self.heading else self.path


def find(project: Project) -> Found:
    candidates = [*files(project), *sections(project)]
    ignored = project.ignored(MAIN, *(candidate.path for candidate in candidates))
    found = Found([], [])
    seen = set()
    for candidate in candidates:
        text = project.peek(candidate.path)
        listing = parser.parse(text[:MAX_BYTES], candidate.path, candidate.heading)
        # AGENTS.md is often a copy of CLAUDE.md, or a link to it.
        content = tuple(entry.text for entry in listing.entries)
        if content in seen or (candidate.heading and not content):
            continue
        if content:
            seen.add(content)
        has_fault = listing.faults or len(text.encode()) > MAX_BYTES
        if all([candidate.is_plain, not has_fault, candidate.path not in ignored]):
            found.plain.append(candidate.target)
        elif content:
            found.doubtful.append(candidate.target)
    return found


def folders(project: Project) -> list[str]:
    """The usual folders that exist, each with a final slash."""
    found = [""]
    for folder in found:  # This grows as it goes.
        paths = [folder + name for name in project.names(folder or ".")]
        usual = [
            x for x in paths if AGENT_FOLDERS.fullmatch(x) or OTHER_FOLDERS.fullmatch(x)
        ]
        found += [path + "/" for path in usual]
    return found


def files(project: Project) -> Iterator[Candidate]:
    instructions = "\n".join(map(project.peek, INSTRUCTIONS))
    for folder in folders(project):
        for name in project.names(folder or "."):
            path = folder + name
            stem, _, suffix = name.rpartition(".")
            is_named = SIMILAR_NAME.fullmatch(stem) or USUAL_NAME.fullmatch(stem)
            if suffix.lower() not in ("md", "mdc") or path == LOCAL:
                continue
            if not (is_named or JOURNAL.fullmatch(path)):
                continue
            text = project.peek(path)
            if text.strip() and project.locate(path) != project.locate(MAIN):
                yield Candidate(path, "", is_plain(path, text, instructions))


def is_plain(path: str, text: str, instructions: str) -> bool:
    """docs/lessons.md may be a course, and docs/gotchas.md a page for users."""
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0].lower()
    if JOURNAL.fullmatch(path) or path.lower() == "mistakes.md":
        return True
    if not USUAL_NAME.fullmatch(stem):
        return False
    if AGENT_FOLDERS.fullmatch(folder) or name in instructions:
        return True
    opening = name + text[:1000]
    is_log = re.search(r"(?i)lessons.learn|learnings|\b(claude|agent)", opening)
    return bool(is_log)


def sections(project: Project) -> Iterator[Candidate]:
    for path in INSTRUCTIONS:
        inside: set[int] = set()
        for section in parser.parse(project.peek(path)[:MAX_BYTES], path).sections:
            if section.line not in inside and words.names_mistakes(section.title):
                inside.update(each.line for each in section.walk())
                is_usual = bool(USUAL_HEADING.search(section.title))
                yield Candidate(path, parser.slug(section.title), is_usual)
