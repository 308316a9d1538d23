"""The table of languages: their file names, comments, strings and formatters.

A new language is one row of LANGUAGES. lexer.py runs the rules.
"""

from __future__ import annotations

from typing import Any, NamedTuple, Union

CODE, COMMENT, STRING, HEREDOC = "code", "comment", "string", "heredoc"
# Indentation means nothing, or only its levels count, or every character does.
FREE, NESTING, EXACT = "free", "nesting", "exact"


class Rule(NamedTuple):
    """Text from the regex `start` to the regex `end`, or `start` alone.

    The earliest match wins, and then the first listed. No regex has a top-level
    `|`. Most begin with a plain character and look behind afterwards, because
    `re` finds those several times faster.
    """

    kind: str
    # If this captures a group, `end` must capture the same text.
    start: str
    end: str
    # What can occur in between: rules, and bare regexes for text to step over.
    inner: tuple[Any, ...]
    # A regex that opens one more level, as in a nested comment.
    nest: str


Rules = tuple[Union[Rule, str], ...]


class Style(NamedTuple):
    """What a formatter may change. By default that is the amount of spacing."""

    indent: str = NESTING
    # A regex for one token. Spacing between tokens means nothing.
    token: str = r"[^\s\\]+|\S"
    # A regex for the strings that it may put in the other kind of quotes.
    requotes: str = ""
    # It may break and join lines, and add a comma before a closing bracket.
    wraps: bool = False
    # It may add and remove semicolons and redundant parentheses, and respell numbers.
    repunctuates: bool = False


class Language(NamedTuple):
    # Its extensions and file names, in lower case.
    names: str
    rules: Rules
    style: Style = Style()


def code(start: str, end: str = "", *inner: Rule | str, nest: str = "") -> Rule:
    """Code, as in an interpolation. The language's own rules apply in it."""
    return Rule(CODE, start, end, inner, nest)


def comment(start: str, end: str = "", *inner: str, nest: str = "") -> Rule:
    return Rule(COMMENT, start, end, inner, nest)


def string(start: str, end: str = "", *inner: Rule | str, nest: str = "") -> Rule:
    """A string, character or regex literal."""
    return Rule(STRING, start, end, inner, nest)


def short_string(quote: str, *inner: Rule | str, after: str = "") -> Rule:
    """A string with escapes, which ends with its line at the latest."""
    return string(quote + after, rf"(?:{quote}|$)", *inner, ESCAPE)


def heredoc(start: str, end: str, *inner: Rule | str) -> Rule:
    """A string whose body begins on the line after `start`."""
    return Rule(HEREDOC, start, end, inner, "")


def braces(start: str, *inner: Rule | str) -> Rule:
    return code(start, "}", *inner, nest="{")


def parens(start: str, *inner: Rule | str) -> Rule:
    return code(start, r"\)", *inner, nest=r"\(")


ESCAPE = r"\\[\s\S]"
HASH = comment("#.*")
SLASHES = comment("//.*")
BLOCK = comment(r"/\*", r"\*/")
NESTED_BLOCK = comment(r"/\*", r"\*/", nest=r"/\*")
DOUBLE = short_string('"')
SINGLE = short_string("'")
TRIPLE = string('"""', '"""', ESCAPE)
CHARACTER = string(r"'(?:\\.[\w{}]{0,9}|[^'\\\n])'")  # A Rust lifetime is none.
DOLLAR_BRACES = braces(r"\${")
# A slash opens a regex, and does not divide, if no operand comes before it.
NO_OPERAND = (
    r"(?:(?<=[(,=:\[]/)|(?<=[(,=:~] /)|(?<==> /)|(?<=return/)"
    r"|(?<![\w$)\]}\"'`<+*.-]/)(?![\s>=])(?=[\\^]|\(\?|.*?/))"
)

AFTER_F = r"(?:(?<=\b[fFtT].)|(?<=\b[fFtTrR]{2}.))"
IN_F_STRING = r"\\N{", "{{", r"\\(?={)", braces("{", r":(?:.[<>^][\d{]|[<>^+]?#)")
PYTHON = (
    string(f'"{AFTER_F}""', '"""', *IN_F_STRING, ESCAPE),
    string(f"'{AFTER_F}''", "'''", *IN_F_STRING, ESCAPE),
    HASH,
    TRIPLE,
    string("'''", "'''", ESCAPE),
    short_string('"', *IN_F_STRING, after=AFTER_F),
    short_string("'", *IN_F_STRING, after=AFTER_F),
    DOUBLE,
    SINGLE,
)

JAVASCRIPT = (
    # In the text of JSX, a URL opens no comment and an apostrophe no string.
    r"/(?:(?<=http:/)|(?<=https:/))/",
    r"'(?<=[\w}>]')(?<!=>')(?<!return')(?<!case')(?<!from')(?=[a-z\s])",
    SLASHES,
    BLOCK,
    comment("<!--", "-->"),
    string("`", "`", ESCAPE, DOLLAR_BRACES),
    DOUBLE,
    SINGLE,
    short_string("/", r"\[(?:\\.|[^\]\\\n]){0,999}", after=NO_OPERAND),
)

GO = SLASHES, BLOCK, CHARACTER, DOUBLE, string("`", "`")
JAVA = SLASHES, BLOCK, CHARACTER, TRIPLE, DOUBLE
TOML = HASH, TRIPLE, string("'''", "'{3,}"), DOUBLE, string("'", "(?:'|$)")

RUST = (
    SLASHES,
    NESTED_BLOCK,
    CHARACTER,
    string('r(#*)"', '"(#*)'),
    string('"', '"', ESCAPE),
)

KOTLIN = (
    SLASHES,
    NESTED_BLOCK,
    CHARACTER,
    r"`[^`\n]*`",  # A name in backticks may hold quotes.
    string('"""', '"{3,}', DOLLAR_BRACES),
    short_string('"', DOLLAR_BRACES),
)

CSHARP = (
    SLASHES,
    BLOCK,
    CHARACTER,
    string(r'\$\$"""', '"""', braces("{(?={[^{])")),
    string(r'\$"""', '"""', braces("{")),
    string('"""("{0,9})', '"""("{0,9})'),
    string(r'(?:\$@|@\$)"', '"(?!")', '""', "{{", braces("{")),
    string('@"', '"(?!")', '""'),
    string(r'\$"', '(?:"|$)', "{{", braces("{"), ESCAPE),
    DOUBLE,
)

C = (
    comment("//", "$", r"\\\n"),
    BLOCK,
    DOUBLE,
    string(r'R"([^\s()"]{0,16})\(', r'\)([^\s()"]{0,16})"'),
    # After a digit, an apostrophe is a separator, as in 1'000.
    string(r"'(?:(?<![\dA-Fa-f]')|(?<=u8'))(?:\\.|[^'\\\n]){1,10}'"),
)

IN_RUBY = ESCAPE, braces("#{")
PERCENT = r"%(?<![\w)\]}]%)"
TAG_LINE = r"\n[ \t]*(.*)"
RUBY: Rules = (
    HASH,
    comment(r"^=begin", r"\n=end.*"),
    comment(r"^__END__$", r"\Z"),
    # Variables, symbols and methods whose names look like the start of a string.
    r"\$['\"`/]",
    r":(?<![\w\"']:)[/`%]",
    r"def [/`%]",
    r"\.[/`%]",
    string(r"\?(?<![\w)\]]\?)\\?['\"`#/%](?!\w)"),
    string("'", "'", ESCAPE),
    string('"', '"', *IN_RUBY),
    string("`", "`", *IN_RUBY),
    string("/" + NO_OPERAND, "/", *IN_RUBY),
    heredoc(r"<<[~-]?'([^'\n]+)'", TAG_LINE),
    heredoc(r'<<(?:[~-]|(?<!\w<<)(?="?[A-Z_]))"?(\w+)"?', TAG_LINE, *IN_RUBY),
    *(
        string(f"{PERCENT}{letter}{opener}", closer, *inner, nest=opener)
        for letter, inner in (("[qwis]", (ESCAPE,)), ("[QWIrx]?", IN_RUBY))
        for opener, closer in ((r"\(", r"\)"), (r"\[", "]"), ("{", "}"), ("<", ">"))
    ),
    string(PERCENT + r"[qwisQWIrx]?([!-'*-/:;?@^`|~])", r"([^\w\s#\\])", *IN_RUBY),
)

IN_PHP = r"\\.", braces(r"{(?=\$)")
PHP_TAG = r"<\?(?!xml)"
PHP = (
    # Text outside the tags is a string to print.
    string(rf"(?:\?>|\A(?!{PHP_TAG})(?=[\s\S]*?{PHP_TAG}))", f"(?={PHP_TAG})"),
    comment(r"(?://|#(?!\[))", r"(?=\?>|$)"),
    BLOCK,
    string("'", "'", ESCAPE),
    string('"', '"', *IN_PHP),
    heredoc(r"<<< *'(\w+)'", r"\n[ \t]*(\w*)"),
    heredoc(r'<<< *"?(\w+)"?', r"\n[ \t]*(\w*)", *IN_PHP),
)

SWIFT = (
    SLASHES,
    NESTED_BLOCK,
    string('"""', '"""', parens(r"\\\("), ESCAPE),
    short_string('"', parens(r"\\\(")),
    string('#(?<!##)(#*)"', '"#(#*)', parens(r"\\#+\(")),
    string("#/", "/#"),
)

IN_SHELL = ESCAPE, parens(r"\$\("), code("`", "`")
SHELL_HASH = comment(r"#(?<![^\s;&|(]#).*")
SHELL_HEREDOCS: Rules = (
    "<<<",
    *(
        heredoc(rf"<<{dash}[ \t]*{tag}", rf"\n{tabs}([^\n)]*)", *inner)
        for dash, tabs in (("-", r"\t*"), ("", ""))
        for tag, inner in (
            (r"['\"]([^\n'\"]+)['\"]", ()),
            (r"\\([\w.-]+)", ()),
            (r"(?!\d)([^\s;&|<>()'\"]+)", IN_SHELL),
        )
    ),
)
EXPANSION = string(r"\${", "}", *IN_SHELL, r"'[^'\n]*'", string('"', '"', *IN_SHELL))
SHELL: Rules = (
    r"\\(?:.#|[\s\S])",
    r"\${[^${}'\"`\n]*}",
    SHELL_HASH,
    *SHELL_HEREDOCS,
    comment("`#[^`]*`"),
    string(r"\$'", "'", ESCAPE),
    string("'", "'"),
    string('"', '"', *IN_SHELL, EXPANSION),
    # In arithmetic, << shifts.
    parens(r"\((?<=\(\()", "<<"),
    # A case statement has ")" that close nothing.
    code(r"case(?<!\wcase)(?<![^\s;(] case)(?= .{1,99} in\s)", "esac"),
)
MAKE = ESCAPE, SHELL_HASH, SINGLE, short_string('"', *IN_SHELL)
# A here-document given straight to RUN is a script, and so it is code.
DOCKER: Rules = "RUN <<", *MAKE, *SHELL_HEREDOCS

SQL = (
    comment("--.*"),
    BLOCK,
    DOUBLE,
    r"`[^`\n]*`",
    string(r"'(?<=\b[eE]')", "'(?!')", "''", ESCAPE),
    # Dialects differ, so this reads both 'it\'s' and '\'.
    string("'", "'(?!')", "''", r"\\(?:\\|'\w)"),
    code(r"\b(?i:as|do|plpgsql)\s+\$(\w*)\$", r"\$(\w*)\$"),
    string(r"\$(?<!\w\$)(\w*)\$", r"\$(\w*)\$"),
)

IN_TERRAFORM = r"\$\${", "%%{", braces("[$%]{")
TERRAFORM = (
    HASH,
    SLASHES,
    BLOCK,
    short_string('"', *IN_TERRAFORM),
    heredoc(r"<<-?([\w-]+)$", r"\n[ \t]*([\w-]+)[ \t]*$", *IN_TERRAFORM),
)

ACTIONS_EXPRESSION = code(r"\${{[^{}]*}}")
YAML = (
    HASH,
    string("'", "'(?!')", "''", ACTIONS_EXPRESSION),
    string('"', '"', ESCAPE, ACTIONS_EXPRESSION),
    # The rest step over scalars without quotes, in which a quote opens nothing.
    r"[|>][-+\d]* *(?:#.*)?\n+(?P<indent> +)[\s\S]*?(?=\n(?! *\n|(?P=indent))|\Z)",
    code(r"[\[{]", r"[\]}]", "[,:]", r"[^\s'\"#\[{].*?(?=[],}]|:\s| #|$)"),
    r"[&!]\S*",
    r"[-?:](?!\S)",
    r"\S.*?(?=:\s|\s#|$)",
)

FLOAT = r"(?:\d+\.(?!\.)\d*|\.\d+|\d+(?=[eE][-+]?\d))(?:[eE][-+]?\d+)?"
TOKEN = FLOAT + r"|[\w$]+|\.\.\.|&&|\|\||\?[?.]|\*\*|//|[-=]>|[=!]==?|[<>]=|<<|>>>?|\S"
ANY = r"[\s\S]*"
PLAIN = r"[^\\$#]*"  # A string with none of these is the same in either quotes.
BLACK = Style(NESTING, TOKEN, ANY, wraps=True, repunctuates=True)
PRETTIER = Style(FREE, TOKEN, ANY, wraps=True, repunctuates=True)
GOFMT = Style(FREE, TOKEN, wraps=True, repunctuates=True)
WRAPS = Style(FREE, TOKEN, wraps=True)
SPACES = Style(FREE, TOKEN)
# In CSS, `.a .b` is not `.a.b`.
SELECTORS = Style(FREE, r"[^\s{}();:,>]+|\S", ANY, wraps=True)

LANGUAGES = {
    "python": Language(".py .pyi .pyw .ipynb", PYTHON, BLACK),
    "javascript": Language(".js .jsx .mjs .cjs .vue .svelte", JAVASCRIPT, PRETTIER),
    "typescript": Language(".ts .tsx .mts .cts", JAVASCRIPT, PRETTIER),
    "go": Language(".go", GO, GOFMT),
    "rust": Language(".rs", RUST, WRAPS),
    "java": Language(".java", JAVA, WRAPS),
    "kotlin": Language(".kt .kts", KOTLIN, WRAPS),
    "csharp": Language(".cs .csx", CSHARP, WRAPS),
    "c-cpp": Language(".c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .ino", C, WRAPS),
    "ruby": Language(
        ".rb .rake .gemspec .ru gemfile rakefile", RUBY, Style(FREE, TOKEN, PLAIN)
    ),
    "php": Language(".php .phtml", PHP, WRAPS),
    "swift": Language(".swift", SWIFT, WRAPS),
    "shell": Language(".sh .bash .zsh .ksh .bats", SHELL, Style(FREE)),
    "sql": Language(".sql", SQL, SPACES),
    "docker": Language(
        ".dockerfile dockerfile dockerfile.* containerfile containerfile.*",
        DOCKER,
        Style(FREE),
    ),
    "terraform": Language(".tf .tfvars .hcl", TERRAFORM, SPACES),
    "yaml": Language(".yml .yaml", YAML, Style(requotes=PLAIN)),
    "toml": Language(".toml", TOML, SPACES),
    "css": Language(".css", (BLOCK, DOUBLE, SINGLE), SELECTORS),
    "make": Language(".mk makefile gnumakefile", MAKE, Style(EXACT)),
}
BY_NAME = {name: key for key, row in LANGUAGES.items() for name in row.names.split()}


def language(path: str) -> str | None:
    """The language of the file at a POSIX path, going by its name."""
    name = path.rpartition("/")[2].lower()
    if "." not in name:
        return BY_NAME.get(name)
    extension = name[name.rindex(".") :]
    if extension in (".md", ".rst", ".txt"):  # docs/dockerfile.md is no Dockerfile.
        return None
    stem = name.partition(".")[0]
    return BY_NAME.get(extension) or BY_NAME.get(stem + ".*")


def style(language: str | None) -> Style:
    return LANGUAGES[language].style if language else Style()
