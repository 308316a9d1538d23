#!/usr/bin/env python3
"""Check changes against .claude/mistakes.md. Try --help."""

import sys


def main() -> int:
    # Before stdin is read, so that the launcher can try another Python.
    if sys.hexversion < 0x03090000:
        sys.stderr.write("mistakes.py needs Python 3.9 or later.\n")
        return 3
    import gc
    import os

    here = os.path.dirname(os.path.abspath(__file__))
    project = os.path.realpath(os.path.dirname(os.path.dirname(here)))
    sys.path.append(here)
    if sys.argv[1:] == ["hook"]:
        gc.disable()
        from stop_hook import hook

        hook.main(project)
        sys.stdout.flush()
        os._exit(0)  # Tidying the heap would add a tenth to every call.
    from stop_hook import cli

    return cli.main(project, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
