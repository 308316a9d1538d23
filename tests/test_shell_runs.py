"""`must-run` and `unless-ran`: what a command line proves. Nothing here is run.

The lines are model-written. They follow the shapes in public agent transcripts
and permission lists, with edge cases added.
"""

import pytest

from stop_hook.events import BACKGROUND, FAILED, PASSED, UNKNOWN
from stop_hook.rules.model import Entry
from stop_hook.scan.shell.effects import may_write
from stop_hook.turn.runs import Run, debt, how_to_run, ran

SECOND = 10**9


def run(command, outcome=PASSED, at=10, **fields):
    made = Run(command, "sh", ".", "/work/app", at * SECOND, (at + 1) * SECOND, outcome)
    return made._replace(**fields)


def cases(table):
    return [(wanted, line) for wanted, lines in table.items() for line in lines]


PROOF = {
    "pytest": [
        "pytest",
        "pytest -x -q tests/test_money.py::test_rounding 2>&1",
        'pytest -k "add and not slow" --tb=short',
        "python3.12 -m pytest tests/ -v",
        "python -W error -m pytest",
        "python -m coverage run -m pytest",
        ".venv/bin/python -m pytest",
        "(cd a; .venv/bin/pytest)",
        "source .venv/bin/activate && pytest",
        "cd /work/app/api && PYTHONPATH=src:$PYTHONPATH pytest -q",
        "cd api || exit 1\npytest",
        'cd "$(git rev-parse --show-toplevel)" && pytest',
        "export CI=1; pytest",
        "env -u DATABASE_URL CI=1 pytest",
        "uv run --with pytest pytest",
        "uv run --package api --extra dev python -m pytest",
        "uv --directory api run pytest",
        "uvx pytest",
        "poetry run pytest --cov=app",
        "conda run -n dev pytest",
        "timeout 120 pytest",
        "timeout -k 5 2m uv run pytest",
        "time pytest",
        "xvfb-run -a pytest",
        "sudo -u app pytest",
        "docker exec -i app pytest",
        "docker exec -e CI=1 -w /srv app python -m pytest",
        "docker compose -f compose.test.yml run --rm web pytest",
        "docker-compose exec -T web pytest",
        'docker run --rm -v "$PWD":/src python:3 sh -c "pip install . && pytest"',
        "kubectl exec -n dev web-0 -- pytest",
        "bash -lc 'pytest -q'",
        "bash -o pipefail -c 'pytest | tail'",
        "pytest && ruff check .",
        "ruff check . &&\n  pytest",
        "pytest && echo 'ALL PASSED'",
        "pytest && git diff | head",
        "git stash pop; pytest",
        "pytest > /tmp/out.log 2>&1",
        "pytest &> /tmp/out.log",
        "pytest || exit 1; echo done",
        "pytest; exit $?",
        "pytest >log || { tail log; exit 1; }",
        "set -o pipefail; pytest 2>&1 | tail -20",
        "set -euo pipefail\npytest | tee log | tail",
        "cd api && set -o pipefail && pytest |& tail",
        "pytest \\\n  --maxfail=1 \\\n  tests",
        "# Run them all.\npytest  # quickly",
        "cat > t.py <<'EOF'\nassert ')' != \"(\"\nEOF\npytest t.py",
        "pytest $(git diff --name-only | grep test_)",
        "for f in a b; do echo $f; done; pytest",
        "if [ -d .venv ]; then . .venv/bin/activate; fi; pytest",
        "{ pytest; } 2>&1",
        "server & sleep 2; pytest",
        "pytest -k add",
        "pytest tests/test_cart.py -q --tb=short > run.log 2>&1 && tail -15 run.log",
        "docker exec box bash -c 'cd /srv && python -m pytest tests/test_cart.py'",
        "python - <<'PY'\nprint(1)\nPY\npython -m pytest -q",
        'DB_URL="sqlite:///t.db" PORT=8001 timeout 30s uv run pytest',
    ],
    "npm test": [
        "npm run test",
        "npm t",
        'cmd.exe /c "cd /d web && npm test 2>&1"',
        "npm test -- --runInBand src/cart.test.ts",
        "npm --prefix web test",
        "npm run -s test",
        "CI=true npm test --silent",
        "npm ci && npm run build && npm test",
    ],
    "npm run test": ["npm test"],
    "pnpm lint": ["pnpm run lint", "pnpm --filter web lint", "pnpm -r lint"],
    "tsc --noEmit": [
        "npx tsc -p . --noEmit",
        "pnpm exec tsc --noEmit",
        "yarn tsc --noEmit",
        "pnpm --filter site exec tsc --noEmit",
    ],
    "vitest run": ["npx -y vitest run --reporter=dot", "bunx vitest run"],
    "eslint --max-warnings 0": ["node_modules/.bin/eslint src --max-warnings=0"],
    "go test ./...": ["go test -v ./...", "go test -race -count 1 ./... -timeout 60s"],
    "cargo test": ["cargo +nightly test --workspace", "RUST_LOG=debug cargo test -p a"],
    "mypy src tests": ["mypy --strict tests bench src"],
    "jest": ["npx jest@29 --ci", "yarn workspace web jest", "doppler run -- jest"],
    "sh check": ["sh check -c strict.ini"],
    "bash -c 'a | b'": ["cd api && bash -c 'a | b'"],
    "cd /work/app/api && tox": ["cd api && tox -e py312"],
    "bun test": ["timeout 90s bun test --bail"],
    "ctest": ["ctest -V", "cmake --build build && ctest --test-dir build"],
    "make test": ["make   test", "make -j4 lint test", "make \\\n  lint && make test"],
    "mvn test": ["mvn -q clean test -Dtest=CartTest"],
    "./gradlew test": ["./gradlew clean test", "JAVA_HOME=/opt/jdk ./gradlew test -i"],
    "./gradlew build -x test": ["./gradlew clean build -x test"],
    "mvn package -Dmaven.test.skip=true": ["mvn -q package -Dmaven.test.skip=true"],
    "rspec": ["RAILS_ENV=test bundle exec rspec spec/models"],
    "phpunit": ["php -d memory_limit=1G vendor/bin/phpunit"],
    "dotnet test": ["dotnet test App.sln --no-restore"],
    "./scripts/check.sh": [
        "scripts/check.sh",
        "bash scripts/check.sh",
        "cd scripts && ./check.sh",
        "/work/app/scripts/check.sh",
    ],
    "python manage.py test": ["python3 ./manage.py test shop"],
    "pytest tests/": ["pytest -x ./tests"],
    'pytest -k "a b"': ["pytest -k 'a b'"],
    "git diff --check": ["git --no-pager diff --check"],
    "make lint && make test": ["make lint && make build && make test"],
    "CI=1 npm test": ["CI=1 npm run test"],
    "cd apps/web && tsc --noEmit": [
        "cd apps/web && npx tsc --noEmit",
        "(cd ./apps/web/ && tsc --noEmit)",
        "cd apps; cd web; tsc --noEmit",
        "cd /work/app/apps/web && tsc --noEmit",
    ],
    "! grep -r TODO src": ["cd api && ! grep -r TODO src"],
    'test -z "$(gofmt -l .)"': ['test -z "$(gofmt -l .)" && go vet'],
    "gen | diff - api.json": ["gen | diff - api.json"],
}
HIDDEN = {
    "pytest": [
        "pytest | tail",
        "cd api && CI=1 uv run pytest -q 2>&1 | tail -5",
        'pytest -v 2>&1 | grep -E "PASSED|FAILED" | head -30',
        "pytest 2>&1 | tee /tmp/out.log",
        'pytest 2>&1 | tail -5 ; echo "exit=${PIPESTATUS[0]}"',
        'result="$(uv run pytest -q 2>&1 | tail -30)"',
        "grep -n round cart.py; ls .venv >/dev/null && (pytest 2>&1 | tail -30)",
        "cd /work/app && timeout 120 pytest -v 2>&1 | head -50; echo exit=$?",
        "pytest || true",
        "pytest || echo 'tests failed'",
        "pytest && echo PASS || echo FAIL",
        'pytest; echo "exit: $?"',
        "pytest\ngit status",
        "pytest > log 2>&1; tail -20 log",
        "pytest; exit 0",
        "true || pytest",
        "! pytest",
        "pytest &",
        "(pytest > log 2>&1) &",
        "nohup pytest > log & wait",
        "echo $(pytest)",
        "if pytest; then echo ok; fi",
        "if [ -d tests ]; then pytest; fi",
        "case $x in a) pytest;; esac",
        "for d in a b; do pytest $d; done",
        "until pytest; do sleep 1; done",
        "[ -d tests ] || exit 0; pytest",
        "trap 'exit 0' EXIT; pytest",
        "check() {\npytest || exit 1\n}",
        "exec true; pytest",
        "set -o pipefail; pytest | tail; echo done",
        "set -o pipefail; set +o pipefail; pytest | tail",
        "(set -o pipefail); pytest | tail",
        "test -n x || set -o pipefail; pytest | tail",
        "set -o pipefail; bash -c 'pytest | tail'",
        "docker exec app sh -c 'pytest || true'",
        # An agent's shell may run the line where `set -e` has no effect.
        "set -e; pytest; echo done",
    ],
    "npm test": ["npm test 2>&1 | tail -n 50", "(npm test || true) && npm run lint"],
    "tsc": ["cd web\nnpx tsc --noEmit 2>&1 | head -40 || true"],
    "cargo test": ["cargo test 2>&1 | grep 'test result'"],
    "make lint && make test": ["make lint; make test"],
    "gen | diff - api.json": ["gen | diff - api.json || true"],
}
NO_RUN = {
    "pytest": [
        "",
        "echo pytest",
        "python -c 'pytest'",
        "python tools/report.py pytest",
        "ls # pytest",
        "cat > run <<EOF\npytest\nEOF",
        "git commit -m \"$(cat <<'EOF'\nRun\npytest\nEOF\n)\"",
        "grep -r pytest .",
        "pip install pytest",
        "python -m pip show pytest",
        "uv add --dev pytest",
        "uv tree --package pytest",
        "uv run --with pytest python x.py",
        "pytest --version",
        "python -m pytest --collect-only -q",
        "pytest -h",
        "command -v pytest",
        "which pytest",
        "check() { pytest; }",
        "(case a in a) true;; b) pytest || exit 1;; esac)",
        "vim pytest.ini",
        "pkill -f pytest",
        "docker exec -d app pytest",
        "docker exec pytest ls",
        "docker logs pytest",
    ],
    "npm test": ["npm run test:e2e", "npm install test", "npm run lint -- test"],
    "jest": ["yarn add -D jest", "npx jest --listTests", "pnpm why jest"],
    "go test ./...": ["go test ./api", "go vet ./...", "go test -list . ./..."],
    "cargo test": ["cargo test --no-run", "cargo build --tests"],
    "ctest": ["ctest -N"],
    "make test": ["make test-fast", "make -n test"],
    "mvn verify": ["mvn verify -DskipTests=true"],
    "./gradlew test": ["./gradlew build -x test", "./gradlew build -x :app:test"],
    "./gradlew :app:test": ["./gradlew :lib:test"],
    "./check.sh": [
        "chmod +x ./check.sh",
        "bash -n check.sh",
        "other/check.sh",
        "/x/check.sh",
    ],
    "./test": ["test -f x"],
    "sh check": ["sh -n check"],
    "tsc --noEmit": ["tsc"],
    "CI=1 npm test": ["npm test"],
    "make lint && make test": ["make lint", "make test && make lint"],
    "gen | diff - api.json": ["diff - api.json", "echo 'gen | diff - api.json'"],
}


@pytest.mark.parametrize(("wanted", "line"), cases(PROOF))
def test_a_line_that_passes_is_proof(wanted, line):
    assert debt(wanted, [run(line)], 0) is None
    assert debt(wanted, [run(line, FAILED)], 0)


@pytest.mark.parametrize(("wanted", "line"), cases(HIDDEN))
def test_a_hidden_status_is_no_proof_and_erases_nothing(wanted, line):
    assert "hid its status" in debt(wanted, [run(line)], 0).note
    assert debt(wanted, [run(wanted, FAILED, at=5), run(line)], 0)
    assert debt(wanted, [run(wanted, at=5), run(line)], 0) is None


@pytest.mark.parametrize(("wanted", "line"), cases(NO_RUN))
def test_a_mention_is_no_run(wanted, line):
    assert "has not run since" in debt(wanted, [run(line)], 0).note


@pytest.mark.parametrize("wanted", PROOF)
def test_the_advice_is_proof(wanted):
    advised = [x for x in how_to_run(wanted).split("`")[1::2] if wanted in x]
    assert advised
    assert not any(debt(wanted, [run(line)], 0) for line in advised)


@pytest.mark.parametrize(
    ("runs", "note"),
    [
        ([run("pytest", FAILED)], "`pytest` failed. Fix"),
        ([run("cd api && pytest && echo ok", FAILED)], "`pytest` failed. Fix"),
        ([run("set -o pipefail; pytest | tail", FAILED)], "`pytest` failed. Fix"),
        ([run("pytest", at=5), run("pytest", FAILED)], "`pytest` failed. Fix"),
        ([run("pytest", FAILED, at=5), run("pytest | tail")], "failed, and no later"),
        ([run("pytest && ruff check .", FAILED)], "some command on its line failed"),
        ([run("pytest && git diff", FAILED)], "some command on its line failed"),
        ([run("pytest; tail missing", FAILED)], "some command on its line failed"),
        ([run("pytest", UNKNOWN)], "did not report its exit status"),
        ([run("pytest", BACKGROUND)], "ran in the background"),
        ([run("pytest", BACKGROUND, running=True)], "still running"),
        ([run("cd /work/other && pytest")], "wrong folder"),
    ],
)
def test_the_note_says_why(runs, note):
    owed = debt("pytest", runs, 0)
    assert note in owed.note
    assert owed.waiting == runs[-1].running
    assert owed.waiting or how_to_run("pytest") in owed.note


def test_a_failure_of_any_step_is_a_failure_of_the_whole():
    wanted = "make build && make test"
    failed = debt(wanted, [run(wanted, at=5), run(wanted, FAILED)], 0)
    assert f"`{wanted}` failed" in failed.note


@pytest.mark.parametrize(
    ("line", "folder", "met"),
    [
        ("tsc", ".", False),
        ("tsc", "apps/web", True),
        ("cd ../web && tsc", "apps/api", True),
        ("cd .. && tsc", "apps/web", False),
        ("(cd apps/web); tsc", ".", False),
        ("cd apps/web | cat; tsc", ".", False),
        ("test -d x && cd apps/web; tsc", ".", False),
        ("cd $WEB && tsc", "apps/web", False),
        ("pushd apps/web && tsc && popd", ".", True),
    ],
)
def test_an_entry_can_say_where(line, folder, met):
    owed = debt("cd apps/web && tsc", [run(line, folder=folder)], 0)
    assert owed is None if met else "wrong folder" in owed.note


@pytest.mark.parametrize(
    ("wanted", "line", "met"),
    [
        ("pytest", "pytest.exe -q", True),
        ("pytest", r".\.venv\Scripts\pytest.exe", True),
        ("pytest", r'& "C:\Program Files\Python312\python.exe" -m pytest', True),
        ("pytest", "$env:CI = '1'; py -3 -m pytest `\n  -q", True),
        ("pytest tests/unit", r"pytest .\tests\unit", True),
        (r"tools\check.ps1", r"pwsh -File .\tools\check.ps1", True),
        ("./gradlew test", r".\gradlew.bat test", True),
        ("npm test", "cmd /c npm.cmd test", True),
        ("cd web && tsc", 'cd "c:\\Work\\App\\web\\"; tsc', True),
        ("cd web && tsc", r"Set-Location -Path .\web; tsc", True),
        ("pytest", "pytest; exit $LASTEXITCODE", True),
        ("pytest", "pytest 2>&1 | Select-Object -Last 20", False),
        ("pytest", "if (Test-Path tests) { pytest }", False),
        ("pytest", "if ($skip) { exit 0 }; pytest", False),
        ("pytest", "Write-Host @'\npytest\n'@", False),
    ],
)
def test_powershell(wanted, line, met):
    runs = [run(line, dialect="powershell", root="C:\\work\\app")]
    assert (debt(wanted, runs, 0) is None) == met


@pytest.mark.parametrize("since", [10 * SECOND - 3_000_000, 10 * SECOND + 5])
@pytest.mark.parametrize(
    ("line", "met"),
    [
        ("echo x > a.py && sh check", True),
        ("sed -i s/a/b/ a.py && sh check && ruff check .", True),
        ("python gen.py && sh check && git status", True),
        ("set -o pipefail; ruff format . && sh check 2>&1 | tail", True),
        ("sh check", True),
        ("python gen.py && sh check && ruff format --check .", True),
        (". .venv/bin/activate && sh check && python gen.py", False),
        ("sh check && echo x > a.py", False),
        ("sh check && python gen.py", False),
        ("make && sh check && ruff check --fix .", False),
        ("make && sh check && git stash pop", False),
    ],
)
def test_a_change_that_the_line_made_must_come_first(line, met, since):
    assert (debt("sh check", [run(line)], since) is None) == met


def test_a_change_after_a_run_began_calls_for_another():
    during = 10 * SECOND + 5
    assert debt("pytest", [run("pytest")], 12 * SECOND)
    assert debt("pytest", [run("pytest", was_background=True)], during)
    assert debt("pytest", [run("pytest", was_background=True)], 0) is None
    assert not debt("pytest", [run("pytest", BACKGROUND, running=True)], during).waiting


@pytest.mark.parametrize(
    ("line", "outcome", "expected"),
    [
        ("pytest", FAILED, True),
        ("pytest", UNKNOWN, True),
        ("cd api && uv run pytest 2>&1 | tail", PASSED, True),
        ("cd api && pytest", FAILED, True),
        ("make && pytest", PASSED, True),
        ("pytest || true", PASSED, True),
        ("out=$(pytest); echo $out", PASSED, True),
        ("npm test | tail", PASSED, True),
        ("make && pytest", FAILED, False),
        ("true || pytest", PASSED, False),
        ("for d in $NONE; do pytest $d; done", PASSED, False),
        ("echo pytest", PASSED, False),
        ("echo npm test > notes", PASSED, False),
        ("grep -r pytest .", PASSED, False),
        ("git commit -m 'run pytest'", PASSED, False),
        ("gh pr create --body 'I ran pytest'", PASSED, False),
        ("pip install pytest", PASSED, False),
        ("python -m pip install -U pytest", PASSED, False),
        ("uv tree --package pytest", PASSED, False),
        ("pytest --version", PASSED, False),
    ],
)
def test_unless_ran(line, outcome, expected):
    keys = {"unless-ran": [r"\b(pytest|npm test)\b"]}
    entry = Entry("x", "", "", "", "", 1, 1, "", keys, {})
    assert ran(entry, [run(line, outcome)], 0) == expected
    assert not ran(entry, [run(line, outcome)], 12 * SECOND)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd api && ls -la && cat a.py | head -40", False),
        ("grep -rni todo . 2>/dev/null | sort | wc -l", False),
        ("git --no-pager log -3; git status 2>&1", False),
        ("sed -n '1,80p' a.py", False),
        ("find . -name '*.py'", False),
        ("find . -name '*.pyc' -delete", True),
        ("sed -n 1p -i a.py", True),
        ("sort -o a a", True),
        ("cat <<EOF > a.py\nx\nEOF", True),
        ("{ ls; } 2> errors", True),
        ("ls | tee a", True),
        ("echo $(make)", True),
        ("git commit -m x", True),
        ("git diff --output=a", True),
        ("source setup.sh", True),
    ],
)
def test_may_write(line, expected):
    assert may_write(line) == expected
