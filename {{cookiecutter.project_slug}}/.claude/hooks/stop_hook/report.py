"""The words that the model and the user read."""

from __future__ import annotations

from . import Problem
from .entries import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .findings import Hit

COMMAND = "python3 .claude/hooks/mistakes.py"
MAX_FINDINGS, MAX_POINTS, MAX_LINES = 10, 12, 18
MAX_GREETING = 9000  # The client cuts additionalContext at 10,000 characters.
ENDINGS = {
    "attended": "Then reply in one line: what you fixed, or that all is well.",
    "headless": (
        "Then give your full final answer again, in the format requested and "
        "with no mention of this check: it replaces your last one."
    ),
    "structured": "Then call StructuredOutput again with your full answer.",
}


def printable(text: str) -> str:
    """One line that no file name or title can break or colour."""
    if text.isprintable():
        return text
    safe = [c.isprintable() or c in "\xa0\u200c\u200d\u3000" for c in text]
    return "".join([c if ok else "?" for c, ok in zip(text, safe)])


def title(entry: Entry, limit: int = 200) -> str:
    """An entry's title; of a long one, its first sentences."""
    text = entry.title
    if len(text) > limit:
        end = max(text.rfind(". ", 0, limit), text.rfind("。", 0, limit)) + 1
        text = text[:end] if end > limit // 3 else text[: limit - 1] + "…"
    return printable(text)


def finding(hit: Hit) -> str:
    place = printable(f"{hit.path}:{hit.line}")
    return f"{place}: {title(hit.entry)} [{printable(hit.entry.id)}]"


def some(names: Iterable[str], most: int = 3) -> str:
    found = [printable(name) for name in dict.fromkeys(names)]
    more = f" and {len(found) - most:,} more" if found[most:] else ""
    return ", ".join(found[:most]) + more


def notice(lines: list[str]) -> str:
    """For the user: a line for each thing."""
    if lines[5:]:
        lines = [*lines[:4], f"{len(lines) - 4} more: run `{COMMAND} doctor`"]
    lead = "mistakes.md: "
    named = [x if x.startswith(".claude/") else lead + x for x in lines]
    return "\n".join(map(printable, named))


def greeting(entries: list[Entry]) -> str:
    """For the model, as a session starts. The latest entries come first."""
    lines: list[str] = []
    room = MAX_GREETING
    for entry in reversed(entries):
        room -= len(title(entry)) + 3
        if room < 0:
            rest = entries[: len(entries) - len(lines)]
            where = some(entry.file for entry in rest)
            lines.append(f"({len(rest)} more are in {where}.)")
            break
        lines.append(f"- {title(entry)}")
    head = "Your changes will be checked against .claude/mistakes.md:"
    offer = (
        "When the user corrects you on something that could recur, "
        "offer to record it with /mistake."
    )
    return "\n".join([head, *lines, offer] if lines else [offer])


def block(
    findings: list[Hit],
    points: dict[Entry, list[Hit]],
    changed: list[str],
    ending: str,
) -> str:
    """`points` holds the entries to review, the most relevant first."""
    counts = [f"{len(findings):,} to fix"] * bool(findings)
    counts += [f"{len(points):,} to check"] * bool(points)
    lines = [f"mistakes.md: {', '.join(counts) or 'review your work'}."]
    if findings:
        lines.append("Fix:")
    for count, hit in enumerate(findings):
        if len(lines) >= MAX_FINDINGS + 2:
            rest = findings[count:]
            where = some(f"{hit.path}:{hit.line}" for hit in rest)
            hint = f"`{COMMAND} check` lists them."
            lines.append(f"  ({len(rest):,} more, at {where}. {hint})")
            break
        lines.append(f"  {finding(hit)}")
        lines += [f"    {printable(hit.note)}"] * bool(hit.note)
    room = min(MAX_POINTS, MAX_LINES + 2 - len(lines))
    if points:
        what = f" ({some(changed)})" * bool(changed)
        lines.append(f"Check what you changed{what} against each point:")
    for entry, hits in list(points.items())[:room]:
        where = some(f"{hit.path}:{hit.line}" for hit in hits)
        lines.append(f"  - {title(entry)}" + f" See {where}" * bool(hits))
    if others := list(points)[room:]:
        where = some(entry.file for entry in others)
        lines.append(f"  ({len(others):,} more to check: read {where}.)")
    advice = " If a finding is wrong, leave it and say why." * bool(findings)
    lines.append(f"Fix only your own changes.{advice}")
    return "\n".join([*lines, ENDINGS[ending]])


def runaway(entry: Entry, what: str) -> str:
    cause = f"the pattern of [{entry.id}] ran too long"
    return f"{entry.place}: {cause}, so {what} went unchecked for it"


def failure(error: Exception) -> str:
    expected = isinstance(error, (Problem, OSError))
    return (str(error) if expected else repr(error))[:300]


def unwritable(folder: str, error: OSError) -> str:
    return f"cannot write to {folder} ({error.strerror})"


def unfixed(findings: list[Hit]) -> str:
    first = "; ".join(map(finding, findings[:3]))
    more = f"; and {len(findings) - 3:,} more" if findings[3:] else ""
    return f"still unfixed: {first}{more}"
