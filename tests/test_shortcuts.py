"""The prefilter and the windows never change a verdict."""

import os
import random
import re

import pytest

from scan_support import entry, hits
from stop_hook.scan import literals, search

ATOMS = [
    *"abcAB -{},]İſK",
    *(r"\.", r"\(", r"\b", r"\s", r"\w", r"\x61", r"\141", r"\n", r"\\", ".", "^", "$"),
    *("[ab]", "[^a]", "[]a]", "[(|]", "ab", "abc", "s", "k", "i", r"\1", "(?#a)"),
]
GROUPS = ["(", "(?:", "(?i:", "(?=", "(?!", "(?<=", "(?<!", "(?P<n>", "(?x:"]
REPEATS = ["", "", "", "", "*", "+", "?", "{0}", "{2}", "{,1}", "{1,2}", "+?", "{}"]


def regex(dice, depth=0):
    parts = []
    for _ in range(dice.randint(1, 4)):
        part = dice.choice(ATOMS)
        if depth < 2 and dice.random() < 0.25:
            part = dice.choice(GROUPS) + regex(dice, depth + 1) + ")"
        parts.append(part + dice.choice(REPEATS) + "|" * (dice.random() < 0.15))
    return "".join(parts)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_the_prefilter_passes_whatever_matches():
    dice, matched, spared = random.Random(0), 0, 0
    for _ in range(int(os.environ.get("SEEDS", 12)) * 500):
        pattern = dice.choice(["", "", "(?i)", "(?x)"]) + regex(dice)
        try:
            compiled = re.compile(pattern, re.MULTILINE)
        except re.error:
            continue
        needs = literals.required(pattern)
        for _ in range(20):
            text = "".join(dice.choices("aaabbcAB .(\\\n-{},]sSkiIİıſK", k=8))
            spared += not literals.possible(needs, literals.fold(text))
            if match := compiled.search(text):
                matched += 1
                assert literals.possible(needs, literals.fold(match[0])), (
                    pattern,
                    text,
                )
    assert min(matched, spared) > 5000


def test_searching_around_edits_finds_what_a_whole_search_finds():
    dice = random.Random(0)
    rule = entry(r"bad\(\s*\w+")
    serial = iter(range(10**6))

    def statement():
        shape = dice.choice(
            ["ok()", "ok()", "", "v{0} = 1", "bad(v{0})", "bad(\n\nv{0})"]
        )
        return shape.format(next(serial))

    for _ in range(300):
        old = [statement() for _ in range(dice.randint(0, 40))]
        new = [line for line in old if dice.random() < 0.95]
        for _ in range(dice.randint(0, 4)):
            new.insert(dice.randint(0, len(new)), statement())
        found = hits(rule, ("a.py", "\n".join(old), "\n".join(new)))
        text = "\n".join("\n" * x.count("\n") if x in old else x for x in new)
        whole = search.find_in_file([rule], "a.py", text, "forbid").hits
        assert [hit.line for hit in found] == [hit.line for hit in whole], (old, new)
