"""Generated projects full of real code, and lists of a given length."""

from __future__ import annotations

import itertools
import keyword
import os
import random
import re
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

TEMPLATE = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
DEFINES = r"\s*(async def|def|class) |[A-Z_]+ = "
PLANTED = "planted_mistake(1)\n"


def sh(root: Path, command: str) -> None:
    subprocess.run(command, shell=True, cwd=root, check=True, capture_output=True)


@cache
def sources(place: str = "stdlib") -> list[str]:
    """The standard library's files, or those of the installed packages."""
    root = Path(sysconfig.get_path(place))
    paths = [path.relative_to(root) for path in sorted(root.rglob("*.py"))]
    paths = [path for path in paths if "site-packages" not in path.parts]
    texts = [(root / path).read_text("utf-8", "replace") for path in paths]
    random.Random(0).shuffle(texts)
    return [text for text in texts if text.strip()]


def typical(count: int) -> list[str]:
    return [x for x in sources() if 200 < x.count("\n") < 1000][:count]


def new_code(lines: int) -> list[str]:
    """Lines for a turn to add, from other code than the repo holds."""
    found = (line for text in sources("purelib") for line in text.splitlines(True))
    return list(itertools.islice(found, lines))


def make(root: Path, files: int) -> Path:
    """Ten files to edit, and the rest; a large repo repeats the smaller ones."""
    answers = f"project_slug={root.name} languages=python"
    sh(root.parent, f"'{BIN}/cookiecutter' --no-input '{TEMPLATE}' {answers}")
    pool = [text for text in sources() if files <= 5000 or len(text) < 6000]
    for number, text in zip(range(files - 10), itertools.cycle(pool)):
        path = root / f"lib/p{number // 50}/m{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (root / "app").mkdir()
    for number, text in enumerate(typical(10)):
        (root / f"app/m{number}.py").write_text(text)
    (root.parent / "seeded.md").write_bytes((root / ".claude/mistakes.md").read_bytes())
    os.sync()
    sh(root, "sleep 1; git add -A && git -c gc.auto=0 commit -qnm code")
    return root


def use_list(root: Path, size: int | None) -> None:
    """The `general` and `python` sets, filled up to `size` with the project's own.

    Those name functions that real code calls, so some of them match by chance.
    """
    text = (root.parent / "seeded.md").read_text()
    if size:
        seeded = text.count("\n  - id: ")
        text, seeded = (text, seeded) if seeded < size else ("", 0)
        calls = re.findall(
            r"\b([a-z_]{6,})\(", "".join(sources("purelib")[: max(300, size)])
        )
        names = sorted(set(calls) - set(keyword.kwlist))
        random.Random(0).shuffle(names)
        shapes = [
            "  - forbid: `\\b{}\\(`\n  - in: `code`\n  - files: `*.py`\n",
            "  - watch: `\\.{}\\([^)]*\\)`\n",
            "",
            "  - forbid: `(?i)(from|import)\\s+{}\\b`\n  - files: `app/**/*.py`\n",
        ] * 5
        shapes[2] = "  - deny-command: `\\b{}\\s+--force`\n"
        shapes[6] = "  - watch-removed: `\\b{}\\(`\n"
        text += "- Planted.\n  - forbid: `\\bplanted_mistake\\(`\n"
        for name, shape in zip(names[: size - seeded - 1], itertools.cycle(shapes)):
            text += f"- Take care with `{name}`: it has caught us out.\n"
            text += shape.format(name)
    (root / ".claude/mistakes.md").write_text(text)
    sh(root, "git commit -qnm list --allow-empty .claude/mistakes.md")


def use_lessons(root: Path, size: int) -> None:
    """A list of prose, made of the documentation in the installed packages."""
    paragraphs = re.findall(r"(?m)(?:^ *[A-Za-z][\w ,.()'-]+\n){3,8}", whole("purelib"))
    lessons = list(dict.fromkeys(" ".join(text.split()) for text in paragraphs))
    text = "".join(f"- {lesson}\n" for lesson in lessons[: size - 1])
    text += "- Planted.\n  - forbid: `\\bplanted_mistake\\(`\n"
    assert len(lessons) >= size
    (root / ".claude/mistakes.md").write_text(text)
    sh(root, "git commit -qnm list --allow-empty .claude/mistakes.md")


def whole(place: str) -> str:
    return "".join(sources(place))


def add_history(root: Path, commits: int) -> None:
    """Each commit puts 25 lines of other real code in each of two files.

    They replace old lines, but only one commit in ten may remove a definition.
    """
    texts = [text.splitlines(True) for text in typical(10)]
    fresh, dice = iter(new_code(commits * 50)), random.Random(0)
    stream = []
    for count in range(commits):
        stream.append(b"commit refs/heads/main\ncommitter T <t@t> 1 +0000\ndata 0\n")
        if not count:
            stream.append(b"from refs/heads/main^0\n")
        for number in dice.sample(range(10), 2):
            at = dice.randrange(len(texts[number]) - 25)
            old = texts[number][at : at + 25]
            kept = [line for line in old if count % 10 and re.match(DEFINES, line)]
            texts[number][at : at + 25] = [*kept, *itertools.islice(fresh, 25)]
            data = "".join(texts[number]).encode()
            stream.append(b"M 644 inline app/m%d.py\n" % number)
            stream.append(b"data %d\n%s\n" % (len(data), data))
    command = ["git", "fast-import", "--quiet"]
    subprocess.run(command, cwd=root, input=b"".join(stream), check=True)


def edits(lines: int) -> dict[str, str]:
    """New contents for up to ten files, with `lines` added and one of them bad."""
    added, found = new_code(lines - 1), {}
    for number, text in enumerate(typical(10 if added else 1)):
        old = text.splitlines(True)
        tops = [n for n, line in enumerate(old) if line.startswith(("def ", "class "))]
        at = tops[len(tops) // 2] if tops else len(old)
        first, last = (len(added) * n // 10 for n in (number, number + 1))
        old[at:at] = [PLANTED] * (not number) + added[first:last]
        found[f"app/m{number}.py"] = "".join(old)
    return found
