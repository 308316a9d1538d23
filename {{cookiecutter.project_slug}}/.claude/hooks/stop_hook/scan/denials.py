"""`deny-command`: whether a command line really runs what a pattern matches."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ..rules.model import Entry
from . import literals, patterns

if TYPE_CHECKING:
    from .shell.spelling import Spelling

KEY = "deny-command"


def denies(entry: Entry, command: str, dialect: str = "sh") -> bool:
    """May raise patterns.TooSlow."""
    for pattern in entry.get(KEY):
        if not _could_match(entry, pattern, command):
            continue
        # Nearly every command has been ruled out by now, without the reader.
        from .shell.spelling import spellings

        if any(_matches(pattern, x) for x in spellings(command, dialect)):
            return True
    return False


def publishes(command: str, dialect: str = "sh") -> bool:
    """Does the line run `git commit` or `git push`?"""
    text = _folded(command)
    if "git" not in text or not ("commit" in text or "push" in text):
        return False
    from .shell import programs, reader

    line = reader.read(command, dialect)
    if line is None:
        return True
    inner = [found.layers[-1] for found in line.commands]
    return any(
        programs.subcommand(words)[:1] in (["commit"], ["push"])
        for words in inner
        if programs.name(words[0]) == "git" and "--dry-run" not in words
    )


@functools.lru_cache(maxsize=1)
def _folded(command: str) -> str:
    """All the text that a word of the command can have, with or without quotes."""
    bare = command.replace('"', "").replace("'", "").replace("\\", "")
    return literals.fold(f"{command} {bare}")


def _could_match(entry: Entry, pattern: str, command: str) -> bool:
    groups = entry.needs.get(pattern)
    if groups is None:
        groups = literals.required(pattern)
    return literals.possible(literals.by_word(groups), _folded(command))


def _matches(pattern: str, spelling: Spelling) -> bool:
    # A pattern that says what must not be near needs the whole line to look at.
    if spelling.is_split and ("(?!" in pattern or "(?<!" in pattern):
        return False
    if not patterns.matches(pattern, spelling.text):
        return False
    return not (spelling.mentions and patterns.matches(pattern, spelling.mentions))
