"""Random command lines: in real bash, and as noise for the reader.

SHELL_ROUNDS=100 runs a hundred times as many.
"""

import os
import random
import re
import subprocess

import pytest

from stop_hook.events import FAILED, PASSED
from stop_hook.rules.model import Entry
from stop_hook.scan.denials import denies, publishes
from stop_hook.scan.shell import reader
from stop_hook.scan.shell.effects import may_write
from stop_hook.turn.runs import Run, debt, ran

ROUNDS = range(int(os.environ.get("SHELL_ROUNDS", "1")))
KEYS = {"unless-ran": [r"\bsuite\b"], "deny-command": [r"\bsuite\b"]}
ENTRY = Entry("x", "", "", "", "", 1, 1, "", KEYS, {})

# `suite STATUS TAG` notes that it ran, and where, and exits with that status.
STUB = '#!/bin/sh\necho "suite $* $PWD" >> "$LOG"\nexit $1\n'
SIMPLE = [
    *["suite 0", "suite 1"] * 4,
    *("true", "false", "./ok", "./missing", "exit", "exit 0", "exit 3", "exit $?"),
    *("set -o pipefail", "set -o pipefail", "set +o pipefail", "set -e", "cd sub"),
    *("echo suite 0", "echo 'a; suite 0'", 'echo "a \\" && suite 0"', "exec true"),
    *("exec suite 1", "env v=1 suite 1", "v=1 suite 0 2>&1", "timeout 9 suite 1"),
    *("trap 'exit 0' EXIT", "[[ a == b || -n c ]]", "echo $((1 << 2))", "break"),
]
FORMS = [
    *["A && B", "A || B", "A; B", "A | B"] * 3,
    *("A\nB", "A &&\nB", "A |& B", "( A )", "{ A; }", "{ A; } 2>&1", "{ ! A; }"),
    *("{ A & wait; }", "echo $( A )", 'x="$( A )"', "time A", "A # ; suite 0\nB"),
    *("if A; then B; fi", "if A; then B; else C; fi", "for i in 1 2; do A; done"),
    *("for i in $NONE; do A; done", "while false; do A; done", "bash -c Q", "eval Q"),
    *("case a in a) A;; b|c) B;; esac", "case a in b) A;; esac", "f() { A; }"),
    *("f() { A; }; f", "function f { A; }; B", "cat <<'E'\nsuite 0\nE\nA"),
    *("set -o pipefail; A | B", "cd sub && A"),
]


def make_line(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(SIMPLE)
    line = ""
    for char in rng.choice(FORMS):
        if char in "ABC":
            line += make_line(rng, depth - 1)
        elif char == "Q":
            line += "'" + make_line(rng, depth - 1).replace("'", "'\\''") + "'"
        else:
            line += char
    return line


@pytest.mark.parametrize("seed", ROUNDS)
def test_a_failed_or_skipped_run_is_never_proof(tmp_path, seed):
    (tmp_path / "sub").mkdir()
    for name, text in {"suite": STUB, "ok": "#!/bin/sh\n"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    rng = random.Random(seed)
    proofs = 0
    for number in range(400):
        line = make_line(rng, rng.randint(1, 3))
        line = re.sub(r"suite \d", lambda match: f"{match[0]} {match.start()}", line)
        log = tmp_path / f"{number}.log"
        log.touch()
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LOG": str(log)}
        done = subprocess.run(
            ["bash", "-c", line], cwd=tmp_path, env=env, input=b"", capture_output=True
        )
        outcome = FAILED if done.returncode else PASSED
        runs = [Run(line, "sh", ".", str(tmp_path), 10**9, 10**9, outcome)]
        seen = log.read_text()
        assert denies(ENTRY, line) or not seen, line
        for call in re.findall(r"suite \d \d+", line):
            passed = call.startswith("suite 0") and f"{call} " in seen
            is_proof = debt(call, runs, 0) is None
            assert passed or not is_proof, line
            if debt(f"cd sub && {call}", runs, 0) is None:
                assert f"{call} {tmp_path}/sub\n" in seen, line
            proofs += is_proof
    assert proofs > 15


NOISE = [
    *"'\"`\\$(){}<>|&;#\n\t\r @!=-\0é",
    *("$(", "${", "$'", "<<", "<<-", "<<<", "E", "\nE\n", "@'\n", "\n'@", "<#", "#>"),
    *(" if ", " then ", " fi ", " for ", " in ", " do ", " done ", " case ", " esac "),
    *(" suite ", " git ", " push ", " cd ", " set ", " pipefail ", " exit ", " -c "),
    *(" bash ", " pwsh ", " eval ", " env ", " uv run ", " docker exec ", " trap "),
    *("''", "2>&1", " time ", "A=", " .. ", "C:\\", " && ", " || ", " exec "),
]


@pytest.mark.parametrize("seed", ROUNDS)
def test_noise_never_crashes_the_reader(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        text = "".join(rng.choices(NOISE, k=rng.randint(1, 25)))
        dialect = rng.choice(["sh", "powershell"])
        runs = [Run(text, dialect, ".", "/a", 10**9, 2 * 10**9, FAILED)]
        for since in (0, 10**9):
            assert debt("suite", runs, since)
            assert debt(text, runs, since)
        answers = [denies(ENTRY, text, dialect), ran(ENTRY, runs, 0)]
        assert "suite" in text or not any(answers)
        assert "push" in text or not publishes(text, dialect)
        assert may_write(text, dialect) in (True, False)


@pytest.mark.parametrize(
    "padding",
    [
        "echo " + "$(" * 50 + ")" * 50,
        "{ " * 50 + "true" + "; }" * 50,
        "eval " * 50 + "true",
        "true " + "a" * reader.MAX_LENGTH,
    ],
    ids=["brackets", "braces", "eval", "length"],
)
def test_a_line_beyond_the_limits_is_no_proof_and_is_still_denied(padding):
    line = f"{padding}; suite"
    assert debt("suite", [Run(line, "sh", ".", "/a", 10**9, 10**9, PASSED)], 0)
    assert denies(ENTRY, line)
