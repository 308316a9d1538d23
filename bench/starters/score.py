"""Judge the hits: against a linter where one has the rule, else by labels.txt."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from . import linters
from .corpus import CORPUS
from .scan import Place, Scan
from .shell import HERE, rows

# A linter may point at another line of the same statement, such as an argument.
NEAR = 3
# A match may start at the `def`, many lines above the parameter that a linter names.
PER_FUNCTION = {"py-mutable-default"}


class Score(NamedTuple):
    judge: str
    wrong: list[Place]
    judged: int
    missed: list[Place]
    expected: int | None  # What the linter found.


def unmatched(places: list[Place], others: list[Place]) -> list[Place]:
    known = set(others)
    offsets = range(-NEAR, NEAR + 1)
    return [
        p for p in places if all((p.file, p.line + n) not in known for n in offsets)
    ]


def functions(places: list[Place]) -> list[Place]:
    """The `def` line at or above each place, once each."""
    found = set()
    for file, line in places:
        above = (CORPUS / file).read_text("utf-8", "replace").split("\n")[:line]
        heads = (n for n, text in enumerate(above, 1) if re.search(r"\bdef \w", text))
        found.add(Place(file, max(heads, default=line)))
    return sorted(found)


def by_linters(scan: Scan) -> dict[tuple[str, str], Score]:
    scores = {}
    for linter in linters.LINTERS:
        twins = [twin for twin in linters.twins() if twin.linter == linter]
        rules = [rule for twin in twins for rule in twin.rules]
        files = sorted({str(CORPUS / f) for twin in twins for f in scan.files[twin.id]})
        alarms = [
            (rule, Place(Path(file).relative_to(CORPUS).as_posix(), line))
            for rule, file, line in linters.alarms(linter, rules, files)
        ]
        for twin in twins:
            scope, ours = set(scan.files[twin.id]), scan.hits[twin.id, twin.key]
            theirs = sorted(
                {p for rule, p in alarms if rule in twin.rules and p.file in scope}
            )
            judge = f"{linter} {', '.join(twin.rules)}"
            if twin.id in PER_FUNCTION:
                ours, theirs = functions(ours), functions(theirs)
                judge += ", per function"
            scores[twin.id, twin.key] = Score(
                judge=judge,
                wrong=unmatched(ours, theirs),
                judged=len(ours),
                missed=unmatched(theirs, ours),
                expected=len(theirs),
            )
    return scores


def by_labels(scan: Scan) -> dict[tuple[str, str], Score]:
    labels = {
        (name, key, Place(file, int(line))): verdict == "right"
        for name, key, verdict, file, line in rows(HERE / "labels.txt")
    }
    scores = {}
    for (name, key), places in scan.hits.items():
        if judged := [place for place in places if (name, key, place) in labels]:
            wrong = [place for place in judged if not labels[name, key, place]]
            scores[name, key] = Score("model-labelled", wrong, len(judged), [], None)
    return scores


def of_scan(scan: Scan) -> dict[tuple[str, str], Score]:
    return {**by_labels(scan), **by_linters(scan)}
