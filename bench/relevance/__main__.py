"""Replay real mistakes as turns, and count how often their entry is shown."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from support import isolate

from .. import clones
from . import cases, replay, tables
from .cases import Case, Source


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench.relevance", description=__doc__)
    add = parser.add_argument
    add("--set", choices=cases.SETS, default="held-out", help="default: held-out")
    add("--repo", default="", metavar="TEXT", help="only repos with this in their name")
    add(
        "--clones",
        type=Path,
        default=clones.FOLDER,
        metavar="FOLDER",
        help="holds clones named owner+name, and gets the missing ones",
    )
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--misses", action="store_true", help="also list the changes that missed")
    mode("--ordinary", action="store_true", help="replay ordinary small commits")
    return parser.parse_args(argv)


def measure(
    work: dict[Source, list[Case]], repos: dict[str, Path], folder: Path
) -> list[replay.Outcome]:
    isolate(folder)
    generated = replay.generate(folder)
    outcomes = []
    for number, (source, changes) in enumerate(work.items()):
        print(f"Replaying {len(changes)} in {source.repo}", file=sys.stderr)
        clone = repos[source.repo]
        project = replay.adopt(generated, folder / str(number), clone, source)
        outcomes += [replay.replay(project, clone, case) for case in changes]
    return outcomes


def main(argv: list[str] | None = None) -> int:
    options = parse(argv)
    work: dict[Source, list[Case]] = {}
    for case in cases.read(options.set):
        if options.repo in case.source.repo:
            work.setdefault(case.source, []).append(case)
    # Cloning comes first, while git still has the user's proxy and settings.
    repos = {x.repo: clones.ensure(x.repo, options.clones) for x in work}
    if options.ordinary:
        work = {x: cases.small_commits(repos[x.repo], x) for x in work}
    if not any(work.values()):
        print(f"No change in {options.set} fits those options.", file=sys.stderr)
        return 1

    with tempfile.TemporaryDirectory() as folder:
        outcomes = measure(work, repos, Path(folder).resolve())
    columns = tables.ORDINARY if options.ordinary else tables.MISTAKES
    print(tables.render(options.set.capitalize(), columns, outcomes))
    if options.misses:
        print(tables.misses(outcomes), end="")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except clones.GitFailure as failure:
        sys.exit(str(failure))
