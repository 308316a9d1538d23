"""Order a list's entries by how well their whole text fits a change."""

from __future__ import annotations

import math
import re
from collections import Counter

from ..rules.model import Entry
from ..scan.model import ChangedFile

# For each word, the position of every entry that has it, and its weight there.
Index = dict[str, dict[int, float]]


def words(text: str) -> list[str]:
    """The words of prose or code, with identifiers split into their parts."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W\d_]{3,}", spaced.lower())


def build_index(entries: list[Entry]) -> Index:
    counts = [Counter(words(entry.text)) for entry in entries]
    spread = Counter(word for count in counts for word in count)
    index: Index = {}
    for position, count in enumerate(counts):
        rarity = {word: math.log(1 + len(entries) / spread[word]) for word in count}
        weights = {w: (1 + math.log(n)) * rarity[w] for w, n in count.items()}
        length = math.hypot(*weights.values())
        for word, weight in weights.items():
            index.setdefault(word, {})[position] = weight * rarity[word] / length
    return index


def rank(
    entries: list[Entry], index: Index, candidates: list[int], files: list[ChangedFile]
) -> list[Entry]:
    """The candidates that have something in common with the change, best first."""
    text = "\n".join(line for file in files for line in (file.path, *file.added))
    scores: dict[int, float] = {}
    for word, count in Counter(words(text)).items():
        for position, weight in index.get(word, {}).items():
            scores[position] = scores.get(position, 0) + weight * (1 + math.log(count))
    fitting = [position for position in candidates if position in scores]
    fitting.sort(key=lambda position: -scores[position])
    return [entries[position] for position in fitting]
