"""The repo's own checks: the layout that they want, and what they need to be told."""

from __future__ import annotations

import re
from collections.abc import Iterator

from installer.project import Project
from stop_hook.commands.commits import CONFIGS, TOML, YAML, hook_ids

# The pre-commit hooks that are known to pass our files, or never to be given them.
QUIET_HOOK = re.compile(
    r"""(?x)
    mistakes | identity | autoflake | black(-jupyter)? | blacken-docs | codespell
    | flake8 | isort | mypy | prettier | pylint | pyupgrade | ruff.*
    | (check|detect|forbid|python-check|rst|validate)[-_].* | debug-statements
    | end-of-file-fixer | mixed-line-ending | no-commit-to-branch | trailing-whitespace
    | actionlint | eslint | go-?fmt | golangci-lint | hadolint.* | nbstripout
    | pyproject-fmt | requirements-txt-fixer | setup-cfg-fmt | shellcheck | shfmt
    | (cargo|poetry|terraform|uv)[-_].* | zizmor
    """
)
OUR_FILES = r"\.claude/(hooks/stop_hook/|(hooks/|skills/)?mistake|settings\.json)"
PRETTIER_CONFIG = re.compile(r"\.prettierrc(\.\w+)?|prettier\.config\.\w+")
# package.json comes last, because npm keeps its indentation whatever the formatter.
JSON_FILES = (
    "biome.json",
    "biome.jsonc",
    ".prettierrc",
    ".prettierrc.json",
    "tsconfig.json",
    "package.json",
)


def in_their_indent(project: Project, text: str) -> str:
    """JSON that is indented by two spaces, indented as the repo's own JSON is."""
    samples = "\n".join(map(project.peek, JSON_FILES))
    first = re.search(r'(?m)^\{\r?\n([ \t]+)"', samples)
    unit = first[1] if first else "  "
    return re.sub(r"(?m)^(?:  )+", lambda indent: unit * (len(indent[0]) // 2), text)


def notes(project: Project, created: list[str]) -> Iterator[str]:
    """The line to add for each tool that cannot be told from inside our folders."""
    top = Project(project.repo or project.root)
    prefix = "".join(f"{part}/" for part in project.root.relative_to(top.root).parts)
    for name in CONFIGS:
        yield from hook_notes(name, top.peek(name), prefix)
    if prettier_would_rewrite(top) and ".claude" not in top.peek(".prettierignore"):
        paths = [f"{prefix}.claude/"]
        if YAML in created:
            paths.append(prefix + YAML)
        yield (
            "Your prettier settings differ from the layout of our files. Let it "
            "reformat them, or add this to .prettierignore:\n" + "\n".join(paths)
        )


def hook_notes(name: str, config: str, prefix: str) -> Iterator[str]:
    others = [x for x in sorted(hook_ids(config)) if not QUIET_HOOK.fullmatch(x)]
    if re.search(r"--py3(1[5-9]|[2-9]\d)-plus", config):
        others.append("pyupgrade")  # It would write syntax that Python 3.9 lacks.
    if not others or re.search(r"\\\.claude|exclude\b.*\.claude", config):
        return
    pattern = "^" + re.escape(prefix) + OUR_FILES
    why = f"Your hooks {', '.join(others)} may judge our files too. If so, add"
    if re.search(r"(?m)^exclude\s*[:=]", config):
        yield f"{why} this alternative to the first `exclude` in {name}:\n|{pattern}"
    else:
        quoted = pattern.replace("'", ".")
        line = f"exclude = '{quoted}'" if name == TOML else f"exclude: '{quoted}'"
        yield f"{why} this line above `repos` in {name}:\n{line}"


def prettier_would_rewrite(top: Project) -> bool:
    configs = [name for name in top.names() if PRETTIER_CONFIG.fullmatch(name)]
    package = top.peek("package.json")
    hooks = "".join(map(top.peek, CONFIGS))
    if not configs and "prettier" not in package + hooks:
        return False
    settings = "".join(map(top.peek, configs)) + package + hooks
    if re.search(r"(proseWrap|prose-wrap)\W+(always|never)", settings):
        return True
    for_all_files = re.search(r"(?m)^\[\*\][^\[]*", top.peek(".editorconfig"))
    settings += for_all_files[0] if for_all_files else ""
    width = re.search(r"(?:tabWidth|tab-width|indent_size|tab_width)\W+(\d+)", settings)
    return bool(width and width[1] != "2")
