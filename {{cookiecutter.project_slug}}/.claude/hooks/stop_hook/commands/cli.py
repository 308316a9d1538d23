"""The command line. Exit 0: all is well; 1: findings; 2: it could not be done."""

from __future__ import annotations

import argparse
import importlib
import io
import sys

from .. import VERSION
from ..rules.model import KEYS
from .terminal import warn

KEY_HELP = {
    "files": ("GLOB", "only these files, as in .gitignore; ! excludes"),
    "in": ("WHERE", "anywhere (default), code, existing or unfenced"),
    "forbid": ("REGEX", "added text that is always this mistake: it fails"),
    "watch": ("REGEX", "added text that may be this mistake: it is reviewed"),
    "watch-removed": ("REGEX", "text whose removal is reviewed"),
    "must-run": ("COMMAND", "the agent must run this, and it must pass"),
    "deny-command": ("REGEX", "shell commands that the agent may not run"),
    "still-used": ("WHAT", "names or files: removed, but still in use"),
    "min-lines": ("N", "only if the change adds this many lines"),
    "unless-ran": ("REGEX", "only if no such command ran after the change"),
    "unless-changed": ("GLOB", "only if the change touches no such file"),
    "bad": ("EXAMPLE", "the pattern must match this"),
    "good": ("EXAMPLE", "the pattern must not match this"),
    "id": ("ID", "a stable name (default: the first words)"),
}
TEXT_HELP = "the rule; - reads it, and `key: value` lines, from standard input"
ADD_HELP = """\
Append an entry to .claude/mistakes.md, prove its pattern, and list the other
places that match. With no pattern, the agent is shown it when it fits a change.
Most options may repeat. Patterns are Python regexes.

  mistakes.py add 'Money is never a float.' --files '*.py' --in code \\
    --forbid 'float\\(price' --bad 'float(price)' --good 'Decimal(price)'"""
CHECK_HELP = """\
Report `forbid` findings as path:line. By default, in uncommitted changes.
Exit 0: none; 1: findings; 2: the check could not be done."""
BACKTEST_HELP = """\
Judge each recent commit against its parent, and show how often each entry
would have fired, and where."""


class Layout(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28, width=80)


def parser() -> argparse.ArgumentParser:
    """Each command names the module whose `main` carries it out."""
    about = "Check changes against the known mistakes in .claude/mistakes.md."
    top = argparse.ArgumentParser("mistakes.py", None, about, formatter_class=Layout)
    top.add_argument("--version", action="version", version=VERSION)
    commands = top.add_subparsers(dest="command", required=True)

    def command(
        name: str, module: str, short: str, long: str = ""
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name, help=short, description=long or short, formatter_class=Layout
        )
        sub.set_defaults(module=module)
        return sub

    check = command("check", "check", "find known mistakes in changes", CHECK_HELP)
    mode = check.add_mutually_exclusive_group().add_argument
    mode("--staged", action="store_true", help="what the next commit adds")
    mode("--since", metavar="REF", help="what was added since leaving REF")
    mode("--all", action="store_true", help="every file, whole")
    mode("--pre-commit", action="store_true", help="as pre-commit calls it")
    check.add_argument("files", nargs="*", metavar="FILE", help="these, whole")
    check.add_argument("--format", choices=("text", "json", "github"), default="text")

    add = command("add", "add", "record a mistake", ADD_HELP)
    add.add_argument("text", nargs="+", metavar="TEXT", help=TEXT_HELP)
    for key, (value, words) in KEY_HELP.items():
        add.add_argument(f"--{key}", action="append", metavar=value, help=words)
    target = add.add_mutually_exclusive_group().add_argument
    target("--local", action="store_true", help="for you alone, in this project")
    target("--user", action="store_true", help="for you alone, in all projects")

    show = command("list", "listing", "show the entries, and what each has caught")
    show.add_argument("words", nargs="*", metavar="WORD", help="only those with these")
    show.add_argument("--json", action="store_true", help="print a JSON array")

    back = command("backtest", "backtest", "try the list on history", BACKTEST_HELP)
    back.add_argument("ids", nargs="*", metavar="ID", help="only these entries")
    back.add_argument("--last", type=int, default=200, metavar="N", help="default: 200")
    back.add_argument("--json", action="store_true", help="print a JSON array")

    command("doctor", "doctor", "try the whole chain, and say how to mend what fails")
    command("install-hook", "commits", "have git run the check before each commit")
    command("hook", "", "answer an agent's event on standard input")
    return top


def parse(argv: list[str]) -> argparse.Namespace:
    """Let a key's value begin with a dash, as in `--deny-command --no-verify`."""
    joined = []
    words = iter(argv or ["--help"])
    for word in words:
        if word == "--":
            joined += [word, *words]
        elif word.startswith("--") and word[2:] in KEYS:
            # A NUL hides the dashes from argparse. `add` takes it off again.
            joined += [word, "\0" + next(words, "")]
        else:
            joined.append(word)
    return parser().parse_args(joined)


def main(project: str, argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would otherwise write to a pipe in its local code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = parse(argv)
    try:
        module = importlib.import_module(f".{options.module}", __package__)
        status: int = module.main(project, options)
    except Exception as error:
        from .. import crash

        warn([crash.explain(project, error)])
        return 2
    except KeyboardInterrupt:
        return 130
    return status
