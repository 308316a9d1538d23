"""What each language's formatters may change. This is a column of LANGUAGES."""

from __future__ import annotations

from typing import NamedTuple

# Indentation means nothing, or only its levels count, or every character does.
FREE, NESTING, EXACT = "free", "nesting", "exact"
# A token that need not have spaces around it.
TIGHT = (
    r"(?:\d+\.(?!\.)\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?"
    r"|[\w$]+|\.\.\.|&&|\|\||\?\?|\?\.(?!\d)|\*\*|//|=>|->|[=!]==?|[<>]=|<<|>>>?|\S"
)
# In most languages, a string with none of these is the same in either quotes.
PLAIN_STRING = r"[^\\$#]*"
ANY_STRING = r"[\s\S]*"


class Style(NamedTuple):
    """By default a formatter changes only the amount of spacing in a line."""

    indent: str = NESTING
    # A regex for one token. Spacing between tokens means nothing.
    token: str = r"\S+"
    # It may break and join lines, and add a comma before a closing bracket.
    wraps: bool = False
    # A regex for the strings that it may put in the other kind of quotes.
    requotes: str = ""
    # It may add and remove the semicolon that ends a statement.
    semicolons: bool = False
    # It may add and remove the quotes around an object's key.
    unquotes_keys: bool = False
    # It may join adjacent strings, respell their prefixes and reindent docstrings.
    python_strings: bool = False
    # The comma in `(x,)` makes a tuple, and so it is no formatting.
    has_tuples: bool = False
    # A line that starts with `#` is a directive, which ends with its line.
    has_directives: bool = False
    # Its operators by precedence, loosest first. If these are given, it may add
    # and remove the parentheses that make no difference.
    operators: tuple[str, ...] = ()


PYTHON = Style(
    token=TIGHT,
    wraps=True,
    requotes=ANY_STRING,
    semicolons=True,
    python_strings=True,
    has_tuples=True,
    operators=(
        "if else lambda assert",
        "or",
        "and",
        "not",
        "in is < > <= >= == !=",
        "|",
        "^",
        "&",
        "<< >>",
        "+ -",
        "* / // % @",
        "~",
        "**",
        "await",
        ".",
    ),
)
JAVASCRIPT = Style(
    indent=FREE,
    token=TIGHT,
    wraps=True,
    requotes=ANY_STRING,
    semicolons=True,
    unquotes_keys=True,
    operators=(
        "= => : yield ...",
        "?",
        "|| ??",
        "&&",
        "|",
        "^",
        "&",
        "== != === !==",
        "< > <= >= in instanceof as",
        "<< >> >>>",
        "+ -",
        "* / %",
        "**",
        "! ~ typeof void delete await",
        ". ?.",
    ),
)
GO = Style(
    indent=FREE,
    token=TIGHT,
    wraps=True,
    semicolons=True,
    operators=(
        "=",
        "||",
        "&&",
        "== != < <= > >=",
        "+ - | ^",
        "* / % << >> &",
        "!",
        ".",
    ),
)
BRACES = Style(FREE, TIGHT, wraps=True)
C = BRACES._replace(has_directives=True)
RUST = BRACES._replace(has_tuples=True)
PHP = BRACES._replace(requotes=PLAIN_STRING)
# In CSS, `.a .b` is not `.a.b`.
CSS = Style(FREE, r"[^\s{}();:,>]+|\S", True, ANY_STRING, semicolons=True)
# A line break ends a statement in these.
LINES = Style(FREE, TIGHT)
RUBY = LINES._replace(requotes=PLAIN_STRING)
SHELL = Style(FREE)
YAML = Style(token=r"[^\s{}\[\],]+|\S", requotes=PLAIN_STRING)
MAKE = Style(EXACT)
