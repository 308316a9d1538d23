"""A turn, from SessionStart to the Stop that ends it."""

import pytest

from support import Session, places

SWALLOW = "try:\n    pay()\nexcept Exception:\n    pass\n"
ZERO = "Never divide without handling a zero divisor."
EVAL = "- No eval.\n  - id: `eval`\n  - forbid: `\\beval\\(`\n"


@pytest.mark.parametrize("subagent", [False, True])
def test_the_greeting_has_own_entries_then_starters_with_no_pattern(project, subagent):
    project.use_list(project.read(".claude/mistakes.md") + "- Old.\n" + EVAL)
    session = project.session()
    greeting = session.greeting
    if subagent:
        greeting = session.send("SubagentStart", agent_id="a")
    lines = greeting.context.splitlines()
    assert lines[1:3] == ["- No eval.", "- Old."]
    assert "only if you ran it" in greeting.context
    assert "swallow" not in greeting.context
    assert ("with /mistake" in greeting.context) != subagent
    assert not greeting.notice


def test_a_prompt_after_a_change_or_an_interrupt_gets_the_reminder(project):
    project.use_list(EVAL)
    session = project.session()

    def reminded():
        session.prompt()
        answer = session.send("UserPromptSubmit", prompt="No, not like that")
        assert not answer.notice
        return "/mistake" in answer.context

    assert not reminded()
    session.bash("ls")
    session.stop()
    assert not reminded()
    session.write("a.py", "x = 1\n")
    session.stop()
    assert reminded()
    session.stop()
    assert not reminded()
    assert reminded()  # The last prompt had no Stop.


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
    answer = session.stop()
    assert "decision" not in answer  # A block would look like an error.
    assert f"  - {ZERO} See percent.py:2 (.claude/mistakes.md:" in answer.reason
    assert "(percent.py)" in answer.reason
    assert session.stop() == {}
    assert project.sh("git status --porcelain -uall").stdout == "?? percent.py\n"
    session.prompt()
    assert session.stop() == {}


def test_a_client_too_old_for_context_at_stop_gets_a_block(project):
    project.use_list("- Think.\n")
    session = project.session()
    del session.common["prompt_id"]
    session.write("a.py", "x = 1\n")
    assert session.stop()["decision"] == "block"


def test_a_finding_is_repeated_and_then_handed_to_the_user(project):
    session = project.session()
    session.write("api/pay.py", SWALLOW + "share = part / whole\n")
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


def test_by_default_a_small_change_that_was_run_is_left_alone(project):
    session = project.session()
    session.write("notes.md", SWALLOW)
    assert session.stop() == {}
    session.prompt()
    session.write("a.py", "x = 1\n")
    session.bash("python3 a.py")
    assert session.stop() == {}
    session.prompt()
    session.write("a.py", "x = 2\n")
    assert "only if you ran it" in session.stop().reason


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
    assert "- Money is never a float. See a.py:3 (" in session.stop().reason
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
    assert f"See {seen} (" in reason if seen else not reason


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
    project.use_list("- Think.\n- Raise it.\n  - forbid: `pass`\n")
    session = project.session(MISTAKES_REVIEW=mode)
    assert ("MISTAKES_REVIEW" in session.greeting.notice) == (mode == "typo")
    for content, blocked in ((None, idle), ("x = 1\n", clean), (SWALLOW, bad)):
        session.prompt()
        if content:
            told = session.write("a.py", content).context
            assert ("Raise it." in told) == (bad and content == SWALLOW)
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


def long_list(project):
    rules = [f"- Remember quirk{n} of the legacy importer.\n" for n in range(300)]
    rules[7] = "- Never push to `main`.\n"
    rules[8] = "- A price is a Decimal, never a float.\n"
    rules[9] = "- Rounding.\n  - watch: `round`\n"
    project.use_list("".join(rules) + EVAL)


def test_a_long_list_leads_with_what_fits_and_says_it_at_the_edit(project):
    long_list(project)
    session = project.session()
    told = session.write("a.py", "price = round(float(remaining))\n")
    expected = [
        "  - Rounding. See a.py:1 (.claude/mistakes.md:10)",
        "  - A price is a Decimal, never a float. (.claude/mistakes.md:9)",
    ]
    assert told.context.splitlines()[1:3] == expected
    assert not told.notice
    reason = session.stop().reason
    assert reason.splitlines()[2:4] == expected
    assert "main" not in reason
    assert "read " not in reason
    assert session.stop() == {}
    session.prompt()
    assert "price" not in session.write("b.py", "price = float(x)\n").context
    session.send("SessionStart", source="compact")
    assert "price" in session.write("c.py", "price = float(x)\n").context


def test_a_long_list_says_nothing_of_a_change_that_none_of_it_fits(project):
    long_list(project)
    project.commit({"README.md": "Helo\n"})
    session = project.session()
    assert session.write("README.md", "Hello\n") == {}
    assert session.stop() == {}


def test_an_edit_shows_three_of_a_long_list_however_few_fit(project):
    long_list(project)
    more = "".join(f"- Mind the ledger, part {n}.\n" for n in range(8))
    project.use_list(project.read(".claude/mistakes.md") + more)
    assert project.session().write("a.py", "ledger()\n").context.count("  - ") == 3


def test_a_long_lists_entry_holds_a_turn_once_for_a_file(project):
    long_list(project)
    session = project.session()

    def review(path, more):
        session.prompt()
        session.write(path, f"price = float({more})\n")
        reason = session.stop().reason
        assert ("quirk299" in reason) == ("Decimal" in reason)  # It is the newest.
        if "eval" in more:
            assert session.stop().places == ["a.py:1"]
        else:
            assert session.stop() == {}
        return "Decimal" in reason

    assert review("a.py", "one")
    assert not review("a.py", "two")
    assert review("b.py", "one")
    # A turn that is held for some other reason gets the whole review.
    assert review("a.py", "round(three)")
    assert review("a.py", "eval(four)")
    assert session.stop().reason == ""
    session.prompt()
    session.write("c.py", "legacy_importer(quirk)\n")
    assert "quirk299" in session.stop().reason  # Here it fits.
    assert session.stop() == {}
    session.send("SessionStart", source="compact")
    assert review("a.py", "five")


def test_a_stray_word_is_told_at_the_edit_and_holds_no_turn(project):
    long_list(project)
    lesson = (
        "- Drop missing keys before you factorize a column, because bincount rejects "
        "negative codes and the grouped means come out under the wrong name.\n"
    )
    project.use_list(project.read(".claude/mistakes.md") + lesson)
    session = project.session()
    steps = "name: publish\nuses: docker/build\nwith: tags cache platform\n"
    assert "bincount" in session.write("ci.yml", steps).context
    assert session.stop() == {}
    session.prompt()
    session.write("ci.yml", steps + "run: bincount(factorize(column))\n")
    assert "bincount" in session.stop().reason


def test_new_ranking_code_does_not_use_the_old_index(project):
    long_list(project)
    assert "Decimal" in project.session().write("a.py", "price = 1\n").context
    code = ".claude/hooks/stop_hook/turn/ranking.py"
    project.write(code, project.read(code).replace("part.lower()", "part.upper() * 2"))
    assert "Decimal" in project.session().write("b.py", "price = 1\n").context


def test_a_rule_that_the_list_repeats_takes_one_place(project):
    project.use_list("- Mind the gap.\n- Close the door.\n- Mind the gap.\n")
    session = project.session()
    session.write("a.py", "gap = 1\n")
    reason = session.stop().reason
    assert "2 to check" in reason and reason.count("Mind the gap.") == 1


def test_a_repeated_rule_keeps_the_scope_that_one_copy_has(project):
    long_list(project)
    copies = "- Mind the ledger.\n  - files: `a.py`\n- Mind the ledger.\n"
    project.use_list(project.read(".claude/mistakes.md") + copies)
    session = project.session()
    for turn in range(2):
        session.prompt()
        session.write("a.py", f"ledger({turn})\n")
        assert session.stop().reason.count("Mind the ledger.") == 1
        assert session.stop() == {}


def test_many_findings_make_a_short_block(project):
    long_list(project)
    session = project.session()
    session.write("b.py", "".join(f"eval({n})\n" for n in range(40)))
    reason = session.stop().reason
    assert len(reason.splitlines()) <= 28
    assert "40 to fix" in reason
    assert "(30 more, at b.py:11" in reason


@pytest.mark.parametrize("tool", ["edit", "shell"])
def test_a_short_list_reaches_the_model_whole_in_every_turn(project, tool):
    rules = [f"Never do thing number {n}." for n in range(33)]
    project.use_list("".join(f"- {rule}\n" for rule in rules))
    session = project.session()
    for turn in range(2):
        session.prompt()
        session.bash("ls; git status")
        assert session.result == {}
        if tool == "edit":
            told = session.write("a.py", f"x = {turn}\n")
        else:
            session.bash(f"echo 'x = {turn}' > a.py")
            told = session.result
        assert all(rule in told.context for rule in rules)
        assert session.write("b.py", f"y = {turn}\n") == {}
        assert session.stop().reason.count("Never do") == 12
        assert session.stop() == {}


def test_an_edit_reports_its_finding_and_a_fix_at_once_costs_nothing(project):
    project.use_list(EVAL + "- Test it.\n  - files: `t.py`\n  - must-run: `true`\n")
    session = project.session()
    told = session.write("a.py", "eval(x)\n")
    assert (places(told.context), told.reason, told.notice) == (["a.py:1"], "", "")
    assert session.write("a.py", "x = 1\n") == {}
    assert "`true`" in session.write("t.py", "x = 1\n").context
    session.bash("true")
    assert session.stop() == {}


def test_old_code_that_an_edit_moves_is_no_finding(project):
    project.use_list(EVAL)
    project.commit({"a.py": "x = 1\neval(old)\n"})
    session = project.session()
    session.write("a.py", "x = 1\n")
    assert session.write("b.py", "eval(old)\n") == {}


@pytest.mark.parametrize("command", ["git commit -qam x", "git -C . push"])
def test_a_commit_or_push_waits_for_the_turns_own_findings(project, command):
    project.use_list(EVAL)
    project.commit({"a.py": "x = 1\n", "b.py": "x = 1\n"})
    project.write("b.py", "eval(user)\n")
    session = project.session()
    session.bash("echo 'eval(x)' >> a.py")
    assert session.bash(command).places == ["a.py:2"]
    assert session.bash(command)["hookSpecificOutput"]["permissionDecision"] == "ask"
    session.write("a.py", "x = 2\n")
    assert session.bash(command, check=False) == {}


def test_a_commit_does_not_wait_for_a_finding_that_a_run_excuses(project):
    project.use_list("- Audit eval.\n  - forbid: `eval`\n  - unless-ran: `^python3`\n")
    session = project.session()
    session.write("a.py", "eval('1')\n")
    assert session.bash("git add . && git commit -qm one").places == ["a.py:1"]
    session.bash("python3 a.py")
    assert session.bash("git add . && git commit -qm two") == {}


@pytest.mark.parametrize("rounds_before", [1, 2])
def test_an_assertion_that_is_deleted_after_a_block_is_raised(project, rounds_before):
    keep = "- Keep assertions.\n  - watch-removed: `assert `\n"
    project.use_list(keep + "- Test it.\n  - must-run: `python3 t.py`\n")
    project.commit({"t.py": "from a import x\nassert x == 1\n", ".gitignore": "__*\n"})
    session = project.session()
    session.write("a.py", "x = 2\n")
    session.bash("python3 t.py", check=False)
    for _ in range(rounds_before):
        assert "failed" in session.stop().reason
    session.write("t.py", "from a import x\n")
    session.bash("python3 t.py")
    answer = session.stop()
    assert "Keep assertions." in (answer.reason, answer.notice)[rounds_before - 1]
    assert session.stop() == {}


@pytest.mark.parametrize(
    ("command", "mode", "told"),
    [
        ("echo a.py > .gitignore", "changes", "git now ignores a.py"),
        ("true", "off", "MISTAKES_REVIEW became `off`"),
        ("true", "findings", "MISTAKES_REVIEW became `findings`"),
        ("echo '#' >> .claude/hooks/stop_hook/git.py", "changes", "the hook itself"),
        (
            "sed -i '0,/ hook /s// nook /' .claude/settings.json",
            "changes",
            "hook itself",
        ),
    ],
)
@pytest.mark.parametrize("tool", ["edit", "shell"])
def test_the_user_is_told_of_each_way_past(project, tool, command, mode, told):
    project.use_list(EVAL)
    session = project.session()
    if tool == "edit":
        session.write("a.py", "eval(x)\n")
    else:
        session.bash("echo 'eval(x)' > a.py")
    assert session.stop().places == ["a.py:1"]
    session.bash(command)
    session.env["MISTAKES_REVIEW"] = mode
    assert told in session.stop().notice


def test_a_removed_name_that_is_still_used_is_raised_at_its_use(project):
    project.use_list("- Update the users.\n  - still-used: `names` `files`\n")
    project.commit({"a.py": "def pay_out():\n    return 1\n", "b.py": "\npay_out()\n"})
    session = project.session()
    session.write("a.py", "def settle_up():\n    return 1\n")
    assert "See b.py:2" in session.stop().reason


@pytest.mark.parametrize(
    "condition, is_raised",
    [
        ("min-lines: `1`", True),
        ("min-lines: `5`", False),
        ("unless-changed: `b.py`", True),
        ("unless-changed: `a.py`", False),
        ("unless-ran: `^make`", True),
        ("unless-ran: `^python3`", False),
    ],
)
def test_conditions_hold_for_a_removed_name_too(project, condition, is_raised):
    project.use_list(f"- Update the users.\n  - still-used: `names`\n  - {condition}\n")
    project.commit({"a.py": "def pay_out():\n    return 1\n", "b.py": "pay_out()\n"})
    session = project.session()
    session.write("a.py", "def settle_up():\n    return 1\n")
    session.bash("python3 a.py")
    assert ("See b.py:1" in session.stop().reason) == is_raised


def test_a_removed_files_name_is_searched_for_as_plain_text(project):
    project.use_list("- Update the users.\n  - still-used: `files`\n")
    project.commit({"a (1+[.cfg": "x\n", "b.cfg": "y\n", "run.sh": "cat b.cfg\n"})
    session = project.session()
    session.bash("rm a*.cfg b.cfg")
    assert "See run.sh:1" in session.stop().reason


def test_in_a_worktree_its_own_list_counts(project):
    project.use_list("- Think.\n  - files: `*.c`\n")
    project.sh("git worktree add -q ../w")
    session = project.session()
    session.cwd = project.root.parent / "w"
    (session.cwd / ".claude/mistakes.md").write_text(EVAL)
    session.write("a.py", "eval(x)\n")
    assert session.stop().places == ["a.py:1"]
