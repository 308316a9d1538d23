"""The cache never changes what is loaded, and spares the work that it should."""

import os
import random
import sys
import time
from pathlib import Path

import pytest

from stop_hook.rules import loading
from stop_hook.rules.assemble import assemble
from support import find_python, run

NAMES = [loading.MAIN, loading.LOCAL, "more.md", "rules/a.md", "rules/b.md"]
INCLUDES = ["- include: `more.md`\n", "- include: `rules/*.md`\n", ""]


def settle():
    """Wait until files that were just written are old enough to be cached."""
    time.sleep(0.03)


def test_the_cache_gives_what_a_fresh_read_gives(tmp_path):
    dice, root = random.Random(0), str(tmp_path)
    files = [tmp_path / name for name in NAMES] + [Path.home() / loading.MAIN]
    versions = {}
    for _ in range(150):
        file = dice.choice(files)
        key = dice.choice(["forbid", "forbit", "deny-command"])
        file.parent.mkdir(exist_ok=True)
        rule = f"- R.\n  - {key}: `{dice.choice('ab(')}`\n"
        file.write_text(dice.choice(INCLUDES) + rule)
        os.utime(file, (1, 1))
        if dice.random() < 0.2:
            file.unlink()
        if dice.random() < 0.5:
            settle()
        for personal in (True, False, True):
            fresh = assemble(root, personal, {})
            assert loading.load(root, personal) == fresh
            assert versions.setdefault(fresh.version, fresh.entries) == fresh.entries
        denials = [entry for entry in fresh.entries if entry.kinds == ["deny-command"]]
        assert loading.load_denials(root) == denials


@pytest.mark.parametrize(
    ("written", "settled"),
    [(99_999_000_001, False), (99_900_000_001, True), (99 * 10**9, False)],
)
def test_a_file_written_within_a_tick_of_the_read_is_not_trusted(written, settled):
    assert loading.is_recent(written, 100 * 10**9) != settled


def ask(project, python, expression):
    hooks = str(project.root / ".claude/hooks")
    code = (
        f"import sys; sys.path.append({hooks!r}); root = {str(project.root)!r}\n"
        f"from stop_hook.rules.loading import *; print({expression})"
    )
    return run(python, "-I", "-S", "-c", code).stdout.strip()


def test_a_hit_does_not_import_the_parser(project):
    project.write(loading.MAIN, "- A.\n  - deny-command: `x`\n- B.\n")
    settle()
    question = "len(load_denials(root)), 'stop_hook.rules.parser' in sys.modules"
    assert ask(project, sys.executable, question) == "1 True"
    assert ask(project, sys.executable, question) == "1 False"


def test_each_python_verifies_patterns_for_itself(project):
    old, new = find_python("3.9"), find_python("3.11") or find_python("3.12")
    if not (old and new):
        pytest.skip("needs Python 3.9, and 3.11 or 3.12")
    project.write(loading.MAIN, "- A.\n  - forbid: `a\\s*+b`\n")
    settle()
    question = "load(root).entries[0].kinds, len(load(root).problems)"
    assert ask(project, new, question) == "['forbid'] 0"
    assert ask(project, old, question) == "[] 1"
