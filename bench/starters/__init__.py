"""Measures the starter sets. docs/starters.md has the method and the figures."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
GENERATED = ROOT / "{{cookiecutter.project_slug}}"

# The sets are measured with the very code that users run.
sys.path.append(str(GENERATED / ".claude/hooks"))
