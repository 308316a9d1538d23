"""A turn, from SessionStart to the Stop that ends it."""

import pytest

from support import Session

SWALLOW = "try:\n    pay()\nexcept Exception:\n    pass\n"
ZERO = "Never divide without handling a zero divisor."
EVAL = "- No eval.\n  - id: `eval`\n  - forbid: `\\beval\\(`\n"


def test_session_start_gives_titles_and_the_offer(project):
    greeting = project.session().greeting
    context = greeting["hookSpecificOutput"]["additionalContext"]
    assert ZERO in context
    assert "/mistake" in context
    assert not greeting.notice


def test_a_turn_that_changed_nothing_is_left_alone(project):
    project.write("dirty.py", SWALLOW)
    session = project.session()
    assert session.stop() == {}
    session.prompt()
    session.bash("cat dirty.py; git status")
    session.write("same.py", "")
    assert session.stop() == {}


def test_a_clean_change_is_reviewed_once(project):
    session = project.session()
    session.write("percent.py", "def percent(a, b):\n    return a / b\n")
    reason = session.stop().reason
    assert ZERO in reason
    assert "(percent.py)" in reason
    assert session.stop() == {}
    assert project.sh("git status --porcelain -uall").stdout == "?? percent.py\n"
    session.prompt()
    assert session.stop() == {}


def test_a_finding_is_repeated_and_then_handed_to_the_user(project):
    session = project.session()
    session.write("api/pay.py", SWALLOW)
    first, second, third = session.stop(), session.stop(), session.stop()
    assert first.places == second.places == ["api/pay.py:3"]
    assert ZERO in first.reason
    assert ZERO not in second.reason
    assert "pass" not in second.reason
    assert not third.reason
    assert "still unfixed: api/pay.py:3: Never swallow" in third.notice
    session.prompt()
    assert session.stop() == {}


def test_a_fix_is_checked_too(project):
    session = project.session()
    session.write("a.py", SWALLOW)
    assert session.stop().places == ["a.py:3"]
    session.write("a.py", "pay()\n")
    session.write("b.py", "breakpoint()\n")
    assert session.stop().places == ["b.py:1"]
    session.write("b.py", "x = 1\n")
    assert session.stop() == {}


def test_by_default_a_change_to_prose_is_reviewed_but_not_as_code(project):
    session = project.session()
    session.write("notes.md", SWALLOW)
    reason = session.stop().reason
    assert "1 to check" in reason
    assert ZERO not in reason


def test_nothing_in_scope_means_silence(project):
    project.use_list("- Mind the SQL.\n  - files: `*.sql`\n" + EVAL)
    session = project.session()
    session.write("a.py", "x = 1\n")
    assert session.stop() == {}


def test_watch_is_shown_only_where_it_matches(project):
    project.use_list("- Money is never a float.\n  - watch: `float\\(`\n")
    project.commit({"a.py": "old = float(1)\n"})
    session = project.session()
    session.write("a.py", "old = float(1)\nx = 1\n")
    assert session.stop() == {}
    session.prompt()
    session.write("a.py", "old = float(1)\nx = 1\ny = float(2)\n")
    assert "- Money is never a float. See a.py:3\n" in session.stop().reason
    assert session.stop() == {}


@pytest.mark.parametrize(
    ("command", "seen"),
    [
        ("sed -i 3d t.py", "t.py:3"),
        ("sed -i 3d t.py && git commit -qam x", "t.py:3"),
        ("rm t.py", "t.py:1"),
        ("sed -i 's/== 2/> 0/' t.py", "t.py:3"),
        ("git mv t.py u.py && echo 'x = 1' >> u.py", None),
        ("sed -i 's/    /  /' t.py && echo 'x = 1' >> t.py", None),
    ],
)
def test_watch_removed(project, command, seen):
    project.use_list("- Keep assertions.\n  - watch-removed: `assert `\n")
    project.commit({"t.py": "def test():\n    n = f()\n    assert n == 2\n    g()\n"})
    session = project.session()
    session.bash(command)
    reason = session.stop().reason
    assert f"See {seen}\n" in reason if seen else not reason


@pytest.mark.parametrize(
    ("code", "accepted"),
    [
        ("eval(x)  # mistake-ok: eval trusted input\n", True),
        ("# mistake-ok: eval trusted input\neval(x)\n", True),
        ("# mistake-ok: eval too far\n\neval(x)\n", False),
        ("eval(x)  # mistake-ok: eval-other not this one\n", False),
        ("eval('mistake-ok: eval in a string')\n", False),
    ],
)
def test_mistake_ok_accepts_and_the_user_is_told(project, code, accepted):
    project.use_list(EVAL)
    session = project.session()
    session.write("a.py", code)
    answer = session.stop()
    assert bool(answer.places) != accepted
    assert "added a `mistake-ok` at a.py:1" in answer.notice


@pytest.mark.parametrize(
    ("new", "told"),
    [
        ("", True),
        (EVAL.replace("beval", "bnever"), True),
        ("- files: `*.c`\n" + EVAL, True),
        ("# Title\n\n" + EVAL + "- Another.\n  - watch: `zzz`\n", False),
    ],
)
def test_the_user_is_told_when_an_entry_is_changed(project, new, told):
    project.use_list(EVAL)
    session = project.session()
    session.write(".claude/mistakes.md", new)
    notice = "mistakes.md: this turn changed or removed [eval]"
    assert session.stop() == ({"systemMessage": notice} if told else {})


@pytest.mark.parametrize(
    ("mode", "idle", "clean", "bad"),
    [
        ("changes", False, True, True),
        ("Always", True, True, True),
        ("findings", False, False, True),
        ("off", False, False, False),
        ("typo", False, True, True),
    ],
)
def test_review_modes(project, mode, idle, clean, bad):
    session = project.session(MISTAKES_REVIEW=mode)
    assert ("MISTAKES_REVIEW" in session.greeting.notice) == (mode == "typo")
    for content, blocked in ((None, idle), ("x = 1\n", clean), (SWALLOW, bad)):
        session.prompt()
        if content:
            session.write("a.py", content)
        assert bool(session.stop().reason) == blocked
        assert bool(session.stop().reason) == (blocked and content == SWALLOW)


@pytest.mark.parametrize(
    ("attended", "asked"), [("1", "in one line"), ("0", "full final answer")]
)
def test_the_reply_asked_for_depends_on_who_reads_it(project, attended, asked):
    session = project.session(CLAUDE_CODE_SESSION_ATTENDED=attended)
    session.write("a.py", "x = 1\n")
    assert asked in session.stop().reason


def test_an_unseen_session_reviews_the_whole_list_once(project):
    project.use_list("- Mind the SQL.\n  - files: `*.sql`\n" + EVAL)
    session = Session(project)
    answer = session.stop()
    assert "Mind the SQL." in answer.reason
    assert "No eval." in answer.reason
    assert "no notes on this session" in answer.notice
    assert session.stop() == {}


def test_the_personal_list_counts_in_turns_only(project):
    project.write(".claude/mistakes.local.md", EVAL)
    session = project.session()
    session.write("a.js", "eval(x)\n")
    assert session.stop().places == ["a.js:1"]
    assert project.cli("check").returncode == 0
    assert "local" not in project.sh("git status --porcelain").stdout


def test_a_long_list_gives_a_short_block_that_leads_with_what_matters(project):
    rules = [f"- Rule number {n}.\n" for n in range(300)]
    rules[7] = "- `settle_invoice()` rounds half up.\n"
    rules[9] = "- Floats.\n  - watch: `float`\n"
    project.use_list("".join(rules) + EVAL)
    session = project.session()
    session.write("a.py", "settle_invoice(float(x))\n")
    lines = session.stop().reason.splitlines()
    assert lines[2:5] == [
        "  - Floats. See a.py:1",
        "  - `settle_invoice()` rounds half up.",
        "  - Rule number 299.",
    ]
    assert "  (288 more to check: read .claude/mistakes.md.)" in lines
    assert session.stop() == {}
    session.prompt()
    session.write("b.py", "".join(f"eval({n})\n" for n in range(40)))
    reason = session.stop().reason
    assert len(reason.splitlines()) <= 25
    assert "40 to fix, 299 to check" in reason
    assert "(30 more, at b.py:11" in reason
