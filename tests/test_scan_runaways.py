"""A regex that runs away costs only itself, with a timer and without one."""

import re
import signal

import pytest

from scan_support import compare, entry
from stop_hook.errors import OutOfTime
from stop_hook.scan import patterns, search

SLOW = entry(r"(a+)+$")
EVAL = entry(r"eval\(")
TRAP = "a" * 60 + "!\n"
SETITIMER = signal.setitimer


@pytest.fixture(autouse=True, params=["timer", "no timer, as on Windows"])
def system(request, monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS", 0.1)
    if request.param != "timer":
        monkeypatch.delattr(signal, "setitimer")


def test_other_entries_and_other_files_are_still_checked():
    comparison = compare(("a.py", "", f"{TRAP}# eval(é)\neval(x)"), ("b.py", "", "aa"))
    found = search.find([SLOW, EVAL], comparison, "forbid")
    assert found.runaways == [(SLOW, "a.py")]
    hits = [(hit.entry, hit.path, hit.line) for hit in found.hits]
    assert hits == [(EVAL, "a.py", 3), (SLOW, "b.py", 1)]


def test_an_entry_is_given_up_after_two_files():
    comparison = compare(*[(f"{n}.py", "", f"{n}{TRAP}") for n in range(5)])
    found = search.find([SLOW], comparison, "forbid")
    assert found.runaways == [(SLOW, "0.py"), (SLOW, "1.py")]


def test_a_match_is_not_blamed_when_the_old_side_could_not_be_searched():
    comparison = compare(("a.py", f"{TRAP}aa\n", "new\nb=aa\n"))
    found = search.find([SLOW], comparison, "forbid")
    assert found == ([], [(SLOW, "a.py")])


def test_a_plain_search():
    with pytest.raises(patterns.TooSlow):
        patterns.search(SLOW, "forbid", TRAP)
    assert patterns.search(EVAL, "forbid", "\udcff eval(x)")
    assert not patterns.search(EVAL, "forbid", "EVAL(x)")
    with pytest.raises(re.error):
        patterns.matches("(", "text")


def test_the_deadline_passes_through(monkeypatch):
    def deadline(number, frame):
        raise OutOfTime

    monkeypatch.setattr(patterns, "SECONDS", 20)
    previous = signal.signal(signal.SIGALRM, deadline)
    try:
        with pytest.raises(OutOfTime):
            SETITIMER(signal.ITIMER_REAL, 0.1)
            search.find_in_file([SLOW], "a.py", TRAP, "forbid")
    finally:
        SETITIMER(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert patterns.search(EVAL, "forbid", "eval(x)")
