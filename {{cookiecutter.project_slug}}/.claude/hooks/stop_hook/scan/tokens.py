"""Reads code as the tokens that its language's formatters leave alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import languages
from .styles import EXACT, FREE, Style
from .text import Text

STRING = "'"  # Starts the text of each string's token.
BREAK = "\n"  # Starts that of a line break, which the next line's indentation follows.
QUOTED = r"""(?s)('''|\"""|['"])(.*)\1|(?:'''|\"""|['"])?(.*?)(?:'''|\"""|['"])?"""
PREFIXES = ("b", "f", "r", "u", "br", "rb", "fr", "rf")
# The Python statements that have a block after their colon.
COMPOUND = "async class def elif else except finally for if try while with"


class Token(NamedTuple):
    offset: int
    text: str


def comments(text: Text) -> list[Token]:
    """The words and signs in its comments."""
    word = re.compile(r"\w+|[^\s#/*]")
    return [
        Token(match.start(), match[0])
        for span in text.spans
        if span.is_comment
        for match in word.finditer(text.text, span.start, span.end)
    ]


def code(text: Text) -> list[Token]:
    """Its other tokens. Line breaks and indentation are among them if they count."""
    style = languages.style(text.language)
    tokens = list(_read(text, style))
    if style.indent == FREE and style.wraps:
        tokens = _without_breaks(tokens, style)
    else:
        tokens = list(_statements(tokens, style))
    if style.python_strings:
        tokens = list(_joined_strings(tokens))
    return tokens


def _read(text: Text, style: Style) -> Iterator[Token]:
    # A backslash at the end of a line makes that no break at all.
    regex = re.compile(rf"\\\n|(\n[ \t]*|(?:(?!\\\n)(?:{style.token})))")
    yield Token(-1, BREAK + re.split(r"[^ \t]", text.lines[0], maxsplit=1)[0])
    at = 0
    for start, end, is_comment in [*text.spans, (len(text.text), 0, True)]:
        for match in regex.finditer(text.text, at, start):
            if match[1]:
                yield Token(match.start(), _number(match[1], style))
        if not is_comment:
            yield Token(start, STRING + _string(text.text[start:end], style))
        at = end
    yield Token(len(text.text), BREAK)


def _number(token: str, style: Style) -> str:
    """Formatters that wrap lines also respell numbers, as in `0XFF` and `.50`."""
    if not style.wraps or token[0] not in "0123456789.":
        return token
    if re.fullmatch(r"(?a)(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?", token):
        return repr(float(token))
    return token.lower()


def _string(literal: str, style: Style) -> str:
    """A string, or a part of one, without the quotes if either kind would do."""
    if not style.requotes or not re.fullmatch(style.requotes, literal):
        return literal
    match = re.fullmatch(QUOTED, literal)
    assert match
    body = match[2] if match[1] else match[3]
    return re.sub(r"\\(?:x..|u.{4}|U.{8}|N{[\w -]*}|.)", _escape, body)


def _escape(match: re.Match[str]) -> str:
    escape = match[0]
    if escape[1] in "'\"":
        return escape[1]
    return escape[:2] + escape[2:].lower()


def _without_breaks(tokens: list[Token], style: Style) -> list[Token]:
    """Drop line breaks, but for those that end a directive or a bare `return`."""
    kept = []
    in_directive = False
    for token, following in zip(tokens, tokens[1:]):
        if token.text == "return" and following.text[0] in ";}\n":
            kept.append(Token(token.offset, "return;"))
        elif token.text[0] != BREAK:
            kept.append(token)
        else:
            if in_directive:
                kept.append(Token(token.offset, BREAK))
            in_directive = style.has_directives and following.text == "#"
    return kept


def _statements(tokens: list[Token], style: Style) -> Iterator[Token]:
    """Put a break before each statement that gives its level, and one at the end."""
    widths: list[int] = []
    for indent, line in _lines(tokens, style):
        width = len(indent.expandtabs())
        while widths and widths[-1] >= width:
            widths.pop()
        levels = {FREE: "", EXACT: indent}
        level = levels.get(style.indent, " " * len(widths))
        widths.append(width)
        yield Token(line[0].offset, level)
        yield from _split(line, level) if style.wraps else line
        yield Token(line[-1].offset, BREAK)


def _lines(tokens: list[Token], style: Style) -> Iterator[tuple[str, list[Token]]]:
    """The indentation and tokens of each line. A wrapped line counts as one."""
    indent, depth = "", 0
    line: list[Token] = []
    for token in tokens:
        if token.text[0] != BREAK:
            line.append(token)
            depth += _opens(token) if style.wraps else 0
        elif depth <= 0 or token is tokens[-1]:
            if line:
                yield indent, line
            indent, line, depth = token.text[1:], [], 0


def _split(line: list[Token], level: str) -> Iterator[Token]:
    """Give each statement of `if a: b; c` a line of its own, as a formatter would."""
    awaits_block = line[0].text in COMPOUND.split()
    depth = 0
    for token in line:
        depth += _opens(token)
        opens_block = awaits_block and depth == 0 and token.text == ":"
        if token.text != ";":
            yield token
        if opens_block:
            awaits_block, level = False, level + " "
        if (opens_block or token.text == ";") and token is not line[-1]:
            yield from (Token(token.offset, BREAK), Token(token.offset, level))


def _opens(token: Token) -> int:
    return {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}.get(token.text, 0)


def _joined_strings(tokens: list[Token]) -> Iterator[Token]:
    """Join Python's adjacent strings, and drop the spacing in its docstrings."""
    previous = ""
    run: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], Token(0, "")]):
        is_prefix = following.text.startswith(STRING) and token.text.lower() in PREFIXES
        if is_prefix or token.text.startswith(STRING):
            run.append(token)
            continue
        if run:
            stands_alone = not previous.strip(" ") and token.text == BREAK
            yield _joined(run, stands_alone)
            run = []
        previous = token.text
        yield token


def _joined(run: list[Token], is_docstring: bool) -> Token:
    """One token for strings and their prefixes."""
    body = "".join([text[1:] for _, text in run if text.startswith(STRING)])
    letters = "".join([text for _, text in run if not text.startswith(STRING)])
    # An f-string's fields are tokens of their own, so only `b` and `r` say anything.
    prefix = "".join([letter for letter in "br" if letter in letters.lower()])
    if is_docstring:
        body = " ".join(body.split())
    return Token(run[0].offset, STRING + prefix + STRING + body)
