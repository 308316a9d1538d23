"""The starter sets: reading them, and choosing among them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from stop_hook import Problem

GENERAL = "general"
HEADER = re.compile(r"\s*<!--(.*?)-->", re.DOTALL)
# Examples prove a pattern in the template's tests. A user has no need to read them.
EXAMPLES = re.compile(r"(?m)^ +- (?:bad|good): .*\n")


@dataclass(frozen=True)
class Starter:
    name: str
    aliases: list[str]
    detect: list[str]
    brings: list[str]
    # The set as it is written to a list.
    text: str


def read(name: str, text: str) -> Starter:
    header = HEADER.match(text)
    lines = header[1].splitlines() if header else []
    keys = {k.strip(): v.split() for k, _, v in (x.partition(":") for x in lines)}
    body = text[header.end() if header else 0 :].strip() + "\n"
    return Starter(
        name,
        aliases=keys.get("aliases", []),
        detect=keys.get("detect", []),
        brings=keys.get("with", []),
        text=EXAMPLES.sub("", body),
    )


def load(folder: Path) -> dict[str, Starter]:
    """Every set, in the order in which they are written to a list."""
    files = sorted(folder.glob("*.md"), key=lambda f: (f.stem != GENERAL, f.stem))
    return {f.stem: read(f.stem, f.read_text(encoding="utf-8-sig")) for f in files}


def choose(
    answer: str, starters: dict[str, Starter], auto: Callable[[], Iterable[str]]
) -> list[str]:
    """The sets that an answer to `languages` asks for."""
    names = {alias: s.name for s in starters.values() for alias in (s.name, *s.aliases)}
    words = list(split(answer, names)) or ["auto"]
    if words == ["none"]:
        return []
    chosen: list[str] = []
    for word in words:
        if word == "auto":
            chosen += auto()
        elif word in names:
            chosen += [GENERAL, names[word]]
        else:
            raise Problem(
                f"There is no starter set for {word!r}. Answer auto or none, or "
                f"choose from: {', '.join(starters)}."
            )
    for name in chosen:  # Grows as it goes: a set that comes along may bring more.
        if name in starters:
            chosen += [other for other in starters[name].brings if other not in chosen]
    return [name for name in starters if name in chosen]


def split(answer: str, names: dict[str, str]) -> Iterator[str]:
    """Commas separate names, and so do spaces unless, as in GitHub Actions, in one."""
    for part in answer.lower().split(","):
        joined = "-".join(part.split())
        yield from [joined] if joined in names else part.split()
