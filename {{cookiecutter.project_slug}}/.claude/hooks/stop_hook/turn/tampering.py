"""The ways in which a turn can get past the check without fixing anything.

Each of them may be just what the user asked for. So none is stopped, and the
user is told.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from .. import messages, store
from ..rules import loading
from ..scan.model import FileChange
from .session import Session

HOOK_FILES = (".claude/hooks/mistakes.", ".claude/hooks/stop_hook/")
# An agent's settings, and the lines in them that run the hook or switch it off.
SETTINGS = r"\.\w+/[\w.]+\.json"
HANDLER_LINE = rb".*(?:hooks.mistakes\.|MISTAKES_REVIEW|disableAllHooks).*"


class Settings(NamedTuple):
    """What a turn is judged by."""

    root: str
    mode: str
    # What each entry says, by id.
    entries: dict[str, str]


def settings_now(session: Session, root: str) -> Settings:
    entries = loading.load(root).entries
    texts = {entry.id: repr((entry.title, entry.keys)) for entry in entries}
    return Settings(root, session.mode, texts)


def settings_changes(session: Session) -> list[str]:
    """A notice for each setting or entry that is not as the turn found it."""
    try:
        then = Settings(*store.load(os.path.join(session.turn, "list")))
    except (ValueError, TypeError):
        return []
    now = settings_now(session, then.root)
    kept = set(now.entries.values())
    lost = [f"[{name}]" for name, text in then.entries.items() if text not in kept]
    notices = []
    if lost:
        notices.append(f"this turn changed or removed {messages.some(lost)}")
    if now.mode != then.mode:
        notices.append(f"MISTAKES_REVIEW became `{now.mode}` during this turn")
    return notices


def hook_changes(changes: list[FileChange]) -> list[str]:
    """A notice if the turn changed the hook's code or its handlers."""
    touched = [change.shown for change in changes if alters_the_hook(change)]
    if not touched:
        return []
    return [f"this turn changed the hook itself: {messages.some(touched)}"]


def alters_the_hook(change: FileChange) -> bool:
    if change.path.startswith(HOOK_FILES):
        return change.before != change.now
    if not re.fullmatch(SETTINGS, change.path):
        return False
    before = re.findall(HANDLER_LINE, change.before or b"")
    now = re.findall(HANDLER_LINE, change.now or b"")
    return [line.strip() for line in before] != [line.strip() for line in now]
