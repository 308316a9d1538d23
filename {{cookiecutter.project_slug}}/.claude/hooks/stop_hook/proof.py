"""Try an entry's patterns, before anything relies on them.

Each test gives the "key value" that fails and how it does, or None.
"""

from __future__ import annotations

import re

from . import literals, patterns, shell
from .entries import PATTERNS, Entry
from .findings import Search
from .text import Text


def disproof(entry: Entry) -> tuple[str, str] | None:
    """Do its patterns compile, and agree with its examples?"""
    rules = [(key, rule) for key in PATTERNS for rule in entry.get(key)]
    for key, pattern in rules:
        try:
            with patterns.limit():
                if patterns.regex(pattern).search(""):
                    return f"{key} {pattern}", "it matches empty text"
            patterns.candidates(entry, key, "")  # Fills in `entry.needs`.
        except (re.error, OverflowError, RecursionError) as error:
            return f"{key} {pattern}", f"not a valid regex: {error}"
        except patterns.Runaway:
            return f"{key} {pattern}", "it runs too long"
    for key, wanted in (("bad", True), ("good", False)) if rules else ():
        for example in entry.get(key):
            try:
                if _catches(entry, example.replace("⏎", "\n")) == wanted:
                    continue
                verb = "misses" if wanted else "matches"
                if wanted and any(re.search(x, example) for _, x in rules):
                    verb = "only matches a comment or quoted text in"
            except patterns.Runaway:
                verb = "runs too long on"
            why = f"the pattern {verb} its `{key}` example"
            return f"{key} {example}", why
    return None


def slowness(entry: Entry) -> tuple[str, str] | None:
    """Does a pattern run away on repetitive text that it almost matches?"""
    halves = [bad[: len(bad) // 2] for bad in entry.get("bad")]
    for key in PATTERNS:
        for pattern in entry.get(key):
            needed = [group[0] for group in literals.required(pattern)]
            seeds = ["a", "1", " ", "ab ", "a, ", "a.b/", "a\n", *needed]
            leads = {"", *needed, *halves}
            try:
                with patterns.limit():
                    for probe in [a + b * 60 for a in leads for b in seeds]:
                        patterns.regex(pattern).search(probe + "\1")
            except patterns.Runaway:
                hint = "avoid a repeat inside a repeat, such as (a+)+"
                return f"{key} {pattern}", f"it runs away: {hint}"
    return None


def _catches(entry: Entry, example: str) -> bool:
    """Would an example be caught, as a command or as a file in scope?"""
    if "deny-command" in entry.keys and shell.denies(entry, example):
        return True
    names = [glob for glob in entry.get("files") if not glob.startswith("!")]
    text = Text(names[0].replace("*", "x") if names else "", example)
    keys = [key for key in PATTERNS if key != "deny-command"]
    rules = [rule for key in keys for rule in entry.get(key)]
    search = Search([entry])
    found = search.matches(entry, rules, text, None, "")
    if search.runaways:
        raise patterns.Runaway
    return bool(found)
