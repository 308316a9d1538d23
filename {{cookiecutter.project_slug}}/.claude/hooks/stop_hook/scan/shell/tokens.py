"""Split a command line of sh or PowerShell into words and operators."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_DEPTH = 40

WORD, OPERATOR, REDIRECT, DOCUMENT = "word", "operator", "redirect", "document"
# These stand in a word for commands in brackets, whose output is not known.
BRACKETS, SUBSTITUTION = "()", "$(...)"
CLOSERS = {"(": ")", "{": "}", "`": "`"}


class Unreadable(Exception):
    """A command line is nested too deeply, or a quote or bracket is not closed."""


class Token(NamedTuple):
    kind: str
    # A word's text has lost its quotes and escapes.
    text: str
    quoted: bool
    # The tokens of each command line that stands inside the word.
    inner: list[list[Token]]


class Syntax(NamedTuple):
    """The regexes for the pieces of a word, outside and inside quotes."""

    word: str
    string: str
    continuation: str


SH = Syntax(
    word=r"""(?P<literal>'[^']*'|\$'(?:[^'\\]|\\.)*(?:'|\\?\Z))|(?P<quote>")"""
    r"|(?P<escape>\\.?)|(?P<open>[$<>]?\(|`)"
    r"""|(?P<plain>[^ \t\r\n'"\\$`;&|<>()]+|\$\{[^{}()'"`\n]*\}|\$)""",
    string=r'(?P<escape>\\["\\$`\n])|(?P<open>\$\(|`)|(?P<plain>[^"\\$`]+|[\\$])',
    continuation=r"\\\r?\n",
)
SH_DOCUMENT = r"(?P<escape>\\.)|(?P<open>\$\(|`)|(?P<plain>[^\\$`]+|[\\$])"
POWERSHELL = Syntax(
    word=r"""(?P<literal>'[^']*'|@(['"])\r?\n.*?(?:\n\2@|\Z))|(?P<quote>")"""
    r"|(?P<escape>`.?)|(?P<open>[$@]?\(|\{)"
    r"""|(?P<plain>[^ \t\r\n'"$@`;&|<>(){}]+|\$\{[^{}\n]*\}|[$@])""",
    string=r'(?P<escape>`.?)|(?P<open>\$\()|(?P<plain>[^"$`]+|\$)',
    continuation=r"`\r?\n",
)
BETWEEN_WORDS = (
    r"(?P<comment>#[^\n]*|<#.*?(?:#>|\Z))"
    r"|(?P<document><<-?[ \t]*(?P<tag>'[^'\n]*'|\"[^\"\n]*\"|\\?[A-Za-z_][\w.-]*))"
    r"|(?P<redirect>(?:\d?|[&*])(?:<<<?|>[>|&]?|<[&>]?)(?!\())"
    r"|(?P<operator>&&|\|[|&]?|[;&\n])"
)


class Scanner:
    """Reads one text from start to end."""

    def __init__(self, text: str, syntax: Syntax, depth: int = 0) -> None:
        self.text = text
        self.syntax = syntax
        self.depth = depth
        self.at = 0
        # What has been read, without comments and with a NUL for quoted text.
        self.masked: list[str] = []
        # The tags of the here-documents that begin on the next line.
        self.tags: list[Token] = []

    def tokens(self, closer: str = "") -> list[Token]:
        """Read up to a closing bracket, or else to the end."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable
        found: list[Token] = []
        while self._skip_blanks() and self.text[self.at] != closer:
            found.append(self._between_words() or self._word(closer))
        self._close(closer)
        self.masked.append(closer)
        self.depth -= 1
        return found

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def _close(self, closer: str) -> None:
        if not self.text.startswith(closer, self.at):
            raise Unreadable
        self.at += len(closer)

    def _skip_blanks(self) -> bool:
        """Move to the next token. False if there is none."""
        while self._take(r"[ \t\r]+|" + self.syntax.continuation):
            self.masked.append(" ")
        return self.at < len(self.text)

    def _between_words(self) -> Token | None:
        match = self._take(BETWEEN_WORDS)
        if not match:
            return None
        if match.lastgroup == "comment":
            return Token(OPERATOR, "\n", False, [])
        self.masked.append(match[0])
        if match["tag"]:
            tag = match["tag"].strip("'\"\\")
            self.tags.append(Token(DOCUMENT, tag, tag != match["tag"], []))
            return self.tags[-1]
        if match[0] == "\n":
            self._read_documents()
        return Token(str(match.lastgroup), match[0], False, [])

    def _word(self, closer: str) -> Token:
        start = self.at
        word = self._pieces(self.syntax.word, closer)
        if self.at > start:
            return word
        self._close(")")  # A pattern of `case` ends with a lone bracket.
        self.masked.append(")")
        return Token(OPERATOR, ";", False, [])

    def _pieces(self, pattern: str, closer: str = "") -> Token:
        """Read a word, or the inside of a quoted string or a here-document."""
        pieces: list[Token] = []
        while not (closer and self.text.startswith(closer, self.at)):
            match = self._take(pattern)
            if not match:
                break
            pieces.append(self._piece(match, in_quotes=pattern != self.syntax.word))
        text = "".join(piece.text for piece in pieces)
        inner = [tokens for piece in pieces for tokens in piece.inner]
        return Token(WORD, text, any(piece.quoted for piece in pieces), inner)

    def _piece(self, match: re.Match[str], in_quotes: bool) -> Token:
        kind, text = match.lastgroup, match[0]
        if kind == "open":
            self.masked.append(text)
            inner = self.tokens(CLOSERS[text[-1]])
            return Token(
                WORD, BRACKETS if text == "(" else SUBSTITUTION, False, [inner]
            )
        if kind == "quote":
            self.masked.append("\0")
            string = self._pieces(self.syntax.string)
            self._close('"')
            self.masked.append("\0")
            return string._replace(quoted=True)
        if kind == "literal":
            self.masked.append("\0")
            return Token(WORD, text.lstrip("$")[1:-1], True, [])
        self.masked.append("\0" if in_quotes else text.replace("\\\n", " "))
        if kind == "escape":
            return Token(WORD, text[1:].strip("\n"), True, [])
        return Token(WORD, text, False, [])

    def _read_documents(self) -> None:
        for tag in self.tags:
            # Inside $( ), the closing bracket may follow the tag on its line.
            end = rf"(?m:^\t*{re.escape(tag.text)}\r?(?=$|\)))"
            match = self._take(f"(.*?){end}\n?")
            if not match:
                raise Unreadable
            body = Scanner(match[1], SH, self.depth)
            if not tag.quoted:
                tag.inner.extend(body._pieces(SH_DOCUMENT).inner)
            self.masked += ["\0", *body.masked, "\0\n"]
        self.tags = []
