"""Reads the `mistake-ok` comments that accept a finding."""

from __future__ import annotations

import re
from bisect import bisect_right

from .text import Text

MARKER = "mistake-ok"
NAMED = MARKER + r"\s*:[ \t]*[`\[]?([^\s`\]]+)"


def lines(text: Text, entry_id: str) -> set[int]:
    """The index of each line on which an entry's findings are accepted."""
    if MARKER not in text.text:
        return set()
    found: set[int] = set()
    for match in re.finditer(NAMED, text.text):
        names = re.split(r",|-->|\*/", match[1].lower())
        is_named = entry_id.lower() in [name.rstrip(":;.") for name in names]
        if is_named and _is_in_comment(text, match.start()):
            index = text.index(match.start())
            found.update((index, index + 1))
    return found


def _is_in_comment(text: Text, offset: int) -> bool:
    if not text.language:
        return True  # Its comments are not known, so any place will do.
    count = bisect_right(text.spans, (offset + 1,))
    if not count:
        return False
    span = text.spans[count - 1]
    return span.is_comment and offset < span.end
