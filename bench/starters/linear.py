"""Show that no starter pattern takes more than linear time."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator

from stop_hook.rules.model import PATTERNS, Entry
from stop_hook.scan import patterns

SMALL, LARGE = 12_500, 100_000
# Eight times the text takes 8 times as long if linear, and 64 if quadratic.
WORST_GROWTH = 24
NOISE = 0.05  # Seconds of CPU time. Shorter runs are too coarse to compare.


def openings(entry: Entry, pattern: str) -> set[str]:
    """Texts that start a match and break off: the pattern's and its examples'."""
    bare = re.sub(r"\(\?<?[=!i][^)]*\)|\\[bB]|\^", "", pattern)
    literal = re.match(r"\(?((?:\\\W|[^\\()\[|?*+.{$])*)", bare)
    found = {re.sub(r"\\(.)", r"\1", literal[1])} if literal else set()
    for example in entry.get("bad"):
        if match := re.search(pattern, example):
            cuts = [m.end() for m in re.finditer(r"\w+|\W", match[0][:-1])]
            found |= {match[0][:cut] for cut in cuts}
    return found - {""}


def texts(entry: Entry, pattern: str) -> Iterator[tuple[str, str]]:
    """Each text as its head and the unit that is repeated after it."""
    for unit in ("a", " ", "\n"):
        yield "", unit
    for example in entry.get("good"):
        yield from (("", example + " "), ("", example + "\n"))
    for opening in sorted(openings(entry, pattern)):
        yield from (("", opening), ("", opening + " "), ("", opening + "\n"))
        yield from ((opening, "a"), (opening, " "))


def seconds(pattern: str, head: str, unit: str, size: int) -> float:
    text = head + unit * (size // len(unit))
    start = time.process_time()
    try:
        patterns.find(pattern, text, [(0, len(text))], [])
    except patterns.TooSlow:
        return float("inf")
    return time.process_time() - start


def check(entries: list[Entry]) -> bool:
    """Time each pattern on its texts; print the worst, and all that fail."""
    count, failures, slowest = 0, 0, (0.0, "")
    rules = [
        (e, pattern) for e in entries for key in PATTERNS for pattern in e.get(key)
    ]
    for entry, pattern in rules:
        for head, unit in texts(entry, pattern):
            count += 1
            large = seconds(pattern, head, unit, LARGE)
            slowest = max(slowest, (large, entry.id))
            if large < NOISE:
                continue
            large = min(large, seconds(pattern, head, unit, LARGE))
            if large >= WORST_GROWTH * seconds(pattern, head, unit, SMALL):
                failures += 1
                print(f"{entry.id}: {large:.2f} s on {head!r} + {unit!r} * n")
    print(
        f"{len(rules)} patterns on {count} texts of 100 kB: {failures} grew faster "
        f"than linearly. The slowest took {slowest[0]:.2f} s ({slowest[1]})."
    )
    return not failures
