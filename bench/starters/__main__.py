"""Measure the starter sets on commits that agents wrote."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from bench import clones

from . import ROOT, figures, history, labels, linear, sets

PAGE = ROOT / "docs/starters.md"
START = "<!-- `make starters ARGS=--write` writes from here. -->\n"
END = "<!-- It writes up to here. -->\n"


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m bench.starters", description=__doc__)
    parser.add_argument(
        "--clones", type=Path, default=clones.FOLDER, help="where the repos are kept"
    )
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--tuning", action="store_true", help="use the repos that are for tuning")
    mode("--write", action="store_true", help="update docs/starters.md")
    mode("--linear", action="store_true", help="only time the patterns on long texts")
    options = parser.parse_args(argv)
    rulebook = sets.load()
    if options.linear:
        return 0 if linear.check(rulebook.entries) else 1

    sources = history.repos("tuning" if options.tuning else "held-out")
    replays = [history.run(source, rulebook, options.clones) for source in sources]
    text = figures.render(replays)
    print(text)
    if unlabelled := labels.missing(replays):
        print("These hits have no row in labels.tsv yet:")
        print("\n".join("\t".join(case) for case in unlabelled))
        return 1 if options.write else 0
    if options.write:
        before, _, rest = PAGE.read_text("utf-8").partition(START)
        after = rest.partition(END)[2]
        PAGE.write_text(f"{before}{START}\n{text}\n{END}{after}", "utf-8")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except clones.GitFailure as failure:
        sys.exit(str(failure))
