"""Makes Claude Code, commits and CI answer to .claude/mistakes.md.

Installed by stop-hook-template, which replaces this folder on upgrade.
MIT No Attribution: keep these files in any repository.
"""

from .errors import Problem as Problem

VERSION = "2.0.0"
