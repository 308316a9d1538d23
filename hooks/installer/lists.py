"""Starter entries and includes in .claude/mistakes.md."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from installer.listtext import BLANK_LINES, Block, Edit, ListText, Section
from installer.manifest import Digests
from installer.spans import splice
from stop_hook.rules.model import OWN_SECTION

# A set's heading and scope are recorded beside its entries, under this key.
HEADING = "##"
# This key records that the frame's `!` globs were added, so they are added only once.
EXCLUSIONS = "!"


class Merged(NamedTuple):
    text: str
    starters: dict[str, Digests]
    added: int
    updated: int
    removed: int
    # Some edit was left out, because the user's entries would have read differently.
    held_back: bool


def read_set(text: str) -> Section:
    sections = ListText(text).sections
    return sections[0] if sections else Section(Block(0, 0, "", ""), 0, [])


def set_digests(starter: Section) -> Digests:
    entries = {entry.id: entry.digest for entry in starter.entries}
    return {HEADING: starter.heading.digest, **entries}


def recognise(text: str, sets: dict[str, str]) -> dict[str, Digests]:
    """With no record: the sets that a list already holds, taken as up to date."""
    names = ListText(text + "\n").names
    known = {name: set_digests(read_set(starter)) for name, starter in sets.items()}
    return {
        name: ids for name, ids in known.items() if len(names.intersection(ids)) > 1
    }


def merge(
    text: str,
    frame: str,
    sets: dict[str, str],
    base: dict[str, Digests],
    includes: list[str],
) -> Merged:
    """Bring a list from the starter entries in `base` to those in `sets`."""
    if not text.strip():
        text, base = splice(text, len(text), len(text), frame), {}
    ended = text if text.endswith("\n") else splice(text, len(text), len(text), "\n")
    before = ListText(ended)
    new = {name: read_set(starter) for name, starter in sets.items()}
    shipped = {name: set_digests(starter) for name, starter in new.items()}
    ours = {d for ids in (*base.values(), *shipped.values()) for d in ids.values()}
    deleted = {name for ids in base.values() for name in ids} - before.names

    new = {name: starter for name, starter in new.items() if starter.entries}
    edits = [e for name in base for e in revisions(before, base[name], new.get(name))]
    current, complete = all_safe(before, edits, ours)

    current = with_new_entries(current, new, base, deleted, frame, ours)
    has_starters = any(
        name in ids for ids in shipped.values() for name in current.names
    )
    if has_starters and not any(EXCLUSIONS in ids for ids in base.values()):
        excluded = ListText(frame).listing.excluded
        current = with_top_lines(current, "files", excluded, ours)
    current = with_top_lines(current, "include", includes, ours)

    # What could not be added is not recorded, so the next run tries again.
    settled = current.names | deleted | {HEADING}
    record = {
        name: {key: digest for key, digest in ids.items() if key in settled}
        for name, ids in shipped.items()
    }
    is_whole = complete and record == shipped and settled.issuperset(includes)
    if has_starters:
        record = {name: {**ids, EXCLUSIONS: ""} for name, ids in record.items()}
    old, now = ({e.id: e.digest for e in x.entries if e.id} for x in (before, current))
    return Merged(
        current.text if ended == text else re.sub(r"\r?\n\Z", "", current.text),
        record,
        added=len(now.keys() - old.keys()),
        updated=sum(now[name] != old[name] for name in now.keys() & old.keys()),
        removed=len(old.keys() - now.keys()),
        held_back=not is_whole,
    )


def with_new_entries(
    current: ListText,
    new: dict[str, Section],
    base: dict[str, Digests],
    deleted: set[str],
    frame: str,
    ours: set[str],
) -> ListText:
    """The list with the starters that it neither has nor had."""
    edits, homeless = [], []
    present = current.names | deleted
    for name, starter in new.items():
        fresh = [e for e in starter.entries if e.id not in present]
        if not fresh:
            continue
        section = home(current, base.get(name, {}), starter)
        if section:
            edits.append(addition(current, section, starter._replace(entries=fresh)))
        else:
            homeless.append(starter._replace(entries=fresh))
    current, _ = all_safe(current, edits, ours)
    if homeless:
        return first_safe(current, new_sections(current, homeless, frame), ours)
    return current


def home(current: ListText, base: Digests, starter: Section | None) -> Section | None:
    """The section where a set lives, even if the user has renamed or rescoped it."""
    headings = [base.get(HEADING), starter and starter.heading.digest]

    def held(section: Section) -> int:
        return sum(entry.id in base for entry in section.entries)

    def fits(section: Section) -> bool:
        title = section.heading.title
        named = starter is not None and title == starter.heading.title
        enough = held(section) >= (1 if named else 2) and title != OWN_SECTION
        return enough or section.heading.digest in headings

    return max(filter(fits, current.sections), key=held, default=None)


def revisions(
    current: ListText, base: Digests, starter: Section | None
) -> Iterator[Edit]:
    """Update or remove what is untouched of one set. None: the set was dropped."""
    section = home(current, base, starter)
    new = {entry.id: entry for entry in starter.entries} if starter else {}
    gone = []
    for entry in current.entries:
        if base.get(entry.id) != entry.digest:
            continue
        if entry.id in new and new[entry.id].digest != entry.digest:
            yield Edit(entry.start, entry.end, new[entry.id].text, [entry.id])
        elif entry.id not in new and section and entry in section.entries:
            gone.append(entry)  # One that the user moved elsewhere is theirs.
    untouched = section and section.heading.digest == base.get(HEADING)
    if section and untouched and not starter and gone == section.entries:
        for block in (section.heading, *gone):
            yield Edit(block.start, current.past(BLANK_LINES, block.end))
        return
    yield from (Edit(entry.start, entry.end) for entry in gone)
    if section and untouched and starter:
        yield from new_heading(current, section, starter)


def new_heading(
    current: ListText, section: Section, starter: Section
) -> Iterator[Edit]:
    """Renew an untouched heading if its scope or its layout is out of date."""
    heading = section.heading
    # Version 1.0.0 had the blank line below the scope. Formatters want it above.
    is_cramped = re.match(r".*\n\S", heading.text)
    if is_cramped or heading.digest != starter.heading.digest:
        is_joined = current.text.startswith(
            "- ", current.past(BLANK_LINES, heading.end)
        )
        if is_joined:
            yield Edit(
                heading.start, current.past(BLANK_LINES, heading.end), lead(starter)
            )
        else:
            yield Edit(heading.start, heading.end, lead(starter).rstrip() + "\n")


def lead(starter: Section) -> str:
    """All before a set's first entry. Its scope and its entries are one tight list."""
    title, _, scope = starter.heading.text.partition("\n")
    return f"{title}\n\n{scope.lstrip()}"


def addition(current: ListText, section: Section, starter: Section) -> Edit:
    lines = "".join(entry.text for entry in starter.entries)
    ids = [entry.id for entry in starter.entries]
    if not section.entries:
        return current.paragraph(section.heading.end, lines, ids)
    return Edit(section.entries[-1].end, section.entries[-1].end, lines, ids)


def new_sections(
    current: ListText, starters: list[Section], frame: str
) -> Iterator[Edit]:
    """The places where sections could go, best first."""
    lines = "\n".join(
        lead(starter) + "".join(entry.text for entry in starter.entries)
        for starter in starters
    )
    ids = [entry.id for starter in starters for entry in starter.entries]
    own = ListText(frame).sections[-1].heading
    headings = [section.heading for section in current.sections]
    places = [(h.start, lines) for h in headings if h.title == own.title][-1:]
    # A line added at the end must not land in a starter's scope.
    places.append((len(current.text), lines + "\n" + own.text))
    places += [(heading.start, lines) for heading in headings[1:2]]
    for index, text in places:
        yield current.paragraph(index, text, ids)
        # In a list with a `#` heading per entry, `##` would belong to that entry.
        yield current.paragraph(index, re.sub(r"(?m)^## ", "# ", text), ids)


def with_top_lines(
    current: ListText, key: str, values: list[str], ours: set[str]
) -> ListText:
    """The list with those `include` or `files` values at its top that it lacks."""
    missing = [value for value in values if value not in current.names]
    if not missing:
        return current
    separator = " " if key == "files" else f"\n- {key}: "
    lines = f"- {key}: " + separator.join(f"`{value}`" for value in missing) + "\n"
    body = [s.heading.start for s in current.sections if s.level > 1]
    body += [entry.start for entry in current.entries]
    places = min(body, default=len(current.text)), 0
    edits = (current.paragraph(index, lines, missing) for index in places)
    return first_safe(current, edits, ours)


def first_safe(current: ListText, edits: Iterable[Edit], ours: set[str]) -> ListText:
    return next(filter(None, (current.edited([e], ours) for e in edits)), current)


def all_safe(
    current: ListText, edits: list[Edit], ours: set[str]
) -> tuple[ListText, bool]:
    """Apply as many edits as are safe, and say whether that was all of them."""
    result = current.edited(edits, ours) if edits else current
    if result:
        return result, True
    result, safe = current, list[Edit]()
    for edit in edits:
        if attempt := current.edited([*safe, edit], ours):
            result = attempt
            safe.append(edit)
    return result, False
