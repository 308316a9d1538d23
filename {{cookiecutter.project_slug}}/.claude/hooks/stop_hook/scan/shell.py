"""Read a command line into its simple commands, and a tree of how they are joined.

The reader follows what agents write, and not all of sh or PowerShell. What it
cannot follow becomes a part that may or may not run, and so proves nothing.
"""

from __future__ import annotations

import functools
import posixpath
import re
from typing import NamedTuple, Union

from . import shell_programs, shell_tokens
from .shell_tokens import BRACKETS, OPERATOR, REDIRECT, Token, TooComplex

MAX_LENGTH = 100_000

# The kinds of Group.
SEQUENCE = "sequence"
SUBSHELL = "subshell"
BACKGROUND = "background"
PIPE = "pipe"
STRICT_PIPE = "strict pipe"  # One under `set -o pipefail`.
NOT = "!"
AND = "&&"
OR = "||"
MAYBE = "maybe"  # A branch, a loop's body or a function's.
OPAQUE = "opaque"  # Its exit status says nothing about its parts.

COMPOUNDS = {
    "if": "fi",
    "case": "esac",
    "for": "done",
    "while": "done",
    "until": "done",
}
BRANCHES = ("then", "elif", "else", "do")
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
    # Its words, then those of each command that it wraps. See shell_programs.layers.
    layers: list[list[str]]
    # Where it runs: absolute, or relative to where the line began. None if unknown.
    folder: str | None
    # The operator after it. Empty at the end of a line or of brackets.
    operator: str

    @property
    def program(self) -> str:
        return shell_programs.name(self.layers[0][0]) if self.layers else ""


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
    """None if the line is beyond the limits of length and nesting."""
    if len(text) > MAX_LENGTH:
        return None
    reader = Reader(dialect, Settings(), [], 0)
    try:
        tree, masked = reader.read(text)
    except TooComplex:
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
        syntax = shell_tokens.SH if self.dialect == "sh" else shell_tokens.POWERSHELL
        scanner = shell_tokens.Scanner(text, syntax, self.depth)
        self.unread = scanner.tokens()[::-1]
        tree = self._sequence()
        if scanner.broken:
            tree = Group(MAYBE, [tree])
        return tree, "".join(scanner.masked)

    def _peek(self) -> Token:
        return self.unread[-1] if self.unread else END

    def _next_is(self, *texts: str) -> bool:
        return self._peek().text in texts and not self._peek().quoted

    def _accept(self, *texts: str) -> str:
        return self.unread.pop().text if self._next_is(*texts) else ""

    def _skip_newlines(self) -> None:
        while self._accept("\n"):
            pass

    def _sequence(self, *closers: str) -> Group:
        self.depth += 1
        if self.depth > shell_tokens.MAX_DEPTH:
            raise TooComplex
        parts: list[Node] = []
        kind = SEQUENCE
        while self.unread and not self._next_is(*closers):
            if self._accept(";", "\n"):
                continue
            if self._peek().kind != OPERATOR or self._next_is("&"):
                parts.append(self._chain())
            else:
                # It ends a pattern of `case`, or else it is a syntax error.
                self.unread.pop()
                kind = MAYBE
        self.depth -= 1
        return Group(kind, parts)

    def _chain(self) -> Group:
        """Pipelines that are joined by && and ||."""
        before = self.settings
        parts = [self._pipeline()]
        certain = self.settings
        while operator := self._accept(AND, OR):
            self._skip_newlines()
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
        negated = False
        while prefix := self._accept("!", "time"):
            negated ^= prefix == "!"
            self._accept("-p")
        parts = [self._part()]
        while self._accept("|", "|&"):
            self._skip_newlines()
            self.settings = before
            parts.append(self._part())
            self.settings = before
        node = parts[0]
        if len(parts) > 1:
            node = Group(STRICT_PIPE if before.pipefail else PIPE, parts)
        return Group(NOT, [node]) if negated else node

    def _part(self) -> Node:
        if self.dialect != "sh":
            self._accept("&")  # In front of a command, this is PowerShell's "call".
            return self._simple()
        if self._accept("{"):
            node = self._sequence("}")
            self._accept("}")
        elif self._next_is(BRACKETS) and self._peek().inner:
            node = self._nested(self.unread.pop().inner[0], SUBSHELL)
        elif self._next_is(*COMPOUNDS):
            node = self._compound(self.unread.pop().text)
        else:
            return self._simple()
        if self._peek().kind == REDIRECT:
            # The redirects are a command of their own, with no say in the status.
            self._simple()
        return node

    def _compound(self, keyword: str) -> Group:
        """An `if`, a `case` or a loop. Only its head is sure to run."""
        closer = COMPOUNDS[keyword]
        body_runs = False
        head: Node
        if keyword in ("for", "case"):
            words, _ = self._words(until="in" if keyword == "case" else "")
            head = Group(SEQUENCE, self._substitutions(words))
            listed = [word for word in words[2:] if "$" not in word.text]
            body_runs = keyword == "for" and bool(listed)
            self._sequence(*BRANCHES, "in", closer)
        else:
            head = self._sequence(*BRANCHES, closer)
        parts: list[Node] = [head]
        certain = self.settings
        while self._accept(*BRANCHES, "in"):
            body = self._sequence(*BRANCHES, closer)
            parts.append(body if body_runs else Group(MAYBE, [body]))
            self.settings = certain = certain.merge(self.settings)
        self._accept(closer)
        return Group(OPAQUE, parts)

    def _words(self, until: str = "") -> tuple[list[Token], list[Redirect]]:
        words: list[Token] = []
        redirects: list[Redirect] = []
        while self._peek().kind != OPERATOR and not self._next_is(until):
            token = self.unread.pop()
            if token.kind != REDIRECT:
                words.append(token)
            elif self._peek().kind != OPERATOR:
                redirects.append(Redirect(token.text, self.unread.pop()))
        return words, redirects

    def _simple(self) -> Node:
        words, redirects = self._words(until="{")
        parts = self._substitutions(words + [item.target for item in redirects])
        layers = shell_programs.layers([word.text for word in words])
        folder, operator = self.settings.folder, self._peek().text
        command = Command(
            len(self.commands), words, redirects, layers, folder, operator
        )
        self.commands.append(command)
        if self._accept("{"):
            return Group(SEQUENCE, [command, self._function_body()])
        self.settings = _settings_after(command, self.settings)
        parts.append(self._script(command) or command)
        return Group(SEQUENCE, parts)

    def _function_body(self) -> Group:
        before = self.settings
        body = self._sequence("}")
        self._accept("}")
        self.settings = before.merge(self.settings)
        return Group(MAYBE, [body])

    def _substitutions(self, words: list[Token]) -> list[Node]:
        # PowerShell's brackets are also the branches of its `if`.
        kind = SUBSHELL if self.dialect == "sh" else MAYBE
        return [self._nested(tokens, kind) for word in words for tokens in word.inner]

    def _nested(self, tokens: list[Token], kind: str) -> Group:
        reader = Reader(self.dialect, self.settings, self.commands, self.depth)
        reader.unread = tokens[::-1]
        return Group(kind, [reader._sequence()])

    def _script(self, command: Command) -> Group | None:
        """The command line inside a command such as `bash -c`."""
        words = command.layers[-1] if command.layers else []
        text = shell_programs.script(words) if words else None
        if text is None:
            return None
        program = shell_programs.name(words[0])
        dialect = "sh" if program in (*shell_programs.SHELLS, "eval") else "powershell"
        programs = {shell_programs.name(layer[0]) for layer in command.layers}
        in_container = not programs.isdisjoint(shell_programs.CONTAINERS)
        settings = Settings(self.settings.folder, "pipefail" in words, in_container)
        tree, _ = Reader(dialect, settings, self.commands, self.depth).read(text)
        return Group(SEQUENCE if program == "eval" else SUBSHELL, [tree])


def _settings_after(command: Command, settings: Settings) -> Settings:
    words = command.layers[0] if command.layers else []
    if command.program in CHANGE_FOLDER:
        paths = [word for word in words[1:] if not word.startswith("-")]
        if not paths or (settings.in_container and paths[-1].startswith("/")):
            return settings._replace(folder=None)
        return settings._replace(folder=locate(settings.folder, paths[-1]))
    if command.program == "set" and "pipefail" in words:
        switch = words[words.index("pipefail") - 1]
        return settings._replace(pipefail=bool(re.fullmatch(r"-[a-z]*o", switch)))
    return settings
