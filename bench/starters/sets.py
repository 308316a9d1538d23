"""The starter sets, read as the hook reads them."""

from __future__ import annotations

import tempfile
from pathlib import Path

from stop_hook.rules.assemble import assemble
from stop_hook.rules.model import MAIN, Rulebook

from . import GENERATED, ROOT


def load() -> Rulebook:
    """A new project's list with every set in it, examples and all."""
    sources = [GENERATED / MAIN, *sorted(ROOT.glob("starters/*.md"))]
    with tempfile.TemporaryDirectory() as project:
        listing = Path(project, MAIN)
        listing.parent.mkdir()
        listing.write_text("\n".join(x.read_text("utf-8") for x in sources), "utf-8")
        rulebook = assemble(project, personal=False, seen={})
    if rulebook.problems:
        raise SystemExit("\n".join(rulebook.problems))
    return rulebook
