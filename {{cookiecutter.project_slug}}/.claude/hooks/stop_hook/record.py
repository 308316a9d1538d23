"""`add`: append an entry, once it is proved and known to read back."""

from __future__ import annotations

import difflib
import os
import re
import sys

from . import Problem, lists, parser, proof
from .entries import CHECKS, EXAMPLES, PATTERNS, Entry
from .markdown import PUNCTUATION

BREAKS = {"\n": r"\n", "\r": r"\r"}


def add(
    project: str,
    name: str,
    text: str,
    keys: dict[str, list[str]],
) -> tuple[Entry, list[Entry]]:
    """Append to the list `name`. Returns the entry, and those like it."""
    wanted = _entry(text, keys)
    path = os.path.realpath(os.path.join(project, name))
    data = lists.source(project, name)
    if isinstance(data, str) and data != "is missing":
        raise Problem(f"{name} {data}")
    with open(path, "a+b") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        others = lists.Loaded(project, name == lists.LOCAL).entries()
        similar = _similar(wanted, others)
        file.seek(0)
        old = file.read()
        addition = _addition(old, name, wanted)
        if len(old + addition) > lists.MAX_BYTES:
            raise Problem(f"{name} is full: remove the entries that are dead")
        file.write(addition)
        file.flush()
        for entry in reversed(lists.Loaded(project).entries()):
            if (entry.file, entry.title) == (name, wanted.title):
                return entry, similar
    raise Problem(f"{name} was changed meanwhile: look at its last lines")


def _entry(text: str, keys: dict[str, list[str]]) -> Entry:
    entry = Entry(" ".join(text.split()), "", 0, 0)
    if not re.search(r"\w", entry.title):
        raise Problem("say in a sentence what to do or to avoid")
    for key, values in keys.items():
        for value in values:
            if not value.strip():
                raise Problem(f"--{key} is empty")
            if key in PATTERNS:
                breaks = r"(?s)\\?([\r\n])|\\."
                value = re.sub(breaks, lambda m: BREAKS.get(m[1], m[0]), value)
            elif key in EXAMPLES:
                value = re.sub(r"\r\n?|\n", "⏎", value)
            else:
                value = re.sub(r"\s*[\r\n]\s*", " ", value.strip())
            entry.keys.setdefault(key, []).append(value)
    patterned = any(key in entry.keys for key in PATTERNS)
    if not patterned and any(key in entry.keys for key in EXAMPLES):
        raise Problem("--bad and --good are examples for a pattern: give one")
    if failure := proof.disproof(entry) or proof.slowness(entry):
        raise Problem(f"--{failure[0].split()[0]}: {failure[1]}")
    return entry


def _similar(wanted: Entry, others: list[Entry]) -> list[Entry]:
    """The entries that are like it. One that is the same is refused."""

    def plain(entry: Entry) -> str:
        return entry.title.casefold().rstrip(".!")

    titles = [plain(entry) for entry in others]
    close = difflib.get_close_matches(plain(wanted), titles, 3, 0.75)
    found = []
    for entry in others:
        if plain(entry) == plain(wanted):
            raise Problem(f"the list has that already, at {entry.place}")
        if entry.id in wanted.get("id"):
            raise Problem(f"the id `{entry.id}` is taken, at {entry.place}")
        shared = any({*entry.get(k)} & {*wanted.get(k)} for k in CHECKS)
        if shared or plain(entry) in close:
            found.append(entry)
    return found


def _addition(old: bytes, name: str, wanted: Entry) -> bytes:
    """The plainest text that adds exactly this entry and alters no other."""
    try:
        text = old.decode()
    except UnicodeError:
        raise Problem(f"{name} is not UTF-8 text (save it as UTF-8)") from None
    before = parser.parse(text, name)
    expected = [(e.title, e.keys) for e in [*before.entries, wanted]]
    keys = ""
    for key, values in wanted.keys.items():
        groups = [values] if key == "files" else [[x] for x in values]
        for group in groups:
            keys += f"  - {key}: {' '.join(map(_span, group))}\n"
    escaped = re.sub(PUNCTUATION, r"\\\g<0>", wanted.title)
    gap = "\n" * (bool(text.lstrip("\ufeff")) and not text.endswith("\n"))
    under_heading = bool(re.search(r"(?m)^#.*\s?\Z", text[-200:] + gap))
    own = parser.OWN_SECTION
    for lead in ("\n" * under_heading, f"\n## {own}\n\n", f"\n# {own}\n\n"):
        for title in (wanted.title, escaped):
            addition = f"{gap}{lead}- {title}\n{keys}"
            if "\r\n" in text:
                addition = addition.replace("\n", "\r\n")
            after = parser.parse(text + addition, name)
            found = [(entry.title, entry.keys) for entry in after.entries]
            if found == expected and after.problems == before.problems:
                return addition.encode()
    if problems := parser.parse(f"- Rule.\n{keys}", name).problems:
        raise Problem(problems[0].split(": ", 1)[1])
    causes = [x for x in after.problems if x not in before.problems]
    scoped = "is there a `files` or `in` above every heading?"
    cause = [*causes, *before.problems[::-1], scoped][0]
    raise Problem(f"the entry would not read back as given: {cause}")


def _span(value: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", value)), default=0) + 1)
    pad = " " * (fence != "`" or value[0] == value[-1] == " ")
    return f"{fence}{pad}{value}{pad}{fence}"
