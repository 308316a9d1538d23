"""What the parts of a hand-kept list are, going by their shape.

When in doubt, text stays an entry: ranking passes over a spare one, but a lost
rule is never shown.
"""

from __future__ import annotations

import re
from collections import Counter

from . import fields, inline, keys, words
from .markdown import HEADLINE_LEVEL, Item, Section
from .model import CHECKS, EXAMPLES

ABOUT_FILE = re.compile(
    r"\W*((how to (use|add)|template for|about this)\b.*|links|references"
    r"|(entry )?(format[oe]?|template)|usage|see also|(table of )?contents"
    r"|curation rules|\w+ definitions|legend"
    r"|vorlage|形式|フォーマット|テンプレート|格式|模板|형식|템플릿)\W*"
)
THIS_FILE = re.compile(r"(?i)\bthis (file|list|log)\b|\bno entries\b")
LIST_TALK = re.compile(r"(?i)\b(lessons?|mistakes|corrections?|new entry)\b|^read\b")
FORMAT = re.compile(r"(?i)\b(the|entry) format\b|^\W*format\b|\beach entry\b")
SPECIFIC = re.compile(r"(?i)\d{4}|`|\b(avoid|don['’]t|not|never|anti-?patterns)\b")
PLACEHOLDER = re.compile(
    r"~~|\W*(date\W*)?yyyy-mm|([_*]?[\[(<{][^\])>}]*[\])>}][-:. ]*)+[_*]?$"
    r"|\W*((todo|tbd|n/a|(none|nothing|no entries)( yet)?)\W*)?$"
)


def is_one_entry(section: Section, body: list[Item], shared: set[str]) -> bool:
    """Does the section tell of one mistake, in labelled fields or as a story?

    `body` is its items that have no keys. `shared` has the labels that several
    sections use.
    """
    if _is_report(section.title, body, shared):
        return True
    has_list = any(item.kind in ("bullet", "row") for item in body)
    if has_list or any(map(is_keyed, section.items)):
        return False
    return not section.children and _is_story(section, body)


def _is_story(section: Section, body: list[Item]) -> bool:
    """Is the prose about the heading, rather than a statement to each line?"""
    prose = [item for item in body if item.kind == "text" and not _is_aside(item)]
    if section.level == HEADLINE_LEVEL or _is_marked(section.title):
        return len(prose) <= 3 or not _is_stack(prose)
    if len(prose) > 1:
        return not (_is_topic(section.title) or _is_stack(prose))
    return bool(prose) or any(item.kind == "code" for item in body)


def _is_report(heading: str, body: list[Item], shared: set[str]) -> bool:
    """Is the body a set of labelled fields?"""
    labels = [field.label for field in fields.among(body)]
    once = _used_once(labels, shared)
    if not once:
        return False
    if starts_with_list(body):
        return _is_marked(heading) and "text" in {item.kind for item in body}
    opens_with_prose = body[0].kind == "text"
    if _is_topic(heading):
        # Under a topic, bullets such as "Money: ..." and "Time: ..." are entries.
        return len(once) > 1 and any([opens_with_prose, *map(words.is_field, once)])
    return len(once) > 1 or opens_with_prose or len(labels) == len(body)


def _used_once(labels: list[str], shared: set[str]) -> list[str]:
    """The usual labels that come once. None if most repeat, as in a run of entries."""
    usual = [label for label in labels if words.is_field(label) or label in shared]
    once = [label for label, count in Counter(usual).items() if count == 1]
    return once if len(once) * 2 > len(usual) else []


def subject(section: Section, items: list[Item]) -> str:
    """The heading, if the section's entries need it to make sense."""
    heading = section.title[:100].rstrip(":.")
    is_story = not _is_topic(heading) and all(item.kind == "text" for item in items)
    is_specific = (
        section.level > 2 or SPECIFIC.search(heading) or words.is_command(heading)
    )
    has_words = re.search(r"[^\W\d]", heading)
    return heading if has_words and (is_story or is_specific) else ""


def _is_marked(heading: str) -> bool:
    """Is the heading numbered or an order, as that of one mistake is?"""
    return words.is_command(heading) or bool(re.match(r"\d+[.)] ", heading))


def _is_topic(heading: str) -> bool:
    """Does the heading only name a subject, such as "Testing"?"""
    if _is_marked(heading) or re.search(r"\d|`", heading):
        return False
    is_short = len(heading.split()) < 4 and not re.search(r"[^ -ɏ]", heading)
    return is_short or words.names_mistakes(heading)


def _is_stack(prose: list[Item]) -> bool:
    """Are these statements of one line each, with nothing between them?"""
    return len(prose) > 1 and prose[-1].end - prose[0].line + 1 == len(prose)


def starts_with_list(items: list[Item]) -> bool:
    """Is the first item a bullet that has no label?"""
    if not items or items[0].kind != "bullet":
        return False
    return not fields.read(items[0].text).label


def field_sections(section: Section, items: list[Item]) -> list[Section]:
    """Its subsections, if they are fields such as "Summary" and "Fix"."""
    named = sum(words.is_field(child.title) for child in section.children)
    if named * 2 < len(section.children) or starts_with_list(items):
        return []
    return section.children


def is_about_file(section: Section) -> bool:
    """Is it a how-to, a template, or a checklist on keeping the file?"""
    heading = section.title.lower()[:200]
    if ABOUT_FILE.fullmatch(heading):
        return True
    if is_placeholder(heading) and not re.search(r"\d", heading):
        return True
    boxes = [item for item in section.items if inline.plain(item.text)[:3] == "[ ]"]
    talk = [item for item in boxes if LIST_TALK.search(item.text[4:])]
    return len(talk) > 1 and len(talk) * 2 > len(boxes)


def is_placeholder(text: str) -> bool:
    return bool(PLACEHOLDER.match(text[:200].lower()))


def is_keyed(item: Item) -> bool:
    """Has it keys of its own? Then it is an entry, wherever it stands."""
    found = [key for key in keys.under(item) if key.name not in EXAMPLES]
    return any(key.name in CHECKS or not key.problem for key in found)


def is_plainly_rule(item: Item) -> bool:
    """Has it keys, or does it give a command other than about the list?"""
    text = fields.prose(item)
    is_talk = THIS_FILE.search(text) or LIST_TALK.search(text)
    is_command = words.is_command(text) and not text[0].islower()
    return is_keyed(item) or (is_command and not is_talk)


def is_group(item: Item) -> bool:
    """Is it a bullet such as "Python:", which only groups those under it?"""
    if not item.children:
        return False
    name = inline.plain(item.text)
    if not re.fullmatch(r"[^\s.`]+( [^\s.`]+)?", name):
        return False
    if words.is_field(name) or words.is_command(name):
        return False
    return not any(
        x.kind == "code" or keys.on(x) or fields.label(x) for x in item.children
    )


def _is_aside(item: Item) -> bool:
    """Is it all in italics, as the description of a topic is?"""
    text = item.text
    return text[:1] == text[-1:] in ("_", "*") and text[1:2] != "*"


def states_something(item: Item) -> bool:
    """Is it more than code, an aside, a remark in a quote or a lead-in to a list?"""
    if item.kind == "quote":
        return is_plainly_rule(item)
    if item.kind != "text" or is_keyed(item):
        return item.kind not in ("code", "header")
    if _is_lead_in(item):
        return is_plainly_rule(item)
    return not _is_aside(item)


def _is_lead_in(item: Item) -> bool:
    is_open = fields.prose(item).endswith((":", "："))
    return item.kind == "text" and is_open and not item.children


def without_introduction(items: list[Item], has_sections: bool) -> list[Item]:
    """Of the items at the top of a file, those that do more than introduce it."""
    lone = {x.line for x in items if x.kind == "text" and len(x.lines) == 1}
    kept, in_format = [], False
    for item in items:
        if item.kind == "text":
            in_format = _is_lead_in(item) and bool(FORMAT.search(item.text))
            introduces = _introduces(item, lone, has_sections)
        else:
            introduces = in_format
        if is_keyed(item) or any(map(fields.label, item.children)) or not introduces:
            kept.append(item)
    return kept


def _introduces(item: Item, lone: set[int], has_sections: bool) -> bool:
    """`lone` has the numbers of the lines that are a whole statement each."""
    text = fields.prose(item)
    if THIS_FILE.search(text):
        return True
    is_talk = bool(LIST_TALK.search(text))
    in_stack = item.line in lone and lone & {item.line - 1, item.line + 1}
    if in_stack or words.starts_with_order(text):
        return is_talk and has_sections
    return is_talk or has_sections


def gather(items: list[Item]) -> list[Item]:
    """Nest in each item the code and the fields that follow it, such as "Fix:"."""
    gathered: list[Item] = []
    labels: list[str] = []
    for item in items:
        label = fields.label(item)
        if gathered and _belongs(item, label, labels):
            gathered[-1].children.append(item)
            labels.append(label)
        else:
            gathered.append(item._replace(children=list(item.children)))
            labels = [label]
    return gathered


def _belongs(item: Item, label: str, earlier: list[str]) -> bool:
    """Is it more of the item before it? `earlier` has the labels in that one."""
    if item.kind == "code":
        return True
    if not label or label in earlier or is_keyed(item):
        return False
    if not earlier[0]:
        return item.kind == "text" and not re.search(words.WRONG, label)
    return bool(re.search(words.WRONG, earlier[0]) or re.search(words.DETAIL, label))
