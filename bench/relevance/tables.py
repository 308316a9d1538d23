"""The benchmark's figures, as Markdown tables with a row for each repo."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median

from .replay import Outcome

Columns = dict[str, Callable[[list[Outcome]], str]]


def share(test: Callable[[Outcome], bool]) -> Callable[[list[Outcome]], str]:
    return lambda outcomes: f"{sum(map(test, outcomes)) / len(outcomes):.0%}"


def median_characters(outcomes: list[Outcome]) -> str:
    return f"{median(outcome.characters for outcome in outcomes):,.0f}"


MISTAKES: Columns = {
    "First three": share(lambda x: x.place is not None and x.place <= 3),
    "At Stop": share(lambda x: x.place is not None),
    "In the turn": share(lambda x: x.place is not None or x.at_edit),
    "In the greeting": share(lambda x: x.in_greeting),
    "Median characters": median_characters,
}
ORDINARY: Columns = {
    "Nothing from the list": share(lambda x: x.listed == 0),
    "Median characters": median_characters,
}


def render(title: str, columns: Columns, outcomes: list[Outcome]) -> str:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.case.source.repo, []).append(outcome)
    groups["**All**"] = outcomes
    rows = [[title, "Changes", *columns], ["---"] * (len(columns) + 2)]
    for name, group in groups.items():
        cells = [measure(group) for measure in columns.values()]
        rows.append([name, str(len(group)), *cells])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def misses(outcomes: list[Outcome]) -> str:
    """A line for each change whose entry was not shown at Stop."""
    lines = []
    for outcome in outcomes:
        case = outcome.case
        if outcome.place is None:
            entry = f"{case.source.path}:{','.join(map(str, case.lines))}"
            when = "shown at an edit only" if outcome.at_edit else "never shown"
            change = f"{case.before[:12]}..{case.after[:12]}"
            lines.append(f"{case.source.repo} {change} {entry}: {when}\n")
    return "".join(lines)
