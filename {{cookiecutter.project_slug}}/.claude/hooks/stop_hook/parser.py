"""Turn a Markdown list, as people really keep one, into entries.

A section is one entry if it reads like a report: labelled fields, or prose
under a heading that is more than a topic. Otherwise each bullet, table row
and bare statement in it is one. Notes on the file itself are left out.
"""

from __future__ import annotations

import re

from . import keys, markdown
from .entries import CHECKS, Entry, Listing
from .markdown import Item, Section, plain

OWN_SECTION = "This project"

# Labels of fields and table columns, those that best state the rule first.
RULES = (
    "rule|lesson|prevent|instead|takeaway|learning|regel|regra|regla|règle"
    "|学習|教訓|教训|规则|규칙|교훈",
    "fix|solution|correct|resolution|lösung|soluç|soluci|解決|解决|修复|해결",
    "summary|mistake|problem|wrong|happened|symptom|issue|error|問題|问题|상황",
)
FIELDS = "|".join(RULES) + "|cause|context|trigger|why|原因|원인"
ABOUT_FILE = (
    r"(how to (use|add)|template for|about this)\b.*|links|references"
    r"|(entry )?(format[oe]?|template)|usage|see also|(table of )?contents"
    r"|vorlage|フォーマット|テンプレート|格式|模板|형식|템플릿"
)
TALK = (
    r"\b(this (file|list|log|doc)|entr(y|ies)|lessons?|mistakes"
    r"|corrections)\b"
)
PLACEHOLDER = (
    r"\W*(date\W*)?yyyy-mm|([_*]?[\[(<{][^\])>}]*[\])>}][-_*:. ]*)+$"
    r"|\W*(todo|tbd|n/a|(none|nothing|no entries)( yet)?)?\W*$"
)
COMMAND = r"(never|always|don't|do not|avoid|prefer|use)\b"
LABEL = re.compile(r"([^:：`.]{1,30})[:：](?!/)\s*(.*)")


def parse(text: str, file: str) -> Listing:
    lines, unclosed = markdown.visible(text)
    reader = _Reader(file, markdown.outline(lines))
    if unclosed:
        problem = "this fence or comment never closes, and hides what follows"
        reader.listing.report(file, unclosed, problem)
    name(reader.listing.entries)
    return reader.listing


def name(entries: list[Entry]) -> None:
    """Give each entry its own `id`, or else the first words of its title."""
    taken = {entry.get("id")[0] for entry in entries if entry.get("id")}
    repeats: dict[str, int] = {}
    for entry in entries:
        if entry.get("id"):
            entry.id = entry.get("id")[0]
            continue
        words = re.findall(r"[^\W_]+", entry.title[:200].lower())
        words = [word for word in words if word not in ("a", "an", "the")]
        entry.id = stem = "-".join(words[:4])[:40].strip("-") or "entry"
        while entry.id in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            entry.id = f"{stem}-{repeats[stem]}"
        taken.add(entry.id)


class _Reader:
    def __init__(self, file: str, sections: list[Section]) -> None:
        self.file = file
        self.listing = Listing()
        self.listing.sections = sections[1:]
        headings = [s for s in sections if s.level == 1]
        alone = len(headings) == 1 and headings[0] is sections[1]
        self.top = sections[: 1 + alone]  # The file and its title.
        self.labels: dict[str, int] = {}  # How many sections have each.
        for section in sections:
            for label in dict(_fields(section.items)):
                self.labels[label] = self.labels.get(label, 0) + 1
        self.preamble: list[Entry] = []
        self.read(sections[0], [])
        self.drop_preamble()

    def read(self, section: Section, scope: list[keys.Key]) -> None:
        items, own = self.split(section)
        ours = section.title.lower() == OWN_SECTION.lower()
        free = section not in self.top and not ours
        parts = [child for child in section.children if free]
        if not any(_is_field(part.title) for part in parts):
            parts = []
        keyed = any(key.name not in ("files", "in") for key in own)
        scope = _inherit(scope, own)
        keep = [item for item in items if _keys(item)]
        if keyed or (free and self.is_report(section, items, parts)):
            body = [item for item in items if item not in keep]
            fields = _fields(body)
            for part in parts:
                fields += [(part.title.lower(), i.text) for i in part.items]
                body += part.items
            last = max([section.line, *(item.end for item in body)])
            last = max([last, *(key.line for key in own)])
            title = _titled(section.title, fields, body)
            if keyed or not _about_file(section, title):
                self.add(title, section, section.line, last, body, scope)
            items = keep
            scope = [key for key in scope if key.name in ("files", "in")]
        elif free and not own and _about_file(section, section.title):
            items = keep
        self.read_items(section, items, scope, ours or bool(own))
        for child in section.children:
            if child not in parts:
                self.read(child, scope)

    def split(self, section: Section) -> tuple[list[Item], list[keys.Key]]:
        """A section's items, and the keys that are directly under it."""
        items: list[Item] = []
        own: list[keys.Key] = []
        for item in section.items:
            key = None
            if item.kind in ("bullet", "text") and item.lines:
                key = keys.read(*item.lines[0])
            if key and key.problem and len(item.text.split()) > 4:
                key = key if item.text.endswith("`") else None
            if not key:
                items += _ungroup(item)
            elif key.name == "include" and not key.problem:
                self.listing.includes += [(v, key.line) for v in key.values]
            elif key.name in ("bad", "good") and not own:
                items.append(item)
            elif key.name == "include":
                self.listing.report(self.file, key.line, key.problem)
            elif any(_is_rule(i) for i in items) or (
                section in self.top and key.name not in ("files", "in")
            ):
                problem = f"indent `{key.name}` under the entry it belongs to"
                self.listing.report(self.file, key.line, problem)
            else:
                own += [key, *_keys(item)]
                items += [i for i in item.children if not keys.read(0, i.text)]
        return items, own

    def is_report(
        self,
        section: Section,
        items: list[Item],
        parts: list[Section],
    ) -> bool:
        labels = [label for label, _ in _fields(items)]
        labels = [x for x in labels if _is_field(x) or self.labels[x] > 1]
        once = [label for label in labels if labels.count(label) == 1]
        topic = len(section.title.split()) < 4 and section.title.isascii()
        topic = topic and not re.search(r"\d|`", section.title)
        topic = topic and not re.match(COMMAND, section.title.lower())
        if parts or (len(once) > 1 and len(once) * 2 > len(labels)):
            return True
        prose = [item for item in items if item.kind == "text"]
        prose = [item for item in prose if not _is_aside(item.text)]
        if any(item.kind in ("bullet", "row") for item in items):
            return False
        if section.children or not prose:
            return bool(not section.children and not topic)
        stacked = all(a.line + 1 == b.line for a, b in zip(prose, prose[1:]))
        return not (topic and len(prose) > 1 and stacked and not labels)

    def read_items(
        self,
        section: Section,
        items: list[Item],
        scope: list[keys.Key],
        ours: bool,
    ) -> None:
        how_to = False
        for item in items:
            own, title = _keys(item), _item_title(item)
            keyed = any(not key.problem for key in own)
            if not title or (item.kind == "quote" and not keyed):
                continue
            if item.kind == "text" and not keyed:
                leads = title.endswith(":")
                how_to = leads and bool(re.search("(?i)format|entr", title))
                if leads or _is_aside(item.text):
                    continue
            if not (keyed or ours):
                if re.match(PLACEHOLDER, title[:200].lower()):
                    continue
                if _is_subject(section, self.top):
                    title = f"{section.title}: {title}"
            found = _inherit(scope, own)
            entry = self.add(title, section, item.line, item.end, [item], found)
            intro = section in self.top or section.children
            if intro and not keyed and (item.kind == "text" or how_to):
                self.preamble.append(entry)

    def drop_preamble(self) -> None:
        """Text above the real entries introduces them, unless it is a rule."""
        entries, doubtful = self.listing.entries, set(self.preamble)
        others = [e for e in entries if e not in doubtful and not e.keys]
        introduces = any(e.section != OWN_SECTION for e in others)
        titled = len(self.top) > 1
        for entry in self.preamble:
            title = entry.title.lower()
            talk = re.search(TALK, title)
            rule = re.match(COMMAND, title) or not (introduces and titled)
            if rule and not talk:
                doubtful.remove(entry)
        entries[:] = [entry for entry in entries if entry not in doubtful]

    def add(
        self,
        title: str,
        section: Section,
        line: int,
        end: int,
        body: list[Item],
        found: list[keys.Key],
    ) -> Entry:
        entry = Entry(title, self.file, line, end)
        entry.section = section.title
        texts = [text for i in body for x in i.walk() for text in x.lines]
        prose = [text for n, text in texts if all(k.line != n for k in found)]
        names = markdown.spans(" ".join([title, *prose]))
        entry.names = sorted({n.rstrip("()") for n in names if len(n) > 3})
        if not any(key.name in CHECKS for key in found):
            found = [key for key in found if key.name not in ("bad", "good")]
        for key in found:
            for value in [] if key.problem else key.values:
                entry.keys.setdefault(key.name, []).append(value)
                entry.lines[f"{key.name} {value}"] = key.line
        for key in found:
            if key.problem:
                self.listing.demote(entry, key.line, key.problem)
            elif key.name == "include":
                self.listing.demote(entry, key.line, "move `include` to the top")
        self.listing.entries.append(entry)
        return entry


def _inherit(scope: list[keys.Key], own: list[keys.Key]) -> list[keys.Key]:
    replaced = {key.name for key in own}
    return [key for key in scope if key.name not in replaced] + own


def _keys(item: Item) -> list[keys.Key]:
    lines = [line for part in item.walk() for line in part.lines][1:]
    return [key for line in lines if (key := keys.read(*line))]


def _ungroup(item: Item) -> list[Item]:
    """A bullet such as "Python:" only groups the bullets under it."""
    words = plain(item.text) if item.children else ""
    if not words.endswith(":") or len(words.split()) > 2 or _is_field(words):
        return [item]
    if any(keys.read(0, child.text) for child in item.children):
        return [item]
    return item.children


def _fields(items: list[Item]) -> list[tuple[str, str]]:
    """The (label, text) of each item that starts like "**Fix**: ..."."""
    fields = []
    for index, item in enumerate(items, 1):
        match = LABEL.match(plain(item.text)) if item.kind != "row" else None
        if match and not keys.read(0, item.text):
            below = item.children or items[index:][:1] or [item]
            fields.append((match[1].lower(), match[2] or below[0].text))
    return fields


def _is_field(label: str) -> bool:
    label = label.lower().rstrip(":")
    known = rf"(what |what went |root |suggested |the )?({FIELDS})(ion|策|事項)?"
    return bool(re.fullmatch(known, label))


def _is_rule(item: Item) -> bool:
    return item.kind == "bullet" and not _fields([item])


def _is_aside(text: str) -> bool:
    """All in italics, as a topic's description is."""
    return text[:1] == text[-1:] in ("_", "*") and text[1:2] != "*"


def _is_subject(section: Section, top: list[Section]) -> bool:
    """Do the section's items need its heading to make sense?"""
    named = re.search(r"[^\W\d]", section.title) and section not in top
    dated = re.search(r"\d{4}|`", section.title)
    rule = re.match(COMMAND, section.title.lower())
    return bool(named and (section.level > 2 or dated or rule))


def _about_file(section: Section, title: str) -> bool:
    """A how-to, a template, or a checklist on keeping the file."""
    heading = section.title.lower()[:200]
    if re.fullmatch(rf"\W*({ABOUT_FILE})\W*", heading):
        return True
    if title and re.match(PLACEHOLDER, heading):
        return True
    boxes = [item.text for item in section.items if item.text[:3] == "[ ]"]
    talk = [text for text in boxes if re.search(TALK, text.lower())]
    return len(talk) > 1 and len(talk) * 2 > len(boxes)


def _rule(fields: list[tuple[str, str]], kinds: tuple[str, ...]) -> str:
    for words in kinds:
        for label, text in fields:
            if text and re.search(words, label):
                return plain(text)
    return ""


def _titled(head: str, fields: list[tuple[str, str]], body: list[Item]) -> str:
    """A heading, and then the rule where the heading may not state it."""
    head = re.sub(r"^\d{1,3}[.)] ", "", head)
    if re.match(COMMAND, head.lower()):
        return head
    rule = _rule(fields, RULES)
    if not rule and body:
        rule = plain(body[0].text)
    return f"{head}: {rule}" if rule else head


def _item_title(item: Item) -> str:
    if item.kind == "row":
        row = markdown.cells(item.text)
        fields = list(zip([name.lower() for name in item.header], row))
        wrong = _rule(fields, RULES[2:])
        rule = _rule([f for f in fields if plain(f[1]) != wrong], RULES[:2])
        if rule:
            return f"{rule} ({wrong})" if wrong else rule
        return plain(": ".join(filter(None, row)))
    lines = [line for part in item.walk() for line in part.lines]
    texts = [text for _, text in lines[:1]]
    texts += [text for n, text in lines[1:] if not keys.read(n, text)]
    parts = [[text] for text in texts[:1]]
    for index, text in enumerate(texts[1:], 1):
        label = LABEL.match(plain(text))
        if index == len(item.lines) or (label and label[1][0].isupper()):
            parts.append([])
        parts[-1].append(text)
    title, *rest = [plain(" ".join(part)) for part in parts] or [""]
    title = re.sub(r"^\[[ xX]\] ", "", title)
    labelled = [match for text in rest if (match := LABEL.match(text))]
    fields = [(m[1].lower(), m[2]) for m in labelled if _is_field(m[1])]
    if rule := _rule(fields, RULES[:2]):
        return f"{title.rstrip('.:')}: {rule}"
    return " ".join([title, *rest]) if title.endswith(":") else title
