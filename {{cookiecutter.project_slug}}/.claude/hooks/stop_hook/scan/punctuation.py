"""Drops the parentheses, commas and semicolons that make no difference."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .styles import Style
from .tokens import STRING, Token

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
# A parenthesis after one of these words is no call.
KEYWORDS = (
    "async case default del do elif else except extends for from if import of "
    "raise range return switch throw while with yield"
)
# How tightly tokens bind. A style's operators count up from LOOSEST.
COMMA, LOOSEST, CALL = 0, 1, 99
# Either grouping of `a && b && c` means the same, unlike those of `a - b - c`.
ASSOCIATIVE = ("&&", "||", "??", "and", "or")
EDGE = Token(-1, "")


class Group(NamedTuple):
    """A pair of brackets, by their indexes among the tokens."""

    opener: int
    closer: int
    # The tokens between them that are in no inner group.
    inside: list[str]
    # It is in some other pair.
    is_nested: bool


def essential(tokens: list[Token], style: Style) -> list[Token]:
    """The tokens without the punctuation that a formatter may add or remove."""
    if not style.wraps:
        return tokens
    tokens = [EDGE, EDGE, *tokens, EDGE, EDGE]
    texts = list(_unambiguous(tokens))
    binding = {
        operator: level
        for level, row in enumerate(style.operators, LOOSEST)
        for operator in row.split()
    }
    loose = set()
    if style.semicolons:
        loose = {index for index, text in enumerate(texts) if text == ";"}
    for group in _groups(texts):
        if _has_spare_comma(group, texts, style, binding):
            loose.add(group.closer - 1)
            group.inside.pop()
        if binding and _is_redundant(group, texts, binding):
            loose.update((group.opener, group.closer))
        if _has_empty_body(group, texts):
            loose.discard(group.closer + 1)
    if style.unquotes_keys:
        tokens = _unquote_keys(tokens, texts)
    return [token for n, token in enumerate(tokens) if n not in loose][2:-2]


def _unambiguous(tokens: list[Token]) -> Iterator[str]:
    """Each token's text, respelt where it only looks like a keyword or an operator."""
    previous, in_loop = "", False
    for _, text in tokens:
        if previous in (".", "?.") and text.isidentifier():
            text = "name"  # As in `promise.catch(...)`.
        elif in_loop and text == "in":
            text = "of"  # In `for x in xs`, nothing is compared.
        if text in ("for", "of", ";"):
            in_loop = text == "for"
        previous = text
        yield text


def _groups(texts: list[str]) -> Iterator[Group]:
    stack = [Group(0, 0, [], False)]
    for index, text in enumerate(texts):
        if text in OPENERS:
            stack[-1].inside.append(text)
            stack.append(Group(index, index, [], len(stack) > 1))
        elif text in CLOSERS and len(stack) > 1:
            yield stack.pop()._replace(closer=index)
        else:
            stack[-1].inside.append(text)


def _has_spare_comma(
    group: Group, texts: list[str], style: Style, binding: dict[str, int]
) -> bool:
    if texts[group.closer - 1] != ",":
        return False
    if not style.has_tuples or group.inside.count(",") > 1:
        return True
    before = texts[group.opener - 1]
    follows_value = _is_value(before, binding)
    if texts[group.opener] == "(":
        return follows_value or before in ("import", "with")
    return texts[group.opener] == "{" or not follows_value


def _is_redundant(group: Group, texts: list[str], binding: dict[str, int]) -> bool:
    """Would the code mean the same without this pair of parentheses?"""
    if texts[group.opener] != "(":
        return False
    before, after = texts[group.opener - 1], texts[group.closer + 1]
    if not group.inside:
        return texts[group.opener - 2] in ("class", "new")
    if _is_value(before, binding):
        return False
    if before == "for":
        return after != ","
    levels = [
        COMMA if text == "," else binding.get(text, CALL) for text in group.inside
    ]
    inner = min(levels)
    if inner == COMMA and (group.is_nested or "," in (before, after)):
        return False
    left = binding.get(before, COMMA)
    right = CALL if after in ("(", "[") else binding.get(after, COMMA)
    if inner == left > LOOSEST and before not in ASSOCIATIVE:
        return False
    return inner >= max(left, right)


def _is_value(text: str, binding: dict[str, int]) -> bool:
    """Does the token end a value, so that a bracket after it calls or indexes?"""
    if text in binding or text in KEYWORDS.split():
        return False
    return text in CLOSERS or text.startswith(STRING) or text.isidentifier()


def _has_empty_body(group: Group, texts: list[str]) -> bool:
    """Is it the condition in `if (ok);`, where the semicolon is the whole body?"""
    keyword = texts[group.opener - 1]
    ends_do_loop = keyword == "while" and texts[group.opener - 2] == "}"
    return keyword in ("if", "for", "while") and not ends_do_loop


def _unquote_keys(tokens: list[Token], texts: list[str]) -> list[Token]:
    unquoted = list(tokens)
    for index, text in enumerate(texts):
        is_key = text.startswith(STRING) and texts[index + 1] == ":"
        if is_key and texts[index - 1] in ("{", ",", ";"):
            unquoted[index] = Token(tokens[index].offset, text[1:])
    return unquoted
