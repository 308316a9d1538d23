"""A file's content as the patterns see it."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MARKER = "mistake-ok"


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000]


class Text:
    def __init__(self, path: str, content: bytes | str) -> None:
        self.path = path
        self.binary = isinstance(content, bytes) and is_binary(content)
        self.numbers: list[int] = []  # A notebook's line in its JSON.
        if self.binary:
            content = str(hash(content))
        elif isinstance(content, bytes):
            content = content.decode("utf-8", "replace")
        assert isinstance(content, str)
        self.text = content.removeprefix("\ufeff").replace("\r\n", "\n")
        if path.endswith(".ipynb"):
            self._read_cells()
        self.rescan()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line, and one past the last."""
        return [0, *accumulate([len(line) + 1 for line in self.lines])]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def number(self, index: int) -> int:
        """The line number to show for a line's index."""
        if self.numbers:
            return self.numbers[min(index, len(self.numbers) - 1)]
        return max(1, min(index + 1, len(self.lines) - (not self.lines[-1])))

    @cached_property
    def language(self) -> str | None:
        from . import source

        return source.language(self.path)

    def rescan(self) -> None:
        self._scanner: Iterator[tuple[int, int, bool]] | None = None
        self._spans = [(-1, -1, False)]

    def quoted(self, offset: int) -> tuple[int, int, bool] | None:
        """The comment or string that holds an offset. Scans no further."""
        if self.language and not self._scanner:
            from . import source

            self._scanner = source.spans(self.text, self.language)
        past = (len(self.text) + 1, len(self.text) + 1, False)
        while self._scanner and self._spans[-1][1] <= offset:
            self._spans.append(next(self._scanner, past))
        span = self._spans[bisect_right(self._spans, (offset + 1,)) - 1]
        return span if offset < span[1] else None

    @cached_property
    def accepted(self) -> set[tuple[int, str]]:
        """The line index and id of each `mistake-ok` in a comment."""
        found = set()
        if MARKER in self.text:
            marks = MARKER + r"\s*:[ \t]*[`\[]?([^\s`\]]+)"
            for match in re.finditer(marks, self.text):
                span = self.quoted(match.start())
                if not self.language or (span and span[2]):
                    index = self.index(match.start())
                    for name in re.split(",|-->|\\*/", match[1].lower()):
                        found.add((index, name.rstrip(":;.")))
        return found

    def _read_cells(self) -> None:
        """Keep a notebook's code, and its other cells as comments."""
        raw, lines, numbers = self.text, [], []
        string = r'"[^"\\]*(?:\\.[^"\\]*)*"'
        field = rf'"source"\s*:\s*({string}|\[(?:[\s,]|{string})*\])'
        number, seen = 1, 0
        try:
            cells = iter(json.loads(raw)["cells"])
            cell = next(cells, None)
            for match in re.finditer(field, raw):
                if not cell or json.loads(match[1]) != cell["source"]:
                    continue
                lead = "" if cell["cell_type"] == "code" else "# "
                for part in re.compile(string).finditer(raw, *match.span(1)):
                    number += raw.count("\n", seen, part.start())
                    seen = part.start()
                    code = json.loads(part[0]).removesuffix("\n")
                    for line in code.split("\n"):
                        lines.append(lead + line)
                        numbers.append(number)
                cell = next(cells, None)
        except (ValueError, LookupError, TypeError, RecursionError):
            return  # Not a notebook after all: plain text.
        self.text, self.numbers = "\n".join(lines), numbers
