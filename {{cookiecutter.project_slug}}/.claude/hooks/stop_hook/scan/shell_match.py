"""Whether a command that ran is the one that an entry asks for."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from . import shell, shell_programs
from .shell import Command

# Turns a path, as the command sees it, into one that is relative to the project.
Place = Callable[[str], "str | None"]

# Options with which a program does not do its work.
IDLE = (
    *("--help", "-h", "--version", "-V", "--dry-run", "--collect-only", "--co"),
    *("--list", "--listTests", "--no-run", "--showConfig", "--init", "--fixtures"),
)
GRADLE_IDLE = ("-m", "-x test", "-x check")
MAVEN_IDLE = ("-DskipTests", "-Dmaven.test.skip")
IDLE_FOR = {
    "ctest": ("-N", "--show-only"),
    "go": ("-list", "-c", "-n"),
    "gradle": GRADLE_IDLE,
    "gradlew": GRADLE_IDLE,
    "make": ("-n", "--just-print", "-q", "-t", "-i", "--ignore-errors"),
    "mvn": MAVEN_IDLE,
    "mvnw": MAVEN_IDLE,
    "sh": ("-n",),
    "bash": ("-n",),
}
# Here the same letters mean something else: "verbose" and "host".
NOT_IDLE_FOR = {"ctest": "-V", "mvn": "-V", "mvnw": "-V", "psql": "-h", "mysql": "-h"}
# The first argument of these says what they do, and the rest are its own.
WITH_SUBCOMMAND = ("npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "dotnet", "uv")


def is_idle(words: list[str], asked: list[str]) -> bool:
    """Does an option, other than those asked for, keep it from doing its work?"""
    program = shell_programs.name(words[0])
    given = " ".join([*words, ""]).replace("=", " ")
    return any(
        f" {option} " in given
        for option in (*IDLE, *IDLE_FOR.get(program, ()))
        if option not in asked and option != NOT_IDLE_FOR.get(program)
    )


def is_run_of(wanted: Command, command: Command, place: Place) -> bool:
    asked = wanted.layers[0]
    variables = {word.text for word in wanted.words[: -len(asked)]}
    if not variables <= {word.text for word in command.words}:
        return False
    return any(
        _same_program(wanted, words[0], place, is_wrapped=depth > 0)
        and _has_arguments(asked, words)
        and not is_idle(words, asked)
        and not is_idle(command.layers[-1], asked)
        for depth, words in enumerate(command.layers)
    )


def _same_program(wanted: Command, word: str, place: Place, is_wrapped: bool) -> bool:
    asked = wanted.layers[0][0]
    if shell_programs.name(word) != wanted.program:
        return False
    if "/" not in asked:
        return True
    word = word.replace("\\", "/")
    # `./test` is a file. `test` is not, unless as in `sh test`.
    if "/" not in word and not is_wrapped:
        return False
    asked, word = posixpath.dirname(asked), posixpath.dirname(word)
    if posixpath.normpath(asked) == posixpath.normpath(word):
        return True
    return place(word) == shell.locate(wanted.folder or ".", asked)


def _has_arguments(asked: list[str], words: list[str]) -> bool:
    """They may come in any order, and others may be added."""
    needed, given = _arguments(asked), _arguments(words)
    for argument in needed:
        # A path is also met by one that lies below it.
        if not any(f"{word}/".startswith(f"{argument}/") for word in given):
            return False
    if needed and shell_programs.name(words[0]) in WITH_SUBCOMMAND:
        return _is_subcommand(needed[0], given)
    return True


def _is_subcommand(first: str, given: list[str]) -> bool:
    """`npm install test` is no `npm test`: only options and their values may lead."""
    if first.startswith("-") or first not in given:
        return True
    leading = ["", *given[: given.index(first)]]
    return all(
        word.startswith(("-", "+")) or previous.startswith("-")
        for previous, word in zip(leading, leading[1:])
    )


def _arguments(words: list[str]) -> list[str]:
    """A command's arguments, with one spelling for each."""
    found: list[str] = []
    for word in words[1:]:
        found += word.split("=", 1) if word.startswith("--") else [word]
    found = [posixpath.normpath(word.replace("\\", "/")) for word in found]
    if shell_programs.name(words[0]) in ("npm", "pnpm", "yarn"):
        found = ["test" if word == "t" else word for word in found]
        return [word for word in found if word not in ("run", "run-script")]
    return found
