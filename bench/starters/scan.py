"""Run the starter sets over the corpus."""

from __future__ import annotations

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from stop_hook.findings import Search

from . import corpus, sets

EVERYWHERE = ("general", "shell", "sql", "terraform")
CI = {"docker", "github-actions"}
RETUNED = {"general", "kotlin", "shell", "swift", "typescript"}


class Place(NamedTuple):
    """A line of a file, whose path starts with its package's folder."""

    file: str
    line: int


class Scan:
    def __init__(self) -> None:
        self.hits: dict[tuple[str, str], list[Place]] = defaultdict(list)  # By id, key
        self.files: dict[str, list[str]] = defaultdict(list)  # In scope, by id
        self.lines: Counter[str] = Counter()  # In scope, by set
        self.packages: Counter[str] = Counter()  # With a file in scope, by set

    def add(self, other: Scan) -> None:
        for rule, places in other.hits.items():
            self.hits[rule] += places
        for name, files in other.files.items():
            self.files[name] += files
        self.lines += other.lines
        self.packages += other.packages


def sets_of(package: corpus.Package, part: str) -> set[str]:
    """The sets for which the package belongs to this part of the corpus."""
    if package.part == "ci":
        return CI if part == "report" else set()
    names = {*EVERYWHERE, *package.sets.split(",")}
    if package.part == "second":
        names = names & RETUNED if part == "tune" else names - RETUNED
    elif package.part != part:
        names = set()
    return names | CI if part == "tune" else names


def of_package(package: corpus.Package, names: set[str]) -> Scan:
    scan = Scan()
    searches = {name: Search(sets.load()[name]) for name in names}
    for path, text in corpus.files(package):
        file = f"{package.root.name}/{path}"
        for name, search in searches.items():
            covering = [e.id for e in search.entries if search.covers(e, path)]
            for entry in covering:
                scan.files[entry].append(file)
            if covering:
                scan.lines[name] += text.count("\n")
                scan.packages[name] = 1
                for hit in search.whole(path, text):
                    scan.hits[hit.entry.id, hit.key].append(Place(file, hit.line))
    return scan


def of_part(part: str) -> Scan:
    packages = [package for package in corpus.packages() if sets_of(package, part)]
    total = Scan()
    for package in packages:
        corpus.fetch(package)
    with ProcessPoolExecutor() as pool:
        for scan in pool.map(
            of_package, packages, [sets_of(p, part) for p in packages]
        ):
            total.add(scan)
    return total
