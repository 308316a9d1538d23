"""Orders a list's entries by how well their whole text fits a change.

An entry scores for each word that it shares with the change's paths, its added
lines and the lines around them. A word counts for more the fewer entries have
it (TF-IDF). The constants were chosen with bench/relevance.
"""

from __future__ import annotations

import functools
import marshal
import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..rules.model import Entry
from ..scan.model import ChangedFile

# What a word in an unchanged line counts for, beside one in an added line.
NEARBY_WEIGHT = 0.25
# The weight of an entry that is outside its file's sections on mistakes.
NOTE_WEIGHT = 0.5
# An entry that scores less than this share of the best has only stray words in
# common with the change.
WEAKEST_FIT = 0.2
# A fit is close if its score is this large beside the size of the change, or beside
# that of the entry. Most changes have a few words in common with some entry by chance.
CLOSE_TO_CHANGE, CLOSE_TO_ENTRY = 0.5, 0.15
# Dividing by an entry's whole length would favour the shortest ones.
LENGTH_POWER = 0.8
# The newest mistakes are the likeliest to recur, so this many of them come no
# later than straight after the best fits. A review of 12 then has room for
# them even beside two pattern hits.
NEWEST, BEST_FITS = 2, 8
# A document that gains fewer words than this has only had its wording fixed.
FEW_WORDS = 5
# A change that adds fewer lines than this gets only this many of the best fits.
FEW_LINES, FEW_FITS = 10, 6

DOCUMENT = r"(?i)\.(md|mdx|markdown|rst|adoc)$|(^|/)readme(\.txt)?$"
# Chinese, Japanese and Korean letters. These scripts do not set words apart.
UNSPACED = r"[^\W\x00-\u2e7f]+"
# The parts of parseHTTPHeader, or of parse_http_header.
PART = r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+"
ENDING = r"(?<=...)(ing|ie[sd]|e[sd]|(?<!s)s|e|y)$"
FILLER = """
    about after all also always an and any are as at be because been before being
    both but by can could did do does each for from had has have how if in into is
    it its just more most must never no not of on one only or other our out over
    same should so such than that the their them then there these they this those
    to two use used using was we were what when where which while who why will with
    would you your
"""
FILLER_WORDS = frozenset(FILLER.split())
# In a path, these say nothing of what the file is about.
PATH_FILLER = frozenset({"app", "index", "lib", "main", "src"})


class Index(NamedTuple):
    # For each word, a marshalled dictionary from the positions of the entries that
    # have it to its weight there. A change unpacks only the words that it uses.
    postings: dict[str, bytes]
    # For each entry, the sum of its words' weights.
    sizes: list[float]


class Ranked(NamedTuple):
    entries: list[Entry]
    # The ids of those that fit closely.
    close: set[str]


def words(lines: Iterable[str]) -> Counter[str]:
    """How often each word occurs in some prose or code."""
    text = "\n".join(lines)
    found: Counter[str] = Counter()
    if not text.isascii():
        # Every pair of neighbouring characters stands in for a word.
        for run in re.findall(UNSPACED, text):
            found.update(run[start : start + 2] for start in range(len(run) - 1))
        text = re.sub(UNSPACED, " ", text)
    for name, count in Counter(re.findall(r"\w+", text)).items():
        for word in split(name):
            found[word] += count
    return found


@functools.lru_cache(maxsize=20_000)
def split(name: str) -> tuple[str, ...]:
    """The stems of an identifier's parts, and the whole of it if it has several."""
    parts = [part.lower() for part in re.findall(PART, name)]
    telling = [part for part in parts if len(part) > 1 and part not in FILLER_WORDS]
    stems = [re.sub(ENDING, "", part) for part in telling]
    if len(parts) > 1:
        stems.append("".join(parts))
    return tuple(stems)


def damped(count: int) -> float:
    """Each repeat of a word says less than the one before."""
    return 1 + math.log(count)


def build_index(entries: list[Entry]) -> Index:
    counts = [words([entry.text]) for entry in entries]
    spread = Counter(word for count in counts for word in count)
    rarity = {x: math.log(1 + (len(entries) + 1) / n) for x, n in spread.items()}
    postings: dict[str, dict[int, float]] = {word: {} for word in spread}
    sizes = [0.0] * len(entries)
    for position, count in enumerate(counts):
        weights = {word: damped(n) * rarity[word] for word, n in count.items()}
        length = math.hypot(*weights.values()) ** LENGTH_POWER
        for word, weight in weights.items():
            postings[word][position] = weight * math.sqrt(rarity[word]) / length
            sizes[position] += postings[word][position]
    return Index({word: marshal.dumps(postings[word]) for word in postings}, sizes)


def is_wording_fix(file: ChangedFile) -> bool:
    """Is this a typo mended in a document, or a paragraph rewrapped or deleted?"""
    if not re.search(DOCUMENT, file.path):
        return False
    return len(words(file.added).keys() - words(file.removed).keys()) < FEW_WORDS


def describe(files: list[ChangedFile]) -> dict[str, float]:
    """A change's words, with their weights.

    Removed lines are left out: a mistake that they held is gone.
    """
    named = words(file.path for file in files)
    weights = {word: 1.0 for word in named if word not in PATH_FILLER}
    added = words(line for file in files for line in file.added)
    nearby = words(line for file in files for line in file.nearby)
    for counts, weight in ((added, 1.0), (nearby, NEARBY_WEIGHT)):
        for word, count in counts.items():
            weights[word] = weights.get(word, 0) + weight * damped(count)
    return weights


def score(index: Index, change: dict[str, float]) -> dict[int, float]:
    """The score of each entry that shares a word with the change, by position."""
    scores: dict[int, float] = {}
    for word, weight in change.items():
        if word not in index.postings:
            continue
        for position, weight_there in marshal.loads(index.postings[word]).items():
            scores[position] = scores.get(position, 0) + weight * weight_there
    return scores


def fit_of(
    entries: list[Entry], candidates: list[int], scores: dict[int, float]
) -> dict[int, float]:
    """The score of each candidate that has one, lowered if it is a mere note."""
    fits = {}
    for position in candidates:
        if position in scores:
            weight = NOTE_WEIGHT if entries[position].is_note else 1
            fits[position] = weight * scores[position]
    return fits


def best_first(entries: list[Entry], fits: dict[int, float]) -> list[int]:
    """The positions of the entries that fit well enough, in order."""
    # Starters are worded for any project, so they come last and set no bar.
    best = max((fits[n] for n in fits if not entries[n].is_starter), default=0)
    fitting = [n for n in fits if fits[n] >= WEAKEST_FIT * best]
    return sorted(
        fitting, key=lambda n: (entries[n].is_starter, -fits[n], entries[n].age)
    )


def closest(index: Index, change: dict[str, float], fits: dict[int, float]) -> set[int]:
    """The entries that much of the change is about, or that it has much of."""
    bar = CLOSE_TO_CHANGE * math.hypot(*change.values())
    return {n for n in fits if fits[n] >= min(bar, CLOSE_TO_ENTRY * index.sizes[n])}


def with_newest(
    entries: list[Entry], candidates: list[int], fitting: list[int]
) -> list[int]:
    """Move the newest mistakes up, even if they share no word with the change."""
    # Each file has its own newest entry. Among equals, the better fit goes first.
    ordered = dict.fromkeys(fitting + candidates)
    own = [n for n in ordered if not (entries[n].is_starter or entries[n].is_note)]
    newest = sorted(own, key=lambda position: entries[position].age)[:NEWEST]
    return list(dict.fromkeys(fitting[:BEST_FITS] + newest + fitting[BEST_FITS:]))


def rank(
    entries: list[Entry], index: Index, candidates: list[int], files: list[ChangedFile]
) -> Ranked:
    """The candidates that fit a change, best first, with the newest among them.

    `candidates` are positions in `entries`, which `index` was built from. If none
    has anything in common with the change, the newest are left out too.
    """
    change = describe([file for file in files if not is_wording_fix(file)])
    fits = fit_of(entries, candidates, score(index, change))
    if not fits:
        return Ranked([], set())
    fitting = best_first(entries, fits)
    if sum(len(file.added) for file in files) < FEW_LINES:
        fitting = fitting[:FEW_FITS]
    chosen = with_newest(entries, candidates, fitting)
    close = closest(index, change, fits).intersection(fitting)
    return Ranked([entries[n] for n in chosen], {entries[n].id for n in close})
