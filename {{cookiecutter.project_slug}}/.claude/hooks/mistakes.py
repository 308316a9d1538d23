#!/usr/bin/env python3
"""Check changes against .claude/mistakes.md. Try --help."""

import gc
import os
import sys


def prepare_bytecode(package: str) -> None:
    """Give Python a place for our bytecode that git never lists.

    Each folder ignores itself, so it stays unseen on a branch that has no .claude.
    """
    subfolders = [entry.path for entry in os.scandir(package) if entry.is_dir()]
    if not os.access(package, os.W_OK):
        private = os.path.expanduser("~/.cache/stop-hook-template")
        os.makedirs(private, 0o700, exist_ok=True)
        if os.access(private, os.W_OK):
            sys.pycache_prefix = private
        return
    for folder in (package, *subfolders):
        rules = f"{folder}/__pycache__/.gitignore"
        if not folder.endswith("__pycache__") and not os.path.exists(rules):
            os.makedirs(os.path.dirname(rules), exist_ok=True)
            with open(rules, "wb") as file:
                file.write(b"*\n")


def main() -> int:
    # Before stdin is read, so that the launcher can try another Python.
    if sys.hexversion < 0x03090000:
        sys.stderr.write("mistakes.py needs Python 3.9 or later.\n")
        return 3
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path.append(here)
    try:
        if not sys.dont_write_bytecode:
            prepare_bytecode(os.path.join(here, "stop_hook"))
    except OSError:
        sys.dont_write_bytecode = True
    from stop_hook import files

    project = files.real(os.path.dirname(os.path.dirname(here)))
    if sys.argv[1:] == ["hook"]:
        gc.disable()
        from stop_hook import hook

        hook.main(project)
        sys.stdout.flush()
        os._exit(0)  # Tidying the heap would add a tenth to every call.
    from stop_hook.commands import cli

    return cli.main(project, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
