"""Judging a change, and the two rounds. Both are pure, so these are tables."""

import pytest

from stop_hook.events import BLOCK, REVIEW, TELL
from stop_hook.rules import parser
from stop_hook.scan import changes
from stop_hook.scan.model import FileChange, Hit
from stop_hook.turn import ranking, rounds, verdict
from stop_hook.turn.points import MAX_POINTS, Point
from stop_hook.turn.session import Count

LONG = "".join(f"- Remember quirk{n} of the legacy importer.\n" for n in range(150))
TWIN = "- Twin.\n  - files: `a.py`\n  - unless-changed: `b.js`\n"
BIG = "- Big.\n  - files: `*.py`\n  - min-lines: `3`\n"
RAN = "- Ran.\n  - unless-ran: `pytest`\n"


def judged(text, added, excused=()):
    entries = parser.parse(text, "list.md").entries
    found = [FileChange(x, x, b"", code.encode()) for x, code in added.items()]
    evidence = verdict.Evidence(changes.compare(found), excused=excused)
    result = verdict.judge(entries, ranking.build_index(entries), evidence)
    return [x.entry.id for x in result.findings], [x.entry.id for x in result.points]


@pytest.mark.parametrize(
    ("text", "added", "findings", "points"),
    [
        ("- Think.\n", {}, [], []),
        ("- Think.\n", {"a.py": "x\n"}, [], ["think"]),
        ("- Think.\n  - files: `*.c`\n", {"a.py": "x\n"}, [], []),
        ("- No.\n  - forbid: `x`\n", {"a.py": "x\n"}, ["no"], []),
        ("- Think.\n- Hm.\n  - watch: `x`\n", {"a.py": "x\n"}, [], ["hm", "think"]),
        (TWIN, {"a.py": "x\n"}, [], ["twin"]),
        (TWIN, {"a.py": "x\n", "b.js": "y\n"}, [], []),
        (TWIN, {"b.js": "y\n"}, [], []),
        (BIG, {"a.py": "x\ny\n", "b.js": "z\n"}, [], []),
        (BIG, {"a.py": "x\ny\n", "b.py": "z\n"}, [], ["big"]),
        (BIG + "  - forbid: `x`\n", {"a.py": "x\n"}, [], []),
        (LONG + "- Think.\n", {"a.py": "x\n"}, [], []),
        (LONG + "- Think.\n  - files: `a.py`\n", {"a.py": "x\n"}, [], ["think"]),
        (LONG + TWIN, {"a.py": "x\n"}, [], ["twin"]),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_raised(text, added, findings, points):
    assert judged(text, added) == (findings, points)


def test_an_entry_aimed_at_a_file_keeps_its_place_among_many_that_fit():
    added = {"a.py": "".join(f"legacy_importer({n})\n" for n in range(20))}
    text = "- Think.\n  - files: `a.py`\n" + LONG
    assert "think" in judged(text, added)[1][:MAX_POINTS]


def test_an_omission_keeps_its_place_among_many_that_fit():
    added = {"a.py": "legacy_importer(quirk)\n"}
    assert "ran" in judged(LONG + RAN, added)[1][:MAX_POINTS]
    assert "ran" not in judged(LONG + RAN, added, excused=["ran"])[1]


(ENTRY,) = parser.parse("- Rule.\n", "list.md").entries
OLD, NEW = (Hit(ENTRY, "watch", "a.py", 1, mark=mark) for mark in "ab")
PROSE, HITS = Point(ENTRY, []), Point(ENTRY, [OLD, NEW])
FRESH = Point(ENTRY, [NEW])


@pytest.mark.parametrize(
    ("findings", "points", "used", "always", "expected"),
    [
        ([], [], 0, False, (TELL, [], [])),
        ([], [], 0, True, (REVIEW, [], [])),
        ([], [], 1, True, (TELL, [], [])),
        ([], [PROSE] * 13, 0, False, (REVIEW, [], [PROSE] * 12)),
        ([OLD], [PROSE], 0, False, (BLOCK, [OLD], [PROSE])),
        ([OLD], [PROSE], 1, False, (BLOCK, [OLD], [])),
        ([], [PROSE], 1, False, (TELL, [], [])),
        ([], [HITS], 1, False, (REVIEW, [], [FRESH])),
        ([OLD], [HITS, PROSE], 2, False, (TELL, [OLD], [FRESH])),
    ],
)
def test_the_two_rounds(findings, points, used, always, expected):
    raised = {rounds.mark(OLD._replace(line=9))}
    assert rounds.decide(findings, points, used, raised, always) == expected


@pytest.mark.parametrize(
    ("count", "prompt", "held", "used"),
    [
        (None, "p", True, 0),
        (Count("p", 1, False), "p", False, 1),
        (Count("p", 2, True), "p", False, 2),
        (Count("p", 2, True), "q", True, 0),
        (Count("p", 1, False), "q", True, 1),
        (Count("p", 1, False), "q", False, 0),
        (Count("", 1, False), "", False, 1),
        (Count("", 2, True), "", True, 2),
        (Count("", 2, True), "", False, 0),
    ],
)
def test_which_turn_a_count_belongs_to(count, prompt, held, used):
    assert rounds.used(count, prompt, held) == used
