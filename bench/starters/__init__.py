"""Measures the starter sets. docs/starters.md has the method and the figures."""

import sys

from .shell import ROOT

# The sets are measured with the very code that users run.
sys.path.append(str(ROOT / "{{cookiecutter.project_slug}}/.claude/hooks"))
