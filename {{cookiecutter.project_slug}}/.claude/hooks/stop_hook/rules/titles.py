"""An entry's title, and the id that is made from it.

Users store ids, in `mistake-ok` comments. So whatever changes here, the first
four words of a title must stay the same.
"""

from __future__ import annotations

import re
from collections import Counter

from . import fields, inline, keys, words
from .fields import Field
from .markdown import NARROW, Item
from .model import Entry

# Some formatters escape both of its brackets.
CHECKBOX = re.compile(r"^(\[[ xX]\]|\\\[[ xX]\\\]) ")


def of_section(heading: str, labelled: list[Field], body: list[Item]) -> str:
    """The heading, and then the rule where the heading may not state it."""
    heading = re.sub(r"^\d{1,3}[.)] ", "", heading)
    first = [Field("", fields.prose(item)) for item in body[:1]]
    rule = fields.pick(labelled, words.RULE, words.FIX, words.WRONG)
    rule = rule or fields.pick(first, "")
    return (
        f"{heading.rstrip('.')}: {rule}"
        if rule and not words.is_command(heading)
        else heading
    )


def of_item(item: Item) -> str:
    if item.kind == "row":
        return _of_row(item)
    title, *rest = [inline.plain(text) for text in pieces(item)] or [""]
    labelled = [
        field for field in map(fields.read, rest) if words.is_field(field.label)
    ]
    if rule := fields.pick(labelled, words.RULE, words.FIX):
        return f"{title.rstrip('.:')}: {rule}"
    return " ".join([title, *rest]) if title.endswith(":") else title


def _of_row(row: Item) -> str:
    columns = fields.of_row(row)
    wrong = fields.pick(columns, words.WRONG)
    others = [column for column in columns if column.text != wrong]
    if rule := fields.pick(others, words.RULE, words.FIX):
        return f"{rule} ({wrong})" if wrong else rule
    return inline.plain(": ".join(filter(None, inline.cells(row.text))))


def pieces(item: Item) -> list[str]:
    """An item's prose, cut before each sub-item and each line that is a field."""
    found: list[list[str]] = []
    for part in item.walk():
        if part.kind in ("code", "header") or (part is not item and keys.on(part)):
            continue
        found.append([CHECKBOX.sub("", part.lines[0].text)])
        for before, line in zip(part.lines, part.lines[1:]):
            if _starts_field(before.text, line.text):
                found.append([])
            found[-1].append(line.text)
    return [inline.uncommented(" ".join(lines)) for lines in found]


def _starts_field(before: str, text: str) -> bool:
    """After a long line, only a known label counts: the text may be wrapped."""
    match = fields.LABEL.match(inline.plain(text))
    if not match or not match[1][0].isupper():
        return False
    return len(before) < NARROW or words.is_field(match[1])


def with_ids(entries: list[Entry], earlier: list[Entry]) -> list[Entry]:
    """Give each entry its own `id`, or else the first words of its title."""
    taken = {name for entry in entries for name in entry.get("id")[:1]}
    taken.update(entry.id for entry in earlier)
    repeats: Counter[str] = Counter()
    named = []
    for entry in entries:
        if entry.get("id"):
            named.append(entry._replace(id=entry.get("id")[0]))
            continue
        name = stem = _stem(entry.title)
        while name in taken:
            repeats[stem] += 1
            name = f"{stem}-{repeats[stem] + 1}"
        taken.add(name)
        named.append(entry._replace(id=name))
    return named


def _stem(title: str) -> str:
    found = re.findall(r"[^\W_]+", title[:200].lower())
    found = [word for word in found if word not in ("a", "an", "the")]
    return "-".join(found[:4])[:40].strip("-") or "entry"
