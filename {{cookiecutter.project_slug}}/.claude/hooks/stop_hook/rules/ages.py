"""Which of a file's entries are the newest. Some lists grow at the top."""

from __future__ import annotations

import re

from .model import OWN_SECTION, Entry

DATE = re.compile(r"(?<!\d)(20\d\d)[-/.]?([01]\d)[-/.]?([0-3]\d)(?:-(\d{1,4}))?(?!\d)")
SERIAL = re.compile(r"\W*(?:[A-Za-z]{1,12}[- ]?#?)?(\d{1,5})\b")


def with_ages(entries: list[Entry]) -> list[Entry]:
    stamps = _stamps(entries)
    order = list(range(len(entries)))
    if _grows_at_top(list(filter(None, stamps))):
        order.reverse()
    # An entry with no stamp is as old as the one before it in its section. Where
    # there is none it counts as old, unless it stands where `add` writes.
    before = {OWN_SECTION: max(stamps, default=0)}
    for index in order:
        section = entries[index].section
        stamps[index] = before[section] = stamps[index] or before.get(section, 0)
    order.sort(key=stamps.__getitem__)
    ages = {index: age for age, index in enumerate(reversed(order))}
    return [entry._replace(age=ages[index]) for index, entry in enumerate(entries)]


def _stamps(entries: list[Entry]) -> list[int]:
    """The entries' dates, or else their serial numbers. 0 stands for none."""
    dates = [_date(f"{entry.section} {entry.text}") for entry in entries]
    if sum(map(bool, dates)) * 3 > len(entries):
        return dates
    # Where few have a date, one in the middle of a story may mean something else.
    dates = [_date(f"{entry.section} {entry.text[:30]}") for entry in entries]
    if sum(map(bool, dates)) > 1:
        return dates
    serials = [_serial(entry) for entry in entries]
    if len(set(serials) - {0}) * 3 > len(entries) * 2:
        return serials
    return [0] * len(entries)


def _date(text: str) -> int:
    match = DATE.search(text)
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
