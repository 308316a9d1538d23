"""The plain text that a regex cannot match without.

Compiling a list's patterns takes longer than all else in a Stop. One whose
literals are absent from a text need not be compiled or run on it.
"""

from __future__ import annotations

import re

TOKEN = (
    r"(?s)\\[xuUN0-9]|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]"
    r"|\(\?(?:<?[=!]|P<\w+>|[-a-zA-Z]*:|[a-zA-Z]+\))?"
    r"|(?:[*+?]|\{\d*,\d*\}|\{\d+\})[?+]?|."
)


def required(pattern: str) -> list[list[str]]:
    """Groups of lower-case ASCII strings: a match holds one from each."""
    tokens = re.findall(TOKEN, pattern)
    for token in tokens:
        verbose = re.fullmatch(r"\(\?[-a-zA-Z]*x[-a-zA-Z]*[:)]", token)
        if verbose or token == "(?" or re.fullmatch(r"\\[xuUN0-9]", token):
            return []  # Syntax that is not worth following.
    return _group(tokens[::-1])


def by_word(groups: list[list[str]]) -> list[list[str]]:
    """The same for a shell command, whose spaces and quotes may yet change."""
    return [
        [max(re.split('[ "]', literal), key=len) for literal in group]
        for group in groups
    ]


def fold(text: str) -> str:
    """A text as `possible` wants it."""
    if not text.isascii():  # To (?i), these are ASCII letters.
        text = text.replace("İ", "i").replace("ı", "i").replace("ſ", "s")
    return text.lower()


def possible(groups: list[list[str]], folded: str) -> bool:
    for group in groups:
        for literal in group:
            if literal in folded:
                break
        else:
            return False
    return True


def _group(tokens: list[str]) -> list[list[str]]:
    """Consume tokens, from the end, up to the closing parenthesis."""
    branches: list[list[list[str]]] = [[]]
    run = ""
    while True:
        token = tokens.pop() if tokens else ")"
        inner = _group(tokens) if token[0] == "(" and token[-1] != ")" else []
        repeat = tokens.pop() if token != ")" and _repeats(tokens) else ""
        optional = bool(re.match(r"[*?]|\{0*[,}]", repeat))
        escaped = len(token) == 2 and token[0] == "\\"
        literal = len(token) == 1 and token not in ".^$|()"
        literal = literal or (escaped and not token[1].isalnum())
        literal = literal and token.isascii() and not optional
        run += token[-1].lower() if literal else ""
        if run and (repeat or not literal):
            branches[-1].append([run])
            run = ""
        if not optional and not token.endswith("!"):
            # What a lookaround sees may lie outside the text that is searched.
            branches[-1] += [] if token.endswith("=") else inner
        if token == "|":
            branches.append([])
        if token == ")":
            break
    for groups in branches:
        groups.sort(key=lambda group: -min(map(len, group)))
    if len(branches) == 1:
        return branches[0]
    if not all(branches):
        return []
    return [[literal for groups in branches for literal in groups[0]]]


def _repeats(tokens: list[str]) -> bool:
    return bool(tokens) and tokens[-1] != "{" and tokens[-1][0] in "*+?{"
