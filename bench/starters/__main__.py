"""Measure the starter sets on third-party code."""

from __future__ import annotations

import argparse
import sys

from . import linear, scan, score, tables
from .shell import ROOT, Failure

PAGE = ROOT / "docs/starters.md"
MARKER = "<!-- The rest is written by `python -m bench.starters --write`. -->\n"


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m bench.starters", description=__doc__)
    add = parser.add_argument
    add("--tune", action="store_true", help="use the tuning part of the corpus")
    add("--hits", metavar="ID", help="list an entry's hits instead of the tables")
    add("--write", action="store_true", help="update docs/starters.md")
    add("--linear", action="store_true", help="only time the patterns on 1 MB texts")
    options = parser.parse_args(argv)
    if options.write and options.tune:
        parser.error("the page reports on the untuned part: drop --tune or --write")
    if options.linear:
        return 0 if linear.check() else 1

    found = scan.of_part("tune" if options.tune else "report")
    if options.hits:
        for key in tables.MEASURED:
            for place in found.hits[options.hits, key]:
                print(f".cache/corpus/{place.file}:{place.line}: {key}")
        return 0
    scores = score.of_scan(found)
    text = tables.render(found, scores)
    print(text)
    for (name, key), result in scores.items():
        for what, places in (("wrong", result.wrong), ("missed", result.missed)):
            for place in places if key == "forbid" else []:
                print(f".cache/corpus/{place.file}:{place.line}: {what} [{name}]")
    if options.write:
        method = PAGE.read_text("utf-8").partition(MARKER)[0]
        PAGE.write_text(f"{method}{MARKER}\n{text}", "utf-8")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
