"""The command with which an agent starts the hook. It runs in sh and in PowerShell.

It tries each name of Python in turn, since mistakes.py exits 0 only once it has
answered. It always ends in success: Copilot denies a tool call whose hook fails.
The template's settings.json holds this text, and a test keeps the two the same.
"""

from __future__ import annotations

import json

SCRIPT = ".claude/hooks/mistakes.py"

# To sh, `\"` is an escaped quote and `#` starts a comment, so it skips the part
# for PowerShell. To PowerShell, the part for sh is inside a `<# ... #>` comment.
# Both run the second line. Cursor appends the event as a here-document, which the
# braces pass on, and on Windows pipes it to the first command, which keeps it.
FRAME = (
    'set piped -Description "\\" <# sh:"; {{ {sh} #>; {powershell}; & {{\n'
    "{otherwise}exit 0; }}"
)

# /usr/bin comes first because a pyenv shim costs five Python start-ups. On a Mac
# without the Command Line Tools, the python3 there would open an install dialog.
SH = (
    "for p in /usr/bin/python3 python3 python py; do "
    "case $OSTYPE$(command -v $p) in "
    "darwin*/usr/bin/*) xcode-select -p >/dev/null || continue; esac; "
    "$p -I -S -X utf8 {script} hook && exit; done 2>/dev/null"
)
POWERSHELL = (
    "$a = '-I','-S','-X','utf8',{script},'hook'; "
    "foreach ($p in 'py','python','python3') {{ try {{ "
    "if ($piped) {{ $piped | & $p $a }} else {{ & $p $a }}; "
    "if (!$LASTEXITCODE) {{ exit }} }} catch {{}} }}"
)
NOTICE = (
    "mistakes.md: nothing is checked: no working Python 3.9+ was found, "
    f"{SCRIPT} is missing, or stop_hook is damaged."
)


def command(sh: str, powershell: str, with_notice: bool) -> str:
    notice = f"echo '{json.dumps({'systemMessage': NOTICE})}'; " if with_notice else ""
    return FRAME.format(sh=sh, powershell=powershell, otherwise=notice)


def by_variable(with_notice: bool) -> str:
    """For an agent that names the project in CLAUDE_PROJECT_DIR, or starts in it."""
    sh = SH.format(script=f'"${{CLAUDE_PROJECT_DIR:-.}}/{SCRIPT}"')
    path = f"[IO.Path]::Combine(\"$env:CLAUDE_PROJECT_DIR\", '{SCRIPT}')"
    return command(sh, POWERSHELL.format(script=path), with_notice)


def in_place(with_notice: bool) -> str:
    """For an agent that always starts its hooks in the project's folder."""
    powershell = POWERSHELL.format(script=f"'{SCRIPT}'")
    return command(SH.format(script=SCRIPT), powershell, with_notice)


def by_climbing(with_notice: bool) -> str:
    """For an agent that may start in a subfolder. It never climbs out of the repo."""
    sh = f'until [ -f {SCRIPT} -o -e .git -o "$PWD" = / ]; do cd .. || break; done; '
    powershell = (
        f"while (!(Test-Path {SCRIPT}) -and !(Test-Path .git) -and (Split-Path $PWD))"
        " { cd .. }; "
    )
    return command(
        sh + SH.format(script=SCRIPT),
        powershell + POWERSHELL.format(script=f"'{SCRIPT}'"),
        with_notice,
    )
