"""Whether a command changes files."""

from __future__ import annotations

import re

from . import programs, reader
from .reader import Command

# These are not the likely cause when a line fails.
RELIABLE = (
    *("", "cd", "pushd", "popd", "set", "export", "true", ":", "exit", "sleep"),
    *("echo", "printf", "head", "tail", "tee", "pwd", "date"),
    *("set-location", "write-host", "select-object"),
)
# These only read, unless WRITES says otherwise.
READERS = (
    *RELIABLE,
    *("cat", "ls", "wc", "grep", "rg", "test", "[", "[[", "which", "type", "diff"),
    *("find", "sort", "cut", "tr", "nl", "jq", "stat", "du", "man", "ps", "pgrep"),
)
GIT_READERS = (
    *("status", "diff", "log", "show", "grep", "blame", "branch", "remote"),
    *("rev-parse", "ls-files", "add", "fetch"),
)
WRITES = (
    r"^(tee|rm|mv|cp|patch)\b|^(sed|perl)\b.* -\w*i|^sort\b.* -\w*o"
    r"|^find\b.* -(exec|ok|delete|fprint|fls)| (format|fmt|--fix|--write|--output)\b"
    r"|^git\b.* (apply|checkout|merge|pull|rebase|reset|restore|revert|stash|switch)\b"
)


def may_write(text: str, dialect: str = "sh") -> bool:
    """False only if each command on the line is known to leave files alone."""
    line = reader.read(text, dialect)
    return line is None or not all(map(only_reads, line.commands))


def stash_action(command: Command) -> str:
    """What a `git stash` does, such as "push" or "pop". Empty for other commands."""
    words = command.layers[-1]
    rest = programs.subcommand(words)
    if programs.name(words[0]) != "git" or rest[:1] != ["stash"]:
        return ""
    return "push" if len(rest) == 1 or rest[1].startswith("-") else rest[1]


def only_reads(command: Command) -> bool:
    if writes(command):
        return False
    if command.program == "git":
        return "".join(programs.subcommand(command.layers[0])[:1]) in GIT_READERS
    if command.program == "sed":
        return bool(re.match(r"sed -n [\d,$]+p( [^-]|$)", " ".join(command.layers[0])))
    return command.program in READERS


def writes(command: Command) -> bool:
    """Is it plain that the command changes files? Many that do are not plain."""
    for redirect in command.redirects:
        is_discarded = redirect.target.text in ("/dev/null", "$null", "1", "2", "-")
        if ">" in redirect.operator and not is_discarded:
            return True
    words = command.layers[-1]
    arguments = [word for word in words[1:] if " " not in word]
    text = " ".join([programs.name(words[0]), *arguments])
    return "--check" not in words and bool(re.search(WRITES, text))
