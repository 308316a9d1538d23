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
    'case $OSTYPE in darwin*) [ "$(command -v $p)" != /usr/bin/python3 ] || '
    "xcode-select -p >/dev/null || continue; esac; "
    "$p -I -S -X utf8 {script} hook && exit; done 2>/dev/null"
)
POWERSHELL = (
    "$a = '-I','-S','-X','utf8',{script},'hook'; "
    "foreach ($p in 'py','python','python3') {{ try {{ "
    "if ($piped) {{ $piped | & $p $a }} else {{ & $p $a }}; "
    "if (!$LASTEXITCODE) {{ exit }} }} catch {{}} }}"
)
NOTICE = {
    "systemMessage": "mistakes.md: nothing is checked: no working Python 3.9+ was "
    f"found, {SCRIPT} is missing, or stop_hook is damaged."
}
# Copilot shows no systemMessage.
PROGRESS = {"type": "progress", "message": "mistakes.md: the hook cannot start."}


def command(sh: str, powershell: str, notice: dict[str, str]) -> str:
    otherwise = f"echo '{json.dumps(notice)}'; " if notice else ""
    return FRAME.format(sh=sh, powershell=powershell, otherwise=otherwise)


def by_variable(with_notice: bool) -> str:
    """For an agent that names the project in CLAUDE_PROJECT_DIR, or starts in it."""
    sh = SH.format(script=f'"${{CLAUDE_PROJECT_DIR:-.}}/{SCRIPT}"')
    path = f"[IO.Path]::Combine(\"$env:CLAUDE_PROJECT_DIR\", '{SCRIPT}')"
    notice = {**NOTICE, **PROGRESS} if with_notice else {}
    return command(sh, POWERSHELL.format(script=path), notice)


def in_place(with_notice: bool) -> str:
    """For an agent that always starts its hooks in the project's folder."""
    powershell = POWERSHELL.format(script=f"'{SCRIPT}'")
    return command(SH.format(script=SCRIPT), powershell, NOTICE if with_notice else {})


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
        NOTICE if with_notice else {},
    )
