"""How the commands print."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from .. import messages

Item = TypeVar("Item")

RED, GREEN, DIM = 31, 32, 2


def say(text: str) -> None:
    """Print some lines, if there are any."""
    if not text:
        return
    try:
        print(text, flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(lines: list[str]) -> None:
    for line in lines:
        print(f"mistakes.py: {messages.printable(line)}", file=sys.stderr)


def paint(text: str, colour: int) -> str:
    if os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return f"\033[{colour}m{text}\033[0m"


def progress(items: Sequence[Item], noun: str) -> Iterator[Item]:
    """Go through some items. On a terminal, count them once it takes a second."""
    next_update = time.monotonic() + 1
    shown = False
    for count, item in enumerate(items):
        if time.monotonic() > next_update and sys.stderr.isatty():
            sys.stderr.write(f"\r{noun} {count:,} of {len(items):,}")
            next_update = time.monotonic() + 0.1
            shown = True
        yield item
    if shown:
        sys.stderr.write("\r\033[K")
