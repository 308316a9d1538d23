"""What the parts of a hand-kept list are, going by their shape."""

from __future__ import annotations

import re
from collections import Counter

from . import keys, markdown, titles
from .entries import CHECKS, EXAMPLES
from .markdown import Item, Section

ABOUT_FILE = (
    r"(how to (use|add)|template for|about this)\b.*|links|references"
    r"|(entry )?(format[oe]?|template)|usage|see also|(table of )?contents"
    r"|curation rules|\w+ definitions|legend"
    r"|vorlage|形式|フォーマット|テンプレート|格式|模板|형식|템플릿"
)
OWN_TALK = r"\b(this (file|list|log)|lesson|mistakes|corrections|no entr)"
TALK = OWN_TALK + r"|\bentr(y|ies)"
PLACEHOLDER = (
    r"~~|\W*(date\W*)?yyyy-mm|([_*]?[\[(<{][^\])>}]*[\])>}][-:. ]*)+[_*]?$"
    r"|\W*((todo|tbd|n/a|(none|nothing|no entries)( yet)?)\W*)?$"
)


def is_report(
    section: Section,
    body: list[Item],
    parts: list[Section],
    labels: Counter[str],
) -> bool:
    """Is the section one entry? `labels` counts the sections that have each.

    `body` is its items that have no keys, and `parts` its field headings.
    """
    title = section.title
    rule = titles.is_command(title) or re.match(r"\d+[.)] ", title)
    specific = rule or re.search(r"\d|`|[^ -ɏ]", title)
    topic = len(title.split()) < 4 and not specific
    found = Counter(label for label, _ in titles.fields(body))
    known = [x for x in found if titles.is_field(x) or labels[x] > 1]
    once = sum(found[label] == 1 for label in known)
    repeats = sum(found[label] for label in known)
    fielded = not topic or any(map(titles.is_field, known))
    if is_list(body):
        return False
    if parts or (fielded and once > 1 and once * 2 > repeats):
        return True
    if known and len(found) == len(body) and not topic:
        return True
    keyed = any(map(is_keyed, section.items))
    kinds = {item.kind for item in body}
    if section.children or keyed or kinds & {"bullet", "row"}:
        return False
    prose = [i for i in body if i.kind == "text" and not is_aside(i)]
    if not prose:
        fenced = any(not item.text for item in body)
        return bool(rule or fenced or (body and not topic))
    stacked = prose[-1].end - prose[0].line + 1 == len(prose) > 1
    return not (topic and stacked and not known)


def is_list(items: list[Item]) -> bool:
    """Does it open with a bullet that has no label?"""
    bullets = [item for item in items[:1] if item.kind == "bullet"]
    return any(not titles.LABEL.match(markdown.plain(x.text)) for x in bullets)


def is_keyed(item: Item) -> bool:
    """Has it keys of its own? Then it is an entry, wherever it stands."""
    found = [key for key in keys.under(item) if key.name not in EXAMPLES]
    return any(key.name in CHECKS or not key.problem for key in found)


def is_rule(item: Item) -> bool:
    """Has it keys, or does it give an order other than about the file?"""
    text = markdown.plain(item.text)
    order = titles.is_command(text) and not text[0].islower()
    return is_keyed(item) or (order and not re.search(OWN_TALK, text.lower()))


def is_group(item: Item) -> bool:
    """A bullet such as "Python:" only groups the bullets under it."""
    words = markdown.plain(item.text) if item.children else ""
    if not re.fullmatch(r"[^\s.`]+( [^\s.`]+)?", words):
        return False
    plain = [x.text and not (keys.on(x) or field(x)) for x in item.children]
    label = not (titles.is_field(words) or titles.is_command(words))
    return label and all(plain)


def field(item: Item) -> str:
    """Its label, if that is one such as "Mistake" or "Fix"."""
    return "".join(x for x, _ in titles.fields([item]) if titles.is_field(x))


def join_fields(items: list[Item]) -> list[Item]:
    """A "Mistake:" and the "Fix:" after it are one item."""
    joined: list[Item] = []
    labels: list[str] = []
    for item in items:
        label = field(item)
        told = labels and re.search(titles.WRONG, labels[0])
        follows = told or (labels and re.search(titles.OTHER, label))
        if label and follows and label not in labels:
            joined[-1].children.append(item)
            joined[-1].end = item.end
        else:
            joined.append(item)
            labels = []
        labels += [label] if label else []
    return joined


def is_aside(item: Item) -> bool:
    """All in italics, as a topic's description is."""
    text = item.text
    return text[:1] == text[-1:] in ("_", "*") and text[1:2] != "*"


def is_subject(section: Section) -> bool:
    """Do the section's items need its heading to make sense?"""
    title = section.title[:100]
    marks = r"(?i)\d{4}|`|\b(avoid|don['’]t|not|never|anti-?patterns)\b"
    specific = section.level > 2 or re.search(marks, title)
    worded = re.search(r"[^\W\d]", title)
    return bool(worded and (specific or titles.is_command(title)))


def about_file(section: Section) -> bool:
    """A how-to, a template, or a checklist on keeping the file."""
    heading = section.title.lower()[:200]
    if re.fullmatch(rf"\W*({ABOUT_FILE})\W*", heading):
        return True
    if re.match(PLACEHOLDER, heading) and not re.search(r"\d", heading):
        return True
    boxes = [item.text for item in section.items if item.text[:3] == "[ ]"]
    talk = [text for text in boxes if re.search(TALK, text.lower())]
    return len(talk) > 1 and len(talk) * 2 > len(boxes)
