"""Find the words that state an entry's rule."""

from __future__ import annotations

import re

from . import keys
from .markdown import Item, cells, plain

Fields = list[tuple[str, str]]  # Each lower-case label, and its text.

# Labels of fields and table columns, those that best state the rule first.
RULE = "rule|lesson|prevent|instead|takeaway|learning|regel|regra|regla|règle"
RULE += "|学習|教訓|教训|规则|규칙|교훈"
FIX = "fix|solution|correct|resolution|lösung|soluç|soluci|action"
FIX += "|解決|解决|修复|해결"
WRONG = "summary|mistake|problem|wrong|happened|symptom|issue|error"
WRONG += "|問題|问题|상황"
OTHER = "cause|context|trigger|why|details|metadata|原因|원인"
LABEL = re.compile(r"([^:：`.]{1,30})[:：](?!/)\s*(.*)")


def is_field(label: str) -> bool:
    lead = "(what |what went |root |suggested |the |do )?"
    known = f"{lead}({RULE}|{FIX}|{WRONG}|{OTHER})(ion|策|事項)?:?"
    return bool(re.fullmatch(known, label.lower()))


def is_command(text: str) -> bool:
    verbs = r"(never|always|don['’]t|do not|no|avoid|prefer|use)\b"
    return bool(re.match(r"[\W\d]*" + verbs, text[:200].lower()))


def fields(items: list[Item]) -> Fields:
    """The items that start like "**Fix**: ..."."""
    found = []
    for index, item in enumerate(items, 1):
        match = LABEL.match(plain(item.text)) if item.kind != "row" else None
        if match and not keys.on(item):
            below = item.children or [items[min(index, len(items) - 1)]]
            found.append((match[1].lower(), match[2] or below[0].text))
    return found


def of_section(heading: str, labelled: Fields, body: list[Item]) -> str:
    """The heading, and then the rule where the heading may not state it."""
    heading = re.sub(r"^\d{1,3}[.)] ", "", heading)
    first = [("", plain(item.text)) for item in body[:1]]
    rule = _pick(labelled, RULE, FIX, WRONG) or _pick(first, "")
    return heading + f": {rule}" * bool(rule and not is_command(heading))


def of_item(item: Item) -> str:
    if item.kind == "row":
        row = cells(item.text)
        columns = list(zip([name.lower() for name in item.header], row))
        wrong = _pick(columns, WRONG)
        rule = _pick([c for c in columns if plain(c[1]) != wrong], RULE, FIX)
        if rule:
            return f"{rule} ({wrong})" if wrong else rule
        return plain(": ".join(filter(None, row)))
    parts: list[list[str]] = []  # The text, cut before each field.
    for part in item.walk():
        lines = part.lines if part is item or not keys.on(part) else []
        for index, (_, text) in enumerate(lines):
            label = LABEL.match(plain(text)) if index else None
            if not index or (label and label[1][0].isupper()):
                parts.append([])
            parts[-1].append(re.sub(r"^\[[ xX]\] ", "", text))
    title, *rest = [plain(" ".join(lines)) for lines in parts] or [""]
    labels = [match for text in rest if (match := LABEL.match(text))]
    labelled = [(m[1].lower(), m[2]) for m in labels if is_field(m[1])]
    if rule := _pick(labelled, RULE, FIX):
        return f"{title.rstrip('.:')}: {rule}"
    return " ".join([title, *rest]) if title.endswith(":") else title


def _pick(labelled: Fields, *kinds: str) -> str:
    for words in kinds:
        for label, text in labelled:
            if text and text[-1] != ":" and re.search(words, label):
                return plain(text)
    return ""
