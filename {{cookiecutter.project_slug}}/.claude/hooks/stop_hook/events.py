"""What an agent tells the hook, and what the hook answers, in our own terms.

A module in hosts/ translates each agent's JSON to and from these records.
"""

from __future__ import annotations

from typing import NamedTuple, Union

# How a whole command line ended.
PASSED = "passed"
FAILED = "failed"
UNKNOWN = "unknown"  # It ended, and the agent does not say how.
BACKGROUND = "background"  # It was left running, or its timeout moved it there.


class Origin(NamedTuple):
    """Where an event comes from. What an agent does not say is empty."""

    session: str
    # The same for all the events that one prompt leads to.
    prompt: str
    subagent: str
    cwd: str


class SessionStarted(NamedTuple):
    """A context begins: a session, a compacted one, or a subagent's."""

    origin: Origin


class PromptSubmitted(NamedTuple):
    """The user has typed a prompt."""

    origin: Origin


class EditPlanned(NamedTuple):
    """A tool is about to write these files. Paths may be relative to `cwd`."""

    origin: Origin
    paths: list[str]


class EditEnded(NamedTuple):
    """A tool has written these files, or has tried to."""

    origin: Origin
    paths: list[str]


class CommandPlanned(NamedTuple):
    """A command is about to run, or to be put to the user.

    Any other tool that may write files counts as a command with no text.
    """

    origin: Origin
    # The agent's id for the tool call.
    call: str
    command: str
    # "sh" or "powershell".
    dialect: str = "sh"


class CommandEnded(NamedTuple):
    origin: Origin
    call: str
    command: str
    outcome: str
    # How long it ran, which leaves out any wait for permission.
    seconds: float | None = None


class Stopping(NamedTuple):
    """The agent wants to end its turn."""

    origin: Origin
    # Some Stop hook is already holding the turn open. None if not known.
    held: bool | None
    # The next reply is added to the answer, and does not replace it.
    attended: bool = False
    # The answer is a tool call, after which the real Stop still follows.
    structured: bool = False
    subagents_running: bool = False
    commands_running: tuple[str, ...] = ()


class SessionEnded(NamedTuple):
    origin: Origin


Event = Union[
    SessionStarted,
    PromptSubmitted,
    EditPlanned,
    EditEnded,
    CommandPlanned,
    CommandEnded,
    Stopping,
    SessionEnded,
]

# What a reply asks the agent to do with its text.
TELL = "tell"  # Pass it to the model, and carry on.
DENY = "deny"  # Refuse the command.
ASK = "ask"  # Let the user decide on the command.
REVIEW = "review"  # Hold the turn open, though nothing is known to be wrong.
BLOCK = "block"  # Hold the turn open, because of a finding.


class Reply(NamedTuple):
    action: str = TELL
    # For the model.
    text: str = ""
    # For the user.
    notice: str = ""
