"""The prefilter, the windows and the cache never change a verdict."""

import os
import random
import re

import pytest

from stop_hook import changes, findings, lists, parser
from stop_hook.scan import literals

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
    entries = parser.parse("- R.\n  - forbid: `bad\\(\\s*\\w+`\n", "list").entries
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
        before, now = ({"a.py": "\n".join(lines).encode()} for lines in (old, new))
        search = findings.Search(entries)
        versions = changes.Changes(now, [before], {}, {}).versions
        found = [hit.line for hit in search.changes(versions, "forbid")]
        text = "\n".join("\n" * x.count("\n") if x in old else x for x in new)
        assert found == [hit.line for hit in search.whole("a.py", text)], (old, new)


def test_the_cache_gives_what_a_fresh_read_gives(tmp_path):
    dice, root = random.Random(0), str(tmp_path)
    (tmp_path / ".claude").mkdir()
    names = [lists.MAIN, lists.LOCAL, "more.md"]
    for _ in range(200):
        file = tmp_path / dice.choice(names)
        key = dice.choice(["forbid", "forbit", "deny-command"])
        include = dice.choice(["- include: `more.md`\n", ""])
        file.write_text(f"{include}- R.\n  - {key}: `{dice.choice('ab(')}`\n")
        os.utime(file, (1, 1))
        if dice.random() < 0.2:
            file.unlink()
        for local in (True, False, True):
            fresh = lists.gather(lambda name: lists.source(root, name), local)
            lists.prove(fresh)
            loaded = lists.Loaded(root, local)
            assert list(map(vars, loaded.entries())) == list(map(vars, fresh.entries))
            assert loaded.problems == fresh.problems
