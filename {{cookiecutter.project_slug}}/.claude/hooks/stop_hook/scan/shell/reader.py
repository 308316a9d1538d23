"""Read a command line into its simple commands, and a tree of how they are joined.

The reader follows what agents write, and not all of sh or PowerShell. What it
cannot follow becomes a part that may or may not run, and so proves nothing.
"""

from __future__ import annotations

import functools
import posixpath
import re
from typing import NamedTuple, Union

from . import programs, tokens
from .tokens import BRACKETS, OPERATOR, REDIRECT, WORD, Token, Unreadable

MAX_LENGTH = 100_000

# The kinds of Group.
SEQUENCE = "sequence"
SUBSHELL = "subshell"
BACKGROUND = "background"
PIPE = "pipe"
STRICT_PIPE = "strict pipe"  # One under `set -o pipefail`.
AND = "&&"
OR = "||"
MAYBE = "maybe"  # An `if`, a `case`, a loop or a `!`. It proves nothing.

COMPOUNDS = {
    "if": "fi",
    "case": "esac",
    "for": "done",
    "while": "done",
    "until": "done",
}
SEPARATORS = (";", "\n", "then", "elif", "else", "do")
CHANGE_FOLDER = ("cd", "pushd", "popd", "chdir", "set-location", "push-location")
END = Token(OPERATOR, "", False, [])


class Redirect(NamedTuple):
    operator: str
    target: Token


class Command(NamedTuple):
    """A simple command."""

    # Its place among the line's commands.
    position: int
    words: list[Token]
    redirects: list[Redirect]
    # Its words, then those of each command that it wraps. See programs.layers.
    layers: list[list[str]]
    # Where it runs: absolute, or relative to where the line began. None if unknown.
    folder: str | None
    # The operator after it. Empty at the end of a line or of brackets.
    operator: str

    @property
    def program(self) -> str:
        return programs.name(self.layers[0][0])


class Group(NamedTuple):
    kind: str
    parts: list[Node]


Node = Union[Command, Group]


class Line(NamedTuple):
    # In the order in which they would start.
    commands: list[Command]
    tree: Node
    # The text without comments, with single spaces, and with "" for what is quoted.
    masked: str


class Settings(NamedTuple):
    """What a command can change for those after it."""

    folder: str | None = "."
    pipefail: bool = False
    # In a container, an absolute path says nothing about the project's folders.
    in_container: bool = False

    def merge(self, other: Settings) -> Settings:
        """What is known when either of the two may hold."""
        folder = self.folder if self.folder == other.folder else None
        return self._replace(folder=folder, pipefail=self.pipefail and other.pipefail)


@functools.lru_cache(maxsize=256)
def read(text: str, dialect: str = "sh") -> Line | None:
    """None if the line is too long, too deeply nested or not well formed."""
    if len(text) > MAX_LENGTH:
        return None
    reader = Reader(dialect, Settings(), [], 0)
    try:
        tree, masked = reader.read(text)
    except Unreadable:
        return None
    masked = re.sub("\0+", '""', re.sub(" +", " ", masked)).rstrip()
    return Line(reader.commands, tree, masked)


def locate(folder: str | None, path: str) -> str | None:
    """A path as seen from a folder. A Windows drive is spelt as Git Bash does."""
    path = path.replace("\\", "/")
    path = re.sub("^([A-Za-z]):", lambda drive: "/" + drive[1].lower(), path)
    if path.startswith(("~", "-")) or "$" in path:
        return None
    if folder is None and not path.startswith("/"):
        return None
    place = posixpath.normpath(posixpath.join(folder or "", path))
    return place if len(place) <= 4096 else None


class Reader:
    """Turns the tokens of one shell or subshell into a tree."""

    def __init__(
        self, dialect: str, settings: Settings, commands: list[Command], depth: int
    ) -> None:
        self.dialect = dialect
        self.settings = settings
        self.commands = commands
        self.depth = depth
        self.unread: list[Token] = []  # The next token is the last.

    def read(self, text: str) -> tuple[Node, str]:
        syntax = tokens.SH if self.dialect == "sh" else tokens.POWERSHELL
        scanner = tokens.Scanner(text, syntax, self.depth)
        self.unread = scanner.tokens()[::-1]
        return self._sequence(SEQUENCE), "".join(scanner.masked)

    def _peek(self) -> Token:
        return self.unread[-1] if self.unread else END

    def _next_is(self, *texts: str) -> bool:
        return self._peek().text in texts and not self._peek().quoted

    def _accept(self, *texts: str) -> str:
        return self.unread.pop().text if self.unread and self._next_is(*texts) else ""

    def _skip(self, *texts: str) -> None:
        while self._accept(*texts):
            pass

    def _sequence(self, kind: str, closer: str = "") -> Group:
        self.depth += 1
        if self.depth > tokens.MAX_DEPTH:
            raise Unreadable
        certain = self.settings
        parts: list[Node] = []
        while self.unread and not self._next_is(closer):
            if not self._accept(*SEPARATORS):
                parts.append(self._chain())
            if kind == MAYBE:
                self.settings = certain = certain.merge(self.settings)
        if self._accept(closer) != closer:
            raise Unreadable
        self.depth -= 1
        return Group(kind, parts)

    def _chain(self) -> Group:
        """Pipelines that are joined by && and ||."""
        before = self.settings
        parts = [self._pipeline()]
        certain = self.settings
        while operator := self._accept(AND, OR):
            if operator == OR:
                self.settings = certain
            parts.append(Group(operator, [self._pipeline()]))
            certain = certain.merge(self.settings)
            if operator == OR:
                self.settings = certain
        if self._accept("&"):
            self.settings = before
            return Group(BACKGROUND, parts)
        self.settings = certain
        return Group(SEQUENCE, parts)

    def _pipeline(self) -> Node:
        before = self.settings
        self._skip("\n", "time")
        is_negated = self._accept("!")
        parts = [self._part()]
        while self._accept("|", "|&"):
            self._skip("\n")
            self.settings = before
            parts.append(self._part())
            self.settings = before
        pipe = Group(STRICT_PIPE if before.pipefail else PIPE, parts)
        node = pipe if len(parts) > 1 else parts[0]
        return Group(MAYBE, [node]) if is_negated else node

    def _part(self) -> Node:
        if self.dialect != "sh":
            self._accept("&")  # In front of a command, this is PowerShell's "call".
            return self._simple()
        if self._accept("{"):
            node = self._sequence(SEQUENCE, "}")
        elif keyword := self._accept(*COMPOUNDS):
            node = self._sequence(MAYBE, COMPOUNDS[keyword])
        elif self._next_is(BRACKETS) and self._peek().inner:
            node = self._nested(self.unread.pop().inner[0])
        else:
            return self._simple()
        if self._peek().kind != OPERATOR and not self._next_is("}"):
            # Its redirects become a command of their own, with no say in the status.
            self._simple()
        return node

    def _simple(self) -> Node:
        words: list[Token] = []
        redirects: list[Redirect] = []
        parts: list[Node] = []
        while self._peek().kind != OPERATOR:
            token = self.unread.pop()
            if token.kind == REDIRECT and self._peek().kind == WORD:
                redirects.append(Redirect(token.text, self._peek()))
                token = self.unread.pop()
            elif token.kind == WORD:
                words.append(token)
            parts += map(self._nested, token.inner)
        layers = programs.layers([word.text for word in words])
        folder, operator = self.settings.folder, self._peek().text
        command = Command(
            len(self.commands), words, redirects, layers, folder, operator
        )
        self.commands.append(command)
        self.settings = _settings_after(command, self.settings)
        return Group(SEQUENCE, [*parts, self._script(command) or command])

    def _nested(self, inner: list[Token]) -> Group:
        reader = Reader(self.dialect, self.settings, self.commands, self.depth)
        reader.unread = inner[::-1]
        # PowerShell's brackets are also the branches of its `if`.
        kind = SUBSHELL if self.dialect == "sh" else MAYBE
        return Group(kind, [reader._sequence(SEQUENCE)])

    def _script(self, command: Command) -> Group | None:
        """The command line inside a command such as `bash -c`."""
        words = command.layers[-1]
        text = programs.script(words)
        if text is None:
            return None
        program = programs.name(words[0])
        dialect = "sh" if program in (*programs.SHELLS, "eval") else "powershell"
        in_container = any(x[0] in programs.CONTAINERS for x in command.layers)
        settings = Settings(self.settings.folder, "pipefail" in words, in_container)
        tree, _ = Reader(dialect, settings, self.commands, self.depth).read(text)
        return Group(SEQUENCE if program == "eval" else SUBSHELL, [tree])


def _settings_after(command: Command, settings: Settings) -> Settings:
    words = command.layers[0]
    if command.program in CHANGE_FOLDER:
        paths = [word for word in words[1:] if not word.startswith("-")]
        if not paths or (settings.in_container and paths[-1].startswith("/")):
            return settings._replace(folder=None)
        return settings._replace(folder=locate(settings.folder, paths[-1]))
    if command.program == "set" and "pipefail" in words:
        switch = words[words.index("pipefail") - 1]
        return settings._replace(pipefail=bool(re.fullmatch(r"-[a-z]*o", switch)))
    return settings
