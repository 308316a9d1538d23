"""Where each agent's hooks are configured, and which of its events we need.

The installer writes these files and `doctor` checks them. Copilot, Cursor and
VS Code have no entry, because they read Claude Code's file.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from . import claude

STRING_OR_COMMENT = r'"(?:\\.|[^"\\\n])*"|(//[^\n]*|/\*.*?\*/)'


class Agent(NamedTuple):
    name: str
    title: str
    config: str
    # By event, the tools for which our handler must run.
    events: dict[str, tuple[str, ...]]
    allows_comments: bool = False


# Cursor's own tools, and Copilot's names for MCP tools, which are SERVER-TOOL.
GUEST_TOOLS = ("Shell", "Delete", ".+-.+")
CLAUDE_TOOLS = (*claude.EDIT_TOOLS, *claude.SHELL_TOOLS, *GUEST_TOOLS, "mcp__.*")
CODEX_TOOLS = ("apply_patch", "Bash", "mcp__.*")
GEMINI_TOOLS = ("write_file", "replace", "run_shell_command", "mcp_.*")

CLAUDE = Agent(
    name="claude",
    title="Claude Code",
    config=".claude/settings.json",
    events={
        "SessionStart": (),
        "SubagentStart": (),
        "UserPromptSubmit": (),
        "PreToolUse": (*CLAUDE_TOOLS, "StructuredOutput"),
        "PostToolUse": CLAUDE_TOOLS,
        "PostToolUseFailure": CLAUDE_TOOLS,
        "Stop": (),
        "SessionEnd": (),
    },
)
CODEX = Agent(
    name="codex",
    title="Codex",
    config=".codex/hooks.json",
    events={
        "SessionStart": (),
        "SubagentStart": (),
        "UserPromptSubmit": (),
        "PreToolUse": CODEX_TOOLS,
        "PostToolUse": CODEX_TOOLS,
        "Stop": (),
        "SessionEnd": (),
    },
)
GEMINI = Agent(
    name="gemini",
    title="Gemini CLI",
    config=".gemini/settings.json",
    events={
        "SessionStart": (),
        "BeforeAgent": (),
        "BeforeTool": GEMINI_TOOLS,
        "AfterTool": GEMINI_TOOLS,
        "AfterAgent": (),
        "SessionEnd": (),
    },
    allows_comments=True,
)
# Those that are wired only on request.
OPTIONAL = (CODEX, GEMINI)


def covers(matcher: object, tool: str) -> bool:
    """Does a matcher select a tool? Plain names match exactly, a regex anywhere."""
    if matcher in (None, "*"):
        return True
    find = re.fullmatch if re.fullmatch(r"[\w|]+", str(matcher)) else re.search
    try:
        return bool(find(str(matcher), tool))
    except re.error:
        return False


def without_comments(text: str) -> str:
    """JSON with its comments blanked out, and everything else in its place."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]

    return re.sub(STRING_OR_COMMENT, blank, text, flags=re.DOTALL)
