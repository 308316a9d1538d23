"""Marks our code as vendored, so that a repo's own tools leave it alone.

The marks are added while installing. In the template they would also stop our own
linters, searches and diffs.
"""

from __future__ import annotations

import re

from installer.owned import PACKAGE

# ruff obeys flake8's comments, but wants PGH004 waived to accept the blanket one.
# A ruff.toml cannot do this for mistakes.py: it would rule the user's scripts too.
HEADER = b"""\
# flake8: noqa: PGH004
# flake8: noqa
# pylint: skip-file
# mypy: ignore-errors
# isort: skip_file
# autoflake: skip_file
# fmt: off
"""
# pyupgrade has no opt-out, and for Python 3.14 it deletes this import, which 3.9
# needs. It leaves a renamed import alone.
FUTURE = b"from __future__ import annotations\n"
KEPT_FUTURE = b"from __future__ import annotations as _annotations\n"
# One of these in the source would end the header's `fmt: off`.
FORMAT_ON = re.compile(rb"(?m)^ *# fmt: on\n")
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
    code = source[start:].replace(FUTURE, KEPT_FUTURE, 1)
    return source[:start] + HEADER + FORMAT_ON.sub(b"", code)
