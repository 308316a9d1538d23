"""Which of a file's entries are the newest. Some lists grow at the top."""

from __future__ import annotations

import re

from .model import Entry

DATE = re.compile(r"(?<!\d)(20\d\d)[-/.]?([01]\d)[-/.]?([0-3]\d)(?:-(\d{1,4}))?(?!\d)")
SERIAL = re.compile(r"\W*(?:[A-Za-z]{1,12}[- ]?#?)?(\d{1,5})\b")


def with_ages(entries: list[Entry]) -> list[Entry]:
    stamps = _stamps(entries)
    order = list(range(len(entries)))
    if _grows_at_top([stamp for stamp in stamps if stamp]):
        order.reverse()
    # An entry with no stamp is as old as the one that was written before it.
    for earlier, index in zip(order, order[1:]):
        stamps[index] = stamps[index] or stamps[earlier]
    order.sort(key=stamps.__getitem__)
    ages = {index: age for age, index in enumerate(reversed(order))}
    return [entry._replace(age=ages[index]) for index, entry in enumerate(entries)]


def _stamps(entries: list[Entry]) -> list[int]:
    """The entries' dates, or else their serial numbers. 0 stands for none."""
    dates = [_date(entry) for entry in entries]
    if sum(map(bool, dates)) * 3 > len(entries):
        return dates
    serials = [_serial(entry) for entry in entries]
    if len(set(serials) - {0}) * 3 > len(entries) * 2:
        return serials
    return [0] * len(entries)


def _date(entry: Entry) -> int:
    match = DATE.search(entry.section) or DATE.search(entry.text)
    if not match:
        return 0
    year, month, day, count = match.groups("0")
    return int(year + month + day + count.zfill(4))


def _serial(entry: Entry) -> int:
    match = SERIAL.match(entry.text)
    return int(match[1]) if match else 0


def _grows_at_top(stamps: list[int]) -> bool:
    pairs = list(zip(stamps, stamps[1:]))
    return sum(a > b for a, b in pairs) > sum(a < b for a, b in pairs)
