"""The command line. Exit 0: all is well; 1: findings; 2: could not be done."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from argparse import ArgumentParser as Parser

from . import VERSION, Problem, git, lists, report, state
from .check import FORMATS, Check, every_file
from .entries import KEYS
from .findings import Search

KEY_HELP = {
    "files": ("GLOB", "only these files, as in .gitignore; ! excludes"),
    "in": ("WHERE", "code (no comments or strings) or anywhere (default)"),
    "forbid": ("REGEX", "added text that is always this mistake: it fails"),
    "watch": ("REGEX", "added text that may be this mistake: it is reviewed"),
    "watch-removed": ("REGEX", "text whose removal is reviewed"),
    "must-run": ("COMMAND", "the agent must run this, and it must pass"),
    "deny-command": ("REGEX", "shell commands that the agent may not run"),
    "bad": ("EXAMPLE", "the pattern must match this"),
    "good": ("EXAMPLE", "the pattern must not match this"),
    "id": ("ID", "a stable name (default: the first words)"),
}
ADD_HELP = """\
Append an entry to .claude/mistakes.md, prove its pattern, and list the other
places that match. With no pattern, the agent rereads it after each change.
All options but --in and --id may repeat. Patterns are Python regexes.

  mistakes.py add 'Money is never a float.' --files '*.py' --in code \\
    --forbid 'float\\(price' --bad 'float(price)' --good 'Decimal(price)'"""
CHECK_HELP = """\
Report `forbid` findings as path:line. By default, in uncommitted changes.
Exit 0: none; 1: findings; 2: the check could not be done."""


class Layout(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28, width=80)


def arguments(argv: list[str]) -> argparse.Namespace:
    about = "Check changes against the known mistakes in .claude/mistakes.md."
    top = Parser("mistakes.py", None, about, None, [], Layout)
    top.add_argument("--version", action="version", version=VERSION)
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, short: str, long: str = "") -> Parser:
        return commands.add_parser(
            name,
            help=short,
            description=long or short,
            formatter_class=Layout,
        )

    check = command("check", "find known mistakes in changes", CHECK_HELP)
    mode = check.add_mutually_exclusive_group().add_argument
    mode("--staged", action="store_true", help="what the next commit adds")
    mode("--since", metavar="REF", help="what was added since leaving REF")
    mode("--all", action="store_true", help="every file, whole")
    mode("--pre-commit", action="store_true", help="as pre-commit calls it")
    check.add_argument("files", nargs="*", metavar="FILE", help="these, whole")
    check.add_argument("--format", choices=FORMATS, default="text")
    add = command("add", "record a mistake", ADD_HELP).add_argument
    add("text", nargs="+", metavar="TEXT", help="the rule, in one sentence")
    for key, (value, words) in KEY_HELP.items():
        add(f"--{key}", action="append", metavar=value, help=words)
    add("--local", action="store_true", help=f"add it to {lists.LOCAL}")
    show = command("list", "show the entries, and what each has caught")
    show.add_argument("--json", action="store_true", help="print a JSON array")
    command("doctor", "try the whole chain, and say how to mend what fails")
    command("hook", "answer a Claude Code event on standard input")
    # A NUL hides a value's dashes from argparse: --deny-command --no-verify.
    marked, rest = [], iter(argv or ["--help"])
    for word in rest:
        marked += [word, *rest] if word == "--" else [word]
        if word[:2] == "--" and word[2:] in KEYS:
            marked.append("\0" + next(rest, ""))
    return top.parse_args(marked)


def main(project: str, argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    options = arguments(argv)
    run = {"check": check, "add": add, "list": show, "doctor": doctor}
    try:
        return run[options.command](project, options)
    except Exception as error:  # noqa: BLE001 (the edge of the program)
        warn([report.failure(error)])
        return 2
    except KeyboardInterrupt:
        return 130


def say(text: str) -> None:
    try:
        print(text, end="\n" * bool(text), flush=True)
    except BrokenPipeError:  # The reader has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(lines: list[str]) -> None:
    for line in lines:
        print(f"mistakes.py: {report.printable(line)}", file=sys.stderr)


def paint(text: str, colour: int) -> str:
    plain = os.environ.get("NO_COLOR") or not sys.stdout.isatty()
    return text if plain else f"\033[{colour}m{text}\033[0m"


def check(project: str, options: argparse.Namespace) -> int:
    whole_change = options.staged or options.all or options.since is not None
    if options.files and whole_change:
        raise Problem("give either files or one of --staged, --since, --all")
    loaded = lists.Loaded(project, local=False)
    warn(loaded.problems)
    if loaded.unread and not options.pre_commit:
        return 2
    checker = Check(project, Search(loaded.entries()), loaded)
    if options.pre_commit:
        hits = checker.for_pre_commit(options.files)
    elif options.staged:
        hits = checker.stored(checker.staged())
    elif options.all:
        hits = checker.whole(every_file(project))
    elif options.files:
        hits = checker.whole(checker.named(options.files))
    else:
        hits = checker.uncommitted(options.since)
    if git.committing():
        state.count(project, list({hit.entry.id for hit in hits}))
    warn(checker.notices())
    say(FORMATS[options.format](hits, project))
    return int(bool(hits))


def add(project: str, options: argparse.Namespace) -> int:
    from . import record

    given = {key: vars(options)[key.replace("-", "_")] or [] for key in KEYS}
    keys = {key: [str(x).lstrip("\0") for x in given[key]] for key in KEYS}
    name = lists.LOCAL if options.local else lists.MAIN
    entry, similar = record.add(project, name, " ".join(options.text), keys)
    say(paint("Added", 32) + f" [{entry.id}] at {entry.place}")
    for other in similar:
        say(f"Similar, at {other.place}: {report.title(other)}")
    checker = Check(project, Search([entry]), lists.Loaded(project))
    for key in ("forbid", "watch"):
        if key in entry.keys:
            hits = checker.whole(every_file(project), key)
            places = [report.printable(f"{x.path}:{x.line}") for x in hits]
            say(f"`{key}` matches {len(hits):,} existing line(s)")
            more = [f"and {len(hits) - 20:,} more"] * (len(hits) > 20)
            say("\n".join(f"  {place}" for place in places[:20] + more))
    warn(checker.notices())
    return 0


def show(project: str, options: argparse.Namespace) -> int:
    loaded, catches = lists.Loaded(project), state.catches(project)
    warn(loaded.problems)
    rows, table = [], [["ID", "KIND", "CAUGHT", "LAST", "PLACE", "SCOPE"]]
    for entry in loaded.entries():
        times = catches.get(entry.id, [])
        last = times and time.strftime("%Y-%m-%d", time.localtime(max(times)))
        kind = ",".join(entry.kinds) or "review"
        row = {"id": entry.id, "title": entry.title, "kind": kind}
        where = {"file": entry.file, "line": entry.line, "keys": entry.keys}
        counts = {"caught": len(times), "last": last or None}
        rows.append({**row, **where, **counts})
        caught = str(len(times)) if entry.kinds else "-"
        scope = report.some(entry.get("files") or ["all files"])
        cells = entry.id, kind, caught, last or "-", entry.place, scope
        table.append([*map(report.printable, cells), report.title(entry, 76)])
    if options.json:
        say(json.dumps(rows, indent=2))
    elif rows:
        widths = [max(len(line[n]) for line in table) for n in range(6)]
        lines = []
        for line in table:
            lines.append("  ".join(map(str.ljust, line, widths)).rstrip())
            lines += [paint(f"    {title}", 2) for title in line[6:]]
        say("\n".join(lines))
    else:
        say(f"No entries yet. Record one with: {report.COMMAND} add 'TEXT'")
    return 2 if loaded.unread else 0


def doctor(project: str, options: argparse.Namespace) -> int:
    from .doctor import examine

    failed = False
    for subject, faults in examine(project):
        say(f"{paint('FAIL', 31) if faults else paint('ok  ', 32)} {subject}")
        for fault, cure in faults:
            say(f"       {report.printable(fault)}\n         Cure: {cure}")
        failed = failed or bool(faults)
    return int(failed)
