"""The words that the model and the user read. None of them quotes matched text."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .events import Stopping
    from .rules.model import Entry
    from .scan.model import Hit
    from .turn.points import Point

# Many Windows installs have no python3.
PYTHON = "python" if sys.platform == "win32" else "python3"
COMMAND = f"{PYTHON} .claude/hooks/mistakes.py"

MAX_FINDINGS = 10
MAX_NOTICES = 5
# Claude Code cuts what goes to the model at 10,000 characters.
MAX_GREETING = 9_000
# The best few points are given at greater length than the rest.
FULL_POINTS = 4
LONG, BRIEF = 400, 200

OFFER = (
    "When the user corrects you on something that could recur, "
    "offer to record it with /mistake (.claude/skills/mistake/SKILL.md)."
)
ASK_HINT = "If it is needed even so, run it again: the user is asked."
REMINDER = (
    "If this prompt corrects something that could recur, offer to record it with "
    "/mistake, so that the team gets it and not only your private memory."
)


def printable(text: str) -> str:
    """One line that no file name or title can break or colour."""
    if text.isprintable():
        return text
    harmless = "\xa0\u200c\u200d\u3000"
    return "".join(c if c.isprintable() or c in harmless else "?" for c in text)


def shorten(text: str, limit: int) -> str:
    """Of a long text, its first sentences."""
    if len(text) <= limit:
        return printable(text)
    end = max(text.rfind(". ", 0, limit), text.rfind("。", 0, limit)) + 1
    return printable(text[:end] if end > limit // 3 else text[: limit - 1] + "…")


def rule(entry: Entry, limit: int = BRIEF) -> str:
    return shorten(entry.rule, limit)


def some(names: Iterable[str], most: int = 3) -> str:
    found = [printable(name) for name in dict.fromkeys(names)]
    if len(found) <= most:
        return ", ".join(found)
    return f"{', '.join(found[:most])} and {len(found) - most:,} more"


def places(hits: list[Hit]) -> str:
    return some(f"{hit.path}:{hit.line}" for hit in hits)


# The two line formats


def finding(hit: Hit) -> str:
    title = shorten(hit.entry.title, BRIEF)
    return printable(f"{hit.path}:{hit.line}: {title} [{hit.entry.id}]")


def finding_lines(findings: list[Hit]) -> list[str]:
    lines = []
    for hit in findings[:MAX_FINDINGS]:
        lines.append(f"  {finding(hit)}")
        if hit.note:
            lines.append(f"    {printable(hit.note)}")
    if rest := findings[MAX_FINDINGS:]:
        hint = f"`{COMMAND} check` lists them."
        lines.append(f"  ({len(rest):,} more, at {places(rest)}. {hint})")
    return lines


def point_lines(points: list[Point]) -> list[str]:
    lines = []
    for position, point in enumerate(points):
        entry, hits = point.entry, point.hits
        parts = [rule(entry, LONG if position < FULL_POINTS else BRIEF)]
        if hits:
            parts += [hits[0].note, f"See {places(hits)}"]
        parts.append(f"({entry.place})")
        lines.append(printable(f"  - {' '.join(filter(None, parts))}"))
    return lines


# For the model


def greeting(entries: list[Entry], offer: bool) -> str:
    """The project's own entries, newest first, then starters with no pattern."""
    chosen = [entry for entry in entries if not (entry.is_starter and entry.kinds)]
    chosen.sort(key=lambda entry: (entry.is_starter, entry.is_note, entry.age))
    lines = []
    if chosen:
        lines.append("Your changes will be checked against .claude/mistakes.md:")
    room = MAX_GREETING
    for position, entry in enumerate(chosen):
        line = f"- {rule(entry)}"
        room -= len(line) + 1
        if room < 0:
            rest = len(chosen) - position
            lines.append(f"({rest:,} more will be shown when they fit your change.)")
            break
        lines.append(line)
    if offer:
        lines.append(OFFER)
    return "\n".join(lines)


def at_edit(findings: list[Hit], commands: list[str], points: list[Point]) -> str:
    lines = []
    if findings:
        lines += ["Fix this now, or you will be stopped for it:"]
        lines += finding_lines(findings)
    if commands:
        lines.append("Before you finish:")
        lines += [f"  - {printable(command)}" for command in commands]
    if points:
        lines.append("Check your change against these. There is no need to reply.")
        lines += point_lines(points)
    return "mistakes.md: " + "\n".join(lines) if lines else ""


def before_commit(findings: list[Hit]) -> str:
    lead = f"mistakes.md: {len(findings):,} to fix before you commit or push."
    return "\n".join([lead, *finding_lines(findings)])


def at_stop(
    findings: list[Hit], points: list[Point], changed: list[str], event: Stopping
) -> str:
    counts = []
    if findings:
        counts.append(f"{len(findings):,} to fix")
    if points:
        counts.append(f"{len(points):,} to check")
    lines = [f"mistakes.md: {', '.join(counts) or 'review your work'}."]
    if findings:
        lines += ["Fix:", *finding_lines(findings)]
    if points:
        what = f" ({some(changed)})" if changed else ""
        lines.append(f"Check what you changed{what} against each point:")
        lines += point_lines(points)
    advice = "Fix only your own changes."
    if findings:
        advice += " If a finding is wrong, leave it and say why."
    return "\n".join([*lines, advice, how_to_reply(event)])


def how_to_reply(event: Stopping) -> str:
    if event.structured:
        return "Then call the same tool again with your full answer."
    if event.attended:
        return "Then reply in one line: what you fixed, or that all is well."
    return (
        "Then give your full final answer again, in the format requested and "
        "with no mention of this check: it replaces your last one."
    )


# For the user


def notice(lines: list[str]) -> str:
    """A line for each thing, or nothing."""
    if len(lines) > MAX_NOTICES:
        rest = len(lines) - MAX_NOTICES + 1
        lines = [*lines[: MAX_NOTICES - 1], f"{rest} more: run `{COMMAND} doctor`"]
    named = [x if x.startswith(".claude/") else f"mistakes.md: {x}" for x in lines]
    return "\n".join(map(printable, named))


def several(hits: list[Hit]) -> str:
    first = "; ".join(map(finding, hits[:3]))
    return f"{first}; and {len(hits) - 3:,} more" if len(hits) > 3 else first


def not_checked(paths: list[str]) -> str:
    return (
        f"patterns not checked in {some(paths)}: unreadable, stored through a git "
        "filter, or past the limits of 5 MB a file and 20 MB or 10,000 files a change"
    )


def runaway(entry: Entry, what: str) -> str:
    cause = f"the pattern of [{entry.id}] ran too long"
    return f"{entry.place}: {cause}, so {what} went unchecked for it"


def unwritable(error: OSError) -> str:
    return f"cannot write to {error.filename} ({error.strerror})"
