"""Divide a file's sections into entries.

A section is one entry if it reads like a report: labelled fields, or prose
under a heading that is more than a topic. Otherwise each bullet, table row
and statement in it is one. Notes on the file itself are left out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from . import advice, fields, keys, shapes, titles
from .fields import Field
from .keys import Key
from .markdown import Item, Section
from .model import CHECKS, CONDITIONS, EXAMPLES, OWN_SECTION, SCOPE

# Under a heading, these cover its section. Any other key makes the heading an entry.
INHERITED = (*SCOPE, *CONDITIONS, "still-used")


class Draft(NamedTuple):
    """An entry as it stands in the file."""

    title: str
    rule: str
    # The heading, if it is part of what the entry says.
    heading: str
    section: Section
    line: int
    end: int
    body: list[Item]
    # Its own keys, and those that it inherits.
    keys: list[Key]


class Contents(NamedTuple):
    """What stands directly under a heading."""

    items: list[Item]
    keys: list[Key]
    includes: list[Key]
    # Keys that belong to neither the heading nor an item.
    strays: list[Key]


class Layout(NamedTuple):
    """What is known of a whole file before its entries are read."""

    # The lines of the sections that make its top: its start, and its title.
    top: list[int]
    # By the line of each section.
    contents: dict[int, Contents]
    # The labels that several sections use.
    shared: set[str]
    # It has sections other than ours, so text at its top may only introduce them.
    has_sections: bool


def survey(root: Section) -> Layout:
    top = [root.line]
    if root.level == 0 and [section.level for section in root.children] == [1]:
        top.append(root.children[0].line)
    contents = {}
    labels: Counter[str] = Counter()
    has_sections = False
    for section in root.walk():
        found = contents[section.line] = _contents(section, section.line in top)
        labels.update({field.label for field in fields.among(found.items)})
        if section.line not in top and _has_another_format(section, found):
            has_sections = True
    shared = {label for label in labels if labels[label] > 1}
    return Layout(top, contents, shared, has_sections)


def is_own(section: Section) -> bool:
    return section.title.lower() == OWN_SECTION.lower()


def _has_another_format(section: Section, contents: Contents) -> bool:
    """Has it entries in a form other than the one that we write?"""
    if is_own(section) or contents.keys:
        return False
    return not all(map(shapes.is_keyed, contents.items))


def _contents(section: Section, is_top: bool) -> Contents:
    found = Contents([], [], [], [])
    has_begun = False
    for item, key in _ungrouped(section.items):
        if not key or (key.name in EXAMPLES and not found.keys):
            found.items.append(item)
            has_begun = has_begun or shapes.starts_with_list([item])
        elif key.name == "include":
            found.includes.append(key)
        elif has_begun or (is_top and key.name not in INHERITED):
            found.strays.append(key)
        else:
            found.keys.append(key)
    return found._replace(keys=_without_fields(found.keys, found.items))


def _ungrouped(items: list[Item]) -> Iterator[tuple[Item, Key | None]]:
    """Each item and the key that it is, with groups replaced by their members."""
    stack = items[::-1]
    while stack:
        item = stack.pop()
        key = _key_under_heading(item)
        is_group = not key and shapes.is_group(item)
        if key or is_group:
            stack += reversed(item.children)
        if not is_group:
            yield item, key


def _key_under_heading(item: Item) -> Key | None:
    """Here a sentence such as "Watch: the cache goes stale" is an entry."""
    key = keys.on(item)
    if key and key.problem and len(item.text.split()) > 4:
        return key if re.search(r"`$|\*\.|\\", item.text) else None
    return key


def _without_fields(found: list[Key], items: list[Item]) -> list[Key]:
    """Among a report's fields, "Files:" tells a story and sets no scope."""
    lines = [item.line for item in items if fields.label(item)]
    if not lines or any(key.name in CHECKS for key in found):
        return found
    return [key for key in found if key.line < lines[0] and not key.problem]


def drafts(section: Section, inherited: list[Key], layout: Layout) -> Iterator[Draft]:
    """The entries of a section and its subsections, in order."""
    contents = layout.contents[section.line]
    items = contents.items
    inherited = _overridden(inherited, contents.keys)
    is_free = section.line not in layout.top and not is_own(section)
    parts = shapes.field_sections(section, items) if is_free else []
    if is_free and not contents.keys and shapes.is_about_file(section):
        items = list(filter(shapes.is_plainly_rule, items))
    elif parts or _heading_is_entry(section, is_free, layout):
        yield _whole(section, items, parts, inherited)
        items = list(filter(shapes.is_keyed, items))
        inherited = _scope_and_conditions(inherited)
    yield from _each(section, items, inherited, layout)
    if not parts:
        for child in section.children:
            yield from drafts(child, inherited, layout)


def _scope_and_conditions(found: list[Key]) -> list[Key]:
    return [key for key in found if key.name in (*SCOPE, *CONDITIONS)]


def _overridden(inherited: list[Key], own: list[Key]) -> list[Key]:
    replaced = {key.name for key in own}
    return [key for key in inherited if key.name not in replaced] + own


def _heading_is_entry(section: Section, is_free: bool, layout: Layout) -> bool:
    contents = layout.contents[section.line]
    names = {key.name for key in contents.keys}
    if names.difference(INHERITED):
        return True
    if not is_free:
        return False
    if names.difference(SCOPE) and not contents.items and not section.children:
        return True
    body = [item for item in contents.items if not shapes.is_keyed(item)]
    return shapes.is_one_entry(section, body, layout.shared)


def _whole(
    section: Section, items: list[Item], parts: list[Section], found: list[Key]
) -> Draft:
    """The entry that a section is. `parts` are its subsections that are fields."""
    body = [item for item in items if not shapes.is_keyed(item)]
    labelled = fields.among(body)
    below = []
    for part in parts:
        below += [Field(part.title.lower(), fields.prose(item)) for item in part.items]
        body += [item for each in part.walk() for item in each.items]
    title = titles.of_section(section.title, labelled + below, body)
    rule = advice.rule(section.title, body, below)
    ends = [section.line, *(item.end for item in body), *(key.line for key in found)]
    return Draft(
        title, rule, section.title, section, section.line, max(ends), body, found
    )


def _each(
    section: Section, items: list[Item], inherited: list[Key], layout: Layout
) -> Iterator[Draft]:
    """An entry for each item of a section that states something."""
    items = shapes.gather(items)
    heading = ""
    # In a section that is written in our own form, all that is said is an entry.
    if not (is_own(section) or layout.contents[section.line].keys):
        if section.line in layout.top:
            items = shapes.without_introduction(items, layout.has_sections)
        else:
            heading = shapes.subject(section, items)
        items = [item for item in items if not _is_placeholder(item)]
    for item in filter(shapes.states_something, items):
        if titles.of_item(item):
            yield _one(item, heading, section, inherited)


def _is_placeholder(item: Item) -> bool:
    return shapes.is_placeholder(titles.of_item(item)) and not shapes.is_keyed(item)


def _one(item: Item, heading: str, section: Section, inherited: list[Key]) -> Draft:
    if shapes.is_keyed(item):
        heading = ""
    title = titles.of_item(item)
    if heading:
        title = f"{heading}: {title}"
    rule = advice.rule(heading, [item], [])
    found = _overridden(inherited, keys.under(item))
    return Draft(title, rule, heading, section, item.line, item.end, [item], found)
