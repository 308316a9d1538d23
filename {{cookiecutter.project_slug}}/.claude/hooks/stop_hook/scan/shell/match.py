"""Whether a command that ran is the one that an entry asks for."""

from __future__ import annotations

import posixpath

from . import programs, reader
from .reader import Command

# Options with which a program does not do its work.
IDLE = (
    *("--help", "-h", "--version", "-V", "--dry-run", "--collect-only", "--co"),
    *("--list", "--listTests", "--no-run", "--showConfig", "--init", "--fixtures"),
)
IDLE_FOR = {
    **dict.fromkeys(("sh", "bash"), ("-n",)),
    "ctest": ("-N", "--show-only"),
    "go": ("-list", "-c", "-n"),
    "gradle": ("-m", "-x test", "-x check"),
    "make": ("-n", "--just-print", "-q", "-t", "-i", "--ignore-errors"),
    "mvn": ("-DskipTests", "-Dmaven.test.skip"),
    "xcodebuild": ("-list", "-version", "-showBuildSettings"),
}
# Here the same letters mean something else: "verbose" and "host".
NOT_IDLE_FOR = {"ctest": "-V", "mvn": "-V", "psql": "-h", "mysql": "-h"}
# The first argument of these says what they do, and the rest are its own.
WITH_SUBCOMMAND = ("npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "dotnet", "uv")


def is_idle(words: list[str], asked: list[str]) -> bool:
    """Does an option, other than those asked for, keep it from doing its work?"""
    program = programs.usual_name(words[0])
    options = (*IDLE, *IDLE_FOR.get(program, ()))
    if program == "mvn" and asked[-1:] == ["compile"]:
        options = IDLE  # That phase has no tests to skip.
    return any(
        _has_option(words, option) and not _has_option(asked, option)
        for option in options
        if option != NOT_IDLE_FOR.get(program)
    )


def _has_option(words: list[str], option: str) -> bool:
    return f" {option} " in " ".join([*words, ""]).replace("=", " ")


def is_run_of(wanted: Command, command: Command, root: str) -> bool:
    """`root` is the project's absolute path."""
    asked = wanted.layers[0]
    variables = {word.text for word in wanted.words[: -len(asked)]}
    if not variables <= {word.text for word in command.words}:
        return False
    return any(
        _same_program(asked[0], words[0], command, root)
        and _has_arguments(asked, words)
        and not is_idle(words, asked)
        for words in command.layers
    )


def _same_program(asked: str, word: str, command: Command, root: str) -> bool:
    if programs.usual_name(word).split()[:1] != programs.usual_name(asked).split()[:1]:
        return False
    if "/" not in asked:
        return True
    word = word.replace("\\", "/")
    # `./test` is a file. `test` is not, unless as in `sh test`.
    if "/" not in word and word == command.layers[0][0]:
        return False
    folder, given = posixpath.dirname(asked), posixpath.dirname(word)
    meant = (
        reader.locate(".", folder),
        reader.locate(reader.locate("/", root), folder),
    )
    seen = (reader.locate(".", given), reader.locate(command.folder, given))
    return folder == given or any(place in meant for place in seen if place)


def _has_arguments(asked: list[str], words: list[str]) -> bool:
    """They may come in any order, and others may be added."""
    needed, given = _arguments(asked), _arguments(words)
    if programs.usual_name(words[0]) == "gradle":
        given += _module_tasks(given)
    for argument in needed:
        # A path is also met by one that lies below it.
        if not any(f"{word}/".startswith(f"{argument}/") for word in given):
            return False
    if needed and programs.name(words[0]) in WITH_SUBCOMMAND:
        return _is_subcommand(needed[0], given)
    return True


def _module_tasks(given: list[str]) -> list[str]:
    """Gradle's `:app:test` runs `test` in one module, unless it is excluded."""
    return [
        word.rpartition(":")[2]
        for previous, word in zip(["", *given], given)
        if ":" in word and previous not in ("-x", "--exclude-task")
    ]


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
    found = programs.usual_name(words[0]).split()[1:]
    for word in words[1:]:
        found += word.split("=", 1) if word.startswith("--") else [word]
    found = [posixpath.normpath(word.replace("\\", "/")) for word in found]
    if programs.name(words[0]) in ("npm", "pnpm", "yarn"):
        found = ["test" if word == "t" else word for word in found]
        return [word for word in found if word not in ("run", "run-script")]
    return found
