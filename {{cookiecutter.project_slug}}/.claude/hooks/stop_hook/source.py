"""Where the comments and strings of a source file are.

LANGUAGES is the table and spans() the scanner. A new language is one row.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Rules = tuple["Rule | str", ...]


class Rule:
    """Text from the regex `start` to the regex `end`, or `start` alone.

    `inner` is what can occur in between: rules, and bare regexes for text to
    step over. `nest` opens one more level. If `start` captures a group, `end`
    must capture the same text. The earliest match wins, then the first listed.
    No regex has a top-level `|`. Most begin with a plain character and look
    behind afterwards, because `re` finds those several times faster.
    """

    def __init__(
        self, start: str, end: str = "", *inner: Rule | str, nest: str = ""
    ) -> None:
        self.start, self.end, self.inner, self.nest = start, end, inner, nest
        self.compiled: dict[str, tuple[re.Pattern[str], list[Rule | str]]] = {}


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


def parens(start: str, *inner: Rule | str) -> Code:
    return Code(start, r"\)", *inner, nest=r"\(")


def line(quote: str, *inner: Rule | str, after: str = "") -> Str:
    """A string with escapes, which ends with its line at the latest."""
    return Str(quote + after, rf"(?:{quote}|$)", *inner, ESC)


# fmt: off
ESC = r"\\[\s\S]"
HASH, SLASHES = Comment("#.*"), Comment("//.*")
BLOCK, NESTED = Comment(r"/\*", r"\*/"), Comment(r"/\*", r"\*/", nest=r"/\*")
DOUBLE, SINGLE, TRIPLE = line('"'), line("'"), Str('"""', '"""', ESC)
CHAR = Str(r"'(?:\\.[\w{}]{0,9}|[^'\\\n])'")  # Leaves Rust's lifetimes alone.
DOLLAR, BRACE, END_TAG = braces(r"\${"), braces("{"), r"\n[ \t]*(.*)"
NO_OPERAND = (  # What makes a slash open a regex rather than divide.
    r"(?:(?<=[(,=:\[]/)|(?<=[(,=:~] /)|(?<==> /)|(?<=return/)"
    r"|(?<![\w$)\]}\"'`<+*.-]/)(?![\s>=])(?=[\\^]|\(\?|.*?/))")

AFTER_F = r"(?:(?<=\b[fFtT].)|(?<=\b[fFtTrR]{2}.))"
FIELD = r"\\N{", "{{", r"\\(?={)", braces("{", r":(?:.[<>^][\d{]|[<>^+]?#)")
JAVASCRIPT = (  # The first two are for JSX text: a URL and an apostrophe.
    r"/(?:(?<=http:/)|(?<=https:/))/",
    r"'(?<=[\w}>]')(?<!=>')(?<!return')(?<!case')(?<!from')(?=[a-z\s])",
    SLASHES, BLOCK, Comment("<!--", "-->"), Str("`", "`", ESC, DOLLAR), DOUBLE,
    SINGLE, line("/", r"\[(?:\\.|[^\]\\\n]){0,999}", after=NO_OPERAND))
RUBY_IN, PERCENT = (ESC, braces("#{")), r"%(?<![\w)\]}]%)"
PHP_IN, PHP_OPEN = (r"\\.", braces(r"{(?=\$)")), r"<\?(?!xml)"
SWIFT_IN, HCL_IN = parens(r"\\\("), (r"\$\${", "%%{", braces("[$%]{"))
SHELL_IN = ESC, parens(r"\$\("), Code("`", "`")
WORD_HASH, ACTION = Comment(r"#(?<![^\s;&|(]#).*"), Code(r"\${{[^{}]*}}")
HEREDOCS: Rules = "<<<", *(
    Heredoc(rf"<<{dash}[ \t]*{tag}", rf"\n{tabs}([^\n)]*)", *inner)
    for dash, tabs in (("-", r"\t*"), ("", "")) for tag, inner in (
        (r"['\"]([^\n'\"]+)['\"]", ()), (r"\\([\w.-]+)", ()),
        (r"(?!\d)([^\s;&|<>()'\"]+)", SHELL_IN)))
RECIPE = ESC, WORD_HASH, SINGLE, line('"', *SHELL_IN)

# Name: (its extensions and file names in lower case, its rules).
LANGUAGES: dict[str, tuple[str, Rules]] = {
    "python": (".py .pyi .pyw .ipynb", (
        *(Str(q + AFTER_F + q * 2, q * 3, *FIELD, ESC) for q in "\"'"),
        HASH, TRIPLE, Str("'''", "'''", ESC),
        *(line(q, *FIELD, after=AFTER_F) for q in "\"'"), DOUBLE, SINGLE)),
    "javascript": (".js .jsx .mjs .cjs .vue .svelte", JAVASCRIPT),
    "typescript": (".ts .tsx .mts .cts", JAVASCRIPT),
    "go": (".go", (SLASHES, BLOCK, CHAR, DOUBLE, Str("`", "`"))),
    "rust": (".rs", (
        SLASHES, NESTED, CHAR, Str('r(#*)"', '"(#*)'), Str('"', '"', ESC))),
    "java": (".java", (SLASHES, BLOCK, CHAR, TRIPLE, DOUBLE)),
    "kotlin": (".kt .kts", (
        SLASHES, NESTED, CHAR, r"`[^`\n]*`", Str('"""', '"{3,}', DOLLAR),
        line('"', DOLLAR))),
    "csharp": (".cs .csx", (
        SLASHES, BLOCK, CHAR, Str(r'\$\$"""', '"""', braces("{(?={[^{])")),
        Str(r'\$"""', '"""', BRACE), Str('"""("{0,9})', '"""("{0,9})'),
        Str(r'(?:\$@|@\$)"', '"(?!")', '""', "{{", BRACE),
        Str('@"', '"(?!")', '""'), Str(r'\$"', '(?:"|$)', "{{", BRACE, ESC),
        DOUBLE)),
    "c-cpp": (".c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .ino", (
        Comment("//", "$", r"\\\n"), BLOCK, DOUBLE,
        Str(r'R"([^\s()"]{0,16})\(', r'\)([^\s()"]{0,16})"'),
        Str(r"'(?:(?<![\dA-Fa-f]')|(?<=u8'))(?:\\.|[^'\\\n]){1,10}'"))),
    "ruby": (".rb .rake .gemspec .ru gemfile rakefile", (
        HASH, Comment(r"^=begin", r"\n=end.*"), Comment(r"^__END__$", r"\Z"),
        r"\$['\"`/]", r":(?<![\w\"']:)[/`%]", r"def [/`%]", r"\.[/`%]",
        Str(r"\?(?<![\w)\]]\?)\\?['\"`#/%](?!\w)"), Str("'", "'", ESC),
        Str('"', '"', *RUBY_IN), Str("`", "`", *RUBY_IN),
        Str("/" + NO_OPERAND, "/", *RUBY_IN),
        Heredoc(r"<<[~-]?'([^'\n]+)'", END_TAG), Heredoc(
            r'<<(?:[~-]|(?<!\w<<)(?="?[A-Z_]))"?(\w+)"?', END_TAG, *RUBY_IN),
        *(Str(rf"{PERCENT}{kind}\{a}", "\\" + b, *inner, nest="\\" + a)
          for kind, inner in (("[qwis]", RUBY_IN[:1]), ("[QWIrx]?", RUBY_IN))
          for a, b in ("()", "[]", "{}", "<>")),
        Str(PERCENT + r"[qwisQWIrx]?([!-'*-/:;?@^`|~])", r"([^\w\s#\\])",
            *RUBY_IN))),
    "php": (".php .phtml", (  # Text outside the tags is a string to print.
        Str(rf"(?:\?>|\A(?!{PHP_OPEN})(?=[\s\S]*?{PHP_OPEN}))",
            f"(?={PHP_OPEN})"), Comment(r"(?://|#(?!\[))", r"(?=\?>|$)"),
        BLOCK, Str("'", "'", ESC), Str('"', '"', *PHP_IN),
        Heredoc(r"<<< *'(\w+)'", r"\n[ \t]*(\w*)"),
        Heredoc(r'<<< *"?(\w+)"?', r"\n[ \t]*(\w*)", *PHP_IN))),
    "swift": (".swift", (
        SLASHES, NESTED, Str('"""', '"""', SWIFT_IN, ESC), line('"', SWIFT_IN),
        Str('#(?<!##)(#*)"', '"#(#*)', parens(r"\\#+\(")), Str("#/", "/#"))),
    "shell": (".sh .bash .zsh .ksh .bats", (
        r"\\(?:.#|[\s\S])", r"\${[^${}'\"`\n]*}", WORD_HASH, *HEREDOCS,
        Comment("`#[^`]*`"), Str(r"\$'", "'", ESC), Str("'", "'"),
        Str('"', '"', *SHELL_IN, Str(
            r"\${", "}", *SHELL_IN, r"'[^'\n]*'", Str('"', '"', *SHELL_IN))),
        parens(r"\((?<=\(\()", "<<"),  # Arithmetic, where << shifts.
        # A case statement has ")" that close nothing.
        Code(r"case(?<!\wcase)(?<![^\s;(] case)(?= .{1,99} in\s)", "esac"))),
    "sql": (".sql", (
        Comment("--.*"), BLOCK, DOUBLE, r"`[^`\n]*`",
        Str(r"'(?<=\b[eE]')", "'(?!')", "''", ESC),
        Str("'", "'(?!')", "''", r"\\(?:\\|'\w)"),  # Both 'it\'s' and '\'.
        Code(r"\b(?i:as|do|plpgsql)\s+\$(\w*)\$", r"\$(\w*)\$"),
        Str(r"\$(?<!\w\$)(\w*)\$", r"\$(\w*)\$"))),
    "docker": (  # A here-document given straight to RUN is a script: code.
        ".dockerfile dockerfile dockerfile.* containerfile containerfile.*",
        ("RUN <<", *RECIPE, *HEREDOCS)),
    "terraform": (".tf .tfvars .hcl", (
        HASH, SLASHES, BLOCK, line('"', *HCL_IN),
        Heredoc(r"<<-?([\w-]+)$", r"\n[ \t]*([\w-]+)[ \t]*$", *HCL_IN))),
    "yaml": (".yml .yaml", (  # Steps over block scalars and plain ones.
        HASH, Str("'", "'(?!')", "''", ACTION), Str('"', '"', ESC, ACTION),
        (r"[|>][-+\d]* *(?:#.*)?\n+(?P<indent> +)"
         r"[\s\S]*?(?=\n(?! *\n|(?P=indent))|\Z)"),
        Code(r"[\[{]", r"[\]}]", "[,:]", r"[^\s'\"#\[{].*?(?=[],}]|:\s| #|$)"),
        r"[&!]\S*", r"[-?:](?!\S)", r"\S.*?(?=:\s|\s#|$)")),
    "toml": (".toml", (
        HASH, TRIPLE, Str("'''", "'{3,}"), DOUBLE, Str("'", "(?:'|$)"))),
    "css": (".css", (BLOCK, DOUBLE, SINGLE)),
    "make": (".mk makefile gnumakefile", RECIPE),
}
# fmt: on
FILE = Code("", "x(?!)")  # Where the scanner starts. Nothing ends it.


def language(path: str) -> str | None:
    """The language of the file at a POSIX path, going by its name."""
    name = path.rpartition("/")[2].lower()
    stem, extension = name.partition(".")[0], "." + name.rpartition(".")[2]
    if extension in (".md", ".rst", ".txt"):  # As in docs/dockerfile.md.
        return None
    for key in (extension, stem + ".*") if "." in name else (name,):
        for found, (names, _) in LANGUAGES.items():
            if key in names.split():
                return found
    return None


def prepare(rule: Rule, language: str) -> None:
    """Compile what can come next in `rule`, end first, each with a marker."""
    inner = [rule.end, *rule.inner]
    if isinstance(rule, Code):
        inner += LANGUAGES[language][1]
    starts = [each if isinstance(each, str) else each.start for each in inner]
    if rule.nest:
        inner.append(rule)
        starts.append(rule.nest)
    regex = "|".join(f"{each}(?P<_{n}>)" for n, each in enumerate(starts))
    rule.compiled[language] = re.compile(regex, re.MULTILINE), inner


def spans(text: str, language: str) -> Iterator[tuple[int, int, bool]]:
    """Yield (start, end, is_comment) for each comment and string, in order."""
    stack: list[tuple[Rule, str | None]] = [(FILE, None)]
    heredocs: list[tuple[Rule, str | None]] = []
    start, at, line_end = 0, 0, -1
    while True:
        rule, tag = stack[-1]
        in_code = isinstance(rule, Code)
        if language not in rule.compiled:
            prepare(rule, language)
        regex, inner = rule.compiled[language]
        match = regex.search(text, at)
        if heredocs and in_code:
            if line_end < at:
                line_end = text.find("\n", at) % (len(text) + 1)  # Or the end.
            if not match or match.start() >= line_end:
                stack += reversed(heredocs)
                heredocs, at, start = [], line_end, line_end + 1
                continue
        if not match:
            break
        begin, at = match.span()
        index = int(str(match.lastgroup)[1:])
        # The group before a marker is that regex's own, if it took part.
        found, captured = inner[index], match[(match.lastindex or 0) - 1]
        if index == 0 and tag not in (None, captured):
            at = begin + 1
        elif index == 0:
            stack.pop()
            if in_code:
                start = at
            elif isinstance(stack[-1][0], Code) and start < at:
                yield start, at, isinstance(rule, Comment)
        elif isinstance(found, Heredoc):
            heredocs.append((found, captured))
        elif isinstance(found, Rule):
            if in_code:
                start = begin
            elif isinstance(found, Code):
                if start < begin:
                    yield start, begin, False
                start = at
            if found.end:
                stack.append((found, captured))
            elif in_code:
                yield begin, at, isinstance(found, Comment)
    if not in_code and start < len(text):
        yield start, len(text), isinstance(rule, Comment)
