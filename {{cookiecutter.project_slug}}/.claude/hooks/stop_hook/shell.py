"""What a shell command runs, as opposed to what it only mentions."""

from __future__ import annotations

import re

from . import literals, patterns, source
from .entries import Entry

# Programs that name a command without running it.
TALKERS = {
    *("echo", "printf", "cat", "grep", "rg", "which", "type", "whereis"),
    *("man", "ls", "find", "sed", "git", "test", "[", ":", "true", "alias"),
    *("head", "tail", "tee", "wc", "touch", "mkdir", "rm", "cd", "pgrep"),
}
PREFIXES = {"if", "then", "else", "do", "while", "!", "time", "env", "sudo"}
DRY = {"install", "add", "show", "--version", "--help", "--collect-only"}
# What git does without touching the files' lines.
HARMLESS = {
    *("status", "diff", "log", "show", "add", "commit", "push", "fetch"),
    *("branch", "tag", "mv", "rm", "grep", "blame", "rev-parse", "ls-files"),
}
PART = r"((?:[^;&|\n()`]|(?<=[<>])&|&>)*)(&&|\|\||\|&|[;&|\n()`]|\Z)"


class Part:
    """A simple command. `masked` has NULs for its quotes and comments."""

    def __init__(self, raw: str, masked: str, before: str, after: str) -> None:
        self.raw, self.masked = raw, masked
        self.before, self.after = before, after  # The operators around it.
        words = masked.strip("{} \t").split()
        while words and (words[0] in PREFIXES or "=" in words[0]):
            del words[0]
        self.words = words
        self.program = words[0].rpartition("/")[2].strip("\0") if words else ""


def mask(command: str) -> str:
    pieces, done = [], 0
    for start, end, _ in source.spans(command, "shell"):
        pieces += [command[done:start], "\0" * (end - start)]
        done = end
    return "".join([*pieces, command[done:]]).replace("\\\n", "  ")


def parts(command: str) -> list[Part]:
    found, before = [], ""
    for match in re.finditer(PART, mask(command)):
        start, end = match.span(1)
        if match[1].strip():
            found.append(Part(command[start:end], match[1], before, match[2]))
        before = match[2] if match[1].strip() else before
    return found


def denies(entry: Entry, command: str) -> bool:
    bare = re.sub("\0+", '""', re.sub("[ \t]+", " ", mask(command)))
    rules = patterns.candidates(entry, "deny-command", literals.fold(bare))
    with patterns.limit(len(bare)):
        return any(patterns.regex(rule).search(bare) for rule in rules)


def runs(command: str, wanted: str) -> tuple[bool, bool]:
    """Does the command run `wanted`? And can nothing after it write?"""
    steps, wanted_steps = parts(command), parts(wanted)
    ran = settled = False
    done = 0
    for step in steps:
        if wanted_steps and _is(step, wanted_steps[done]):
            done = (done + 1) % len(wanted_steps)
            ran, settled = ran or not done, not done
        elif step.program and step.before not in ("|", "|&"):
            writes = step.program in ("sed", "rm") or ">" in step.masked
            settled = settled and step.program in TALKERS and not writes
    return ran, settled


def _is(step: Part, wanted: Part) -> bool:
    if step.before == "||" != wanted.before or step.after == "&":
        return False
    if step.program in TALKERS and step.program != wanted.program:
        return False
    if DRY & set(step.words) - set(wanted.words):
        return False
    if step.words[:2] == ["command", "-v"]:
        return False
    text = r"\s+".join(map(re.escape, wanted.raw.split()))
    for match in re.finditer(rf"(?<![\w=-]){text}(?![\w.-])", step.raw):
        if step.masked[match.start()] != "\0":
            return True
    return False


def words(command: str) -> list[str]:
    """Roughly, a command's words without their quotes."""
    word = r"""'([^'\n]*)'|"([^"\n]*)"|([^\s'"<>;&|()]+)"""
    found = re.findall(word, command)
    return list(dict.fromkeys(filter(None, map("".join, found))))


def git_arguments(commands: list[str]) -> list[list[str]] | None:
    """The words of each git command that could bring lines into files.

    None if no git command is to be seen.
    """
    found = None
    for step in (step for command in commands for step in parts(command)):
        if step.program in ("git", "gh"):
            found = found or []
            rest = re.sub(r" -[cC] \S+| --?[\w=-]+", "", " ".join(step.words))
            verb = [*rest.split(), ""][1]
            if verb not in HARMLESS or (verb == "show" and ">" in step.masked):
                found.append(words(step.raw)[1:])
    return found
