"""Load the project's list, with what it includes, through a cache."""

from __future__ import annotations

import marshal
import os

from . import Problem, files, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .entries import Entry, Listing

MAIN, LOCAL = ".claude/mistakes.md", ".claude/mistakes.local.md"
OURS = (
    ".claude/hooks/mistakes.py",
    ".claude/hooks/stop_hook/",
    ".claude/mistakes.",
    ".claude/skills/mistake/",
)
MAX_BYTES = 2_000_000


class Loaded:
    """A checked list. Entries are unpacked only for an event that asks."""

    def __init__(self, project: str, local: bool = True) -> None:
        self.sources: dict[str, bytes | str]
        self.problems: list[str]
        self.greeting: str
        self._gates: list[list[list[str]]]
        self._packed: bytes
        path, code = "", os.path.dirname(__file__)
        stamp = files.signature(code), files.signature(__file__)[0]
        try:
            path = os.path.join(state.folder(project), f"cache-{local:d}")
            saved, self.__dict__ = state.load(path)
            now = {name: source(project, name) for name in self.sources}
            if saved == stamp and now == self.sources:
                return
        except (Problem, OSError, ValueError, TypeError):
            pass
        self._build(project, local)
        try:
            if path:
                state.save(path, (stamp, vars(self)))
        except OSError:
            pass

    def _build(self, project: str, local: bool) -> None:
        from . import literals, report

        listing = gather(lambda name: source(project, name), local)
        prove(listing)
        self.sources = listing.sources
        self.problems = list(dict.fromkeys(listing.problems))
        self.greeting = report.greeting(listing.entries)
        self._gates = [
            literals.by_word(entry.needs[pattern])
            for entry in listing.entries
            for pattern in entry.get("deny-command")
        ]
        self._packed = marshal.dumps([vars(e) for e in listing.entries])

    def entries(self) -> list[Entry]:
        from .entries import Entry

        found = []
        for fields in marshal.loads(self._packed):
            found.append(Entry.__new__(Entry))
            found[-1].__dict__ = fields
        return found

    def denying(self, command: str) -> list[Entry]:
        """The `deny-command` entries that could apply to a command."""
        from .literals import fold, possible

        folded = fold(command)
        if not any(possible(groups, folded) for groups in self._gates):
            return []
        return [e for e in self.entries() if "deny-command" in e.keys]

    @property
    def unread(self) -> bool:
        """Could the main list not be read at all?"""
        return any(line.startswith(f"{MAIN} ") for line in self.problems)

    def owns(self, path: str) -> bool:
        """Is this one of our own files, which are never checked?"""
        read = isinstance(self.sources.get(path), bytes)
        return read or path.startswith(OURS)


def source(project: str, name: str) -> bytes | str:
    """A list's bytes, or why it cannot be read."""
    path = os.path.realpath(os.path.join(project, name))
    if not files.inside(path, project):
        return "is outside the project"
    if not os.path.isfile(path):
        return "is missing"
    if not path.lower().endswith((".md", ".markdown", ".mdc", ".txt")):
        return "is not a Markdown file"
    if os.path.getsize(path) > MAX_BYTES:
        return f"is over the limit of {MAX_BYTES // 10**6} MB"
    data = files.read(path)
    return "cannot be read" if data is None else data


def gather(read: Callable[[str], bytes | str], local: bool) -> Listing:
    """Parse the list, its includes and, if asked, the personal list."""
    import posixpath

    from . import parser
    from .entries import Listing

    listing, parsed = Listing(), set()

    def fetch(name: str) -> bytes | str:
        if name not in listing.sources:
            listing.sources[name] = read(name)
        return listing.sources[name]

    def follow(name: str, place: str, chain: tuple[str, ...]) -> None:
        data = "includes itself" if name in chain else fetch(name)
        if len(chain) > 20:
            data = "is nested too deeply"
        if isinstance(data, bytes):
            try:
                text = data.decode()
            except UnicodeError:
                data = "is not UTF-8 text (save it as UTF-8)"
        if isinstance(data, str):
            listing.problems.append(f"{place}{name} {data}, so it is not read")
            return
        if name in parsed:
            return
        parsed.add(name)
        part = parser.parse(text, name)
        listing.problems += part.problems
        for target, line in part.includes:
            target = target.strip().replace("\0", "")
            beside = posixpath.join(posixpath.dirname(name), target)
            tries = [posixpath.normpath(path) for path in (target, beside)]
            there = [path for path in tries if isinstance(fetch(path), bytes)]
            follow([*there, *tries][0], f"{name}:{line}: ", (*chain, name))
        listing.entries += part.entries

    follow(MAIN, "", ())
    if local and fetch(LOCAL) != "is missing":
        follow(LOCAL, "", ())
    parser.name(listing.entries)
    return listing


def prove(listing: Listing) -> None:
    """Report each entry whose pattern or examples do not hold."""
    from . import proof

    first: dict[str, Entry] = {}
    for entry in listing.entries:
        if failure := proof.disproof(entry):
            key, why = failure
            listing.demote(entry, entry.lines[key], f"{key.split()[0]}: {why}")
        if first.setdefault(entry.id, entry) is not entry:
            clash = f"the id `{entry.id}` is also at {first[entry.id].place}"
            listing.report(entry.file, entry.lines[f"id {entry.id}"], clash)
        entry.lines = {}
