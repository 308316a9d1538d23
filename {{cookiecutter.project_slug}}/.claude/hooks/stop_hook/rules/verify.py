"""Try an entry's patterns, before anything relies on them."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import literals, patterns, proof
from ..entries import Entry as Flat
from .model import PATTERNS, Entry, Fault
from .parser import Listing, as_prose

REGEXES = (*PATTERNS, "unless-ran")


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
    flat = Flat(entry.title, entry.file, entry.line, entry.end)
    flat.keys = entry.keys
    if found := proof.disproof(flat):
        key, value = found[0].split(" ", 1)
        return Failure(key, value, found[1])
    return None


def _flaw(regex: str) -> str:
    try:
        with patterns.limit():
            return "it matches empty text" if patterns.regex(regex).search("") else ""
    except (re.error, OverflowError, RecursionError) as error:
        return f"not a valid regex: {error}"
    except patterns.Runaway:
        return "it runs too long"
