"""Finds a regex's matches, with no time limit. Callers use patterns.py.

Where no timer can interrupt a regex, patterns.py runs this file as a process of
its own. It therefore imports nothing from the package.
"""

from __future__ import annotations

import marshal
import re
import sys
from bisect import bisect_right
from functools import cache

# Start and end offsets, in order and without overlap.
Ranges = list[tuple[int, int]]


@cache  # The cache in `re` is smaller than some lists.
def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def find(pattern: str, text: str, windows: Ranges, skip: Ranges) -> Ranges:
    """The matches that lie in a window and do not start in a range to skip."""
    search = regex(pattern).search
    found = []
    for at, window_end in windows:
        while at <= min(window_end, len(text)):
            match = search(text, at, window_end)
            if not match:
                break
            start, end = _trimmed(match)
            at = _end_of_range(skip, start)
            if at == start:
                found.append((start, end))
                at = max(match.end(), match.start() + 1)
    return found


def _trimmed(match: re.Match[str]) -> tuple[int, int]:
    """Where a match is, without the white space at its ends."""
    core = match[0].strip()
    if not core:
        return match.start(), match.start()
    start = match.end() - len(match[0].lstrip())
    return start, start + len(core)


def _end_of_range(ranges: Ranges, offset: int) -> int:
    """The end of the range that holds an offset, or else the offset itself."""
    index = bisect_right(ranges, (offset, sys.maxsize))
    if index == 0:
        return offset
    _, end = ranges[index - 1]
    return max(end, offset)


def serve() -> None:
    """Answer requests until the input ends. One that takes too long ends us."""
    import faulthandler

    while True:
        try:
            seconds, request = marshal.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(seconds, exit=True)
        found = find(*request)
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.buffer.write(b"\n" + marshal.dumps(found))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
