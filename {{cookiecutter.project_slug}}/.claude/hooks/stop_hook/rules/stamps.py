"""Tell that files are as they were, without reading them."""

from __future__ import annotations

import os
import time

# A file's two times, its size and its inode. It is empty for a file that is absent.
Stamp = tuple[int, ...]
SECOND = 10**9


def stamp(path: str) -> Stamp:
    try:
        info = os.stat(path)
    except OSError:
        return ()
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


def hold(seen: dict[str, Stamp]) -> bool:
    return all(stamp(path) == before for path, before in seen.items())


def are_settled(seen: dict[str, Stamp], read_at: int) -> bool:
    """Would any write after `read_at` have changed a stamp?

    File times move in ticks, so a second write within one tick can go unseen.
    """
    times = [moment for each in seen.values() for moment in each[:2]]
    return not any(read_at - _tick(t) < t < time.time_ns() + _tick(t) for t in times)


def _tick(moment: int) -> int:
    """Some file systems keep only whole seconds, or even ones."""
    return SECOND // 50 if moment % SECOND else 2 * SECOND
