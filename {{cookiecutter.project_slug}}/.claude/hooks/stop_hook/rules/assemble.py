"""Put a project's lists, and all that they include, together in one rulebook."""

from __future__ import annotations

import hashlib
import json
import os
import posixpath
from typing import NamedTuple

from .. import files
from . import parser, titles, verify
from .model import LOCAL, MAIN, Entry, Rulebook
from .parser import Include, Listing
from .sources import SUFFIXES, Folder, Stamp, Unreadable

LOCK = ".claude/mistakes.lock"
MAX_DEPTH = 20
MAX_TOTAL = 4_000_000  # Characters, in all the lists together.


class Reading(NamedTuple):
    """What has been read so far."""

    listings: list[Listing]
    problems: list[str]
    # The real path and the heading of each part, so that none is read twice.
    done: set[tuple[str, str]]
    owned: set[str]
    sizes: list[int]


class Request(NamedTuple):
    """A list to read, and what it is given by those that include it."""

    folder: Folder
    name: str
    heading: str = ""
    # Where it is included, as the start of a message.
    place: str = ""
    includers: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()


def assemble(project: str, personal: bool, seen: dict[str, Stamp]) -> Rulebook:
    """Read everything afresh, and note in `seen` each path that was looked at."""
    reading = Reading([], [], set(), set(), [])
    here = Folder(project, seen)
    unread = not _read(Request(here, MAIN), reading)
    # The project's entries are named first, so their ids are the same for everyone.
    entries = titles.with_ids(_entries(reading.listings), [])
    shared = len(reading.listings)
    for request in _personal(here) if personal else []:
        _read(request, reading)
    entries += titles.with_ids(_entries(reading.listings[shared:]), entries)
    starters = _starter_ids(here)
    entries = [
        entry._replace(is_starter=entry.file == MAIN and entry.id in starters)
        for entry in entries
    ]
    problems = list(dict.fromkeys(reading.problems + _clashes(reading.listings)))
    version = hashlib.sha256(ascii(entries).encode()).hexdigest()[:32]
    return Rulebook(entries, problems, unread, version, frozenset(reading.owned))


def _entries(listings: list[Listing]) -> list[Entry]:
    """Each entry once, even if two of the included sections overlap."""
    by_place: dict[str, Entry] = {}
    for listing in listings:
        for entry in listing.entries:
            by_place.setdefault(entry.place, entry)
    return list(by_place.values())


def _personal(here: Folder) -> list[Request]:
    wanted = [Request(local_folder(here), LOCAL), Request(home_folder(here), MAIN)]
    return [request for request in wanted if _exists(request.folder, request.name)]


def _exists(folder: Folder, name: str) -> bool:
    """A link that leads astray exists too, so that it is reported."""
    return folder.has(name) or os.path.lexists(os.path.join(folder.root, name))


def home_folder(here: Folder) -> Folder:
    return Folder(os.path.expanduser("~"), here.seen, "~/", is_confined=False)


def local_folder(here: Folder) -> Folder:
    """Where the local list is. A worktree with none shares the main checkout's."""
    if here.has(LOCAL):
        return here
    for root in files.roots(here.root):
        is_main = os.path.isdir(os.path.join(files.top(root) or root, ".git"))
        if is_main and root != here.root:
            return Folder(root, here.seen, root.replace(os.sep, "/") + "/")
    return here


def _read(request: Request, reading: Reading) -> bool:
    """Read a list, after those that it includes. False if it cannot be read."""
    try:
        part = request.folder.look(request.name), request.heading
        if request.name in request.includers and not request.heading:
            raise Unreadable("includes itself")
        if part in reading.done or (part[0], "") in reading.done:
            return True
        listing = _parse(request, reading.sizes)
    except Unreadable as why:
        reading.problems.append(_not_read(request, why))
        return False
    reading.done.add(part)
    reading.problems.extend(listing.problems)
    for include in listing.includes:
        _follow(include, listing, request, reading)
    reading.listings.append(listing)
    # The rest of a file such as CLAUDE.md is still checked, unless our patterns are
    # in it and would match their own examples.
    if not request.heading or any(entry.kinds for entry in listing.entries):
        reading.owned.add(listing.file)
    return True


def _not_read(request: Request, why: Unreadable) -> str:
    name = request.folder.prefix + request.name
    return f"{request.place}{name} {why}, so it is not read"


def _parse(request: Request, sizes: list[int]) -> Listing:
    if len(request.includers) > MAX_DEPTH:
        raise Unreadable("is nested too deeply")
    text = request.folder.read(request.name)
    if sum(sizes) + len(text) > MAX_TOTAL:
        raise Unreadable(f"takes the lists over their limit of {MAX_TOTAL // 10**6} MB")
    sizes.append(len(text))
    try:
        listing = parser.parse(
            text, request.folder.prefix + request.name, request.heading
        )
    except parser.NoSuchSection:
        raise Unreadable(f"has no section `{request.heading}`") from None
    listing = verify.verified(listing)
    excluded = list(request.excluded)
    entries = [parser.excluding(entry, excluded) for entry in listing.entries]
    return listing._replace(entries=entries)


def _follow(include: Include, listing: Listing, by: Request, reading: Reading) -> None:
    name, heading = _resolve(include.target.strip().replace("\0", ""), by)
    request = Request(
        by.folder,
        name,
        heading,
        place=f"{listing.file}:{include.line}: ",
        includers=(*by.includers, by.name),
        excluded=(*listing.excluded, *by.excluded),
    )
    try:
        names = by.folder.expand(name)
        if not names:
            raise Unreadable("matches no Markdown file")
    except Unreadable as why:
        reading.problems.append(_not_read(request, why))
        return
    for each in names:
        # A glob may well cover the list that it stands in, or the personal one.
        if each == name or each not in (*request.includers, LOCAL):
            _read(request._replace(name=each), reading)


def _resolve(target: str, by: Request) -> tuple[str, str]:
    """The name and the heading that an `include` means.

    A name is tried from the top of the project, and then beside its list.
    """
    if not by.folder.is_confined:
        target = target.removeprefix("~/")
    target = target.replace("\\", "/")
    name, mark, heading = target.rpartition("#")
    if not (mark and name.lower().endswith(SUFFIXES)):
        name, heading = target, ""
    beside = posixpath.join(posixpath.dirname(by.name), name)
    tries = [posixpath.normpath(path) for path in (name, beside)]
    return next((x for x in tries if _finds(by.folder, x)), tries[0]), heading


def _finds(folder: Folder, name: str) -> bool:
    try:
        return any(map(folder.has, folder.expand(name)))
    except Unreadable:
        return False


def _starter_ids(here: Folder) -> set[str]:
    """The ids that the install record lists. A damaged record lists none."""
    try:
        record = json.loads(files.read(here.look(LOCK)) or b"")
        return {name for ids in record["starters"].values() for name in ids}
    except (Unreadable, ValueError, LookupError, TypeError, AttributeError):
        return set()


def _clashes(listings: list[Listing]) -> list[str]:
    problems = []
    places: dict[str, str] = {}
    for listing in listings:
        for entry in (entry for entry in listing.entries if entry.get("id")):
            first = places.setdefault(entry.id, entry.place)
            if first != entry.place:
                line = listing.line_of(entry, "id", entry.id)
                message = f"the id `{entry.id}` is also at {first}"
                problems.append(f"{listing.file}:{line}: {message}")
    return problems
