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
    *("chmod", "cp", "mv", "shellcheck", "pkill"),
}
PREFIXES = {"if", "then", "else", "do", "while", "!", "time", "env", "sudo"}
# What, before a command's name or after it, keeps it from running.
DRY_BEFORE = r"\b((un)?install|add|show|i|command -v|sh -n|bash -n) |--with $"
DRY_AFTER = {"--version", "-V", "--help", "-h", "--collect-only", "--co"}
REDIRECT = r"(?<![2&>])>+(?![&>]|\s*/dev/null)"
WRITES = r"\b(tee|rm|mv|cp|patch|format|fmt)\b| -(i|exec|delete|-fix|-write)\b"
# What git does without touching the files' lines.
HARMLESS = {
    *("status", "diff", "log", "show", "add", "commit", "push", "fetch"),
    *("branch", "tag", "mv", "rm", "grep", "blame", "rev-parse", "rev-list"),
    *("ls-files", "ls-tree", "merge-base", "remote", "config", "describe"),
    *("reflog", "shortlog", "worktree", "check-ignore", "diff-tree"),
}
PART = r"((?:[^;&|\n()`]|(?<=[<>])&|&>)*)(&&|\|\||\|&|[;&|\n()`]|\Z)"


class Part:
    """A simple command. `masked` has NULs for what is quoted."""

    def __init__(self, raw: str, masked: str, before: str) -> None:
        self.raw, self.masked = raw, masked
        self.before = before  # The operator before it.
        self.background = False
        self.words = masked.strip("{} \t").split()
        names = (x for x in self.words if x not in PREFIXES and "=" not in x)
        self.program = next(names, "").rpartition("/")[2].strip("\0")

    @property
    def writes(self) -> bool:
        return bool(re.search(f"{REDIRECT}|{WRITES}", self.masked))

    @property
    def only_talks(self) -> bool:
        return self.program in {"", *TALKERS} and not self.writes


def mask(command: str) -> str:
    pieces, done = [], 0
    for start, end, comment in source.spans(command, "shell"):
        filler = " " if comment else "\0"
        pieces += [command[done:start], filler * (end - start)]
        done = end
    return "".join([*pieces, command[done:]]).replace("\\\n", "  ")


def parts(command: str) -> list[Part]:
    found: list[Part] = []
    before, job = "", 0  # Where the commands that a `&` would apply to begin.
    for match in re.finditer(PART, mask(command)):
        start, end = match.span(1)
        if match[1].strip():
            found.append(Part(command[start:end], match[1], before))
            before = match[2]
        if match[2] in ("&", ";", "\n"):
            for step in found[job:]:
                step.background = match[2] == "&"
            job = len(found)
    return found


def denies(entry: Entry, command: str) -> bool:
    bare = re.sub("\0+", '""', re.sub("[ \t]+", " ", mask(command)))
    rules = patterns.candidates(entry, "deny-command", literals.fold(bare))
    with patterns.limit(len(bare)):
        return any(patterns.regex(rule).search(bare) for rule in rules)


def runs(command: str, wanted: str) -> tuple[bool, bool]:
    """Does the command run `wanted`? And did whatever it wrote come first?"""
    steps, wanted_steps = parts(command), parts(wanted)
    done = end = 0
    for count, step in enumerate(steps if wanted_steps else [], 1):
        if _is(step, wanted_steps[done]):
            done = (done + 1) % len(wanted_steps)
            end = end if done else count
    earlier, later = steps[: end - 1], steps[end:]
    acted = not all(step.only_talks for step in earlier)
    settled = all(x.only_talks or (acted and not x.writes) for x in later)
    return bool(end), settled


def _is(step: Part, wanted: Part) -> bool:
    if step.before == "||" != wanted.before or step.background:
        return False
    if step.program in TALKERS and step.program != wanted.program:
        return False
    if DRY_AFTER & set(step.words) - set(wanted.words):
        return False
    text = r"\s+".join(map(re.escape, wanted.raw.split()))
    for match in re.finditer(rf"(?<![\w=-]){text}(?![\w.:-])", step.raw):
        start = match.start()
        dry = re.search(DRY_BEFORE, step.masked[:start])
        if step.masked[start] == step.raw[start] and not dry:
            return True
    return False


def words(command: str) -> list[str]:
    """Roughly, a command's words without their quotes."""
    word = r"""'([^'\n]*)'|"([^"\n]*)"|([^\s'"<>;&|()]+)"""
    found = re.findall(word, command)
    return list(dict.fromkeys(filter(None, map("".join, found))))


def git_words(commands: list[str]) -> list[str] | None:
    """The words of the git commands that could bring lines into files.

    None if no git command is to be seen.
    """
    steps = [x for text in commands for x in parts(text) if x.program == "git"]
    found = []
    for step in steps:
        options = r" -[cC] \S+| --?[\w=-]+"
        rest = re.sub(options, "", step.masked.partition("git")[2]).split()
        copies = rest[:1] == ["show"] and re.search(REDIRECT, step.masked)
        if copies or (rest and rest[0] not in HARMLESS):
            found += words(step.raw)[1:]
    return found if steps else None
