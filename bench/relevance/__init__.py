"""Replay real mistakes, and count how often their entry is shown."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "{{cookiecutter.project_slug}}/.claude/hooks"))
