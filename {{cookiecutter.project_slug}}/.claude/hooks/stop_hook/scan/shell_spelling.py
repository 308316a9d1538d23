"""The ways to write a command line, for a `deny-command` pattern to look at."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from . import shell, shell_programs
from .shell import Command
from .shell_tokens import Token

PRINTERS = ("echo", "printf", "write-host", "write-output")
HIDDEN = '""'


class Spelling(NamedTuple):
    text: str
    # The parts of it that are only data. A match in these alone is no command.
    mentions: str
    # Each command stands on a line of its own.
    is_split: bool = False


@functools.lru_cache(maxsize=1)
def spellings(text: str, dialect: str) -> list[Spelling]:
    line = shell.read(text, dialect)
    if line is None:
        return [Spelling(text, "")]
    printed, quoted, joined, reordered, split = [], [], [], [], []
    runs_output = any(map(_runs_output, line.commands))
    for command in line.commands:
        words = _plain_words(command)
        if _only_prints(command) and not runs_output:
            printed.append(" ".join(x.text for x in command.words[1:] if not x.quoted))
            words = words[:1]
        else:
            quoted += [_plain(word) for word in command.words[1:] if word.quoted]
        redirects = [f"{x.operator} {_plain(x.target)}" for x in command.redirects]
        operator = command.operator.strip() or ";"
        joined += [*words, *redirects, operator]
        reordered += [*_options_first(words), *redirects, operator]
        split.append(" ".join(words + redirects))
    mentions = "\n".join(word for word in quoted if word != HIDDEN)
    return [
        Spelling(line.masked, "\n".join(printed)),
        Spelling(" ".join(joined[:-1]), mentions),
        Spelling(" ".join(reordered[:-1]), mentions),
        Spelling("\n".join(split), mentions, is_split=True),
    ]


def _runs_output(command: Command) -> bool:
    """Might it run what another command printed, as `sh` and `$(...)` can?"""
    if command.program.startswith("$"):
        return True
    if command.program not in (*shell_programs.SHELLS, "eval", "xargs"):
        return False
    script = shell_programs.script(command.layers[0])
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
    if not command.layers:
        return words
    inner = command.layers[-1]
    start = len(words) - len(inner)
    words[start] = re.sub(r"(?i)\.(exe|cmd|bat)$", "", words[start])
    if shell_programs.name(inner[0]) != "git":
        return words
    rest = words[len(words) - len(shell_programs.subcommand(inner)) :]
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
