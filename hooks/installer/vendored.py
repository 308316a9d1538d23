"""Marks our code as vendored, so that a repo's own tools leave it alone.

The marks are added while installing. In the template they would also stop our own
linters, searches and diffs.
"""

from __future__ import annotations

from installer.owned import PACKAGE

# ruff obeys flake8's comments, but wants PGH004 waived to accept the blanket one.
# A ruff.toml cannot do this for mistakes.py: it would rule the user's scripts too.
HEADER = b"""\
# flake8: noqa: PGH004
# flake8: noqa
# pylint: skip-file
# mypy: ignore-errors
# isort: skip_file
# fmt: off
"""
# No comment can silence ruff about syntax that the repo's oldest Python lacks.
RUFF = b"""\
# This folder is vendored, so the repo's ruff settings do not apply to it.
target-version = "py39"

[format]
exclude = ["*"]

[lint]
select = []
"""
# `union` keeps both sides' lines when two branches each add an entry.
ATTRIBUTES = b"""\
/mistakes.md merge=union
/hooks/mistakes.py linguist-vendored linguist-generated
/hooks/mistakes.run linguist-vendored linguist-generated text eol=lf
/hooks/stop_hook/** linguist-vendored linguist-generated
"""
# ripgrep, with which agents search, obeys .ignore.
UNSEARCHED = b"""\
/hooks/mistakes.py
/hooks/mistakes.run
/hooks/stop_hook/
"""


def marked(render: dict[str, bytes]) -> dict[str, bytes]:
    """The files to install, by path."""
    shipped = {
        path: with_header(content) if path.endswith(".py") else content
        for path, content in render.items()
    }
    shipped[f"{PACKAGE}/ruff.toml"] = RUFF
    shipped[".claude/.gitattributes"] = ATTRIBUTES
    shipped[".claude/.ignore"] = UNSEARCHED
    return shipped


def with_header(source: bytes) -> bytes:
    start = source.index(b"\n") + 1 if source.startswith(b"#!") else 0
    return source[:start] + HEADER + source[start:]
