"""Turn the text of one Markdown file into entries."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from . import ages, globs, inline, lines, markdown, sections, titles, words
from .keys import Key
from .markdown import Section
from .model import CHECKS, EXAMPLES, Entry, Fault
from .sections import Draft, Layout


class NoSuchSection(Exception):
    pass


class Include(NamedTuple):
    target: str
    line: int


class Listing(NamedTuple):
    """One file, read but not yet verified."""

    file: str
    entries: list[Entry]
    faults: list[Fault]
    includes: list[Include]
    # The `!` globs at its top, which also cover what it includes.
    excluded: list[str]
    sections: list[Section]
    # By the line of each entry: its keys, with the lines that they are on.
    keys: dict[int, list[Key]]

    @property
    def problems(self) -> list[str]:
        faults = sorted(set(self.faults))
        return [f"{self.file}:{fault.line}: {fault.message}" for fault in faults]

    def line_of(self, entry: Entry, name: str, value: str) -> int:
        """The line on which an entry is given a value."""
        found = self.keys[entry.line]
        return next(x.line for x in found if x.name == name and value in x.values)


def parse(text: str, file: str, heading: str = "") -> Listing:
    """Read a list, or with `heading` only the section that it names."""
    page = lines.read(text)
    root = markdown.outline(page.lines)
    if heading:
        root = _section_named(root, heading)
    layout = sections.survey(root)
    scope = [Key("files", 1, page.scope)] if page.scope else []
    drafts = list(sections.drafts(root, scope, layout))
    excluded = _excluded(root, layout)
    about_mistakes = _about_mistakes(root, drafts)
    entries = [
        excluding(_entry(draft, file, _is_note(draft, about_mistakes)), excluded)
        for draft in drafts
    ]
    included = [key for each in layout.contents.values() for key in each.includes]
    return Listing(
        file,
        entries=titles.with_ids(ages.with_ages(entries), []),
        faults=page.faults + _faults(layout, drafts),
        includes=[Include(name, key.line) for key in included for name in key.values],
        excluded=excluded,
        sections=list(root.walk())[1:],
        keys={draft.line: draft.keys for draft in drafts},
    )


def slug(heading: str) -> str:
    """A heading as a link names it, such as `common-mistakes`."""
    return "-".join(re.findall(r"[^\W_]+", heading.lower()))


def _section_named(root: Section, heading: str) -> Section:
    wanted = slug(heading).replace("-", "")
    for section in root.walk():
        if section.level and slug(section.title).replace("-", "") == wanted:
            return section
    raise NoSuchSection(heading)


def _excluded(root: Section, layout: Layout) -> list[str]:
    """The `!` globs at the top. One that a later glob partly undoes is only scope."""
    excluded: list[str] = []
    for section in [root, *(first for first in root.children[:1] if first.level == 1)]:
        found = [
            key for key in layout.contents[section.line].keys if key.name == "files"
        ]
        scope = [glob for key in found for glob in key.values]
        last = list(takewhile(lambda glob: glob.startswith("!"), reversed(scope)))
        # Of several headings of level 1, the first may be a section like the others.
        if section.line in layout.top or len(last) == len(scope):
            excluded += reversed(last)
    return excluded


def excluding(entry: Entry, excluded: list[str]) -> Entry:
    """The entry with `!` globs last in its scope, where nothing undoes them.

    An entry that is about the excluded files themselves would be dead, so it keeps
    them.
    """
    own = [glob for glob in entry.get("files") if glob not in excluded]
    added = [x for x in excluded if not any(globs.is_within(y, x[1:]) for y in own)]
    if not added:
        return entry
    return entry._replace(keys={**entry.keys, "files": own + added})


def as_prose(entry: Entry) -> Entry:
    """A broken entry loses its checks, and is left to be reviewed."""
    lost = (*CHECKS, "unless-ran")
    kept = {name: values for name, values in entry.keys.items() if name not in lost}
    return entry._replace(keys=kept, needs={})


def _keys(draft: Draft) -> list[Key]:
    """With no check, "Bad:" and "Good:" are part of the prose."""
    if _has_check(draft):
        return draft.keys
    return [key for key in draft.keys if key.name not in EXAMPLES]


def _problem(key: Key) -> str:
    if key.name == "include":
        return key.problem or "move `include` to the top"
    return key.problem


def _entry(draft: Draft, file: str, is_note: bool) -> Entry:
    found = _keys(draft)
    values: dict[str, list[str]] = {}
    for key in found:
        if not _problem(key):
            values.setdefault(key.name, []).extend(key.values)
    entry = Entry(
        id="",
        title=draft.title,
        rule=draft.rule or draft.title,
        text=_text(draft, {key.line for key in found} - {draft.line}),
        file=file,
        line=draft.line,
        end=draft.end,
        section=draft.section.title,
        keys=values,
        needs={},
        is_note=is_note,
    )
    return as_prose(entry) if any(map(_problem, found)) else entry


def _text(draft: Draft, key_lines: set[int]) -> str:
    texts = [draft.heading] if draft.heading else []
    for item in (part for each in draft.body for part in each.walk()):
        if item.kind == "code":
            texts.append(item.lines[0].text)
        elif item.kind != "header" and item.line not in key_lines:
            texts.append(inline.plain(item.text))
    return "\n".join(texts)


def _faults(layout: Layout, drafts: list[Draft]) -> list[Fault]:
    used = [key for draft in drafts for key in _keys(draft)]
    faults = [Fault(key.line, _problem(key)) for key in used if _problem(key)]
    for line, contents in layout.contents.items():
        # The keys at the top matter to included lists, even with no entry here.
        checked = contents.includes + (contents.keys if line in layout.top else [])
        faults += [Fault(key.line, key.problem) for key in checked if key.problem]
        for key in contents.strays:
            message = f"indent `{key.name}` under the entry it belongs to"
            faults.append(Fault(key.line, message))
    return faults


def _about_mistakes(root: Section, drafts: list[Draft]) -> set[int]:
    """The lines of the sections named for mistakes, and of those inside them."""
    entries = {draft.line for draft in drafts}
    inside: set[int] = set()
    for section in root.walk():
        if section.line not in entries and words.names_mistakes(section.title):
            inside.update(each.line for each in section.walk())
    return inside.intersection(draft.section.line for draft in drafts)


def _is_note(draft: Draft, about_mistakes: set[int]) -> bool:
    if not about_mistakes or draft.section.line in about_mistakes:
        return False
    return not (_has_check(draft) or sections.is_own(draft.section))


def _has_check(draft: Draft) -> bool:
    return any(key.name in CHECKS for key in draft.keys)
