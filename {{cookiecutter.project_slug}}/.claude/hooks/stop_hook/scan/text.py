"""A file's content as the patterns see it."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from . import languages

if TYPE_CHECKING:
    from .lexer import Span

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
FENCE = (
    r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<mark>`{3,}|~{3,}(?!~))(?P<info>[^`\n]*)$"
)
# People seldom write a line of JavaScript that is longer than this.
MINIFIED_LINE = 300
JSON_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
CELL_SOURCE = rf'"source"\s*:\s*({JSON_STRING}|\[(?:[\s,]|{JSON_STRING})*\])'


class Text:
    """Decoded text. Each view of it is worked out when it is first wanted.

    Lines are counted from 0 as an `index`, and from 1 as a `number` for people.
    """

    def __init__(self, path: str, text: str, numbers: Sequence[int] = ()) -> None:
        self.path = path
        self.text = text
        # In a notebook, the line of the JSON that holds each line of the text.
        self.numbers = numbers

    @cached_property
    def language(self) -> str | None:
        return languages.language(self.path)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line, and one past the last."""
        return [0, *accumulate([len(line) + 1 for line in self.lines])]

    @cached_property
    def spans(self) -> list[Span]:
        """Its comments and strings. A file in no known language has none."""
        if not self.language:
            return []
        # Most calls have no match, and so they are spared this import.
        from . import lexer

        return list(lexer.spans(self.text, self.language))

    @cached_property
    def is_minified(self) -> bool:
        """Is it a bundler's output: JavaScript that is mostly very long lines?"""
        if self.language != "javascript":
            return False
        long = sum(len(line) for line in self.lines if len(line) > MINIFIED_LINE)
        return long > len(self.text) / 2

    @cached_property
    def fences(self) -> list[tuple[int, int]]:
        """Where a Markdown file's fenced blocks are. An unclosed one is left out."""
        if not self.path.lower().endswith(MARKDOWN):
            return []
        found = []
        opener = None
        for match in re.finditer(FENCE, self.text):
            if not opener:
                opener = match
            elif match["mark"].startswith(opener["mark"]) and not match["info"].strip():
                found.append((opener.start(), match.end()))
                opener = None
        return found

    def index(self, offset: int) -> int:
        """The line that holds an offset."""
        return bisect_right(self.starts, offset) - 1

    def is_in_comment(self, offset: int) -> bool:
        count = bisect_right(self.spans, (offset + 1,))
        if count == 0:
            return False
        span = self.spans[count - 1]
        return span.is_comment and offset < span.end

    def number(self, index: int) -> int:
        """The line number to show. An index past the end gives the last line."""
        if self.numbers:
            return self.numbers[min(index, len(self.numbers) - 1)]
        count = len(self.lines) if self.lines[-1] else len(self.lines) - 1
        return max(1, min(index + 1, count))


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000] and _encoding(content) == "utf-8"


def read(path: str, content: bytes | str) -> Text:
    """The text of a file. A binary file has none."""
    if isinstance(content, bytes):
        if is_binary(content):
            return Text(path, "")
        content = content.decode(_encoding(content), "replace")
    text = content.removeprefix("\ufeff").replace("\r\n", "\n")
    if not path.endswith(".ipynb"):
        return Text(path, text)
    try:
        cells = list(_notebook_lines(text))
    except (ValueError, LookupError, TypeError, RecursionError):
        return Text(path, text)  # It is no notebook after all.
    code = "\n".join(line for _, line in cells)
    return Text(path, code, [number for number, _ in cells])


def _encoding(content: bytes) -> str:
    """The encoding that a byte order mark names. Without one it is UTF-8."""
    if content.startswith((BOM_UTF32_LE, BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8"


def _notebook_lines(raw: str) -> Iterator[tuple[int, str]]:
    """Each line of each cell, with its number in the JSON. Prose becomes comments."""
    cells = iter(json.loads(raw)["cells"])
    cell = next(cells, None)
    number, counted = 1, 0
    # The JSON parser gives no positions, so each cell's source is looked up.
    for field in re.finditer(CELL_SOURCE, raw):
        if not cell or json.loads(field[1]) != cell["source"]:
            continue
        lead = "" if cell["cell_type"] == "code" else "# "
        for part in re.compile(JSON_STRING).finditer(raw, *field.span(1)):
            number += raw.count("\n", counted, part.start())
            counted = part.start()
            for line in json.loads(part[0]).removesuffix("\n").split("\n"):
                yield number, lead + line
        cell = next(cells, None)
