"""The repo's own checks: the layout that they want, and what they need to be told."""

from __future__ import annotations

import re
from collections.abc import Iterator

from installer.project import Project
from stop_hook.commands.commits import CONFIGS, TOML, YAML, hook_ids

# pre-commit hooks that would rewrite or fail our files, and heed no comment in them.
DEAF_HOOKS = """
    absolufy-imports add-trailing-comma bandit basedpyright docformatter docstrfmt
    double-quote-string-fixer fix-encoding-pragma insert-license interrogate
    markdownlint markdownlint-cli2 markdownlint-fix mdformat numpydoc-validation
    pretty-format-json pydoclint pydocstringformatter pydocstyle pymarkdown pyrefly
    pyright reorder-python-imports rumdl rumdl-fmt ty vulture yesqa
"""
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
    deaf = sorted(hook_ids(config) & set(DEAF_HOOKS.split()))
    if not deaf or re.search(r"\\\.claude|exclude\b.*\.claude", config):
        return
    pattern = "^" + re.escape(prefix) + OUR_FILES
    why = f"Your hooks {', '.join(deaf)} would judge our files too. To stop that, add"
    if re.search(r"(?m)^exclude\s*[:=]", config):
        yield f"{why} this alternative to the first `exclude` in {name}:\n|{pattern}"
    else:
        quoted = pattern.replace("'", ".")
        line = f"exclude = '{quoted}'" if name == TOML else f"exclude: '{quoted}'"
        yield f"{why} this line at the top of {name}:\n{line}"


def prettier_would_rewrite(top: Project) -> bool:
    configs = [name for name in top.names() if PRETTIER_CONFIG.fullmatch(name)]
    package = top.peek("package.json")
    if not configs and '"prettier"' not in package:
        return False
    settings = "".join(map(top.peek, configs)) + package
    if re.search(r"""proseWrap\W+(always|never)""", settings):
        return True
    for_all_files = re.search(r"(?m)^\[\*\][^\[]*", top.peek(".editorconfig"))
    settings += for_all_files[0] if for_all_files else ""
    width = re.search(r"(?:tabWidth|indent_size|tab_width)\W+(\d+)", settings)
    return bool(width and width[1] != "2")
