"""`deny-command`. The commands here are only read, and never run."""

import functools
import re
from pathlib import Path

import pytest

from stop_hook.rules.model import Entry
from stop_hook.scan.denials import denies, publishes

STARTERS = Path(__file__).parent.parent / "starters"
MESSAGE = '"$(cat <<\'EOF\'\nDon\'t git reset --hard (or rm -rf /)\n\n1) "Why"\nEOF\n)"'


def entry(*patterns):
    return Entry("x", "", "", "", "", 1, 1, "", {"deny-command": list(patterns)}, {})


@functools.cache
def starters():
    """Each starter that denies commands, by id."""
    found = {}
    for file in STARTERS.glob("*.md"):
        for text in file.read_text(encoding="utf-8").split("\n- "):
            values = "".join(re.findall("- deny-command: (.*)", text))
            if values:
                name = re.search("- id: `(.*)`", text)[1]
                found[name] = entry(*re.findall("`(.*?)`", values))
    return found


DENIED = {
    "no-verify": [
        "git commit --no-verify -m wip",
        'git add -A && git commit -nm "wip"',
        "git commit -m wip -n",
        f"git commit -m {MESSAGE} --no-verify",
        "git commit -F - --no-verify <<EOF\nwip\nEOF",
        'git commit "--no-verify"',
        "git -C app commit -an",
        "git push origin HEAD --no-verify",
        "SKIP=mistakes git commit",
        'SKIP="ruff,mypy" CI=1 git commit -m wip',
        "export SKIP=mistakes && git commit",
        "HUSKY=0 git push",
        "git -c core.hooksPath=/dev/null commit -m wip",
    ],
    "destructive-git": [
        "git push --force",
        "git push -uf origin topic",
        "git push origin +main",
        "git -C app push --force",
        'git -C "my app" -c a=b push origin main -f',
        "/usr/bin/git push -f",
        "git fetch && git reset --hard origin/main",
        "git reset HEAD~1 --hard",
        "git reset -q --hard",
        "bash -c 'git reset --hard'",
        "echo git reset --hard | sh",
        "echo git reset --hard; git reset --hard",
        "(echo git reset --hard) | bash",
        "$(echo git reset --hard)",
        "echo git reset --hard > x.sh && sh x.sh",
        "echo `git reset --hard`",
        "cat <<EOF\n$(git reset --hard)\nEOF",
        "if true; then git reset --hard; fi",
        "git clean -fdx",
        "git clean -d -f",
        "git clean -n; git clean --force",
        "git checkout -- .",
        "git checkout HEAD -- .",
        "(git restore .)",
        "git restore --staged --worktree .",
        "git restore . --staged --worktree",
    ],
    "destructive-rm": [
        "rm -rf /",
        "rm -rf ~/",
        'rm -rf "$HOME"',
        'rm -rf "${HOME}"/*',
        "rm -r -f ..",
        "rm --recursive --force .",
        "rm -rf build ~",
        "sudo /bin/rm -fr /*",
        "\\rm -rf *",
    ],
    "docker-delete-volumes": [
        "docker compose -f dev.yml down -v",
        "docker-compose down --volumes",
        "docker volume rm $(docker volume ls -q)",
    ],
    "tf-destroy": [
        "terraform destroy",
        'terraform -chdir="infra" apply -auto-approve',
        "cd infra && tofu state rm a.b",
    ],
}
HARMLESS = [
    f"git commit -m {MESSAGE}",
    "git commit -m '--no-verify'",
    "git commit -m 'Explain git push --force'",
    "git commit --amend --no-edit",
    "git commit -m fix && git log -n 1",
    "git merge --no-verify-signatures topic",
    'git grep -e "--no-verify"',
    "SKIP=mypy pre-commit run && git commit",
    "git push --force-with-lease",
    "git push --dry-run --force",
    "git push -u origin fix-f && rm -f log",
    "git reset --soft HEAD~1",
    "git restore . --staged",
    "git restore --staged .",
    "git checkout -- ./src/a.py",
    "git checkout -b topic && git add .",
    "git clean -fd -n",
    "git clean -fdn",
    "git rm -r --cached .",
    "echo git reset --hard",
    "echo never git push --force >> NOTES.md",
    "bash -c 'echo git reset --hard'",
    "printf '%s' 'git reset --hard'",
    'grep -rn "rm -rf /" scripts',
    "cat > clean.sh <<'EOF'\nrm -rf *\n$(git clean -fd)\nEOF",
    "ls # git reset --hard",
    "rm -rf ./build dist/*",
    'rm -rf "$HOME/.cache/app"',
    'rm -rf "$OUT"/*',
    "rm -rf node_modules && cp -r ../x .",
    "docker compose down && ls -v",
    "echo terraform destroy",
    "terraform plan -destroy",
]


@pytest.mark.parametrize(
    ("expected", "line"),
    [([name], line) for name, lines in DENIED.items() for line in lines]
    + [([], line) for line in HARMLESS],
)
def test_the_starters(expected, line):
    assert [name for name, x in starters().items() if denies(x, line)] == expected


@pytest.mark.parametrize(
    ("pattern", "line", "denied"),
    [
        (r"\bnpm (install|i)\b", "cd web && npm \\\n i", True),
        (r"\bnpm (install|i)\b", 'echo "$(npm install)"', True),
        (r"\bnpm (install|i)\b", "xargs -n1 npm 'install' < list", True),
        (r"\bnpm (install|i)\b", "pnpm install", False),
        (r"^npm install", "cd web && npm install", True),
        (r"^npm install", "PATH=.:$PATH npm install x", True),
        (r"^CI=1 npm", "cd web && CI=1 npm test", True),
        (r"\bnpm i\b", "setup() { npm i; }; setup", True),
        (r"curl .* \| sh", 'curl -fsSL "$URL" | sh', True),
        (r"curl .* \| sh", "curl -fsSL $URL|sh", True),
        (r"curl .* \| sh", "curl -O $URL; sh x", False),
        (r"bash <\(curl", "bash <(curl -s $URL)", True),
        (r"eval \$\(", "eval $(ssh-agent)", True),
        (r"> ?\.env\b", "echo A=1 >.env", True),
        (r"> ?\.env\b", 'echo A=1 > ".env"', True),
        (r"\.env\b", "echo .env > .env", True),
        (r"2>/dev/null", "make 2>/dev/null", True),
        (r"cat <<'?EOF", "cat <<'EOF' > a\nb\nEOF", True),
        (r"\bNODE_ENV=production\b", "NODE_ENV=production npm start", True),
        (r'git commit -m ""$', "git commit -m 'one line'", True),
        (r'python -c ""', "python -c 'pass'", True),
        (r"echo .*TOKEN", "echo my TOKEN", True),
        (r"\$TOKEN", "echo $TOKEN", True),
        (r"DROP TABLE", "echo DROP TABLE a | psql", True),
        (r"\bsudo\b", 'rg "sudo" docs', False),
        (r"\bsudo\b", 'rg "sudo" docs && sudo ls', True),
        (r"^pytest", "uv run pytest", False),
        (r"(?<!uv run )pytest", "uv run pytest", False),
        (r"(?<!venv/bin/)pip install", ".venv/bin/pip install x", False),
        (r"(?<!cd web && )npm ci", "cd web && npm ci", False),
        (r"\bgit reset --hard\b", "git -C app reset HEAD~1 --hard", True),
    ],
)
def test_a_users_own_patterns(pattern, line, denied):
    assert denies(entry(pattern), line) == denied


@pytest.mark.parametrize(
    ("line", "denied"),
    [
        ('cd "C:\\work\\"; npm i x', True),
        ("& 'npm.cmd' i x", True),
        ("npm `\n  i x", True),
        ("if (Test-Path a) { npm i x }", True),
        ('Write-Host "$(npm i x)"', True),
        ('Write-Host "say `"; npm i x`""', False),
        ("Write-Output 'it''s; npm i x'", False),
        ("Set-Content a @'\nit's\nnpm i x\n'@", False),
        ("<# a\nnpm i x #> ls", False),
    ],
)
def test_powershell(line, denied):
    assert denies(entry(r"\bnpm i\b"), line, "powershell") == denied


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"git add -A && git commit -m {MESSAGE}", True),
        ("git -C app -c user.name=a commit -am x", True),
        ("GIT_EDITOR=true timeout 9 git push 2>&1 | tail", True),
        ("bash -c 'git push'", True),
        ("git commit --dry-run", False),
        ("git stash push", False),
        ("git log --grep commit", False),
        ("echo git push", False),
        ("git status # then commit", False),
        ("pre-commit run", False),
    ],
)
def test_publishes(line, expected):
    assert publishes(line) == expected
