"""Each file as the turn found it."""

from __future__ import annotations

from . import changes, files
from .history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .changes import Contents

HOUR = 3600 * 10**9


def in_checkout(
    base: dict[str, Any],
    history: History,
    paths: dict[str, str],
    now: Contents,
    images: dict[str, Any],
) -> Contents:
    """From HEAD, the baseline or an image, whichever is earliest."""
    dirty, began = history.start["dirty"], base["time"] - files.TICK
    clean = {x: path for x, path in paths.items() if path not in dirty}
    found = changes.at(history.top, [history.first], clean)[0]
    uncopied = {was[1:] for was, copy in dirty.values() if copy is None}
    # A file older than the turn was only uncovered. File times can be off, so
    # they are trusted closely only where files are likely to have been.
    rules = any(path.endswith(".gitignore") for path in paths.values())
    older = began if rules or history.start["head"] is None else began - HOUR
    for shown, path in paths.items():
        if path in dirty:
            found[shown] = dirty[path][1]
        elif not found[shown]:
            stamp = files.signature(files.join(history.top, path))
            if 0 < stamp[0] < older or stamp[1:] in uncopied:
                found[shown] = now[shown]
        if image := images.get(path):
            in_time = image["time"] < base["finished"]
            if in_time or 0 < image["changed"] < began or found[shown] is None:
                found[shown] = from_image(image, found[shown])
    return found


def from_image(image: dict[str, Any], later: bytes | None) -> bytes | None:
    """A file before its edits. Since an interrupt the user has had it too, so
    of the `later` lines only those that an edit tool was given are new.
    """
    content: bytes | None = image["content"]
    typed = image.get("typed")
    if not typed or None in typed or content is None or later is None:
        return content
    given = [text.encode("utf-8", "replace").strip() for text in typed]
    lines = {line.strip() for text in given for line in text.split(b"\n")}
    # An edit may begin and end in the middle of a line.
    ends = {text.split(b"\n")[n] for text in given if text for n in (0, -1)}
    old = {line.strip() for line in content.split(b"\n")}

    def ours(line: bytes) -> bool:
        written = line.strip() in lines or any(end in line for end in ends)
        return written and line.strip() not in old

    theirs = [line for line in later.split(b"\n") if not ours(line)]
    if not any(text in later for text in given):
        return b"\n".join(theirs)  # Refused, or edited since.
    return b"\n".join([content, *(x for x in theirs if x.strip() not in old)])
