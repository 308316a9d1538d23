"""`list`: the entries, and how often each was raised in any worktree."""

from __future__ import annotations

import argparse
import json
import time
from typing import Any

from .. import messages, store
from ..rules import loading
from ..rules.model import Entry
from .terminal import DIM, paint, say, warn

HEADINGS = ["ID", "KIND", "CAUGHT", "ASKED", "LAST", "PLACE", "SCOPE"]


def main(project: str, options: argparse.Namespace) -> int:
    rulebook = loading.load(project)
    warn(rulebook.problems)
    catches = store.catches(project)
    entries = [entry for entry in rulebook.entries if has_words(entry, options.words)]
    rows = [describe(entry, catches.get(entry.id, [])) for entry in entries]
    if options.json:
        say(json.dumps(rows, indent=2))
    elif rows:
        say(as_table(entries, rows))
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


def describe(entry: Entry, catches: list[store.Catch]) -> dict[str, Any]:
    """An entry as `--json` gives it."""
    asked = sum(catch.asked for catch in catches)
    days = [time.strftime("%Y-%m-%d", time.localtime(x.time)) for x in catches]
    return {
        "id": entry.id,
        "title": entry.title,
        "kind": ",".join(entry.kinds) or "review",
        "file": entry.file,
        "line": entry.line,
        "keys": entry.keys,
        # Findings and denied commands, as against points that were only asked.
        "caught": len(catches) - asked,
        "asked": asked,
        "last": max(days, default=None),
    }


def as_table(entries: list[Entry], rows: list[dict[str, Any]]) -> str:
    """Two lines for each entry: its columns, and then its title."""
    table = list(map(cells, entries, rows))
    widths = [max(map(len, column)) for column in zip(HEADINGS, *table)]
    lines = [aligned(HEADINGS, widths)]
    for entry, line in zip(entries, table):
        title = messages.shorten(entry.title, 76)
        lines += [aligned(line, widths), paint(f"    {title}", DIM)]
    return "\n".join(lines)


def cells(entry: Entry, row: dict[str, Any]) -> list[str]:
    scope = [glob for glob in entry.get("files") if not glob.startswith("!")]
    found = [entry.id, row["kind"], row["caught"], row["asked"], row["last"] or "-"]
    found += [entry.place, messages.some(scope or ["*"])]
    return [messages.printable(str(cell)) for cell in found]


def aligned(line: list[str], widths: list[int]) -> str:
    return "  ".join(map(str.ljust, line, widths)).rstrip()
