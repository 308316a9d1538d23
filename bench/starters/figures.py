"""The tables of docs/starters.md."""

from __future__ import annotations

from typing import NamedTuple

from stop_hook.commands.replay import Judged

from . import labels
from .history import Replayed

SMALL = 30
WATCHES = ("watch", "watch-removed")
ZERO_DIVISOR = "zero-divisor"


class Score(NamedTuple):
    """How one kind of hit of one entry did."""

    id: str
    key: str
    commits: int
    labelled: int
    mistakes: int


def scores(replays: list[Replayed]) -> list[Score]:
    known = labels.load()
    found = []
    for (name, key), cases in labels.cases(replays).items():
        sample = [case.as_stored() for case in cases[: labels.MAX_SAMPLE]]
        said = [known[case] for case in sample if case in known]
        found.append(Score(name, key, len(cases), len(said), sum(said)))
    return sorted(found, key=lambda score: -score.commits)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "none"


def precision(chosen: list[Score]) -> str:
    """An entry counts as often as it fired, even if only a sample is labelled."""
    chosen = [score for score in chosen if score.labelled]
    if not chosen:
        return "none labelled"
    right = sum(x.commits * x.mistakes / x.labelled for x in chosen)
    fired = sum(score.commits for score in chosen)
    return f"{right / fired:.0%} ({sum(x.labelled for x in chosen)} labelled)"


def has_watch_hit(commit: Judged) -> bool:
    return any(x.key in WATCHES and x.entry.id != ZERO_DIVISOR for x in commit.hits)


def stops(commits: list[Judged]) -> dict[str, str]:
    small = [commit for commit in commits if commit.added < SMALL]
    failed = [x for x in commits if any(hit.key == "forbid" for hit in x.hits)]
    return {
        f"Changes of under {SMALL} lines that are stopped": share(
            sum(bool(commit.hits) for commit in small), len(small)
        ),
        "All commits that are stopped": share(
            sum(bool(commit.hits) for commit in commits), len(commits)
        ),
        "Commits with a `watch` hit, the zero divisor aside": share(
            sum(map(has_watch_hit, commits)), len(commits)
        ),
        "Commits with a `forbid` finding": share(len(failed), len(commits)),
    }


def precisions(scored: list[Score]) -> dict[str, str]:
    watches = [score for score in scored if score.key in WATCHES]
    groups = {
        "`watch` hits": watches,
        "`watch` hits, the zero divisor aside,": [
            score for score in watches if score.id != ZERO_DIVISOR
        ],
        "`forbid` findings": [x for x in scored if x.key == "forbid"],
        "`still-used` hits": [x for x in scored if x.key == "still-used"],
    }
    return {f"{name} that are mistakes": precision(x) for name, x in groups.items()}


def render(replays: list[Replayed]) -> str:
    commits = [commit for replay in replays for commit in replay.commits]
    languages = {x for replay in replays for x in replay.source.languages.split(",")}
    scored = scores(replays)
    totals = {**stops(commits), **precisions(scored)}
    lines = [
        f"{len(commits):,} commits from {len(replays)} repos, mainly in "
        f"{', '.join(sorted(languages))}.",
        "",
        "| Measure | Result |",
        "|---|---|",
        *(f"| {name} | {value} |" for name, value in totals.items()),
        "",
        "| Entry | Key | Commits | Mistakes among those labelled |",
        "|---|---|---|---|",
        *(
            f"| `{x.id}` | {x.key} | {x.commits} | {x.mistakes} of {x.labelled} |"
            for x in scored
        ),
    ]
    return "\n".join(lines) + "\n"
