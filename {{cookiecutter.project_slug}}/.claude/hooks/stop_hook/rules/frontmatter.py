"""The scope that a rules file of Claude Code, Cursor or Copilot gives itself."""

from __future__ import annotations

import re

NAME = re.compile(r"(?i)(paths|globs|applyTo)\s*:(.*)")
# A glob ends at a comma, unless that is inside braces or brackets.
GLOB = re.compile(r"(?:\{[^{}]*\}|\[[^\[\],'\"]*\]|[^,'\"\[\]])+")
# How many globs one may expand to, and how far into it braces count.
MOST, LONGEST = 100, 500


def globs(rows: list[str]) -> list[str]:
    """The globs under `paths:` or `globs:`, with braces written out."""
    if any(re.fullmatch(r"(?i)alwaysApply\s*:\s*true", row) for row in rows):
        return []
    found = [glob.strip() for value in _values(rows) for glob in _split(value)]
    return [each for glob in found if glob for each in _expanded(glob)]


def _values(rows: list[str]) -> list[str]:
    """The text after the name, on its line and on the indented ones below."""
    values, is_ours = [], False
    for row in rows[1:-1]:
        row = re.sub(r"(^|\s)#.*", "", row)
        if match := NAME.match(row):
            is_ours = True
            values.append(match[2])
        elif row[:1].isalpha():
            is_ours = False
        elif is_ours:
            values.append(row.strip().removeprefix("- "))
    return values


def _split(value: str) -> list[str]:
    value = value.strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    return [] if value in ("null", "~") else GLOB.findall(value)


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < MOST:
        glob = waiting.pop()
        if match := re.search(r"\{([^{}]*)\}", glob[:LONGEST]):
            head, tail = glob[: match.start()], glob[match.end() :]
            waiting += [head + choice + tail for choice in match[1].split(",")][::-1]
        else:
            done.append(glob)
    return done
