"""The starter sets, read as the hook reads them."""

from __future__ import annotations

from functools import cache

from stop_hook import parser
from stop_hook.entries import Entry

from .shell import ROOT


@cache
def load() -> dict[str, list[Entry]]:
    """The entries of each set, `general` first."""
    files = sorted(ROOT.glob("starters/*.md"), key=lambda f: (f.stem != "general", f))
    return {f.stem: parser.parse(f.read_text("utf-8"), f.name).entries for f in files}
