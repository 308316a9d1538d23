"""`list`: the entries, and how often each was raised in any worktree."""

from __future__ import annotations

import argparse
import json
import time
from typing import NamedTuple

from .. import messages, store
from ..rules import loading
from ..rules.model import Entry
from .terminal import DIM, paint, say, warn

HEADINGS = ["ID", "KIND", "CAUGHT", "ASKED", "LAST", "PLACE", "SCOPE"]


class Row(NamedTuple):
    entry: Entry
    # The times that it was a finding or denied a command.
    caught: int
    # The times that it was only a point to check.
    asked: int
    # The day of the latest of either.
    last: str | None

    @property
    def kind(self) -> str:
        return ",".join(self.entry.kinds) or "review"


def main(project: str, options: argparse.Namespace) -> int:
    rulebook = loading.load(project)
    warn(rulebook.problems)
    catches = store.catches(project)
    entries = [entry for entry in rulebook.entries if has_words(entry, options.words)]
    rows = [tally(entry, catches.get(entry.id, [])) for entry in entries]
    if options.json:
        say(as_json(rows))
    elif rows:
        say(as_table(rows))
    elif rulebook.entries:
        say("No entry has all of those words.")
    else:
        say(f"No entries yet. Record one with: {messages.COMMAND} add 'TEXT'")
    return 2 if rulebook.unread else 0


def has_words(entry: Entry, words: list[str]) -> bool:
    """Is each word somewhere in the entry, its kind, its scope or its place?"""
    parts = [entry.id, entry.title, entry.text, entry.section, entry.file]
    text = " ".join([*parts, *(entry.kinds or ["review"]), *entry.get("files")])
    return all(word.casefold() in text.casefold() for word in words)


def tally(entry: Entry, catches: list[store.Catch]) -> Row:
    if not catches:
        return Row(entry, 0, 0, None)
    asked = sum(catch.asked for catch in catches)
    latest = time.localtime(max(catch.time for catch in catches))
    return Row(entry, len(catches) - asked, asked, time.strftime("%Y-%m-%d", latest))


def as_json(rows: list[Row]) -> str:
    objects = [
        {
            "id": row.entry.id,
            "title": row.entry.title,
            "kind": row.kind,
            "file": row.entry.file,
            "line": row.entry.line,
            "keys": row.entry.keys,
            "caught": row.caught,
            "asked": row.asked,
            "last": row.last,
        }
        for row in rows
    ]
    return json.dumps(objects, indent=2)


def as_table(rows: list[Row]) -> str:
    """Two lines for each entry: its columns, and then its title."""
    table = [cells(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *table)]
    lines = [aligned(HEADINGS, widths)]
    for row, line in zip(rows, table):
        title = messages.shorten(row.entry.title, 76)
        lines += [aligned(line, widths), paint(f"    {title}", DIM)]
    return "\n".join(lines)


def cells(row: Row) -> list[str]:
    entry = row.entry
    scope = [glob for glob in entry.get("files") if not glob.startswith("!")]
    counts = str(row.caught), str(row.asked), row.last or "-"
    found = entry.id, row.kind, *counts, entry.place, messages.some(scope or ["*"])
    return [messages.printable(cell) for cell in found]


def aligned(line: list[str], widths: list[int]) -> str:
    return "  ".join(map(str.ljust, line, widths)).rstrip()
