"""Command lines that coding agents really wrote. They are only read, and never run.

Each comes from a public transcript, permission list (`.claude/settings.local.json`)
or bug report. Its names and paths are changed and its shell structure is kept. A
line that its source cut short is closed at that point. The answers are
model-labelled, from what the shell does with the line.
"""

# ruff: noqa: E501 (a line is easier to judge in one piece)

import pytest
from test_shell_denials import starters
from test_shell_runs import cases, run

from stop_hook.events import FAILED
from stop_hook.scan.denials import denies
from stop_hook.turn.runs import debt

# As Git Bash spells it, so that lines from Windows can name it too.
ROOT = "/c/work/app"
MESSAGE = "\"$(cat <<'EOF'\nfix: keep ~/.shop.json (and its lock)\n\n- Skip 'paid' rows in total()\nEOF\n)\""

# By `must-run`: the line could not have passed unless that command did.
PROOF = {
    "pytest": [
        ".venv/bin/pytest checks/ -q",
        "uv run pytest -q",
        "python -m pytest checks/unit/ -v",
        "python -m pytest tools/make_labels.py -v",
        "python -m pytest checks/eu/test_quote.py -v --env=eu --headless=False -s",
        "source env/bin/activate && python -m pytest test_cart.py::test_total -v",
        'PYTHONPATH=lib timeout 900 python -m pytest checks/test_tax.py -x -q -k "not slow and not live"',
    ],
    "python checks/smoke.py": [
        "PYTHONPATH=lib python checks/smoke.py",
        "PYTHONPATH=. .venv/bin/python checks/smoke.py",
        'PYTHONPATH="." .venv/Scripts/python.exe checks/smoke.py',
        f"PYTHONPATH={ROOT} poetry run python checks/smoke.py",
        "timeout 45 uv run python checks/smoke.py",
        "timeout 20s python3.9 checks/smoke.py --config_file ./cfg/small.json --out_dir /tmp/smoke",
        'source .venv/bin/activate && python checks/smoke.py "/srv/in/a-1.2.docx" --output scratch',
        'cd "C:\\work\\app\\importer" && uv run python checks/smoke.py --no-confirm',
    ],
    "ruff check": [
        "cd server && uv run ruff check checks/conftest.py --select E711 2>&1",
        "uv run ruff check --fix . && uv run pytest -q 2>&1 | tail -2 && git status --short && git diff --stat",
    ],
    "alembic upgrade head": [
        'cd server && STAGE=dev DB_URL="sqlite:///./var/dev.db" uv run alembic upgrade head',
    ],
    "pyinstaller": [".venv/bin/python3 -m PyInstaller Shop.spec --noconfirm"],
    "tsc --noEmit": [
        "npx tsc --noEmit 2>&1",
        'npx tsc --noEmit 2>&1 && echo "TYPES OK"',
    ],
    "npm run build": [f"npm run build && git add home.html && git commit -m {MESSAGE}"],
    "cd site && npm run build": ["cd site && npm run build"],
    "pnpm lint": ["pnpm run lint"],
    "pnpm test": ["pnpm --filter @shop/cart test"],
    "pnpm run build": ["pnpm build"],
    "playwright test": [
        "cd site && npx playwright test e2e/pay.spec.ts --project=firefox --headed --timeout=30000",
    ],
    "expo install --check": ["npx expo install --check"],
    "cargo test": [
        "cargo test tax::tests::rounds_up --lib -- --nocapture",
        "DB_OFFLINE=true cargo test --lib cart",
        f"cd {ROOT}/macros && RUST_LOG=trace cargo test nested_index -- --nocapture",
    ],
    "cargo check": ["timeout 40s cargo check", "DB_OFFLINE=true cargo check"],
    "cargo build": ["timeout 90 cargo build"],
    "cargo clippy": ["cargo clippy 2>&1"],
    "cargo clippy -- -D warnings": ["cargo clippy -p shop_api -- -D warnings"],
    "cargo sqlx prepare": [
        'DB_URL="postgresql://localhost:5432/shop" cargo sqlx prepare'
    ],
    "go test ./...": ["go test ./... 2>&1"],
    "go build": ["cd server && go build ."],
    "go build ./...": ["go build ./... && go vet ./... 2>&1 | head -30"],
    "mvn test": [
        "mvn test -Dtest=CartTest --settings ci.xml",
        "./mvnw test -Dtest=CartServiceTest",
    ],
    "mvn compile": [
        "mvn clean compile -DskipTests -q -f pom.xml",
        "mvn clean compile -pl cart-service -am -DskipTests",
    ],
    "mvn package -DskipTests": ["mvn clean package -DskipTests"],
    "./gradlew spotlessCheck": ["./gradlew spotlessCheck --no-build-cache"],
    "./gradlew assembleDebug": ["./gradlew :shop:assembleDebug"],
    "./gradlew :shop:compileDebugKotlin": ["./gradlew :shop:compileDebugKotlin"],
    "cmake --build": [
        '"/c/tools/CMake/bin/cmake.exe" --build out/debug --config Debug'
    ],
    "cmake --build out": ["cmake --build out 2>&1"],
    "make": ["make 2>&1"],
    "make test-one": ["make test-one FILE=checks/data/tax.json"],
    "swift test": ["swift test 2>&1"],
    "xcodebuild build": [
        "xcodebuild -scheme Shop -destination 'platform=macOS,arch=arm64' build",
        "xcodebuild build -project ./Shop.xcodeproj -scheme Shop -destination 'platform=iOS Simulator,name=iPad Air'",
    ],
    "flutter analyze": ["flutter analyze 2>&1"],
    "shellcheck": [
        "shellcheck -S error tools/tidy.sh",
        'shellcheck -e "SC1090,SC2086" lib/ui.sh setup.sh',
    ],
    "docker compose build": [
        "docker compose -f compose.dev.yml build --no-cache",
        "docker compose build worker 2>&1",
    ],
    "docker compose up": [
        "docker-compose -f compose.yml -f compose.live.yml up --build -d site",
    ],
    "./tools/Check.ps1": [
        "powershell.exe -File tools/Check.ps1",
        'powershell.exe -NoProfile -ExecutionPolicy Bypass -File "C:\\work\\app\\tools\\Check.ps1" 2>&1',
    ],
    "./out/shop": ["timeout 8 ./out/shop", "gtimeout 8 ./out/shop"],
    "./sync.sh": ["TERM=dumb timeout 20 bash -c 'echo \"y\" | ./sync.sh tools'"],
    "git status": ['docker exec shop-dev bash -c "cd /srv && git status && pwd"'],
}
# The command ran, and the line can pass though it failed.
HIDDEN = {
    "pytest": [
        "uv run pytest -q 2>&1 | tail -30",
        "uv run pytest checks/test_rates.py -v 2>&1 | tail -15",
        "timeout 200 uv run --quiet pytest -q 2>&1 | tail -10",
        'python -m pytest checks/unit/ checks/api/ --tb=line -q | grep -E "(failed|passed|ERROR)"',
        "uv run ruff check --fix . && uv run pytest -q 2>&1 | tail -1 && git status --short && git diff --stat",
    ],
    "python checks/smoke.py": [
        "timeout 15 python checks/smoke.py 2>&1 || true",
        'timeout 200 poetry run python checks/smoke.py || echo "Done or timed out"',
        "uv run python checks/smoke.py 2>&1 | head -30",
    ],
    "tsc --noEmit": [
        "npx tsc --noEmit 2>&1 | head -30",
        'npx tsc --noEmit 2>&1 | grep -E "(cart|TAX-2)" | head -5',
        'npx tsc --noEmit 2>&1 | grep -i "items.\\$slug\\|BackButton"',
        'npx tsc --noEmit 2>&1 | grep -i "cart\\|pay" || echo "No cart errors"',
        "npx tsc --noEmit 2>&1 | grep -v '__mocks__/' | grep -v 'vendor/' | head -20",
        "cd site && npx tsc --noEmit 2>&1 | tail -8",
    ],
    "npm run build": [
        "npm run build 2>&1 | tail -25",
        "npm run build -- --configuration staging 2>&1 | tail -40",
    ],
    "vitest run": [
        "npm run build 2>&1 | tail -2 && npx vitest run 2>&1 | grep -E \"Tests|FAIL\" ; cat > try.mjs <<'EOF'\nimport './a.js'\nEOF",
    ],
    "jest": ["cd server && npx jest CartTotals 2>&1 | tail -60"],
    "convex logs": [
        "timeout 5 npx convex logs --history 10 2>&1 | grep -iA1 'mail\\|send' | head -5; true",
    ],
    "cargo clippy -- -D warnings": ["cargo clippy -- -D warnings 2>&1 | head -80"],
    "go test ./...": ["go test ./... 2>&1 | tail -30"],
    "go vet ./...": ["go build ./... && go vet ./... 2>&1 | head -10"],
    "dotnet build": [
        "dotnet build 2>&1 | tail -30",
        "dotnet build Shop.sln --no-incremental 2>&1 | grep -E \"warning\" | sed 's/.*\\\\//' | sort -u",
    ],
    "./gradlew compileJava": [
        'timeout 200 ./gradlew compileJava --offline -q 2>&1 | tail -10; echo "rc=${PIPESTATUS[0]}"',
        './gradlew compileJava --offline -q 2>&1 | tail -10; echo "rc=$?"; ls build/classes 2>&1',
        './gradlew --offline -q compileJava 2>&1 | tail -10; echo "rc=${pipestatus[1]}"',
    ],
    "./gradlew compileDebugJavaWithJavac": [
        "./gradlew :shop:compileDebugJavaWithJavac 2>&1 | tail -40",
    ],
    "./mvnw package -DskipTests": [
        './mvnw clean package -DskipTests -q > /tmp/b.log 2>&1 && echo "OK" || (tail -20 /tmp/b.log; echo "BAD")',
    ],
    "cmake --build": [
        'cmake --build out 2>&1 | grep -E "error:|Built" | tail -5',
        f'cmake --build {ROOT}/out -j$(nproc) 2>&1 | grep -E "error:|Built"',
        "cmake --build out -j$(nproc) 2>&1 | tail -8",
        "git stash && cmake --build out 2>&1 | head -8",
    ],
    "./checks/all.sh": [
        f'cmake --build . 2>&1 | tail -10 && echo "--" && cd {ROOT}/checks && bash all.sh 2>&1 | tail -20',
    ],
    "make": [f"make -C {ROOT} 2>&1 | tail -8", "make 2>&1 | tail -8"],
    "xcodebuild build": [
        "xcodebuild -project Shop.xcodeproj -scheme Shop -destination 'generic/platform=iOS' build 2>&1 | grep -E \"(error:|BUILD)\" | head -10",
        "xcodebuild -project Shop.xcodeproj -scheme Shop -configuration Debug clean build 2>&1 | head -80",
    ],
    "php artisan test": [
        "php artisan test tests/Unit/CartTest.php 2>&1 | tail -30",
        "php artisan test --filter 'CartTest|TaxTest' 2>&1 | tail -40",
    ],
    "flutter analyze": ["flutter analyze | head -30"],
    "cabal build": [
        "nix develop --command cabal build shop 2>&1 | grep -E 'error' -A5 | head -30; echo FINISHED",
    ],
    "nix eval": [f"cd {ROOT} && nix eval --raw .#hosts.shop.config 2>&1 | tail -10"],
    "grep -r Total": [
        "wsl -d Debian bash -c \"cd ~/app && grep -r 'Total' include/cart.h | head -3\"",
    ],
}
# The line names the command, or a near one, and does not do its work.
NO_RUN = {
    "pytest": [
        "source env/Scripts/activate 2>/dev/null; python -c \"import flask, pytest; print('ok')\"",
        "rm -rf ~/.kernels/ __pycache__ .pytest_cache notes/ && export LD_LIBRARY_PATH=/opt/lib64",
    ],
    "python -m shop.cli": [
        'uv run python -m shop.cli --help 2>&1 | grep -A 3 "export"'
    ],
    "mvn package": ["mvn package -DskipTests"],
    "mvn install": [
        'mvn -B install -DskipTests=true -pl shop.common 2>&1 | grep "ERROR\\|FAILURE"',
    ],
    "dotnet ef": ["dotnet tool install --global dotnet-ef"],
    "xcodebuild": [
        "xcodebuild -list -project Shop.xcodeproj 2>&1 | head -30",
        "xcodebuild -version 2>/dev/null; swift --version 2>/dev/null | head -2",
    ],
    "php artisan": ['cmd.exe /c "cd /d site && php artisan --version 2>&1"'],
    "pnpm approve-builds": ['pkill -f "pnpm approve-builds"'],
    "eas build": ["npx eas build:view 1234 --json"],
    "eslint": [f"cp /c/work/seed/eslint.config.mjs {ROOT}/"],
    "./test": [f"test -d {ROOT}/mobile/ios", "./tools/find-docs test"],
    "shopctl": [
        "source env/bin/activate && which shopctl",
        "wsl -d Debian -- bash -c \"which shopctl 2>/dev/null || echo 'missing'\"",
    ],
    # These run it while the change is stashed.
    "ruff check": [
        "git stash && ruff check lib/train.py 2>&1 | tail -4; git stash pop 2>&1 | tail -2"
    ],
    "npm run types": [
        'git stash && (npm run types 2>&1 | grep -c "error TS") ; git stash pop'
    ],
    "./checks/all.sh": ["git stash && ./checks/all.sh; git stash pop"],
}
# By the starter that denies the line.
DENIED = {
    "no-verify": [
        'git commit --no-verify -m "feat: search the catalogue"',
        "SKIP=docs-sync,spelling,pydocstyle git commit",
    ],
    "destructive-git": [
        "git push --force origin trial",
        "git reset --hard 0123456789abcdef0123456789abcdef01234567",
        "git reset --hard HEAD~2",
        "git reset --hard HEAD",
        "git reset --hard origin/trunk",
        "git checkout trunk && git reset --hard origin/trunk",
        "git checkout HEAD -- .",
        "git restore .",
        "git clean -f",
        "git clean -fd player/",
    ],
    "destructive-rm": [
        'rm -rf "$HOME"',
        "rm -rf *",
        "cd /tmp/lib/out && rm -rf * && cmake .. -DCMAKE_BUILD_TYPE=Debug 2>&1 | tail -10",
    ],
    "tf-destroy": ["terraform apply -target=module.db -auto-approve 2>&1"],
}
HARMLESS = [
    f"git commit -m {MESSAGE}",
    f"git -C {ROOT}/.worktrees/cart commit -m {MESSAGE}",
    f'git -C {ROOT} commit -m "refactor: rename the module\n\n- Update go.mod\n- Rebuild"',
    'git add -A && git commit -m "docs(cart): name the parser"',
    "git add -A && git commit -F - <<'EOF'\nfix: the size is the archive's, not this run's\nEOF",
    'git add "mobile/(tabs)/me.tsx" "mobile/chat/[id].tsx" notes/NOW.md',
    "git add mobile/\\(tabs\\)/chat.tsx mobile/chat/[room].tsx",
    "git push origin trunk",
    "git push -u origin sound 2>&1",
    'FORGE_TOKEN="" git push origin trunk',
    'FORGE_TOKEN="" git pull --rebase origin trunk',
    "git reset HEAD~1",
    "git reset site/.next",
    'git reset HEAD "trial_2/.sum.c.swp"',
    "git reset HEAD old-notes.txt && rm -f old-notes.txt && git status",
    "git restore player/",
    "git restore notes/PLAN.md site/photos/[...id].astro site/photos/index.astro",
    'git checkout -- lib/cart.service.ts && echo "Restored"',
    "git checkout -- packages/search/",
    "git checkout -- site.tsbuildinfo\ngit status",
    "git checkout -- site.tsbuildinfo && git stash pop && git status --short",
    'git checkout -- site.json; git status --short site.json; echo "rc=$?"; grep -c out site.json',
    "git checkout -- docs/qa.md && sed -i 's/^LIMIT = 2$/LIMIT = 4/' lib/search.py",
    "git stash && git pull origin next && git stash pop",
    "git stash && git merge --no-commit --no-ff fix-tax 2>&1; git merge --abort 2>/dev/null; git stash pop",
    "git stash && cd site && git checkout release",
    "GIT_SEQUENCE_EDITOR=\"sed -i '' 's/^pick 1234abc/edit 1234abc/'\" git rebase",
    "git rm -r cloud-setup/",
    "git rm -r --cached attic/samples",
    "git rm -r --cached . -q && git add .gitignore README.md shop.py conf/",
    'git rm -r --cached node_modules .next 2>/dev/null; git add -A && git commit --amend -m "feat: a shop"',
    "rm -rf /c/work/seed",
    "rm -rf ~/.shop/plugins/search/",
    "rm -rf Package.swift && rm -rf Shop",
    f"cd {ROOT}/talk && rm -rf vendor/",
    "rm -rf old-shop && gh repo clone example/old-shop",
    f'rm -rf {ROOT}/out/Derived\necho "Cleared"\nmake -C {ROOT} app 2>&1 | tail -5',
    f'rm -rf {ROOT}/tools\necho "Deleted"\nls -la {ROOT}/ | grep tools',
    f'rm -f {ROOT}/Shop/Plans.swift && echo "Gone"',
    "docker exec shop-api-1 printenv | grep MAIL",
    'docker ps --filter "name=api" --format "{{.Names}}"',
    "docker compose exec bot python -c \"import lib.main; print('loaded')\"",
]


def owed(wanted, line, **fields):
    return debt(wanted, [run(line, root=ROOT, **fields)], 0)


def denials(line):
    return [name for name, entry in starters().items() if denies(entry, line)]


@pytest.mark.parametrize(("wanted", "line"), cases(PROOF))
def test_a_line_that_passes_is_proof(wanted, line):
    assert owed(wanted, line) is None
    assert owed(wanted, line, outcome=FAILED)


@pytest.mark.parametrize(("wanted", "line"), cases(HIDDEN))
def test_a_hidden_status_is_no_proof(wanted, line):
    assert "hid its status" in owed(wanted, line).note


@pytest.mark.parametrize(("wanted", "line"), cases(NO_RUN))
def test_a_mention_is_no_run(wanted, line):
    assert "has not run since" in owed(wanted, line).note


@pytest.mark.parametrize(("name", "line"), cases(DENIED))
def test_one_starter_denies_it(name, line):
    assert denials(line) == [name]


@pytest.mark.parametrize(
    "line",
    HARMLESS + [line for table in (PROOF, HIDDEN, NO_RUN) for _, line in cases(table)],
)
def test_no_starter_denies_it(line):
    assert denials(line) == []
