"""`must-run` and `unless-ran`: what a turn's command lines are known to have done."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from ..events import BACKGROUND, FAILED, PASSED, UNKNOWN
from ..rules.model import Entry
from ..scan import patterns
from ..scan.shell import effects, match, reader, status
from ..scan.shell.reader import Command, Line
from ..scan.shell.status import EITHER, FAILS, NEVER, PASSES, Outcomes
from .blame.calls import TICK

# These set the scene for a command. They seldom fail, or change a file's text.
PREPARE = ("source", ".", "mkdir", "chmod")
# What follows these subcommands is a package's name, and is not run.
PACKAGE_VERBS = ("install", "uninstall", "i", "add", "remove", "show", "tree", "why")
# The name that stands for a `must-run` that can only be matched as a whole.
WHOLE = "the-wanted-line"

# Besides the outcomes in `events`, a line can have these results.
RUNNING = "running"
HIDDEN = "hidden"
UNCLEAR = "unclear"
ELSEWHERE = "elsewhere"
NOTES = {
    FAILED: "`{}` failed. Fix that and run it again.",
    RUNNING: "`{}` is still running in the background. Wait for it to end.",
    BACKGROUND: "`{}` ran in the background, where its exit status was not reported.",
    UNKNOWN: "`{}` ran, but this agent did not report its exit status.",
    HIDDEN: "`{}` is not known to have passed: the rest of its line hid its status.",
    UNCLEAR: "`{}` is not known to have passed: some command on its line failed.",
    ELSEWHERE: "`{}` ran in the wrong folder. Start from the project's root.",
}


class Run(NamedTuple):
    """A command line that the agent ran."""

    command: str
    dialect: str
    # Where it began, relative to the project.
    folder: str
    # The project's absolute path.
    root: str
    started: int
    ended: int
    # How the whole command line ended.
    outcome: str
    # It is in the background now.
    running: bool = False
    # It was in the background, so a change while it ran need not be its own.
    was_background: bool = False


class Reading(NamedTuple):
    """A run, and those of its commands that had the change before them."""

    run: Run
    line: Line
    commands: list[Command]


class Debt(NamedTuple):
    """Why a `must-run` is not met."""

    note: str
    # A run that may yet meet it has not ended.
    waiting: bool = False


def how_to_run(wanted: str) -> str:
    advice = (
        f"Run `{wanted}` after your last change, in the foreground, "
        "with no `|`, `;` or `||` after it."
    )
    if not _steps(wanted):
        return advice
    piped = f"set -o pipefail; {wanted} 2>&1 | tail -40"
    return f"{advice} To shorten its output in bash: `{piped}`."


def debt(wanted: str, runs: list[Run], since: int) -> Debt | None:
    """None if `wanted` is known to have passed after the change at `since`."""
    steps = _steps(wanted)
    if not steps:
        steps = _steps(WHOLE)
        runs = [x._replace(command=x.command.replace(wanted, WHOLE)) for x in runs]
    results = [result for x in _readings(runs, since) if (result := _result(steps, x))]
    known = [result for result in results if result in (PASSED, FAILED)]
    return None if known[-1:] == [PASSED] else _explain(wanted, results)


def ran(entry: Entry, runs: list[Run], since: int) -> bool:
    """Did a command that `unless-ran` matches run after the change at `since`?"""
    for run, line, commands in _readings(runs, since):
        found = {x.position for x in commands if _matches(entry, x)}
        if not found:
            continue
        # It ran if the line could not have ended as it did without reaching it.
        reported = {run.outcome} if run.outcome in EITHER else EITHER
        if _outcomes(line, found, NEVER, trusting=True).isdisjoint(reported):
            return True
    return False


def _matches(entry: Entry, command: Command) -> bool:
    """Does `unless-ran` match the command, and not just text that it is given?"""
    if match.is_idle(command.layers[-1], []):
        return False
    words = [word.text for word in command.words]
    if not any(_search(entry, layer) for layer in (words, *command.layers)):
        return False
    inner = command.layers[-1]
    if command.program in (*effects.READERS, "git", "sed", "pkill"):
        return not _search(entry, inner[1:])
    is_about_packages = any(word in PACKAGE_VERBS for word in inner[1:2])
    return not (is_about_packages and _search(entry, inner[2:]))


def _search(entry: Entry, words: list[str]) -> bool:
    text = " ".join('""' if " " in word else word for word in words)
    return patterns.search(entry, "unless-ran", text)


def _steps(wanted: str) -> list[Command]:
    """The commands that must each pass. Empty unless only `&&` joins them."""
    line = reader.read(re.sub(r"\\(?=\w)", "/", wanted))  # A path may be Windows's.
    if line is None or any(x.operator not in ("&&", "") for x in line.commands):
        return []
    steps = []
    names_folder = False
    for command in line.commands:
        if command.program in reader.CHANGE_FOLDER:
            names_folder = True
        elif PASSED in _outcomes(line, {command.position}, FAILS):
            return []
        elif command.program:
            steps.append(command if names_folder else command._replace(folder=None))
    return steps


def _result(steps: list[Command], reading: Reading) -> str | None:
    """What a line says about the steps. None if it has not run them on the change."""
    run, line, commands = reading
    places: list[set[int]] = []
    for step in steps:
        found = [x for x in commands if match.is_run_of(step, x, run.root)]
        if not found:
            return None
        commands = [x for x in commands if x.position > found[0].position]
        places.append({x.position for x in found if _is_right_place(step, run, x)})
    return _judge(run, line, places) if all(places) else ELSEWHERE


def _judge(run: Run, line: Line, places: list[set[int]]) -> str:
    """`places` has, for each step, the positions at which the line runs it."""
    if run.running:
        return RUNNING
    if run.outcome != FAILED:
        is_hidden = any(PASSED in _outcomes(line, place, FAILS) for place in places)
        return HIDDEN if is_hidden else run.outcome
    # The steps failed if they can fail the line, and no other command can.
    anywhere: set[int] = set().union(*places)
    if_passing = _outcomes(line, anywhere, PASSES, trusting=True)
    if_failing = _outcomes(line, anywhere, FAILS, trusting=True)
    return FAILED if FAILED in if_failing - if_passing else UNCLEAR


def _outcomes(
    line: Line, positions: set[int], supposed: Outcomes, trusting: bool = False
) -> Outcomes:
    """How the line can end. To trust is to suppose that `cd` and its like pass."""

    def suppose(command: Command) -> Outcomes:
        if command.position in positions:
            return supposed
        is_reliable = command.program in effects.RELIABLE + PREPARE
        return PASSES if trusting and is_reliable else EITHER

    return status.outcomes(line.tree, suppose)


def _explain(wanted: str, results: list[str]) -> Debt:
    if RUNNING in results:
        return Debt(NOTES[RUNNING].format(wanted), waiting=True)
    if not results:
        note = f"`{wanted}` has not run since this change."
    elif FAILED in results and results[-1] != FAILED:
        note = f"`{wanted}` failed, and no later run is known to have passed."
    else:
        note = NOTES[results[-1]].format(wanted)
    return Debt(f"{note} {how_to_run(wanted)}")


def _place(run: Run, command: Command) -> str | None:
    """Where a command ran, relative to the project. None if that is not known."""
    root = reader.locate("/", run.root)
    if root is None or command.folder is None:
        return None
    place = reader.locate(reader.locate(root, run.folder), command.folder)
    is_windows = run.root[1:2] == ":"
    if place and is_windows and place.lower().startswith(root.lower()):
        place = root + place[len(root) :]  # Windows ignores the case of letters.
    return place and posixpath.relpath(place, root)


def _is_right_place(step: Command, run: Run, command: Command) -> bool:
    folder = _place(run, command)
    if step.folder:
        return folder == _place(run._replace(folder="."), step)
    return folder is None or folder.split("/")[0] != ".."


def _readings(runs: list[Run], since: int) -> list[Reading]:
    """The runs in order, with the commands that ran on the change at `since`."""
    readings = []
    for run in sorted(runs, key=lambda run: run.started):
        if line := reader.read(run.command, run.dialect):
            readings.append(Reading(run, line, _after(since, run, line)))
    stashed = _while_stashed(readings)
    return [
        Reading(run, line, [x for x in commands if (at, x.position) not in stashed])
        for at, (run, line, commands) in enumerate(readings)
    ]


def _while_stashed(readings: list[Reading]) -> set[tuple[int, int]]:
    """The commands between a stash and its return, by line and position.

    Agents stash a change to see how the tests did without it.
    """
    found: set[tuple[int, int]] = set()
    pending: list[tuple[int, int]] = []
    depth = 0
    for at, reading in enumerate(readings):
        for command in reading.commands:
            action = effects.stash_action(command)
            if action in ("push", "save"):
                depth += 1
            elif action in ("pop", "apply") and depth:
                depth -= 1
                found.update(pending)
                pending = []
            elif depth:
                pending.append((at, command.position))
    return found


def _after(since: int, run: Run, line: Line) -> list[Command]:
    """The commands of a line that came after the change at `since`."""
    if since <= run.started - TICK:
        return line.commands
    if run.was_background or run.outcome == BACKGROUND or since > run.ended:
        return []
    return line.commands[_own_change(line) :]


def _own_change(line: Line) -> int:
    """Where a line that made a change has made it.

    That is in the last command that plainly writes, or else in the first that might.
    """
    writers = [x.position for x in line.commands if effects.writes(x)]
    acting = [x for x in line.commands if not effects.only_reads(x)]
    others = [x.position for x in acting if x.program not in PREPARE]
    # Only a command that acts alone is known to have made its own change.
    first = others[0] + 1 if len(others) > 1 else 0
    return max([first, *writers])
