"""How a whole line can end, given how each of its commands can.

An agent reports only the line's exit status. So to learn whether a command
passed, suppose that it fails, and see whether the line could still have passed.
"""

from __future__ import annotations

from collections.abc import Callable

from ..events import FAILED, PASSED
from . import shell
from .shell import Command, Group, Node

Outcomes = frozenset[str]
PASSES = frozenset([PASSED])
FAILS = frozenset([FAILED])
EITHER = PASSES | FAILS
NEVER: Outcomes = frozenset()

# After these, the rest of the line may be skipped, or its status replaced.
JUMPS = ("return", "break", "continue", "logout")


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
        if node.kind == shell.BACKGROUND:
            return PASSES
        if node.kind in (shell.PIPE, shell.STRICT_PIPE):
            return self._pipe(node)
        if node.kind == shell.SUBSHELL:
            return outcomes(node.parts[0], self.suppose)
        return self._group(node, before)

    def _group(self, group: Group, before: Outcomes) -> Outcomes:
        skipped = {shell.AND: FAILS, shell.OR: PASSES}.get(group.kind, NEVER)
        now = before - skipped
        for part in group.parts:
            now = self.after(part, now)
        if group.kind == shell.NOT:
            return frozenset(PASSED if x == FAILED else FAILED for x in now)
        if group.kind == shell.MAYBE or (group.kind == shell.OPAQUE and now):
            return EITHER
        return now | (before & skipped)

    def _pipe(self, pipe: Group) -> Outcomes:
        parts = [outcomes(part, self.suppose) for part in pipe.parts]
        if not all(parts):
            return NEVER
        if pipe.kind == shell.PIPE:
            return parts[-1]
        can_pass = PASSES.intersection(*parts)
        return can_pass | (FAILS & NEVER.union(*parts))

    def _command(self, command: Command, before: Outcomes) -> Outcomes:
        if command.program == "exit":
            self.exits |= _exit_status(command.layers[0][1:], before)
            return NEVER
        own = FAILS if command.program == "false" else self.suppose(command)
        if command.program == "exec" and len(command.layers) > 1:
            self.exits |= own
            return NEVER
        if command.program in JUMPS or _traps_exit(command):
            self.exits |= EITHER
        return own


def _exit_status(arguments: list[str], before: Outcomes) -> Outcomes:
    if arguments in ([], ["$?"], ["$LASTEXITCODE"]):
        return before
    if arguments[0] in map(str, range(1, 256)):
        return FAILS
    return PASSES if arguments == ["0"] else EITHER


def _traps_exit(command: Command) -> bool:
    return command.program == "trap" and "exit" in " ".join(command.layers[0])
