"""Keys: the ``- key: `value` `` lines that sharpen an entry."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import inline
from .markdown import Item
from .model import CHECKS, KEYS

LINE = re.compile(
    r"(?P<marks>[*_`]*)(?P<name>[^\W\d][\w -]{1,20}?)[*_`\s]*[:：]"
    r"([*_]{2}\s)?(?P<value>.*)"
)
# A pattern with no colon, or under another name.
STRAY = re.compile(r"(?i)forbid\s+`[^`]*`$|(regex|pattern):\s*`[^`\\]*\\.*`$")
TRAILING = re.compile(rf"\s({'|'.join(CHECKS)})[:：]\s*`[^`]*`$")
NAMES = {name.replace("-", ""): name for name in (*KEYS, "include")}
GLOBS = ("files", "unless-changed")
# What a key's values must be, joined by newlines, and what to say if they are not.
FORMS = {
    "id": (r"\S+", "an `id` is one word"),
    "in": (
        r"anywhere|code|existing|unfenced",
        "`in` is `existing`, `unfenced`, `code` or `anywhere`",
    ),
    "min-lines": (r"[0-9]{1,9}", "`min-lines` is one whole number"),
    "still-used": (r"((names|files)\n?)+", "`still-used` is `names`, `files` or both"),
}


class Key(NamedTuple):
    name: str
    line: int
    values: list[str]
    # Why it cannot be used, if it is a near miss.
    problem: str = ""


def on(item: Item) -> Key | None:
    """The key that an item is."""
    if item.kind not in ("bullet", "text"):
        return None
    key = _read(item.line, item.text)
    if key and key.problem and item.lines[1:]:
        # The further lines may be a remark, rather than more of the value.
        first = _read(item.line, inline.uncommented(item.lines[0].text))
        return first if first and not first.problem else key
    return key


def under(item: Item) -> list[Key]:
    """The keys that are nested in an item."""
    nested = [part for child in item.children for part in child.walk()]
    found = [key for key in map(on, nested) if key]
    trailing = TRAILING.search(item.text)
    if trailing and not found and item.kind != "code":
        problem = f"`{trailing[1]}` needs a sub-bullet of its own"
        return [Key(trailing[1], item.line, [], problem)]
    return found


def _read(line: int, text: str) -> Key | None:
    if STRAY.match(text):
        return Key("forbid", line, [], "did you mean - forbid: `...`?")
    match = LINE.match(text)
    if not match:
        return None
    name = NAMES.get(_squeezed(match["name"]), "")
    value = match["value"].strip()
    if match["marks"]:
        # In bold, a word such as "Files" is a field of a log.
        problem = f"write the key `{name}` as plain text"
        return Key(name, line, [], problem) if name in CHECKS else None
    if not _is_only_spans(value):
        return _without_backticks(name, line, value)
    if not name:
        return _misspelt(match["name"], line)
    return _checked(name, line, inline.spans(value))


def _squeezed(name: str) -> str:
    return re.sub(r"[-_\s]", "", name.lower())


def _is_only_spans(value: str) -> bool:
    return "`" in value and not re.sub(inline.SPAN, "", value).strip(
        " \t,，、\xa0\u3000"
    )


def _without_backticks(name: str, line: int, value: str) -> Key | None:
    is_sentence = len(value.split()) > 2 and not re.search(r"[`*\\(]", value)
    if not name or (is_sentence and name not in CHECKS):
        return None
    return Key(name, line, [], f"the value of `{name}` must be in backticks, alone")


def _misspelt(typed: str, line: int) -> Key | None:
    import difflib  # Few lists need it.

    close = difflib.get_close_matches(_squeezed(typed), NAMES, 1, 0.72)
    if not close:
        return None
    name = NAMES[close[0]]
    return Key(name, line, [], f"unknown key `{typed}`: did you mean `{name}`?")


def _checked(name: str, line: int, values: list[str]) -> Key:
    if name in FORMS or name in GLOBS:
        values = [value.strip() for value in values]
    if name in ("in", "still-used"):
        values = [value.lower() for value in values]
    problem = _problem(name, "\n".join(values))
    return Key(name, line, [] if problem else values, problem)


def _problem(name: str, values: str) -> str:
    if name in GLOBS and re.search(r"[ ,]\*|\*.*,", values):
        return "give one glob at a time: `*.ts` `*.tsx`"
    form, problem = FORMS.get(name, ("", ""))
    return "" if re.fullmatch(form, values) else problem
