"""Puts a failure into words, and keeps the traceback of one that is our bug."""

from __future__ import annotations

import os
import traceback

from . import store
from .errors import OutOfTime, Problem


def explain(project: str, error: BaseException) -> str:
    if isinstance(error, (Problem, OSError, OutOfTime)):
        return str(error)[:300]
    lines = traceback.format_exception(type(error), error, error.__traceback__)
    try:
        path = os.path.join(store.folder(project), "crash.log")
        store.write(path, "".join(lines).encode(errors="replace"))
    except (Problem, OSError):
        return repr(error)[:300]
    return f"{repr(error)[:200]}. The traceback is in {path}"
