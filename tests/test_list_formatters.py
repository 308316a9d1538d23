"""A list reads the same after a formatter, and the installer leaves its work alone."""

import re
import textwrap

import mdformat
import pytest
from install_support import LIST, shipped

from installer import lists, starters
from stop_hook.rules import parser
from support import TEMPLATE, run

PRETTIER = TEMPLATE / "tests/formatters/node_modules/.bin/prettier"
FRAME = shipped(LIST)
SETS = {name: s.text for name, s in starters.load(TEMPLATE / "starters").items()}
SEEDED = lists.merge("", FRAME, SETS, {}, ["a.md", "b.md"])
OURS = """
* Keep *every* amount in `Decimal`, with 2 * 3 and _private and [x] and so on, to pass the column
    * files: `src/**/*.py` `lib/**/*.py` `tools/**/*.py` `scripts/**/*.py` `!**/tests/`
    * forbid: `float\\( ?(price|amount|total|cost|fee) ?\\) (is|was|will be) <!-- x --> wrong` <!--3fa2-->
    * bad: `` total = `float(price)` is <!-- x --> wrong ``
* Short
    * must-run: `make test`

## 2026-03-01 Totals were a cent off
**What happened:** The total was rounded in the cart and then again at the till, twice.
**Fix:** Round once, at the very end, and keep every amount in between as it was computed.
"""  # noqa: E501


def prettier(text, *options):
    if not PRETTIER.exists():
        pytest.skip("prettier is not installed: `make test` needs npm for that")
    return run(PRETTIER, "--parser=markdown", *options, input=text).stdout


def wrap_inside_spans(text):
    """As some versions of mdformat do, with other bullets as well."""

    def wrap(match):
        return textwrap.fill(
            match[2],
            initial_indent=match[1] + "+ ",
            subsequent_indent=match[1] + "  ",
            break_long_words=False,
            break_on_hyphens=False,
            width=60,
        )

    # No formatter starts a line with what would be read as markup.
    text = re.sub(
        r" (?=[-*+#>|=~ ]|\d+[.)] )|(?<=  ) ?", "\0", text.replace("  ", "\0\0")
    )
    text = re.sub(r"(?m)^\0+", lambda match: " " * len(match[0]), text)
    return re.sub(r"(?m)^( *)[-*][ \0](.*)", wrap, text).replace("\0", " ")


FORMATTERS = {
    "mdformat": mdformat.text,
    "mdformat --wrap 80": lambda text: mdformat.text(text, options={"wrap": 80}),
    "prettier": prettier,
    "prettier, wrapping": lambda x: prettier(x, "--prose-wrap=always", "--tab-width=4"),
    "inside code spans": wrap_inside_spans,
}


def reading(text):
    listing = parser.parse(text, LIST)
    entries = [(x.id, x.title, x.rule, x.keys) for x in listing.entries]
    return entries, [x.target for x in listing.includes], listing.problems


@pytest.mark.parametrize("name", FORMATTERS)
def test_a_formatted_list_reads_the_same_and_stays_formatted(name):
    text = FORMATTERS[name](SEEDED.text + OURS)
    assert reading(text) == reading(SEEDED.text + OURS)
    assert lists.merge(text, FRAME, SETS, SEEDED.starters, ["a.md"]).text == text
    without_starters = lists.merge(text, FRAME, {}, SEEDED.starters, []).text
    assert reading(without_starters)[0] == reading(FRAME + OURS)[0]


@pytest.mark.parametrize("name", ["mdformat", "prettier"])
@pytest.mark.parametrize(
    "start", ["", "# Ours\n\n- One.\n", "# Ours\n\n## Money\n\n- One.\n"]
)
def test_what_the_installer_writes_needs_no_formatting(name, start):
    text = lists.merge(start, FRAME, SETS, {}, ["a.md"]).text
    assert FORMATTERS[name](text) == text


@pytest.mark.parametrize("name", ["mdformat", "prettier"])
def test_what_add_writes_needs_no_formatting(project, name):
    project.cli("add", "One.", "--forbid", "a b", "--files", "*.py")
    project.cli("add", "Two.")
    text = project.read(LIST)
    assert text.endswith("- Two.\n") and FORMATTERS[name](text) == text
