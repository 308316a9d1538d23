"""Try an entry's patterns, before anything relies on them."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..scan import denials, literals, patterns, search
from .model import EXAMPLES, PATTERNS, Entry, Fault
from .parser import Listing, as_prose

REGEXES = (*PATTERNS, "unless-ran")
FILE_PATTERNS = ("forbid", "watch", "watch-removed")


class Failure(NamedTuple):
    key: str
    value: str
    why: str


def verified(listing: Listing) -> Listing:
    """The listing with each broken entry reported, and kept as prose."""
    entries, faults = [], list(listing.faults)
    for entry in listing.entries:
        if failure := disproof(entry):
            line = listing.line_of(entry, failure.key, failure.value)
            faults.append(Fault(line, f"{failure.key}: {failure.why}"))
            entries.append(as_prose(entry))
        else:
            entries.append(with_needs(entry))
    return listing._replace(entries=entries, faults=faults)


def with_needs(entry: Entry) -> Entry:
    regexes = [regex for key in REGEXES for regex in entry.get(key)]
    return entry._replace(needs={regex: literals.required(regex) for regex in regexes})


def disproof(entry: Entry) -> Failure | None:
    """Do its regexes compile, and agree with its examples?"""
    for key in REGEXES:
        for regex in entry.get(key):
            if why := _flaw(regex):
                return Failure(key, regex, why)
    has_pattern = any(key in entry.keys for key in PATTERNS)
    return _counterexample(entry) if has_pattern else None


def _counterexample(entry: Entry) -> Failure | None:
    for key in EXAMPLES:
        for example in entry.get(key):
            if verb := _disagreement(entry, key, example):
                return Failure(key, example, f"the pattern {verb} its `{key}` example")
    return None


def _flaw(regex: str) -> str:
    try:
        return "it matches empty text" if patterns.matches(regex, "") else ""
    except (re.error, OverflowError, RecursionError) as error:
        return f"not a valid regex: {error}"
    except patterns.TooSlow:
        return "it runs too long"


def _disagreement(entry: Entry, key: str, example: str) -> str:
    """What the pattern does wrong to a `bad` or `good` example, if anything."""
    text = example.replace("⏎", "\n")
    try:
        is_caught = _catches(entry, text)
        if is_caught == (key == "bad"):
            return ""
        if is_caught:
            return "matches"
        if any(patterns.search(entry, kind, text) for kind in PATTERNS):
            return "only matches a comment or quoted text in"
    except patterns.TooSlow:
        return "runs too long on"
    return "misses"


def _catches(entry: Entry, text: str) -> bool:
    """Would the text be caught, as a command or as a file in scope?"""
    if "deny-command" in entry.keys and denials.denies(entry, text):
        return True
    # The first glob stands in for a file name, which tells the language.
    names = [glob for glob in entry.get("files") if not glob.startswith("!")]
    path = names[0].replace("*", "x") if names else ""
    unscoped = entry._replace(keys={**entry.keys, "files": []})
    for key in FILE_PATTERNS:
        found = search.find_in_file([unscoped], path, text, key)
        if found.runaways:
            raise patterns.TooSlow
        if found.hits:
            return True
    return False


def slowness(entry: Entry) -> Failure | None:
    """Does a regex run away on repetitive text that it almost matches?"""
    halves = [bad[: len(bad) // 2] for bad in entry.get("bad")]
    for key in REGEXES:
        for regex in entry.get(key):
            try:
                for probe in _probes(regex, halves):
                    patterns.matches(regex, probe)
            except patterns.TooSlow:
                hint = "avoid a repeat inside a repeat, such as (a+)+"
                return Failure(key, regex, f"it runs away: {hint}")
    return None


def _probes(regex: str, openings: list[str]) -> list[str]:
    needed = [group[0] for group in literals.required(regex)]
    seeds = ["a", "1", " ", "ab ", "a, ", "a.b/", "a\n", *needed]
    leads = {"", *needed, *openings}
    return [lead + seed * 60 + "\1" for lead in leads for seed in seeds]
