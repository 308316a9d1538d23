"""The tables of docs/starters.md."""

from __future__ import annotations

from collections.abc import Iterator

from stop_hook.entries import Entry

from . import sets
from .scan import Scan
from .score import Score

MEASURED = ("forbid", "watch")
# Entries whose patterns were fitted to their hits in the reporting part.
NOT_HELD_OUT = {"c-format-string", "cs-silenced", "placeholder", "py-mutable-default"}


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"


def header(*names: str) -> str:
    return row(*names) + "\n" + "|---" * len(names) + "|"


def rate(count: int, lines: int) -> str:
    return f"{count} ({count * 10_000 / lines:.1f})" if count else "0"


def share(bad: int, total: int | None) -> str:
    return f"{total - bad}/{total}" if total else ""


def summary(scan: Scan) -> Iterator[str]:
    yield header("Set", "Entries", "Packages", "Lines", "`forbid` hits", "`watch` hits")
    for name, entries in sets.load().items():
        lines, rates = scan.lines[name], []
        for key in MEASURED:
            count = sum(len(scan.hits[entry.id, key]) for entry in entries)
            used = any(key in entry.keys for entry in entries)
            rates.append(rate(count, lines) if used else "")
        yield row(f"`{name}`", len(entries), scan.packages[name], f"{lines:,}", *rates)


def entry_rows(
    entry: Entry, lines: int, scan: Scan, scores: dict[tuple[str, str], Score]
) -> Iterator[str]:
    title = entry.title
    for key in entry.kinds or ["always"]:
        hits = rate(len(scan.hits[entry.id, key]), lines) if key in MEASURED else ""
        figures = ["", "", ""]
        if score := scores.get((entry.id, key)):
            precision = share(len(score.wrong), score.judged)
            figures = [precision, share(len(score.missed), score.expected), score.judge]
        if entry.id in NOT_HELD_OUT:
            figures[2] = f"{figures[2]} (not held out)".lstrip()
        yield row(f"`{entry.id}`", title, key, hits, *figures)
        title = ""


def render(scan: Scan, scores: dict[tuple[str, str], Score]) -> str:
    lines = list(summary(scan))
    for name, entries in sets.load().items():
        lines += ["", f"### {name}", ""]
        lines.append(
            header("Id", "Entry", "Key", "Hits", "Precision", "Recall", "Judge")
        )
        for entry in entries:
            lines += entry_rows(entry, scan.lines[name], scan, scores)
    return "\n".join(lines) + "\n"
