"""A list as text: where its entries and headings are, and edits that are checked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from installer import manifest
from installer.spans import splice
from stop_hook.rules import parser

PATH = ".claude/mistakes.md"
# What is indented under an entry is part of it, even a comment that the parser skips.
INDENTED = re.compile(r"((\r?\n)*[ \t]+\S.*\n)*")
BLANK_LINES = re.compile(r"([ \t]*\r?\n)*")


@dataclass
class Block:
    """Whole lines: an entry, or a heading with all that precedes its first entry."""

    start: int
    end: int
    text: str
    title: str
    # An entry's own `id`, not one derived from its title.
    id: str = ""

    @property
    def digest(self) -> str:
        lines = (line.rstrip() for line in self.text.split("\n"))
        return manifest.digest("\n".join(lines).encode())


class Section(NamedTuple):
    heading: Block
    level: int
    entries: list[Block]


class Edit(NamedTuple):
    start: int
    end: int
    new: str = ""
    # The ids and included paths that must be readable afterwards.
    adds: Collection[str] = ()


class ListText:
    """The text must be empty or end with a newline."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.listing = parser.parse(text, PATH)
        starts = [0, 0, *(match.end() for match in re.finditer("\n", text))]
        self.entries = []
        for entry in self.listing.entries:
            start, end = starts[entry.line], self.past(INDENTED, starts[entry.end + 1])
            name = "".join(entry.get("id")[:1])
            self.entries.append(Block(start, end, text[start:end], entry.title, name))
        self.sections = []
        outline = self.listing.sections
        limits = [starts[section.line] for section in outline[1:]] + [len(text)]
        for section, limit in zip(outline, limits):
            start = starts[section.line]
            entries = [entry for entry in self.entries if start < entry.start < limit]
            lead = text[start : entries[0].start if entries else limit]
            lead = lead[: lead.index("\n", len(lead.rstrip())) + 1]
            heading = Block(start, start + len(lead), lead, section.title)
            self.sections.append(Section(heading, section.level, entries))

    @property
    def names(self) -> set[str]:
        included = {path for path, _ in self.listing.includes}
        return included | {entry.id for entry in self.entries}

    def past(self, pattern: re.Pattern[str], index: int) -> int:
        match = pattern.match(self.text, index)
        return match.end() if match else index

    def paragraph(self, index: int, lines: str, adds: Collection[str]) -> Edit:
        """An insertion with a blank line on each side that has text."""
        before = self.text[:index].replace("\r", "")
        opening = "\n" if before and not before.endswith("\n\n") else ""
        closing = (
            "\n" if self.past(BLANK_LINES, index) == index < len(self.text) else ""
        )
        return Edit(index, index, opening + lines + closing, adds)

    def users_entries(self, ours: Collection[str]) -> list[object]:
        return [
            (entry.title, entry.section, entry.keys)
            for entry, block in zip(self.listing.entries, self.entries)
            if block.digest not in ours
        ]

    def edited(self, edits: Iterable[Edit], ours: Collection[str]) -> ListText | None:
        """The edited list, or None if an entry of the user's would read differently.

        `ours` holds the digests of untouched starter entries.
        """
        text, names = self.text, {path for path, _ in self.listing.includes}
        for edit in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            text = splice(text, edit.start, edit.end, edit.new)
            names.update(edit.adds)
        after = ListText(text)
        same = after.users_entries(ours) == self.users_entries(ours)
        return after if same and names <= after.names else None
