"""`add`: append an entry, once it is proved and known to read back."""

from __future__ import annotations

import argparse
import difflib
import os
import re
import sys
from io import FileIO

from .. import files, messages
from ..errors import Problem
from ..rules import assemble, inline, loading, sources, verify, writing
from ..rules.model import CHECKS, EXAMPLES, KEYS, LOCAL, MAIN, PATTERNS, Entry, Rulebook
from ..rules.sources import Folder, Unreadable
from . import backtest, check, selection
from .terminal import GREEN, paint, say, warn

MOST_PLACES = 20
BREAKS = {"\n": r"\n", "\r": r"\r"}


def main(project: str, options: argparse.Namespace) -> int:
    project = current_worktree(project)
    wanted = wanted_entry(*given(options))
    folder, name = target(project, options)
    try:
        similar = append(project, folder, name, wanted)
    except Unreadable as why:
        raise Problem(f"{folder.prefix}{name} {why}") from None
    rulebook = loading.load(project)
    entry = written(rulebook, folder.prefix + name, wanted)
    say(paint("Added", GREEN) + messages.printable(f" [{entry.id}] at {entry.place}"))
    for other in similar:
        say(messages.printable(f"Similar, at {other.place}: {messages.rule(other)}"))
    for key in ("forbid", "watch"):
        if key in entry.keys:
            show_matches(project, rulebook._replace(entries=[entry]), key)
    say(backtest.lately(project, entry))
    return 0


def current_worktree(project: str) -> str:
    """An agent that has entered a worktree still runs the first checkout's script."""
    root = files.home(files.real(os.getcwd()), files.roots(project))
    return root if root and os.path.exists(os.path.join(root, MAIN)) else project


def target(project: str, options: argparse.Namespace) -> tuple[Folder, str]:
    """The list to write to."""
    here = Folder(project, {})
    if options.user:
        return assemble.home_folder(here), MAIN
    if options.local:
        return assemble.local_folder(here), LOCAL
    return here, MAIN


def given(options: argparse.Namespace) -> tuple[str, list[tuple[str, str]]]:
    """The rule, and each key with one value."""
    pairs = [
        (key, value.removeprefix("\0"))
        for key in KEYS
        for value in vars(options)[key.replace("-", "_")] or []
    ]
    if options.text != ["-"]:
        return " ".join(options.text), pairs
    try:
        text = sys.stdin.buffer.read(sources.MAX_BYTES).decode("utf-8-sig")
    except UnicodeError:
        raise Problem("the input is not UTF-8 text") from None
    rule, *lines = re.split(r"\s*\n\s*", text.strip())
    return rule.removeprefix("- "), pairs + [pair(line) for line in lines]


def pair(line: str) -> tuple[str, str]:
    """A line of input such as `files: *.py`, or as it would stand in a list."""
    key, _, value = line.removeprefix("- ").partition(":")
    if key not in KEYS:
        raise Problem("after the rule, each line must be a key, a colon and one value")
    value = value.strip()
    if line.startswith("- ") or re.fullmatch(r"`[^`]+`", value):
        spans = inline.spans(value)
        if len(spans) > 1:
            raise Problem(f"give each value of `{key}` a line of its own")
        return key, spans[0] if spans else value
    return key, value


def wanted_entry(rule: str, pairs: list[tuple[str, str]]) -> Entry:
    title = " ".join(rule.split())
    if not re.search(r"\w", title):
        raise Problem("say in a sentence what to do or to avoid")
    keys: dict[str, list[str]] = {}
    for key, value in pairs:
        keys.setdefault(key, []).append(on_one_line(key, value))
    if keys.keys() & EXAMPLES and not keys.keys() & PATTERNS:
        raise Problem("--bad and --good are examples for a pattern: give one")
    entry = Entry("", title, title, title, "", 0, 0, "", keys, needs={})
    if failure := verify.disproof(entry) or verify.slowness(entry):
        raise Problem(f"--{failure.key}: {failure.why}")
    return entry


def on_one_line(key: str, value: str) -> str:
    if not value.strip():
        raise Problem(f"--{key} is empty")
    if key in verify.REGEXES:
        return re.sub(r"(?s)\\?([\r\n])|\\.", lambda m: BREAKS.get(m[1], m[0]), value)
    if key in EXAMPLES:
        return re.sub(r"\r\n?|\n", "⏎", value)
    return re.sub(r"\s*[\r\n]\s*", " ", value.strip())


def append(project: str, folder: Folder, name: str, wanted: Entry) -> list[Entry]:
    """Write the entry, and return those that are like it."""
    path = folder.look(name)
    if os.path.exists(path):
        folder.read(name)  # This refuses what is no list, before it is opened.
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b", buffering=0) as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        # A rule that only one person has so far may well go on the team's list.
        is_personal = folder.prefix + name != MAIN
        similar = similar_entries(wanted, loading.load(project, is_personal).entries)
        file.seek(0)
        old = file.readall()
        new = writing.addition(
            sources.decode(old), folder.prefix + name, wanted
        ).encode()
        if len(old + new) > sources.MAX_BYTES:
            raise Unreadable("is full: remove the entries that are dead")
        write_whole(file, new, len(old))
    return similar


def write_whole(file: FileIO, data: bytes, old_size: int) -> None:
    """Append all of the data or, as on a full disk, none of it."""
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError as error:
        file.truncate(old_size)
        raise Unreadable(
            f"is unchanged, since it cannot grow: {error.strerror}"
        ) from None


def similar_entries(wanted: Entry, others: list[Entry]) -> list[Entry]:
    """The entries that are like it. One that is the same is refused."""

    def words(entry: Entry) -> str:
        return entry.title.casefold().rstrip(".!")

    def opening(entry: Entry) -> str:
        return entry.rule.partition(". ")[0].casefold()

    close = difflib.get_close_matches(opening(wanted), map(opening, others), 3, 0.7)
    found = []
    for entry in others:
        if words(entry) == words(wanted):
            raise Problem(f"the list has that already, at {entry.place}")
        if entry.id in wanted.get("id"):
            raise Problem(f"the id `{entry.id}` is taken, at {entry.place}")
        shares_check = any(set(entry.get(key)) & set(wanted.get(key)) for key in CHECKS)
        if shares_check or opening(entry) in close:
            found.append(entry)
    return found


def written(rulebook: Rulebook, file: str, wanted: Entry) -> Entry:
    for entry in reversed(rulebook.entries):
        if (entry.file, entry.title) == (file, wanted.title):
            return entry
    raise Problem(f"{file} was changed meanwhile: look at its last lines")


def show_matches(project: str, rulebook: Rulebook, key: str) -> None:
    hits, notices = check.in_files(
        project, rulebook, selection.every_file(project), key
    )
    say(f"`{key}` matches {len(hits):,} existing line(s)")
    for hit in hits[:MOST_PLACES]:
        say(messages.printable(f"  {hit.path}:{hit.line}"))
    if len(hits) > MOST_PLACES:
        say(f"  and {len(hits) - MOST_PLACES:,} more")
    warn(notices)
