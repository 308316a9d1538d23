"""The ways to write a command line, for a `deny-command` pattern to look at."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from . import programs, reader
from .reader import Command
from .tokens import Token

PRINTERS = ("echo", "printf", "write-host", "write-output")
HIDDEN = '""'


class Spelling(NamedTuple):
    text: str
    # The parts of it that are only data. A match in these alone is no command.
    mentions: str
    # Each command stands on a line of its own, with and without its variables.
    is_split: bool = False


@functools.lru_cache(maxsize=1)
def spellings(text: str, dialect: str) -> list[Spelling]:
    line = reader.read(text, dialect)
    if line is None:
        return [Spelling(text, "")]
    runs_output = any(map(_runs_output, line.commands))
    printed, quoted, joined, reordered, split = [], [], [], [], []
    for command in line.commands:
        words = _plain_words(command)
        if _only_prints(command) and not runs_output:
            printed.append(" ".join(_arguments(command, quoted=False)))
            words = [command.program]
        else:
            quoted += _arguments(command, quoted=True)
        redirects = [f"{x.operator} {_plain(x.target)}" for x in command.redirects]
        operator = command.operator.strip() or ";"
        joined += [*words, *redirects, operator]
        reordered += [*_options_first(words), *redirects, operator]
        variables = max(len(command.words) - len(command.layers[0]), 0)
        split += [" ".join(words + redirects), " ".join(words[variables:] + redirects)]
    mentions = "\n".join(quoted)
    return [
        Spelling(line.masked, "\n".join(printed)),
        Spelling(" ".join(joined[:-1]), mentions),
        Spelling(" ".join(reordered[:-1]), mentions),
        Spelling("\n".join(split), mentions, is_split=True),
    ]


def _arguments(command: Command, quoted: bool) -> list[str]:
    """Those that are in quotes, or else those that are not. Phrases are left out."""
    words = [_plain(word) for word in command.words[1:] if word.quoted == quoted]
    return [word for word in words if word != HIDDEN]


def _runs_output(command: Command) -> bool:
    """Might it run what another command printed, as `sh` and `$(...)` can?"""
    if command.program.startswith("$"):
        return True
    if command.program not in (*programs.SHELLS, "eval", "xargs"):
        return False
    script = programs.script(command.layers[0])
    return script is None or "$" in script


def _only_prints(command: Command) -> bool:
    """Is it an `echo` of fixed text, which no other command reads?"""
    if command.program not in PRINTERS or command.operator in ("|", "|&"):
        return False
    return not any("$" in word.text for word in command.words if not word.quoted)


def _plain(word: Token) -> str:
    """A word without its quotes, unless it is a phrase, which is only data."""
    is_phrase = not word.text or re.search(r"[\s;&|()]", word.text)
    return HIDDEN if is_phrase else word.text


def _plain_words(command: Command) -> list[str]:
    """The words without needless quotes, a Windows suffix or git's own options."""
    words = [_plain(word) for word in command.words]
    inner = command.layers[-1]
    if not inner[0]:
        return words
    start = len(words) - len(inner)
    words[start] = re.sub(r"(?i)\.(exe|cmd|bat)$", "", words[start])
    if programs.name(inner[0]) != "git":
        return words
    rest = words[len(words) - len(programs.subcommand(inner)) :]
    for at, word in enumerate(rest[:-1]):
        if re.fullmatch("-[a-z]*m|--message", word):
            rest[at + 1] = HIDDEN
    return [*words[:start], "git", *rest]


def _options_first(words: list[str]) -> list[str]:
    """git takes options anywhere: `reset HEAD --hard` is `reset --hard HEAD`."""
    if "git" not in words or "--" in words:
        return words
    start = words.index("git") + 2
    return words[:start] + sorted(words[start:], key=lambda x: not x.startswith("-"))
