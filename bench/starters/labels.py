"""Which hits are labelled, and what their labels are."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from typing import NamedTuple

from .history import Replayed, table

# Of an entry that fires in more commits than this, a sample is labelled.
MAX_SAMPLE = 50


class Case(NamedTuple):
    """One hit that stands for an entry's hits of one kind in one commit."""

    repo: str
    commit: str
    id: str
    key: str
    path: str
    line: str

    def as_stored(self) -> Case:
        """A secret may still be live, so its label does not say where it is."""
        if self.id != "secret":
            return self
        return Case("-", digest(self)[:12], self.id, self.key, "-", "-")


def digest(case: Case) -> str:
    return hashlib.sha256("\t".join(case).encode()).hexdigest()


def shuffled(cases: list[Case]) -> list[Case]:
    """An order that has nothing to do with the content, and never changes."""
    return sorted(cases, key=digest)


def cases(replays: list[Replayed]) -> dict[tuple[str, str], list[Case]]:
    """For each id and key, a hit from each commit in which it fired."""
    found = defaultdict(list)
    for source, commits in replays:
        for commit in commits:
            chosen = {}
            hits = [
                Case(
                    source.repo, commit.id[:12], x.entry.id, x.key, x.path, str(x.line)
                )
                for x in commit.hits
                if x.key != "review"
            ]
            for case in shuffled(hits):
                chosen[case.id, case.key] = case
            for group, case in chosen.items():
                found[group].append(case)
    return {group: shuffled(members) for group, members in sorted(found.items())}


def load() -> dict[Case, bool]:
    """Whether each labelled hit is a mistake that its author would want to fix."""
    labels = {}
    for row in table("labels.tsv"):
        is_mistake = row.pop("mistake") == "yes"
        labels[Case(**row)] = is_mistake
    return labels


def missing(replays: list[Replayed]) -> list[Case]:
    known = load()
    samples = [members[:MAX_SAMPLE] for members in cases(replays).values()]
    return [
        case for sample in samples for case in sample if case.as_stored() not in known
    ]
