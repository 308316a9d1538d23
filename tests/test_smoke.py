"""The script that the workflow runs on Windows and macOS also passes here."""

import sys

from support import TEMPLATE, run


def test_the_smoke_script_passes():
    output = run(sys.executable, "-B", TEMPLATE / "tests/smoke.py", "sh").stdout
    assert "ok pre commit runs the check" in output
    assert "ok uninstall" in output
