"""Stop: judge what the turn changed, then block it or let it end."""

from __future__ import annotations

import os

from . import changes, files, lists, report, state
from .blame import Blame
from .entries import Entry
from .findings import Hit, Search
from .text import MARKER
from .notes import MAX_BLOCKS, Turn


class Review:
    """`blind` says why the turn's changes cannot be known, if that is so."""

    def __init__(self, turn: Turn, mode: str, blind: str) -> None:
        self.turn, self.mode = turn, mode
        self.list = lists.Loaded(turn.project)
        self.entries = self.list.entries()
        self.search = Search(self.entries)
        self.blame = Blame(turn, self.list.owns)
        self.old_list = [*turn.saved("list"), self.list.sources][0]
        damage = "the hook's notes on this turn were damaged" * turn.damaged
        self.blind = blind or self.blame.blind or damage
        self.changes = self.blame.changes
        self.changed = self.changes.changed
        self.findings = self.changes.find(self.search, "forbid")
        self.findings += self.commands_owed()

    def commands_owed(self) -> list[Hit]:
        """`must-run`: a finding unless it passed after the last change."""
        hits, covers = [], self.search.covers
        for entry in [e for e in self.entries if "must-run" in e.keys]:
            scope = [c for c in self.changed if covers(entry, c.path)]
            for wanted in entry.get("must-run") if scope else []:
                last = max(self.blame.last_change(c.shown) for c in scope)
                passed = self.outcome(wanted, last)
                if not passed:
                    line = self.changed[scope[0]]
                    hits.append(Hit(entry, "must-run", scope[0].shown, line))
                    hits[-1].note = (
                        f"Run `{wanted}`: it has not run since this change."
                        if passed is None
                        else f"`{wanted}` failed. Fix that and run it again."
                    )
        return hits

    def outcome(self, wanted: str, since: int) -> bool | None:
        """Whether the last run after a moment passed. None if none ended."""
        from . import shell

        slack = files.TICK // 4
        starts = self.turn.notes("start")
        for _, ended, command, passed in reversed(self.turn.notes("end")):
            ran, settled = shell.runs(command, wanted)
            times = [x[1] for x in starts if x[2] == command and x[1] < ended]
            # A change made by the same command line counts if it came first.
            began = ended if settled else max(times, default=0) - slack
            if ran and since <= began:
                return bool(passed)
        return None

    def points(self) -> dict[Entry, list[Hit]]:
        """The entries to review: pattern hits, then those that name something
        in the change, then the latest.
        """
        found: dict[Entry, list[Hit]] = {}
        for key in ("watch", "watch-removed"):
            for hit in self.changes.find(self.search, key):
                found.setdefault(hit.entry, []).append(hit)
        if self.mode == "findings":
            return found
        paths = [change.path for change in self.changed]
        paths += [self.blame.paths[x] for x in self.changes.skipped]
        prose = [
            entry
            for entry in reversed(self.entries)
            if self.blind or not entry.kinds or entry in self.search.runaways
            if self.blind
            or self.mode == "always"
            or any(self.search.covers(entry, path) for path in paths)
        ]
        excerpts = [c.path + c.new.excerpt for c in self.changed]
        text = "".join(excerpts)[:200_000]
        prose.sort(key=lambda e: not any(name in text for name in e.names))
        return {**found, **{e: [] for e in prose if e not in found}}

    def notices(self) -> list[str]:
        """What the user should know, whatever the verdict."""
        found = self.search.notices + self.list_edits()
        if self.blind:
            found.insert(0, f"not every change can be seen: {self.blind}")
        if skipped := self.changes.skipped:
            what = report.some(skipped)
            found.append(f"patterns not checked in {what}: {changes.LIMITS}")
        marker = Entry("", "", 0, 0)
        marker.keys["watch"] = [MARKER + r"\s*:"]
        if hits := self.changes.find(Search([marker]), "watch"):
            where = report.some(f"{hit.path}:{hit.line}" for hit in hits)
            found.append(f"this turn added a `{MARKER}` at {where}")
        if self.changed or self.blind or found or self.mode == "always":
            found += self.list.problems
        return found

    def list_edits(self) -> list[str]:
        if self.old_list == self.list.sources:
            return []
        old = lists.gather(lambda name: self.old_list.get(name, ""), True)
        new = lists.gather(lambda name: self.list.sources.get(name, ""), True)
        kept = {repr((entry.title, entry.keys)) for entry in new.entries}
        lost = [e for e in old.entries if repr((e.title, e.keys)) not in kept]
        names = report.some(f"[{entry.id}]" for entry in lost)
        edits = [f"this turn changed or removed {names}"] * bool(lost)
        return edits + self.list.problems


def judge(turn: Turn, mode: str, active: bool | None) -> tuple[str, list[str]]:
    """The reason to block, if there is one, and notices for the user."""
    structured = turn.event["hook_event_name"] == "PreToolUse"
    blind, blocks = "", turn.blocks(bool(active))
    if not os.path.isdir(turn.session):
        blind = "the hook has no notes on this session"
        blocks = MAX_BLOCKS if active else 0
    try:
        turn.count(blocks, ended=False)
        counting = True
    except OSError as error:
        blind = report.unwritable(turn.state, error)
        blocks, counting = 0 if active is False else MAX_BLOCKS, False
    review = Review(turn, mode, blind)
    findings = review.findings
    points = {} if blocks else review.points()
    notices, reason = review.notices(), ""
    always = mode == "always" and not blocks
    if blocks < MAX_BLOCKS and (findings or points or always):
        attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
        ending = "attended" if attended else "headless"
        changed = [change.shown for change in review.changed]
        ending = "structured" if structured else ending
        reason = report.block(findings, points, changed, ending)
    elif findings and not structured:
        notices.insert(0, report.unfixed(findings))
    if not counting:
        return reason, notices
    hits = findings + [hit for found in points.values() for hit in found]
    news = _untold(turn, notices + [f"[{hit.entry.id}]" for hit in hits])
    caught = dict.fromkeys(hit.entry.id for hit in hits)
    state.count(turn.project, [x for x in caught if f"[{x}]" in news])
    if reason:
        turn.count(blocks + 1, ended=False)
    elif not structured:
        turn.end(blocks)
    return reason, [line for line in news if line in notices]


def _untold(turn: Turn, lines: list[str]) -> list[str]:
    """The lines that no earlier Stop of this turn has had."""
    told = {line for row in turn.notes("told") for line in row[2:]}
    news = [line for line in dict.fromkeys(lines) if line not in told]
    if news:
        turn.note("told", *news)
    return news
