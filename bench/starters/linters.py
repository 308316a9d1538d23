"""Each language's own linter, for the rules that an entry shares with it."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .shell import CACHE, HERE, rows, run

TOOLS = CACHE / "linters"
NPM = ("eslint@9.39.1", "typescript-eslint@8.46.4", "typescript@5.9.3")
CONDA = ("pmd=7.19.0", "shellcheck=0.11.0")

Alarm = tuple[str, str, int]  # Rule, file and line.


class Twin(NamedTuple):
    id: str
    key: str
    linter: str
    rules: list[str]


def twins() -> list[Twin]:
    table = rows(HERE / "twins.txt")
    return [Twin(name, key, linter, rules) for name, key, linter, *rules in table]


def batches(files: list[str]) -> Iterator[list[str]]:
    return (files[start : start + 400] for start in range(0, len(files), 400))


def conda(program: str) -> Path:
    prefix = TOOLS / "conda"
    if not (prefix / "bin" / program).exists():
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *CONDA)
    return prefix / "bin" / program


def ruff(rules: list[str], files: list[str]) -> Iterator[Alarm]:
    flags = ("--isolated", "--no-cache", "--ignore-noqa", "--output-format=json")
    command = (sys.executable, "-m", "ruff", "check", "--select", ",".join(rules))
    for batch in batches(files):
        for alarm in json.loads(run(*command, *flags, *batch, ok=(0, 1))):
            # T100 also reports `import pdb`, and the entry is about calls.
            if not alarm["message"].startswith("Import for"):
                yield alarm["code"], alarm["filename"], alarm["location"]["row"]


def eslint(rules: list[str], files: list[str]) -> Iterator[Alarm]:
    if not (TOOLS / "node_modules/eslint").exists():
        run("npm", "install", "--prefix", TOOLS, "--ignore-scripts", *NPM)
    env = {**os.environ, "NODE_PATH": str(TOOLS / "node_modules")}
    listing = TOOLS / "eslint-files"
    listing.write_text("\n".join(files))
    for line in run("node", HERE / "eslint.cjs", listing, *rules, env=env).splitlines():
        rule, file, number = json.loads(line)
        yield rule, file, number


def pmd(rules: list[str], files: list[str]) -> Iterator[Alarm]:
    program, listing = conda("pmd"), TOOLS / "pmd-files"
    listing.write_text("\n".join(files))
    env = {**os.environ, "CONDA_PREFIX": str(TOOLS / "conda")}
    env["JAVA_HOME"] = str(TOOLS / "conda/lib/jvm")
    flags = ("--no-cache", "--no-progress", "-f", "json", "-R", HERE / "pmd.xml")
    command = ("bash", program, "check", *flags, "--file-list", listing)
    output = run(*command, env=env, ok=(0, 4, 5))
    for file in json.loads(output)["files"]:
        for alarm in file["violations"]:
            if alarm["rule"] in rules:
                yield alarm["rule"], file["filename"], alarm["beginline"]


def shellcheck(rules: list[str], files: list[str]) -> Iterator[Alarm]:
    flags = ("--norc", "--shell=bash", "--extended-analysis=false", "--format=json1")
    command = (conda("shellcheck"), *flags, "--include", ",".join(rules))
    for batch in batches(files):
        for alarm in json.loads(run(*command, *batch, ok=(0, 1)))["comments"]:
            yield f"SC{alarm['code']}", alarm["file"], alarm["line"]


LINTERS: dict[str, Callable[[list[str], list[str]], Iterator[Alarm]]] = {
    linter.__name__: linter for linter in (ruff, eslint, pmd, shellcheck)
}


def alarms(linter: str, rules: list[str], files: list[str]) -> list[Alarm]:
    TOOLS.mkdir(parents=True, exist_ok=True)
    return list(LINTERS[linter](rules, files)) if files else []
