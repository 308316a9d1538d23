"""How a whole line can end, given how each of its commands can.

An agent reports only the line's exit status. So to learn whether a command
passed, suppose that it fails, and see whether the line could still have passed.
"""

from __future__ import annotations

from collections.abc import Callable

from ...events import FAILED, PASSED
from . import reader
from .reader import Command, Group, Node

Outcomes = frozenset[str]
PASSES = frozenset([PASSED])
FAILS = frozenset([FAILED])
EITHER = PASSES | FAILS
NEVER: Outcomes = frozenset()


def outcomes(tree: Node, suppose: Callable[[Command], Outcomes]) -> Outcomes:
    """A command for which `suppose` gives NEVER rules out each way that leads to it."""
    walk = Walk(suppose)
    return walk.after(tree, PASSES) | walk.exits


class Walk:
    """Follows every way through one shell or subshell."""

    def __init__(self, suppose: Callable[[Command], Outcomes]) -> None:
        self.suppose = suppose
        # How the shell can end before it reaches the end of the line.
        self.exits = NEVER

    def after(self, node: Node, before: Outcomes) -> Outcomes:
        """The statuses that can follow a node, given those that can precede it."""
        if not before:
            return NEVER
        if isinstance(node, Command):
            return self._command(node, before)
        if node.kind == reader.BACKGROUND:
            return PASSES
        if node.kind in (reader.PIPE, reader.STRICT_PIPE):
            return self._pipe(node)
        if node.kind == reader.SUBSHELL:
            return outcomes(node.parts[0], self.suppose)
        return self._group(node, before)

    def _group(self, group: Group, before: Outcomes) -> Outcomes:
        skipped = {reader.AND: FAILS, reader.OR: PASSES}.get(group.kind, NEVER)
        now = before - skipped
        for part in group.parts:
            now = self.after(part, now)
        return EITHER if group.kind == reader.MAYBE else now | (before & skipped)

    def _pipe(self, pipe: Group) -> Outcomes:
        parts = [outcomes(part, self.suppose) for part in pipe.parts]
        if not all(parts):
            return NEVER
        if pipe.kind == reader.PIPE:
            return parts[-1]
        can_pass = PASSES.intersection(*parts)
        return can_pass | (FAILS & NEVER.union(*parts))

    def _command(self, command: Command, before: Outcomes) -> Outcomes:
        if command.program == "exit":
            self.exits |= _exit_status(command.layers[0][1:], before)
            return NEVER
        own = self.suppose(command)
        if command.program == "exec":
            self.exits |= own
        elif _jumps(command):
            self.exits |= EITHER
        return own


def _exit_status(arguments: list[str], before: Outcomes) -> Outcomes:
    if arguments in ([], ["$?"], ["$LASTEXITCODE"]):
        return before
    if arguments[0] in map(str, range(1, 256)):
        return FAILS
    return PASSES if arguments == ["0"] else EITHER


def _jumps(command: Command) -> bool:
    """Might the rest of the line be skipped, or its status replaced?"""
    words = command.layers[0]
    if command.program == "trap":
        return "exit" in " ".join(words)
    is_function = any(word.endswith("()") for word in words[:2])
    return is_function or command.program in ("function", "return", "break", "continue")
