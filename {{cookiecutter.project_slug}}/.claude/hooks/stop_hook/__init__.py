"""Makes Claude Code, commits and CI answer to .claude/mistakes.md.

Installed by stop-hook-template, which replaces this folder on upgrade.
MIT No Attribution: keep these files in any repository.
"""

VERSION = "1.0.0"


class Problem(Exception):
    """An expected failure. The message says what is wrong and what to do."""
