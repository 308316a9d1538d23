"""Turn a Markdown list, as people really keep one, into entries.

A section is one entry if it reads like a report: labelled fields, or prose
under a heading that is more than a topic. Otherwise each bullet, table row
and bare statement in it is one. Notes on the file itself are left out.
"""

from __future__ import annotations

import re
from collections import Counter

from . import keys, markdown, titles
from .entries import CHECKS, Entry, Listing
from .keys import Key
from .markdown import Item, Section

OWN_SECTION = "This project"
SCOPE, EXAMPLES = ("files", "in"), ("bad", "good")
ABOUT_FILE = (
    r"(how to (use|add)|template for|about this)\b.*|links|references"
    r"|(entry )?(format[oe]?|template)|usage|see also|(table of )?contents"
    r"|vorlage|形式|フォーマット|テンプレート|格式|模板|형식|템플릿"
)
TALK = r"\b(this (file|list|log)|entry|entries|lessons?|mistakes|corrections)"
PLACEHOLDER = (
    r"\W*(date\W*)?yyyy-mm|([_*]?[\[(<{][^\])>}]*[\])>}][-:. ]*)+[_*]?$"
    r"|\W*((todo|tbd|n/a|(none|nothing|no entries)( yet)?)\W*)?$"
)


def parse(text: str, file: str) -> Listing:
    lines, unclosed = markdown.visible(text)
    listing = _Reader(file, markdown.outline(lines)).listing
    if unclosed:
        problem = "this fence or comment never closes, and hides what follows"
        listing.report(file, unclosed, problem)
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
        keyed = any(key.name not in SCOPE for key in own)
        scope = _inherit(scope, own)
        if keyed or (free and self.is_report(section, items, parts)):
            body = [item for item in items if not _is_keyed(item)]
            fields = titles.fields(body)
            for part in parts:
                fields += [(part.title.lower(), i.text) for i in part.items]
                body += part.items
            if keyed or not _about_file(section):
                title = titles.of_section(section.title, fields, body)
                ends = [i.end for i in body] + [key.line for key in own]
                span = section.line, max(ends, default=section.line)
                self.add(title, section, span, body, scope)
            items = list(filter(_is_keyed, items))
            scope = [key for key in scope if key.name in SCOPE]
        elif free and not own and _about_file(section):
            items = list(filter(_is_keyed, items))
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
            if key or _is_group(item):
                queue += item.children[::-1]
            if not key or (key.name in EXAMPLES and not own):
                items += [] if _is_group(item) else [item]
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
        return items, own

    def is_report(
        self,
        section: Section,
        items: list[Item],
        parts: list[Section],
    ) -> bool:
        found = Counter(label for label, _ in titles.fields(items))
        known = [x for x in found if titles.is_field(x) or self.labels[x] > 1]
        once = sum(found[label] == 1 for label in known)
        if parts or (once > 1 and once * 2 > sum(found[x] for x in known)):
            return True
        if section.children or {"bullet", "row"} & {i.kind for i in items}:
            return False
        title = section.title
        specific = re.search(r"\d|`|[^ -ɏ]", title) or titles.is_command(title)
        topic = len(title.split()) < 4 and not specific
        prose = [i for i in items if i.kind == "text" and not _is_aside(i)]
        if not prose:
            return not topic and bool(items or titles.is_command(title))
        stacked = prose[-1].end - prose[0].line + 1 == len(prose) > 1
        return not (topic and stacked and not known)

    def read_items(
        self,
        section: Section,
        items: list[Item],
        scope: list[Key],
        ours: bool,
    ) -> None:
        how_to = False
        for item in items:
            title, keyed = titles.of_item(item), _is_keyed(item)
            if not title or (item.kind == "quote" and not keyed):
                continue
            if item.kind == "text" and not keyed:
                leads = title.endswith(":")
                how_to = leads and bool(re.search("(?i)format|entr", title))
                if leads or _is_aside(item):
                    continue
            if not (keyed or ours):
                if re.match(PLACEHOLDER, title[:200].lower()):
                    continue
                if section not in self.top and _is_subject(section):
                    title = f"{section.title}: {title}"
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
            rule = alone or titles.is_command(entry.title)
            if rule and not re.search(TALK, entry.title.lower()):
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


def _is_keyed(item: Item) -> bool:
    """Has it keys of its own? Then it is an entry, wherever it stands."""
    found = [key for key in keys.under(item) if key.name not in EXAMPLES]
    return any(key.name in CHECKS or not key.problem for key in found)


def _is_group(item: Item) -> bool:
    """A bullet such as "Python:" only groups the bullets under it."""
    words = markdown.plain(item.text) if item.children else ""
    label = words.endswith(":") and len(words.split()) < 3
    label = label and not titles.is_field(words)
    return label and not any(map(keys.on, item.children))


def _is_aside(item: Item) -> bool:
    """All in italics, as a topic's description is."""
    text = item.text
    return text[:1] == text[-1:] in ("_", "*") and text[1:2] != "*"


def _is_subject(section: Section) -> bool:
    """Do the section's items need its heading to make sense?"""
    title = section.title
    specific = section.level > 2 or re.search(r"\d{4}|`", title)
    worded = re.search(r"[^\W\d]", title)
    return bool(worded and (specific or titles.is_command(title)))


def _about_file(section: Section) -> bool:
    """A how-to, a template, or a checklist on keeping the file."""
    heading = section.title.lower()[:200]
    if re.fullmatch(rf"\W*({ABOUT_FILE})\W*", heading):
        return True
    if re.match(PLACEHOLDER, heading) and not re.search(r"\d", heading):
        return True
    boxes = [item.text for item in section.items if item.text[:3] == "[ ]"]
    talk = [text for text in boxes if re.search(TALK, text.lower())]
    return len(talk) > 1 and len(talk) * 2 > len(boxes)
