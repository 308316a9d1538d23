"""A list as text: where its entries and headings are, and edits that are checked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from installer import manifest
from installer.spans import splice
from stop_hook.rules import inline, parser
from stop_hook.rules.model import Entry

PATH = ".claude/mistakes.md"
# What is indented under an entry is part of it, even a comment that the parser skips.
INDENTED = re.compile(r"((\r?\n)*[ \t]+\S.*\n)*")
ESCAPE_OR_SPAN = re.compile(rf"{inline.SPAN}|\\({inline.PUNCTUATION})")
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
        return manifest.digest(unformatted(self.text).encode())


def unformatted(text: str) -> str:
    """Markdown without the wrapping, bullets and escapes that a formatter chose.

    The result has the layout that version 1.0.0 shipped and took its digests of.
    """
    lines: list[str] = []
    for line in filter(str.strip, text.split("\n")):
        if bullet := re.match(r"( ?)(\s*)[-*+]\s+", line):
            indent = "  " if bullet[2] else ""
            lines.append(f"{indent}- {line[bullet.end() :].rstrip()}")
        elif lines and line[0].isspace():
            lines[-1] += " " + line.strip()
        else:
            lines.append(line.rstrip())
    return "".join(ESCAPE_OR_SPAN.sub(respelt, line) + "\n" for line in lines)


def respelt(match: re.Match[str]) -> str:
    """Formatters add or remove the padding of a code span. Only examples had it."""
    if match[3]:
        return match[3]
    (code,) = inline.spans(match[0])
    is_example = match.string.startswith(("  - bad:", "  - good:"))
    return inline.span(code) if is_example else match[1] + code + match[1]


class Section(NamedTuple):
    heading: Block
    level: int
    entries: list[Block]


class Edit(NamedTuple):
    start: int
    end: int
    new: str = ""
    # The ids, included paths and `!` globs that must be readable afterwards.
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
        included = {include.target for include in self.listing.includes}
        return {*included, *self.listing.excluded, *(x.id for x in self.entries)}

    def past(self, pattern: re.Pattern[str], index: int) -> int:
        match = pattern.match(self.text, index)
        return match.end() if match else index

    def paragraph(self, index: int, lines: str, adds: Collection[str]) -> Edit:
        """An insertion, spaced as formatters want it.

        Bullets join the list beside them. All else is set off by blank lines.
        """
        is_list = lines.startswith("- ")
        above = self.text[:index].rstrip()
        if is_list and above.rpartition("\n")[2].startswith("- "):
            index = self.text.index("\n", len(above)) + 1
        elif above and not self.text[:index].replace("\r", "").endswith("\n\n"):
            lines = "\n" + lines
        touches_text = self.past(BLANK_LINES, index) == index < len(self.text)
        if touches_text and not (is_list and self.text.startswith("- ", index)):
            lines += "\n"
        return Edit(index, index, lines, adds)

    def users_entries(self, ours: Collection[str], excluded: list[str]) -> list[object]:
        """How they read, given that the list excludes some files."""

        def keys(entry: Entry) -> object:
            return parser.excluding(entry, excluded).keys

        return [
            (entry.title, entry.section, keys(entry))
            for entry, block in zip(self.listing.entries, self.entries)
            if block.digest not in ours
        ]

    def edited(self, edits: Iterable[Edit], ours: Collection[str]) -> ListText | None:
        """The edited list, or None if an entry of the user's would read differently.

        `ours` holds the digests of untouched starter entries.
        """
        text, names = self.text, {x.target for x in self.listing.includes}
        for edit in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            text = splice(text, edit.start, edit.end, edit.new)
            names.update(edit.adds)
        after = ListText(text)
        excluded = after.listing.excluded
        same = after.users_entries(ours, []) == self.users_entries(ours, excluded)
        return after if same and names <= after.names else None
