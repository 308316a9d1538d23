"""Turn a Markdown list, as people really keep one, into entries.

A section is one entry if it reads like a report: labelled fields, or prose
under a heading that is more than a topic. Otherwise each bullet, table row
and bare statement in it is one. Notes on the file itself are left out.
"""

from __future__ import annotations

import re
from collections import Counter

from . import keys, markdown, shapes, titles
from .entries import CHECKS, EXAMPLES, SCOPE, Entry, Listing
from .keys import Key
from .markdown import Item, Section

OWN_SECTION = "This project"


def parse(text: str, file: str) -> Listing:
    lines, unclosed = markdown.visible(text)
    listing = _Reader(file, markdown.outline(lines)).listing
    if unclosed:
        problem = "this fence or comment never closes, and hides what follows"
        listing.report(file, unclosed, problem)
    if lone := re.search(r"\r(?=[^\r\n])", text):
        line = text.count("\n", 0, lone.start()) + 1
        listing.report(file, line, "a line ends in CR alone: use LF or CRLF")
    name(listing.entries)
    return listing


def name(entries: list[Entry]) -> None:
    """Give each entry its own `id`, or else the first words of its title."""
    taken = {entry.get("id")[0] for entry in entries if entry.get("id")}
    repeats: Counter[str] = Counter()
    for entry in entries:
        if entry.get("id"):
            entry.id = entry.get("id")[0]
            continue
        words = re.findall(r"[^\W_]+", entry.title[:200].lower())
        words = [word for word in words if word not in ("a", "an", "the")]
        entry.id = stem = "-".join(words[:4])[:40].strip("-") or "entry"
        while entry.id in taken:
            repeats[stem] += 1
            entry.id = f"{stem}-{repeats[stem] + 1}"
        taken.add(entry.id)


class _Reader:
    def __init__(self, file: str, sections: list[Section]) -> None:
        self.file = file
        self.listing = Listing()
        self.listing.sections = sections[1:]
        headings = [s for s in sections if s.level == 1]
        alone = len(headings) == 1 and headings[0] is sections[1]
        self.top = sections[: 1 + alone]  # The file and its title.
        fields = [dict(titles.fields(s.items)) for s in sections]
        self.labels = Counter(label for found in fields for label in found)
        self.preamble: set[Entry] = set()
        self.read(sections[0], [])
        self.drop_preamble()

    def read(self, section: Section, scope: list[Key]) -> None:
        items, own = self.split(section)
        ours = section.title.lower() == OWN_SECTION.lower()
        free = section not in self.top and not ours
        parts = [child for child in section.children if free]  # Its fields.
        if sum(titles.is_field(part.title) for part in parts) * 2 < len(parts):
            parts = []
        parts = [] if shapes.is_list(items) else parts
        keyed = any(key.name not in SCOPE for key in own)
        scope = _inherit(scope, own)
        body = [item for item in items if not shapes.is_keyed(item)]
        report = free and shapes.is_report(section, body, parts, self.labels)
        if free and not own and shapes.about_file(section):
            items = list(filter(shapes.is_rule, items))
        elif keyed or report:
            fields = titles.fields(body)
            for part in parts:
                fields += [(part.title.lower(), i.text) for i in part.items]
                body += part.items
            title = titles.of_section(section.title, fields, body)
            ends = [item.end for item in body] + [key.line for key in own]
            span = section.line, max(ends, default=section.line)
            self.add(title, section, span, body, scope)
            items = list(filter(shapes.is_keyed, items))
            scope = [key for key in scope if key.name in SCOPE]
        self.read_items(section, items, scope, ours or bool(own))
        for child in [] if parts else section.children:
            self.read(child, scope)

    def split(self, section: Section) -> tuple[list[Item], list[Key]]:
        """A section's items, and the keys that are directly under it."""
        items: list[Item] = []
        own: list[Key] = []
        queue, begun = section.items[::-1], False
        while queue:
            item = queue.pop()
            key = keys.on(item)
            if key and key.problem and len(item.text.split()) > 4:
                key = key if re.search(r"`$|\*\.|\\", item.text) else None
            if key or shapes.is_group(item):
                queue += item.children[::-1]
            if not key or (key.name in EXAMPLES and not own):
                items += [] if shapes.is_group(item) else [item]
                rule = item.kind == "bullet" and not titles.fields([item])
                begun = begun or rule
            elif key.name == "include" and key.problem:
                self.listing.report(self.file, key.line, key.problem)
            elif key.name == "include":
                self.listing.includes += [(v, key.line) for v in key.values]
            elif begun or (section in self.top and key.name not in SCOPE):
                problem = f"indent `{key.name}` under the entry it belongs to"
                self.listing.report(self.file, key.line, problem)
            else:
                own.append(key)
        # Among a report's fields, "Files:" tells a story and sets no scope.
        fields = [item.line for item in items if shapes.field(item)]
        if fields and not any(key.name in CHECKS for key in own):
            own = [k for k in own if k.line < fields[0] and not k.problem]
        return items, own

    def read_items(
        self,
        section: Section,
        items: list[Item],
        scope: list[Key],
        ours: bool,
    ) -> None:
        how_to = False
        for item in shapes.join_fields(items):
            title, keyed = titles.of_item(item), shapes.is_keyed(item)
            aside = item.kind == "quote" and not shapes.is_rule(item)
            if aside or not title:
                continue
            if item.kind == "text" and not keyed:
                leads = title.endswith(":")
                how_to = leads and bool(re.search("(?i)format|entr", title))
                if leads or shapes.is_aside(item):
                    continue
            if not (keyed or ours):
                if re.match(shapes.PLACEHOLDER, title[:200].lower()):
                    continue
                if section not in self.top and shapes.is_subject(section):
                    title = f"{section.title[:100].rstrip(':')}: {title}"
            found = _inherit(scope, keys.under(item))
            span = item.line, item.end
            entry = self.add(title, section, span, [item], found)
            intro = (section in self.top or section.children) and not ours
            if intro and not keyed and (item.kind == "text" or how_to):
                self.preamble.add(entry)

    def drop_preamble(self) -> None:
        """Text above the real entries introduces them, unless it is a rule."""
        entries = self.listing.entries
        others = [e for e in entries if e not in self.preamble and not e.keys]
        introduces = any(entry.section != OWN_SECTION for entry in others)
        for entry in list(self.preamble):
            alone = not (introduces and entry.section)
            order = titles.is_command(entry.title)
            talk = shapes.OWN_TALK if order else shapes.TALK
            if (alone or order) and not re.search(talk, entry.title.lower()):
                self.preamble.remove(entry)
        entries[:] = [entry for entry in entries if entry not in self.preamble]

    def add(
        self,
        title: str,
        section: Section,
        span: tuple[int, int],
        body: list[Item],
        found: list[Key],
    ) -> Entry:
        entry = Entry(title, self.file, *span)
        entry.section = section.title
        taken = {key.line for key in found}
        texts = [x.text for i in body for x in i.walk() if x.line not in taken]
        names = [x for text in [title, *texts] for x in markdown.spans(text)]
        entry.names = sorted({x.rstrip("()") for x in names if len(x) > 3})
        if not any(key.name in CHECKS for key in found):
            found = [key for key in found if key.name not in EXAMPLES]
        for key in found:
            for value in [] if key.problem else key.values:
                entry.keys.setdefault(key.name, []).append(value)
                entry.lines[f"{key.name} {value}"] = key.line
        for key in found:
            stray = "move `include` to the top" * (key.name == "include")
            if key.problem or stray:
                self.listing.demote(entry, key.line, key.problem or stray)
        self.listing.entries.append(entry)
        return entry


def _inherit(scope: list[Key], own: list[Key]) -> list[Key]:
    replaced = {key.name for key in own}
    return [key for key in scope if key.name not in replaced] + own
