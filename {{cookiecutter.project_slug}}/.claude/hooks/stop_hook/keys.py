"""Keys: the ``- key: `value` `` lines that sharpen an entry."""

from __future__ import annotations

import re

from .entries import CHECKS, KEYS
from .markdown import SPAN, Item, spans

LINE = re.compile(r"([*_`]*)([^\W\d][\w -]{1,20}?)[*_`\s]*:([*_]{2}\s)?(.*)")
# A pattern with no colon, or under another name.
STRAY = r"^(forbid)\s+`[^`]*`$|^(?:regex|pattern):\s*`[^`]*\\"
NAMES = {key.replace("-", ""): key for key in (*KEYS, "include")}


class Key:
    def __init__(self, name: str, line: int, problem: str = "") -> None:
        self.name, self.line, self.problem = name, line, problem
        self.values: list[str] = []


def under(item: Item) -> list[Key]:
    lines = [line for part in item.walk() for line in part.lines][1:]
    found = [key for line in lines if (key := _read(*line))]
    if match := re.search(rf"\s({'|'.join(CHECKS)}):\s*`[^`]*`$", item.text):
        problem = f"`{match[1]}` needs a sub-bullet of its own"
        found = found or [Key(match[1], item.line, problem)]
    return found


def on(item: Item) -> Key | None:
    """The key that an item is, with a problem if it is a near miss."""
    plain = item.kind in ("bullet", "text")
    return _read(item.line, item.text) if plain else None


def _read(line: int, text: str) -> Key | None:
    match = LINE.match(text) if ":" in text else None
    if text.endswith("`") and re.match(STRAY, text, re.IGNORECASE):
        return Key("forbid", line, "did you mean - forbid: `...`?")
    if not match:
        return None
    marks, typed, _, value = match.groups()
    value = value.strip()
    only_spans = "`" in value and not re.sub(SPAN, "", value).strip(" \t,")
    squeezed = re.sub(r"[-_\s]", "", typed.lower())
    name = NAMES.get(squeezed, "")
    key = Key(name, line)
    key.values = spans(value)
    if marks and name not in CHECKS:
        return None  # A field of a log, such as **Files**:
    if not name:
        if not only_spans:
            return None
        import difflib

        close = difflib.get_close_matches(squeezed, NAMES, 1, 0.72)
        if not close:
            return None
        key.name = NAMES[close[0]]
        key.problem = f"unknown key `{typed}`: did you mean `{key.name}`?"
    elif marks:
        key.problem = f"write the key `{name}` as plain text"
    elif not only_spans:
        sentence = len(value.split()) > 2 and not re.search(r"[`*\\(]", value)
        if sentence and name not in CHECKS:
            return None
        key.problem = f"the value of `{name}` must be in backticks, alone"
    else:
        key.problem = _check(key)
    return key


def _check(key: Key) -> str:
    if key.name == "in":
        key.values = [value.strip().lower() for value in key.values]
        if key.values not in (["code"], ["anywhere"]):
            return "`in` is either `code` or `anywhere`"
    one_word = len(key.values) == len(key.values[0].split()) == 1
    if key.name == "id" and not one_word:
        return "an `id` is one word"
    if key.name == "files":
        key.values = [value.strip() for value in key.values]
        if any(re.search(r"[ ,]\*|\*.*,", value) for value in key.values):
            return "give one glob at a time: `*.ts` `*.tsx`"
    return ""
