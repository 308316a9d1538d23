"""Reads the `mistake-ok` comments that accept a finding.

One covers its own line and the next. A formatter may wrap either of those over
several lines, so it covers all that they were wrapped into.
"""

from __future__ import annotations

import re

from .text import Text

MARKER = "mistake-ok"
NAMED = MARKER + r"\s*:[ \t]*[`\[]?([^\s`\]]+)"
LONGEST = 50  # Lines that one line can have been wrapped into, each way.
# A line goes on with the one above if it begins like this, or that one ends so.
BEGINS_OPEN = (")", "]", "}", ".", "?", ":", "&&", "||", "+")
ENDS_OPEN = ("=", "=>", "&&", "||", "+")
# A line that ends in a colon or a brace opens a block, unless the brace is a value's.
VALUE_BRACE = r"(?:[=(\[,?:]|return|import|const) ?\{$"


def lines(text: Text, entry_id: str) -> set[int]:
    """The index of each line on which an entry's findings are accepted."""
    found: set[int] = set()
    if MARKER not in text.text:
        return found
    # Where comments are known, these are the lines without theirs.
    code = _without_comments(text).split("\n") + [""]
    for match in re.finditer(NAMED, text.text):
        names = re.split(r",|-->|\*/", match[1].lower())
        if entry_id.lower() not in [name.rstrip(":;.") for name in names]:
            continue
        index = text.index(match.start())
        if not text.language:
            found.update((index, index + 1))
        elif text.is_in_comment(match.start()):
            target = index if code[index].strip() else index + 1
            found.update((index, index + 1), _wrapped(code, target))
    return found


def _without_comments(text: Text) -> str:
    parts, at = [], 0
    for start, end, is_comment in text.spans:
        if is_comment:
            parts += [text.text[at:start], "\n" * text.text.count("\n", start, end)]
            at = end
    return "".join(parts) + text.text[at:]


def _wrapped(code: list[str], index: int) -> range:
    """The lines that were one with this line, going by how formatters indent."""
    first = last = index
    while first > max(index - LONGEST, 0) and (
        _goes_on(code, first) or _depth(code[first]) > _depth(code[index])
    ):
        first -= 1
    while last < min(index + LONGEST, len(code) - 1) and code[last].strip():
        is_deeper = _depth(code[last + 1]) > _depth(code[first])
        is_level = _depth(code[last + 1]) == _depth(code[first])
        if _opens_block(code[last]):
            break
        if not (is_deeper or (is_level and _goes_on(code, last + 1))):
            break
        last += 1
    return range(first, last + 1)


def _goes_on(code: list[str], index: int) -> bool:
    line, above = code[index].strip(), code[index - 1].strip()
    if line.endswith("{") and line.startswith("}"):
        return False  # As in `} else {`.
    return line.startswith(BEGINS_OPEN) or above.endswith(ENDS_OPEN)


def _opens_block(line: str) -> bool:
    line = line.strip()
    return line.endswith((":", "{")) and not re.search(VALUE_BRACE, line[-10:])


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
