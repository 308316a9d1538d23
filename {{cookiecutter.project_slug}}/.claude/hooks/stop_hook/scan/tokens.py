"""Reads code as the tokens that its language's formatters leave alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from . import languages
from .languages import EXACT, FREE, Style
from .text import Text

STRING = "'"  # Starts the text of each string's token.
BREAK = "\n"  # Starts that of a line break, which the next line's indentation follows.
QUOTED = r"""(?s)('''|\"""|['"])(.*)\1|(?:'''|\"""|['"])?(.*?)(?:'''|\"""|['"])?"""
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
# The Python statements that have a block after their colon.
COMPOUND = "async class def elif else except finally for if try while with"
# A parenthesis after one of these words is no call.
KEYWORDS = f"{COMPOUND} case default del from import raise range return switch throw"
# Operators, from the loosest to the tightest. Those on one row differ between
# languages or group to the left, so parentheses between them count.
OPERATORS = (
    ",",
    "= => ? : ... if else lambda assert yield",
    "or || ??",
    "and &&",
    "not",
    "in is as instanceof < > <= >= == != === !== | ^ &",
    "<< >> >>>",
    "+ -",
    "* / // % @",
    "** ! ~ await typeof void delete",
    ". ?.",
)
LEVEL = {name: level for level, row in enumerate(OPERATORS) for name in row.split()}
# These bind more tightly in Go than in other languages.
BITWISE = ("<<", ">>", "&", "|", "^")
COMMA, COMPARISON, CALL = LEVEL[","], LEVEL["=="], LEVEL["."]


class Token(NamedTuple):
    offset: int
    text: str


class Group(NamedTuple):
    """A pair of brackets, by their indexes among the tokens."""

    opener: int
    closer: int
    # The tokens between them that are in no inner group.
    inside: list[str]
    is_nested: bool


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
    if style.wraps and style.indent == FREE:
        tokens = list(_without_breaks(tokens, style))
    else:
        tokens = list(_statements(tokens, style))
    if text.language == "python":
        tokens = list(_joined_strings(tokens))
    if style.wraps:
        spare = _spare_punctuation(tokens, style)
        tokens = [token for index, token in enumerate(tokens) if index not in spare]
    return tokens


def _without_breaks(tokens: list[Token], style: Style) -> Iterator[Token]:
    """Where semicolons are optional, a break after `return` stands for one."""
    previous = ""
    for token in tokens:
        if token.text[0] != BREAK:
            yield token
        elif previous == "return" and style.repunctuates:
            yield Token(token.offset, ";")
        previous = token.text


def _read(text: Text, style: Style) -> Iterator[Token]:
    # A backslash at the end of a line makes that no break at all.
    regex = re.compile(rf"\\\n|(\n[ \t]*|{style.token})")
    yield Token(-1, BREAK + re.split(r"[^ \t]", text.lines[0], maxsplit=1)[0])
    at = 0
    for start, end, is_comment in [*text.spans, (len(text.text), 0, True)]:
        for match in regex.finditer(text.text, at, start):
            if match[1]:
                yield Token(match.start(), _number(match[1], style))
        if not is_comment:
            yield Token(start, _string(text, start, end, style))
        at = end
    yield Token(len(text.text), BREAK)


def _number(token: str, style: Style) -> str:
    """Formatters respell numbers, as in `0XFF` and `.50`."""
    if not style.repunctuates or token[0] not in "0123456789.":
        return token
    if re.fullmatch(languages.FLOAT, token):
        return repr(float(token))
    return token.lower()


def _string(text: Text, start: int, end: int, style: Style) -> str:
    """A string, or a part of one, without the quotes if either kind would do."""
    literal = text.text[start:end]
    match = re.fullmatch(QUOTED, literal)
    if not match or not re.fullmatch(style.requotes, literal):
        return STRING + literal
    body = match[2] if match[1] else match[3]
    # Prettier takes the quotes off an object's key.
    is_key = text.text.startswith(":", end) and body.isidentifier()
    if is_key and style.repunctuates and style.indent == FREE:
        return body
    body = re.sub(r"\\[xuU][0-9A-Fa-f]+", lambda escape: escape[0].lower(), body)
    return STRING + re.sub(r"""\\(['"])""", r"\1", body)


def _statements(tokens: list[Token], style: Style) -> Iterator[Token]:
    """Put a token that gives its level before each statement, and a break after it."""
    widths: list[int] = []
    for indent, line in _lines(tokens, style):
        width = len(indent.expandtabs())
        while widths and widths[-1] >= width:
            widths.pop()
        level = {FREE: "", EXACT: indent}.get(style.indent, " " * len(widths))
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
        yield token
        depth += _opens(token)
        opens_block = awaits_block and depth == 0 and token.text == ":"
        if opens_block:
            awaits_block, level = False, level + " "
        if (opens_block or token.text == ";") and token is not line[-1]:
            yield from (Token(token.offset, BREAK), Token(token.offset, level))


def _opens(token: Token) -> int:
    if token.text in OPENERS:
        return 1
    return -1 if token.text in CLOSERS else 0


def _joined_strings(tokens: list[Token]) -> Iterator[Token]:
    """Join Python's adjacent strings and their prefixes, and respace docstrings."""
    for is_string, indexes in groupby(range(len(tokens)), lambda n: _quotes(tokens, n)):
        run = list(indexes)
        if not is_string:
            yield from (tokens[index] for index in run)
            continue
        texts = [tokens[index].text for index in run]
        body = "".join([text[1:] for text in texts if text[0] == STRING])
        is_alone = not (tokens[run[0] - 1].text + tokens[run[-1] + 1].text).strip()
        if is_alone:
            body = " ".join(body.split())
        # An f-string's fields are tokens of their own, so its `f` says nothing.
        letters = set(texts[0].partition(STRING)[0].lower()) - set("fu")
        prefix = "".join(sorted(letters))
        yield Token(tokens[run[0]].offset, STRING + prefix + STRING + body)


def _quotes(tokens: list[Token], index: int) -> bool:
    """Is the token a string, or the prefix of one?"""
    if tokens[index].text.lower() in ("b", "f", "r", "u", "br", "rb", "fr", "rf"):
        index += 1
    return tokens[index].text.startswith(STRING)


def _spare_punctuation(tokens: list[Token], style: Style) -> set[int]:
    """The indexes of the commas, semicolons and parentheses that make no difference."""
    texts = [*_unambiguous(tokens), "", ""]  # Each bracket needs two neighbours.
    spare = set()
    if style.repunctuates:
        spare = {index for index in range(len(tokens)) if _is_spare_end(texts, index)}
    for group in _groups(texts):
        if _has_spare_comma(group, texts):
            spare.add(group.closer - 1)
            group.inside.pop()
        if style.repunctuates and _is_redundant(group, texts):
            spare.update((group.opener, group.closer))
        # In `if (ok);` the semicolon is the whole body. A `do` loop ends like that.
        two_before = texts[group.opener - 2], texts[group.opener - 1]
        if two_before[1] in ("if", "for", "while") and two_before != ("}", "while"):
            spare.discard(group.closer + 1)
    return spare


def _is_spare_end(texts: list[str], index: int) -> bool:
    """Is it a semicolon, other than one that parts `return` from what follows?"""
    if texts[index] != ";":
        return False
    return texts[index - 1] != "return" or texts[index + 1] == "}"


def _unambiguous(tokens: list[Token]) -> Iterator[str]:
    """Each token's text, respelt where it only looks like a keyword or an operator."""
    previous, in_loop = "", False
    for _, text in tokens:
        if previous in (".", "?.") and text.isidentifier():
            text = "name"  # As in `promise.catch(...)`.
        elif in_loop and text in ("in", "of", ";"):
            in_loop = False
            text = ";" if text == ";" else "from"  # `for x in xs` compares nothing.
        in_loop = in_loop or text == "for"
        previous = text
        yield text


def _groups(texts: list[str]) -> Iterator[Group]:
    stack = [Group(0, 0, [], False)]
    for index, text in enumerate(texts):
        if text in CLOSERS and len(stack) > 1:
            yield stack.pop()._replace(closer=index)
            continue
        stack[-1].inside.append(text)
        if text in OPENERS:
            stack.append(Group(index, index, [], len(stack) > 1))


def _has_spare_comma(group: Group, texts: list[str]) -> bool:
    """Does it end in a comma, other than the one that makes `(x,)` a tuple?"""
    if texts[group.closer - 1] != ",":
        return False
    if texts[group.opener] != "(" or group.inside.count(",") > 1:
        return True
    before, after = texts[group.opener - 1], texts[group.closer + 1]
    return _ends_value(before) or before in ("import", "with") or after == "=>"


def _is_redundant(group: Group, texts: list[str]) -> bool:
    """Is it a pair of parentheses without which the code would mean the same?"""
    before, after = texts[group.opener - 1], texts[group.closer + 1]
    if texts[group.opener] != "(":
        return False
    if not group.inside:
        return texts[group.opener - 2] in ("class", "new")
    if _ends_value(before):
        return False
    inner = min([LEVEL.get(text, CALL) for text in group.inside])
    if inner == COMMA and before != "for" and group.is_nested:
        return False
    return _binds_tighter(inner, before, after)


def _binds_tighter(inner: int, before: str, after: str) -> bool:
    """Does an expression hold together between these two tokens?"""
    if inner == COMMA:
        # A tuple needs no parentheses where it is all of one side of a statement.
        neighbours = ({before} - {"=", "yield"}) | ({after} - {"=", ":"})
        return neighbours.isdisjoint([*LEVEL, *OPENERS])
    if inner < CALL and (before in BITWISE or after in BITWISE):
        return False
    left = LEVEL.get(before, COMMA)
    right = CALL if after in ("(", "[") else LEVEL.get(after, COMMA)
    if inner == left >= COMPARISON or inner == right == COMPARISON:
        return False
    return inner >= max(left, right)


def _ends_value(text: str) -> bool:
    """Would a parenthesis after this token be a call?"""
    if text in LEVEL or text in KEYWORDS.split():
        return False
    return text in CLOSERS or text.startswith(STRING) or text.isidentifier()
