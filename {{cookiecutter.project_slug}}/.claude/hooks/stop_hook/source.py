"""Where the comments and strings of a source file are.

LANGUAGES is the table and spans() the scanner. A new language is one row.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Rule:
    """Text from the regex `start` to the regex `end`, or `start` alone.

    `inner` is what can occur between them: rules, and bare regexes for text
    to step over. `nest` opens one more level. If `start` captures a group,
    `end` must capture the same text. The earliest match wins, then the first
    listed. A regex has no top-level `|`, and begins with a plain character
    where it can, looking behind afterwards: `re` finds those far faster.
    """

    def __init__(
        self, start: str, end: str = "", *inner: Rule | str, nest: str = ""
    ) -> None:
        self.start, self.end, self.inner, self.nest = start, end, inner, nest


class Code(Rule):
    """Code, as in an interpolation. The language's own rules apply in it."""


class Comment(Rule):
    """A comment."""


class Str(Rule):
    """A string, character or regex literal."""


class Heredoc(Str):
    """A string whose body begins on the line after `start`."""


def braces(start: str, *inner: Rule | str) -> Code:
    return Code(start, "}", *inner, nest="{")


def line(quote: str, *inner: Rule | str, start: str = "") -> Str:
    """A string that ends with its line at the latest."""
    return Str(start or quote, rf"(?:{quote}|$)", *inner, ESC)


ESC = r"\\[\s\S]"
HASH, SLASHES = Comment("#.*"), Comment("//.*")
BLOCK, NESTED = Comment(r"/\*", r"\*/"), Comment(r"/\*", r"\*/", nest=r"/\*")
DOUBLE, SINGLE = line('"'), line("'")
TRIPLE = Str('"""', '"""', ESC), Str("'''", "'''", ESC)

AFTER_F = r"(?:(?<=\b[fFtT].)|(?<=\b[fFtTrR]{2}.))"
FIELD = r"\\N{", r"\\?{{", r"\\(?={)", braces("{", r":(?:'[<>^]\d|[<>^+]?#)")
PYTHON = (
    HASH,
    *(Str(q + AFTER_F + q * 2, q * 3, *FIELD, ESC) for q in "\"'"),
    *TRIPLE,
    *(line(q, *FIELD, start=q + AFTER_F) for q in "\"'"),
    DOUBLE,
    SINGLE,
)

JAVASCRIPT = (SLASHES, BLOCK, DOUBLE, SINGLE, Str("`", "`", ESC, braces(r"\${")))

RUN = ESC, Code(r"\$\(", r"\)", nest=r"\("), Code("`", "`")
PARAMETER = Str(r"\${", "}", *RUN, "'[^'\n]*'", Str('"', '"', *RUN))
SH_COMMENT = Comment(r"#(?<![^\s;&|(]#).*")
SH_TAG = r"([^\s\d'\"\\;&|<>()][^\s;&|<>()]*)"
SHELL = (
    r"\\(?: #|[\s\S])",
    SH_COMMENT,
    Str(r"\$'", "'", ESC),
    Str("'", "'"),
    Str('"', '"', *RUN, PARAMETER),
    "<<<",
    Heredoc(r"<<-? *['\"\\]([^\s'\"]+)['\"]?", r"\n\t*([^\n)]*)"),
    Heredoc(r"<<-? *" + SH_TAG, r"\n\t*([^\n)]*)", *RUN),
    Code(r"\((?<=\(\()", r"\)", "<<", nest=r"\("),
)

LANGUAGES: dict[str, tuple[str, tuple[Rule | str, ...]]] = {
    "python": (".py .pyi .pyw .ipynb", PYTHON),
    "javascript": (".js .jsx .mjs .cjs .vue .svelte", JAVASCRIPT),
    "typescript": (".ts .tsx .mts .cts", JAVASCRIPT),
    "shell": (".sh .bash .zsh .ksh .bats", SHELL),
}


def language(path: str) -> str | None:
    """The language of the file at a POSIX path, going by its name."""
    name = path.rpartition("/")[2].lower()
    for key in (name, name[name.rfind(".") :], name.partition(".")[0] + ".*"):
        for found, (names, _) in LANGUAGES.items():
            if key in names.split():
                return found
    return None


_compiled: dict[tuple[Rule, str], tuple[re.Pattern[str], list[Rule | str]]] = {}
_FILE = Code("", "x(?!)")


def _compile(rule: Rule, language: str) -> tuple[re.Pattern[str], list[Rule | str]]:
    inner = [rule.end, *rule.inner]
    if isinstance(rule, Code):
        inner += LANGUAGES[language][1]
    starts = [each if isinstance(each, str) else each.start for each in inner]
    if rule.nest:
        inner.append(rule)
        starts.append(rule.nest)
    regex = "|".join(f"{each}(?P<_{n}>)" for n, each in enumerate(starts))
    _compiled[rule, language] = re.compile(regex, re.MULTILINE), inner
    return _compiled[rule, language]


def spans(text: str, language: str) -> Iterator[tuple[int, int, bool]]:
    """Yield (start, end, is_comment) for each comment and string, in order."""
    stack: list[tuple[Rule, str | None]] = [(_FILE, None)]
    waiting: list[tuple[Rule, str | None]] = []
    start = at = 0
    line_end = -1
    while True:
        rule, tag = stack[-1]
        in_code = isinstance(rule, Code)
        regex, inner = _compiled.get((rule, language)) or _compile(rule, language)
        match = regex.search(text, at)
        if waiting and in_code:
            if line_end < at:
                line_end = (text.find("\n", at) + 1 or len(text) + 1) - 1
            if not match or match.start() >= line_end:
                stack += reversed(waiting)
                waiting, at, start = [], line_end, line_end + 1
                continue
        if not match:
            break
        begin, at = match.span()
        index = int((match.lastgroup or "")[1:])
        found = inner[index]
        if index == 0:
            if tag is not None and match[1] != tag:
                at = begin + 1
                continue
            stack.pop()
            if in_code:
                start = at
            elif isinstance(stack[-1][0], Code) and start < at:
                yield start, at, isinstance(rule, Comment)
        elif isinstance(found, Heredoc):
            waiting.append((found, match[(match.lastindex or 0) - 1]))
        elif isinstance(found, Rule):
            if in_code:
                start = begin
            elif isinstance(found, Code):
                if start < begin:
                    yield start, begin, False
                start = at
            if found.end:
                stack.append((found, match[(match.lastindex or 0) - 1]))
            elif in_code:
                yield begin, at, isinstance(found, Comment)
    if not in_code and start < len(text):
        yield start, len(text), isinstance(rule, Comment)
