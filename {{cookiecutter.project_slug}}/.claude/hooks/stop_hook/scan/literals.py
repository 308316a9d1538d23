"""The plain text that a regex cannot match without.

Compiling a list's patterns takes longer than all else in a Stop. One whose
literals are absent from a text need not be compiled or run on it.
"""

from __future__ import annotations

import re

# A match holds at least one string from each group.
Groups = list[list[str]]

TOKEN = (
    r"(?s)\\[xuUN0-9]|\\."  # An escape.
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]"  # A set of characters.
    r"|\(\?(?:<?[=!]|P<\w+>|[-a-zA-Z]*:|[a-zA-Z]+\))?"  # A special group, or flags.
    r"|(?:[*+?]|\{\d*,\d*\}|\{\d+\})[?+]?"  # A repeat.
    r"|."
)
# Verbose mode, rare kinds of group, character codes and back-references.
NOT_FOLLOWED = r"\(\?[-a-zA-Z]*x[-a-zA-Z]*[:)]|\(\?|\\[xuUN0-9]"
LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")


def required(pattern: str) -> Groups:
    """Groups of lower-case ASCII strings: a match holds one from each."""
    tokens = re.findall(TOKEN, pattern)
    if any(re.fullmatch(NOT_FOLLOWED, token) for token in tokens if token[1:]):
        return []
    return _read_group(tokens[::-1])


def by_word(groups: Groups) -> Groups:
    """The same for a shell command, whose spaces and quotes may yet change."""
    return [
        [max(re.split('[ "]', literal), key=len) for literal in group]
        for group in groups
    ]


def fold(text: str) -> str:
    """A text as `possible` wants it."""
    if not text.isascii():
        # A regex that ignores case takes these three for ASCII letters.
        text = text.replace("İ", "i").replace("ı", "i").replace("ſ", "s")
    return text.lower()


def possible(groups: Groups, folded: str) -> bool:
    """Does the folded text hold a string from each group?"""
    for group in groups:
        for literal in group:
            if literal in folded:
                break
        else:
            return False
    return True


def _read_group(stack: list[str]) -> Groups:
    """Pop tokens up to the closing parenthesis, and return what they require."""
    branches = [_read_branch(stack)]
    while stack and stack.pop() == "|":
        branches.append(_read_branch(stack))
    if len(branches) == 1:
        return branches[0]
    if not all(branches):
        return []
    # Any branch may be the one that matches, so each gives its best group.
    return [[literal for groups in branches for literal in groups[0]]]


def _read_branch(stack: list[str]) -> Groups:
    """Pop tokens up to `|` or `)`. The groups with the longest strings come first."""
    groups: Groups = []
    runs = [""]
    while stack and stack[-1] not in ("|", ")"):
        token = stack.pop()
        inner = _read_inside(token, stack)
        repeat = _read_repeat(stack)
        is_optional = re.match(r"[*?]|\{0*[,}]", repeat)
        character = "" if is_optional else _character(token)
        runs[-1] += character
        if repeat or not character:
            runs.append("")
        if not is_optional:
            groups += inner
    groups += [[run] for run in runs if run]
    return sorted(groups, key=lambda group: -min(map(len, group)))


def _read_inside(token: str, stack: list[str]) -> Groups:
    """If the token opens a group, pop the rest of it and return what it requires."""
    if not token.startswith("(") or token.endswith(")"):
        return []
    groups = _read_group(stack)
    # What a lookaround sees may lie outside the text that is searched.
    return [] if token in LOOKAROUNDS else groups


def _read_repeat(stack: list[str]) -> str:
    if stack and stack[-1] != "{" and stack[-1][0] in "*+?{":
        return stack.pop()
    return ""


def _character(token: str) -> str:
    """The one ASCII character that a token stands for, or nothing."""
    if not token.isascii():
        return ""
    if len(token) == 1 and token not in ".^$(":
        return token.lower()
    if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
        return token[1]
    return ""
