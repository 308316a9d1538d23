"""The text that adds an entry to the end of a list."""

from __future__ import annotations

import hashlib
import re

from ..errors import Problem
from . import inline, parser
from .keys import GLOBS
from .model import OWN_SECTION, Entry
from .parser import Listing

# Git keeps a conflict in one piece across at most this many lines that both
# sides share.
MOST_SHARED = 3


def addition(text: str, name: str, wanted: Entry) -> str:
    """The plainest text that adds exactly this entry and alters no other."""
    before = parser.parse(text, name)
    added = parser.excluding(wanted, before.excluded)
    expected = [(entry.title, entry.keys) for entry in [*before.entries, added]]
    escaped = re.sub(r"(?!\])" + inline.PUNCTUATION, r"\\\g<0>", wanted.title)
    for opening in _openings(text):
        for title in (wanted.title, escaped):
            lines = f"{opening}- {title}\n{_key_lines(wanted)}"
            if "\r\n" in text:
                lines = lines.replace("\n", "\r\n")
            after = parser.parse(text + lines, name)
            found = [(entry.title, entry.keys) for entry in after.entries]
            if found == expected and after.faults == before.faults:
                return lines
    raise Problem(_why_not(wanted, before, after))


def _openings(text: str) -> list[str]:
    """What may have to come first. A heading gets the entry out of others' scope."""
    if not text.lstrip("\ufeff"):
        return [""]
    ending = "" if text.endswith("\n") else "\n"
    last_line = (text + ending)[:-1].rpartition("\n")[2].rstrip()
    # Formatters want a blank line before a list, and none inside it.
    gap = "\n" if last_line and not last_line.startswith(("-", "*", " ", "\t")) else ""
    headings = [f"\n{marks} {OWN_SECTION}\n\n" for marks in ("##", "#")]
    return [ending + opening for opening in (gap, *headings)]


def _key_lines(entry: Entry) -> str:
    """The entry's keys, with a mark of its own on every fourth line and the last.

    When two branches each add an entry, git writes the lines that they share only
    once, and one of the entries would lose them. The marks prevent that.
    """
    lines = []
    for name, values in entry.keys.items():
        spans = [inline.span(value) for value in values]
        if name in (*GLOBS, "still-used"):
            spans = [" ".join(spans)]
        lines += [f"  - {name}: {span}" for span in spans]
    mark = hashlib.sha256(ascii(entry.title).encode()).hexdigest()[:4]
    for count in range(1, len(lines) + 1):
        if count == len(lines) or count % (MOST_SHARED + 1) == 0:
            lines[count - 1] += f" <!--{mark}-->"
    return "".join(line + "\n" for line in lines)


def _why_not(wanted: Entry, before: Listing, after: Listing) -> str:
    alone = parser.parse(f"- Rule.\n{_key_lines(wanted)}", before.file)
    if alone.faults:
        return alone.faults[0].message
    causes = [problem for problem in after.problems if problem not in before.problems]
    causes += reversed(before.problems)
    causes.append("is there a `files` or `in` above every heading?")
    return f"the entry would not read back as given: {causes[0]}"
