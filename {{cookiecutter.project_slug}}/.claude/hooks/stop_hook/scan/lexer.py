"""Finds the comments and strings of a source file, by the rules in languages.py."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .languages import CODE, COMMENT, HEREDOC, LANGUAGES, Rule, code


class Span(NamedTuple):
    """A comment, or a string or the part of one between its interpolations."""

    start: int
    end: int
    is_comment: bool


class Frame(NamedTuple):
    """A rule that has begun and not yet ended."""

    rule: Rule
    # What its start captured, which its end must capture too.
    tag: str | None
    # Matches whatever can come next. Each choice ends in a group named `_N`.
    regex: re.Pattern[str]
    # What each choice stands for. The first is the rule's own end.
    choices: list[Rule | str]


FILE = code("", "x(?!)")  # The outermost rule, whose end never matches.


def spans(text: str, language: str) -> Iterator[Span]:
    """Yield each comment and string, in order."""
    start, kind = 0, CODE
    for offset, next_kind in _boundaries(text, language):
        if kind != CODE and start < offset:
            yield Span(start, offset, kind == COMMENT)
        start, kind = offset, next_kind
    if kind != CODE and start < len(text):
        yield Span(start, len(text), kind == COMMENT)


def _boundaries(text: str, language: str) -> Iterator[tuple[int, str]]:
    """Yield each offset at which code begins or ends, and the kind that follows."""
    stack = [_frame(FILE, None, language)]
    heredocs: list[Frame] = []  # These begin when the current line of code ends.
    at, line_end = 0, -1
    while True:
        frame = stack[-1]
        match = frame.regex.search(text, at)
        if heredocs and frame.rule.kind == CODE:
            if line_end < at:
                line_end = _line_end(text, at)
            if not match or match.start() >= line_end:
                stack += reversed(heredocs)
                heredocs, at = [], line_end
                yield line_end + 1, HEREDOC
                continue
        if not match:
            return
        at, crossed = _step(match, stack, heredocs, language)
        yield from crossed


def _step(
    match: re.Match[str], stack: list[Frame], heredocs: list[Frame], language: str
) -> tuple[int, list[tuple[int, str]]]:
    """Open or close a frame. Return where to go on, and the boundaries crossed."""
    frame = stack[-1]
    start, end = match.span()
    choice = int(str(match.lastgroup)[1:])
    # The group before a choice's `_N` is that choice's own, if it took part.
    tag = match[(match.lastindex or 0) - 1]
    if choice == 0:
        if frame.tag not in (None, tag):
            return start + 1, []
        stack.pop()
        return end, _crossing(frame.rule, stack[-1].rule, end)
    rule = frame.choices[choice]
    if isinstance(rule, str):
        return end, []
    if rule.kind == HEREDOC:
        heredocs.append(_frame(rule, tag, language))
        return end, []
    crossed = _crossing(frame.rule, rule, start)
    if rule.end:
        stack.append(_frame(rule, tag, language))
    else:
        crossed += _crossing(rule, frame.rule, end)
    return end, crossed


def _crossing(left: Rule, entered: Rule, offset: int) -> list[tuple[int, str]]:
    if (left.kind == CODE) == (entered.kind == CODE):
        return []
    return [(offset, entered.kind)]


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _frame(rule: Rule, tag: str | None, language: str) -> Frame:
    return Frame(rule, tag, *_compile(rule, language))


@cache
def _compile(rule: Rule, language: str) -> tuple[re.Pattern[str], list[Rule | str]]:
    """One regex for all that can come next in a rule. Compiled on first use."""
    choices = [rule.end, *rule.inner]
    if rule.kind == CODE:
        choices += LANGUAGES[language].rules
    starts = [each if isinstance(each, str) else each.start for each in choices]
    if rule.nest:
        choices.append(rule)
        starts.append(rule.nest)
    regex = "|".join(f"{start}(?P<_{n}>)" for n, start in enumerate(starts))
    return re.compile(regex, re.MULTILINE), choices
