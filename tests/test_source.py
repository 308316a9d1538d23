"""Finding comments and strings.

A case is source text with each string marked «so» and each comment ‹so›.
"""

from __future__ import annotations

import random
import re
from pathlib import Path

import pytest
from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from stop_hook.scan import languages, lexer

FIXTURES = sorted((Path(__file__).parent / "fixtures" / "source").glob("*.txt"))

CASES = {
    "python": [
        "",
        "x = «'é'»  ‹# it's ü›\ny",
        r"""«"a\"#"» + «'\\'» + r«'\''» + «""» + b""",
        '«"""a\n"b" # c\\""""» + d',
        "«'''a\n'''» + b",
        "«'a\\\nb'» + c",
        "«'unterminated»\nx = «'a'»",
        '«"""unterminated\nx»',
        'f«"a»{b}«c{{d}}»{e[«"k"»]}«"» + «"{g}"»',
        "Rf«'\\»{a}«'» + fR«'»{b}«'» + t«'»{c}«'»",
        'f«"""\n»{ {1: 2}[a] }«\n"""»',
        'f«"»{a:#x}{b:\'>9}{c:{d}}«\\N{DASH}"» + e',
        'f«"»{f«"»{a}«"»}«"»',
        'a if«"{b}"» else c',
        'f«"»{a\nb = «"c"»  ‹# d›',
    ],
    "javascript": [
        "a ‹// it's›\n‹/* b\n/* */› c",
        "«`a\n»${b(«`c»${{ d: «'}'» }.d}«`»)}«\\${e}`» + f",
        "a = «/['\"`/]\\//»g.test(b)",
        "a / b / c; (a) / 2 + «'/'»; a[0]/b/c; a++ / 2; a /= «'/'»",
        "a\n  / b + «'/'»",
        "return «/'/».test(a) && !«/\"/».test(b)",
        "a.split(«/ /»).map(() => «/ '/», «/=/», «/>/»)",
        "[\n  ‹// first›\n  «/'/»,\n]",
        "«'unterminated»\na(«'b'»)",
        "<p>Don't {a(«'b'»)}, it's {c}'s <b>d</b>'s</p>",
        "<p>The dogs' bowls: https://example.com {a}</p>",
        '<a b={c} d=«"e"» /><f g={h}/><i>{j} / {k}</i>',
        "return«'a'»; b=>«'c'»; case«'d'»:",
        "‹<!-- it's\nVue -->›<p>{{ a }}</p>",
    ],
    "typescript": ["const a = <T,>(b: Array<«'c'»>) => b! / 2 ‹// d›"],
    "go": ["«`a\\`» + «'\"'» + «'\\''» + «\"//\"» ‹/* /* */› b"],
    "rust": [
        "fn a<'b, 'c>(d: &'b str) -> &'static str { «'e'» }",
        "'a: loop { «'\"'»; «'\\''»; b«'\\\\'»; «'\\u{1F600}'»; «'é'» }",
        '«r"\\"» + b«r##"a "# b"##» + r#type + «"c\nd"»',
        "‹/* a /* b */ c */› d",
    ],
    "java": ['«"""\n  a "b" \\""" c\n  """» + «\'"\'» + «\'\\u0041\'» ‹// d›'],
    "kotlin": [
        "fun `it's \"fine`() = «'a'»",
        '«"a $b »${c(«"d"»)}« \\${e}"» + f',
        '«"""a\\»${b}«""""» + c ‹/* /* */ */›',
    ],
    "csharp": [
        '«@"a\\"» + «@"b ""c""\nd"» + «@""""» + «""» + e',
        '«$"a»{b(«"c"»)}«{{d}}\\""» + «"{e}"»',
        '«$@"\\»{a}«"""» + «@$"»{b}«"»',
        '«""""\n a """ b\n """"» + c',
        '«$"""a "»{b}«" """» + «$$"""{c} »{{d}}«"""»',
        "#region Don't\na(«'b'»)",
    ],
    "c-cpp": [
        "1'000'000 + 0xFF'FF'FF + «'a'» + L«'\"'» + u8«'b'» + «'ABCD'»",
        'u8«R"x(a )" \n b)x"» + «R"(\\)"» + c',
        "‹// a \\\nb›\nc",
        "#error can't\na(«'b'»)",
    ],
    "ruby": [
        '«"a»#{b(«"c"») { d }}«"» + «\'#{e}\n\'» ‹# f›',
        "a(<<~ONE, <<-'TWO').b(«'c'»)\n«  it's »#{d}«\n  ONE\n #{e}\n TWO»\nf",
        "a = <<TEXT\n«TEXTS\nTEXT»\nb",
        "class <<self; a << B; c<<D; end\n«'e'»",
        "«%q(a (b) ')» + «%w[c #{d}]» + «%Q{»#{e}« {f}}» + «%r|'|»",
        "«%(it's)» + a % b + c%(d) + e %= 2",
        "‹=begin\nit's\n=end›\na\n‹__END__\nit's›",
        "a =~ «/'»#{b}«/» && c / d / e",
        "a.split «/'/»; b(c => «/ #d /»)",
        "if «/\\A'\n  b/»x",
        "«?'» + «?\"» + «?#» + $' + $\" + a.b?(c) + (d ? «'e'» : «'f'»)",
        "def /(a) = reduce(:/) + b./(«'c'»)",
    ],
    "php": [
        "«<p>It's</p>»<?php a(«'b'») «?><p>it's</p>»<?= c «?>»",
        "<?php ‹// a ›«?>»<?php b ‹# c›\n#[D(«'e'»)]",
        "<?php «?>»<?php «?>»<?php",
        "«<?xml a='b?>»<?php c",
        "a(«'no tag, so a fragment of code'»);",
        '<?php «"a »{$b[«"c"»]}« $d ?>"» . e',
        "<?php a(<<<ONE\n«  it's »{$b}«\n  ONES\n  ONE», c);",
        "<?php <<<'ONE'\n«{$a}\nONE»;",
    ],
    "swift": [
        '«"a»\\(b(«"c"»))«\\\\(d)"» + e ‹/* /* */ */›',
        '«"""\n"a" »\\(b)«\n"""» + c',
        '«#"a " \\(b) »\\#(c)«"#» + «##"d "# e"##» + «#/"/#»',
    ],
    "shell": [
        "echo ${#a} $# a#b ${c##*/} ${d%% #*} \\ #e ‹# it's›\nf;‹#g›",
        "echo $#\\;# a «'b'»",
        "echo «'a\\'» \\' \\\" «$'b\\'c'» «\"d\\\"'\"» e",
        "echo «'a\nb'» \\\n c",
        'echo «"a $b ${c} »$(d «"e"» (f))« \\$(g) »`h`«"»',
        'echo «"${a:-"it\'s"} ${b//\'"\'/} ${c:-»$(d)«}"» e',
        'git commit -m «"»$(cat <<\'EOF\'\n«Don\'t :) "a" $(b) `c`\nEOF»\n)«"» && d',
        'a «"»$(cat <<EOF\n«it\'s (\nEOF»)«"» b',
        "cat <<EOF | a «'b'» ‹# c›\n«it's »$(d)« \\$(e)\n EOF\n\tEOF\nEOFS\nEOF»\nf",
        "cat <<-EOF\n«\tit's\n\tEOF»\na",
        'cat << "THE END" >a\n«$(b)\nTHE END»\nc',
        "cat <<\\EOF\n«$(a)\nEOF»\nb",
        "cat <<A <<'B'\n«B\n»$(c\nd)«\nA\n$(e)\nB»\nf",
        "cat <<EOF \\\n  a «'b\nc'»\n«d\nEOF»",
        "cat <<EOF\n«EOF»\na",
        "cat <<EOF\n«unterminated\n»",
        "cat <<EOF",
        "cat <<EOF\n",
        "cat <<<a <<< «'b'»\nc",
        'echo $((1<<2)) «"»$((a << b))«"»; ((c <<= (d)))\ne',
        'a «"»$(case $(b -c) in d) e «"f"»;; esac)«"» g',
        'echo «"»$(grep case a)« in total"» b',
        'a «"»$(b ‹# it\'s )›\n)«"» c',
        "a ‹`# it's`› b",
    ],
    "sql": [
        "«'it''s'» ‹-- it's›\n‹/* a */› `b's` «\"c\"»",
        "«'C:\\'», «'it\\'s'», E«'a\\''», b",
        "SELECT «$$it's$$», «$a$ $$ $a$», $1, b$c$",
        "AS $body$ SELECT «'a'»; ‹-- b›\n$body$; DO LANGUAGE plpgsql $$ c $$; d",
    ],
    "docker": [
        '‹# it\'s›\nRUN a «"b"» c#d \\\n  ‹# e›\n  f',
        "LABEL a=it«'s»\nRUN b",
        "COPY <<EOF /a\n«it's\nEOF»\nRUN <<EOF\nb «'c'»\nEOF",
    ],
    "terraform": [
        'a = «"b»${c(«"d"»)}«$${e}%%{f}»%{if g}«"» ‹# h›\n‹// i›',
        "a = <<-EOT\n«  it's # »${b}«\n  EOT»\nc",
        "a = <<EOT\n«EOT b\nEOT  »\nc",
    ],
    "yaml": [
        "a: it's b#c, 'd ‹# e›\nf: «'it''s'»\n«\"g\"»: «\"h\\\"\n  i\"»",
        "- run: |\n    it's # a\n\n    'b\n  \n    \"c\n  d: «'e'»",
        "a: >-\n  'b\n‹# c›\nd: |",
        "a: [b, «'c'», it's, {d: «\"]\"»}] ‹# e›\nf: 100%, 'g",
        "if: contains(a, 'b') && ${{ c == 'd' }}",
        "run: «\"echo »${{ a['b'] }}«\"»",
        "- &a !b «'c'»\n- -d 'e",
    ],
    "toml": ["a = «'b\\'» ‹# c›\nd = «'''\n#'''» «\"\"\"\n#\"\"\"» e"],
    "css": ["a { b: url(//c); d: «'/*'» } ‹/* it's */›"],
    "make": ["a: b\\#c ‹# it's›\n\techo «'d'» $$#"],
}


def unmarked(case: str) -> str:
    return re.sub("[«»‹›]", "", case)


def marked(text: str, language: str) -> str:
    """The text with its spans marked. They must be ordered and in range."""
    parts, at = [], 0
    for start, end, is_comment in lexer.spans(text, language):
        assert at <= start < end <= len(text), text
        left, right = "‹›" if is_comment else "«»"
        parts += [text[at:start], left, text[start:end], right]
        at = end
    return "".join(parts) + text[at:]


@pytest.mark.parametrize(
    ("language", "case"),
    [(language, case) for language, cases in CASES.items() for case in cases],
)
def test_spans(language: str, case: str) -> None:
    assert marked(unmarked(case), language) == case


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("a.py", "python"),
        ("notes/Plot.IPYNB", "python"),
        ("src/a.test.mjs", "javascript"),
        ("App.vue", "javascript"),
        ("a.d.cts", "typescript"),
        ("build.gradle.kts", "kotlin"),
        ("a.H", "c-cpp"),
        ("Gemfile", "ruby"),
        ("bin/run.sh", "shell"),
        ("Dockerfile", "docker"),
        ("ci/Dockerfile.dev", "docker"),
        ("web.dockerfile", "docker"),
        ("Containerfile", "docker"),
        ("dockerfile.py", "python"),
        (".github/workflows/ci.yml", "yaml"),
        ("Makefile", "make"),
        ("docs/dockerfile.md", None),
        ("README.md", None),
        ("a.py/LICENSE", None),
        ("py", None),
        ("a.", None),
        ("", None),
    ],
)
def test_language(path: str, language: str | None) -> None:
    assert languages.language(path) == language


def test_every_language_has_cases_and_a_fixture() -> None:
    assert set(CASES) == set(languages.LANGUAGES)
    assert {languages.language(path.stem) for path in FIXTURES} == set(CASES)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_agrees_with_pygments(path: Path) -> None:
    """Each word is of the same kind. Who owns a delimiter is convention."""
    text, language = path.read_text("utf-8"), languages.language(path.stem)
    assert language
    ours = ["code"] * len(text)
    for start, end, is_comment in lexer.spans(text, language):
        ours[start:end] = ["comment" if is_comment else "string"] * (end - start)

    pygments = get_lexer_by_name({"c-cpp": "cpp"}.get(language, language))
    theirs: list[str | None] = []
    delimiters = Token.String.Affix, Token.String.Delimiter, Token.String.Interpol
    for _, token, value in pygments.get_tokens_unprocessed(text):
        kind: str | None = "code"
        if token in (*delimiters, Token.Comment.Preproc):
            kind = None
        elif token in Token.Comment:
            kind = "comment"
        elif token in Token.String or token in Token.Other:
            kind = "string"
        theirs += [kind] * len(value)

    assert len(theirs) == len(text)
    words = [word for word in re.finditer(r"\w+", text) if theirs[word.start()]]
    assert [(word[0], ours[word.start()]) for word in words] == [
        (word[0], theirs[word.start()]) for word in words
    ]


@pytest.mark.parametrize("language", languages.LANGUAGES)
def test_any_text_gives_ordered_spans(language: str) -> None:
    """Splice pieces of the cases, so that the text is full of near misses."""
    chance = random.Random(language)
    cases = [unmarked(case) + "\n\0" for case in CASES[language]]
    for _ in range(500):
        text = ""
        for case in chance.choices(cases, k=chance.randrange(12)):
            text += case[chance.randrange(len(case)) :][: chance.randrange(12)]
        assert unmarked(marked(text, language)) == text


def test_deep_nesting_needs_no_recursion() -> None:
    text = "`${" * 5000 + "}`" * 5000
    assert len(list(lexer.spans(text, "javascript"))) == 10000


def test_only_what_is_reached_is_compiled() -> None:
    lexer._compile.cache_clear()
    assert next(lexer.spans('# a\n"b"', "python")) == (0, 3, True)
    assert lexer._compile.cache_info().currsize == 1
