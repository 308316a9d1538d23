"""What is new in a change: its lines, and the patterns' matches."""

import codecs
import json

import pytest

from scan_support import changed, compare, entry, hits, places
from stop_hook.scan import search

EVAL = entry(r"\beval\(")
OLD = "import os\n\n\ndef one():\n    return eval(OLD)\n\n\ndef two():\n    return 2\n"
COPY = "    return eval(OLD)\n"
THEIRS = OLD.replace("os\n", "os\neval(side)\n")
MINE = "eval(x)\n"
WRAPPED = OLD.replace("eval(OLD)", "eval(\n        OLD\n    )")

# The lines to blame, then each file as (path, before, now, *incoming).
NEW = {
    "added": (["a.py:10"], ("a.py", OLD, OLD + MINE)),
    "a copy below": (["a.py:10"], ("a.py", OLD, OLD + COPY)),
    "a copy above": (["a.py:1"], ("a.py", OLD, COPY + OLD)),
    "a copied file": (["c.py:5"], ("a.py", OLD, OLD), ("c.py", "", OLD)),
    "renamed and copied": (
        ["c.py:5"],
        *(("a.py", OLD, ""), ("b.py", "", OLD), ("c.py", "", OLD)),
    ),
    "a call replaced": (["a.py:5"], ("a.py", OLD, OLD.replace("OLD", "body"))),
    "a call shortened": (["a.py:5"], ("a.py", OLD, OLD.replace("OLD", "OL"))),
    "uncommented": (["a.py:1"], ("a.py", "# eval(u)\n", "eval(u)\n")),
    "renamed and edited": (["z.py:10"], ("a.py", OLD, ""), ("z.py", "", OLD + MINE)),
    "wrapped and edited": (["a.py:12"], ("a.py", OLD, WRAPPED + MINE)),
    "made to match by a formatter": (
        ["f.py:3", "f.py:5"],
        (
            "f.py",
            "x = eval (a)\n\n# eval (b)\nz = 3\n",
            "x = eval(a)\n\neval(b)\nz = 3\nx = eval(a)\n",
        ),
    ),
    "in a comment or string": ([], ("a.py", "", "# eval(a)\nx = 'eval(b)'\n")),
    "not UTF-8": (["a.py:2"], ("a.py", "", b"# \xe9\neval(x)\n")),
    "CRLF": (["a.py:10"], ("a.py", OLD, (OLD + MINE).replace("\n", "\r\n"))),
    "binary": ([], ("a.py", "", b"\0eval(x)\n")),
    "beside an incoming line": (["a.py:11"], ("a.py", OLD, THEIRS + MINE, THEIRS)),
    "a copy of an old line that an incoming version has too": (
        ["a.py:11"],
        ("a.py", OLD, THEIRS + COPY, THEIRS),
    ),
    "a copy of an old line that an incoming version wrapped": (
        ["a.py:12"],
        ("a.py", OLD, WRAPPED + "    return eval( OLD )\n", WRAPPED),
    ),
    "a copy of a line that many versions brought": (
        ["a.py:11"],
        ("a.py", OLD, THEIRS + "eval(side)\n", *(f"{THEIRS}v{n}\n" for n in range(30))),
    ),
    "incoming, then wrapped": (
        [],
        ("a.py", OLD, THEIRS.replace("(side)", "(\n    side\n)") + "x = 1\n", THEIRS),
    ),
    "incoming, then moved to another file and wrapped": (
        [],
        *(("m.py", "", "", MINE), ("n.py", "", "y = 1\n\neval(\n    x\n)\n")),
    ),
    "incoming, then made to match by a formatter": (
        [],
        ("a.py", "", "x = eval(a)\ny = 1\nz = 2\n", "x = eval (a)\ny = 1\n"),
    ),
}


@pytest.mark.parametrize("case", NEW)
def test_only_new_matches_are_hits(case):
    expected, *files = NEW[case]
    assert places(EVAL, *files) == expected


NOTHING = {
    "the same": [("a.py", OLD, OLD)],
    "renamed": [("a.py", OLD, ""), ("z.py", "", OLD)],
    "a binary file renamed": [("a.png", b"\0a", ""), ("z.png", "", b"\0a")],
    "moved": [("a.py", OLD, OLD.replace(COPY, "")), ("b.py", "b\n", "b\n" + COPY)],
    "reindented": [("a.py", OLD, OLD.replace("    ", "\t"))],
    "CRLF": [("a.py", OLD, OLD.replace("\n", "\r\n"))],
    "saved as UTF-16": [("a.py", OLD, OLD.encode("utf-16"))],
    "incoming": [("a.py", OLD, THEIRS, "other\n", THEIRS)],
    "incoming and reordered": [("a.py", "f()\ng()\n", "g()\nf()\n", "g()\nf()\n")],
    "incoming and binary": [("a.png", b"\0a", b"\0b", b"\0b")],
    "incoming and formatted": [("a.py", "", 'x = eval("a")\n', "x=eval('a')\n")],
    "incoming and renamed": [("m.py", "", "", MINE), ("n.py", "", MINE)],
    "incoming over a rename": [("a.py", OLD, "", THEIRS), ("z.py", "", THEIRS)],
    "merged": [("a.py", OLD, THEIRS + MINE, THEIRS, OLD + MINE)],
    "the same line from two sides": [
        ("a.py", OLD, MINE + OLD + MINE, MINE + OLD, OLD + MINE)
    ],
}


@pytest.mark.parametrize("case", NOTHING)
def test_what_is_no_change_and_hides_none(case):
    assert changed(*NOTHING[case]) == []
    mine = ("mine.py", "", "y = 1\neval(mine)\n")
    assert changed(*NOTHING[case], mine) == ["mine.py"]
    assert places(EVAL, *NOTHING[case], mine) == ["mine.py:2"]


@pytest.mark.parametrize(
    ("file", "line", "added", "removed"),
    [
        (("a.py", "a\nb\n", "a\n\n  c\nb\n"), 3, ["  c"], []),
        (("a.py", "a\nb\nc\n", "a\nc\n"), 2, [], ["b"]),
        (("a.py", "a\nb\n", ""), 1, [], ["a", "b"]),
        (("a.py", "a\nb\nc\n", "a\nc\nb\n"), 2, [], []),
        (("a.py", "a\nb\n", "a\nt\nm\n", "a\nt\n"), 3, ["m"], ["b"]),
        (("a.py", "a\n", "a\nt\nt\n", "a\nt\n", "a\nt\nu\n"), 3, ["t"], []),
        (("a.png", b"\0a", b"\0b"), 1, [], []),
        (("a.png", b"\0a", b""), 1, [], []),
    ],
)
def test_the_lines_of_a_changed_file(file, line, added, removed):
    (found,) = compare(file).files
    assert (found.line, found.added, found.removed) == (line, added, removed)


def test_skipped_deleted_and_created():
    comparison = compare(
        ("large.py", "a\n", None),
        ("was-large.py", None, MINE),
        ("encrypted.py", b"\0GITCRYPT", MINE),
        ("was-large.png", None, b"\0"),
        ("old.py", OLD, ""),
        ("new.py", "", OLD),
        ("pulled.py", "p\n", "", ""),
    )
    skipped = [file.shown for file in comparison.skipped]
    assert skipped == ["encrypted.py", "large.py", "was-large.py"]
    assert (comparison.deleted, comparison.created) == (["old.py"], ["new.py"])
    assert search.find([EVAL], comparison, "forbid").hits == []


def test_scope_is_that_of_the_new_place():
    rule = entry("eval", files=["src/"])
    assert places(rule, ("src/a.py", "", MINE), ("b.py", "", MINE)) == ["src/a.py:1"]
    assert places(rule, ("b.py", MINE, ""), ("src/a.py", "", MINE + "x\n")) == []
    assert search.find_in_file([rule], "b.py", MINE, "forbid").hits == []


TEST = "def test():\n    n = f()\n    assert n == 2\n    g()\n"
LESS = TEST.replace("    assert n == 2\n", "")
ASSERT = entry("assert ", "watch-removed")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([("t.py", TEST, LESS)], ["t.py:3"]),
        ([("t.py", TEST, LESS, LESS)], ["t.py:3"]),
        ([("t.py", TEST, "")], ["t.py:1"]),
        ([("t.py", TEST, ""), ("u.py", TEST, ""), ("v.py", "", TEST)], ["u.py:1"]),
        ([("t.py", "assert a\n", "assert(a)\nb = 1\n")], []),
        ([("t.py", TEST, TEST.replace("== 2", "> 0"))], ["t.py:3"]),
        ([("t.py", TEST, ""), ("u.py", "", TEST + "x = 1\n")], []),
        ([("t.py", TEST, TEST.replace("    ", "  ") + "x = 1\n")], []),
    ],
)
def test_watch_removed(files, expected):
    assert places(ASSERT, *files) == expected


def test_every_removal_is_counted():
    before = "".join(f"f({n})\nassert x{n}\n" for n in range(250))
    now = "".join(f"f({n})\n" for n in range(250))
    assert len(hits(ASSERT, ("t.py", before, now + "end\n"))) == 250


def test_a_mark_survives_a_shift_and_tells_matches_apart():
    def marks(now):
        return [hit.mark for hit in hits(EVAL, ("a.py", "", now))]

    assert marks(MINE) == marks(f"import os\n\nif a:\n    {MINE}b = 1\n")
    assert len(set(marks(MINE + MINE + "eval(y)\n"))) == 3
    assert "eval" not in marks(MINE)[0]


def test_a_second_removal_at_one_place_changes_the_mark():
    before = "f()\nassert a\nassert b\n"
    (one,) = hits(ASSERT, ("t.py", before, "f()\nassert b\n"))
    (both,) = hits(ASSERT, ("t.py", before, "f()\n"))
    assert one.mark != both.mark


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    def saved(text):
        return codecs.encode("\ufeff" + text.replace("\n", "\r\n"), encoding)

    rule = entry("^Invoke-Expression .*é$")
    old, new = "Invoke-Expression $old é\n", "Invoke-Expression $new é\n"
    assert places(rule, ("a.ps1", saved(old), saved(old + new))) == ["a.ps1:2"]
    whole = search.find_in_file([rule], "a.ps1", saved(old), "forbid")
    assert [hit.line for hit in whole.hits] == [1]


def test_notebooks_are_read_as_code():
    def notebook(*sources):
        cells = [{"cell_type": "markdown", "source": ["eval(prose)"]}]
        cells += [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"cells": cells}, indent=1)

    before = notebook(["x = 1\n", "eval(OLD)"])
    now = notebook("x = 1\neval(OLD)", ["# eval(no)\n", "eval(new)"])
    line = now[: now.index("eval(new)")].count("\n") + 1
    assert places(EVAL, ("n.ipynb", before, now)) == [f"n.ipynb:{line}"]
    assert places(EVAL, ("n.ipynb", "", "\neval(x)")) == ["n.ipynb:2"]


def test_a_match_that_starts_in_a_comment_hides_none_after_it():
    rule = entry(r"eval\([^)]*\)")
    assert places(rule, ("a.py", "", "# eval(\neval(x)\n")) == ["a.py:2"]


def test_nearby_lines_are_those_around_an_addition_or_a_gap():
    old = [f"line{n}" for n in range(100)]
    new = [*old[:5], "added", *old[5:8], "too", *old[8:60], *old[61:]]
    (found,) = compare(("a.py", "\n".join(old), "\n".join(new))).files
    assert found.nearby == old[:18] + old[50:60] + old[61:72]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.md", "```diff\n<<<<<<< HEAD\n```\n", False),
        ("a.MD", "~~~\n<<<<<<< HEAD\n~~~~ \n", False),
        ("a.md", "1. ```\n<<<<<<< HEAD\n   ```\n", False),
        ("a.md", "````\n```\n<<<<<<< HEAD\n```\n````\n", False),
        ("a.md", "```\n```sh\n<<<<<<< HEAD\n```\n", False),
        ("a.md", "```\na\n```\n<<<<<<< HEAD\n```\nb\n```\n", True),
        ("a.md", "```a``` b\n<<<<<<< HEAD\n```\n", True),
        ("a.md", "```\n<<<<<<< HEAD\n", True),
        ("a.py", '"""\n```\n<<<<<<< HEAD\n```\n"""\n', True),
    ],
)
def test_unfenced_leaves_out_only_the_examples_in_markdown(path, text, found):
    assert bool(hits(entry("^<{7} ", where="unfenced"), (path, "", text))) == found
    assert hits(entry("^<{7} ", where="code"), ("a.md", "", text))


def test_existing_means_code_in_a_file_that_was_there_before():
    grown = ("old.sql", "a;\n", "a;\n-- drop b\ndrop c;\n")
    created = ("new.sql", "", "drop d;\n")
    assert places(entry("drop", where="existing"), grown, created) == ["old.sql:3"]
    removal = entry("drop", "watch-removed", where="existing")
    assert places(removal, ("old.sql", "drop e;\n", "")) == ["old.sql:1"]


def test_a_file_that_did_not_really_change_has_no_hits():
    long = "eval ('" + "a" * 5000 + "')\n"
    formatted = ("a.py", long, long.replace(" ", ""))
    assert places(EVAL, formatted, ("b.py", "", MINE)) == ["b.py:1"]
