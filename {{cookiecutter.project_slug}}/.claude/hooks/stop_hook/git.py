"""Questions for git. None of them writes to the repo's index or takes a lock.

`top` is always the top of a checkout, and paths are relative to it.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from . import files
from .errors import Problem

OLDEST = (2, 31)
# The limits of one change. The smallest files are read first.
MAX_FILES = 10_000
MAX_TOTAL = 20_000_000
# A command line has room for this many paths, also on Windows.
MAX_NAMED = 200
SUBMODULE = "160000"


class Difference(NamedTuple):
    """A file's blob in two versions. The id is empty where it is absent."""

    path: str
    old: str
    new: str
    # Its path in the old version, if renames were looked for.
    old_path: str


class Status(NamedTuple):
    """HEAD, and what differs from it."""

    head: str
    # For each changed file, its blob in HEAD and its blob in the index.
    tracked: dict[str, Difference]
    untracked: list[str]
    unmerged: list[str]
    # Submodules and other checkouts inside this one.
    nested: list[str]

    def in_head(self) -> dict[str, str]:
        """The blob that HEAD has for each file that differs from it."""
        blobs = dict.fromkeys(self.untracked, "")
        blobs.update({path: change.old for path, change in self.tracked.items()})
        return blobs


class Commit(NamedTuple):
    id: str
    parents: list[str]
    # In seconds.
    authored: int
    committed: int


def run(top: str, *words: str, feed: bytes = b"", fetch: bool = False) -> bytes:
    """Run git. Exit 1 is an empty answer, as `grep` and `merge-base` give it.

    In a partial clone git downloads the blobs that it lacks, but only if
    `fetch` allows that. The hook never does.
    """
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
    if not fetch:
        # The second variable is for a git that is too old to know the first.
        environment.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="")
    command = ["git", "-C", top, *words]
    try:
        done = subprocess.run(command, input=feed, env=environment, capture_output=True)
    except OSError as error:
        raise Problem(f"git cannot be run ({error.strerror})") from None
    if done.returncode not in (0, 1):
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Problem(f"git failed ({said})")
    return done.stdout


def ask(top: str, *words: str, feed: str = "") -> str:
    return os.fsdecode(run(top, *words, feed=os.fsencode(feed)))


def lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items if item)


def pathspecs(paths: Iterable[str]) -> list[str]:
    """The words that limit a command to some paths, none of them read as a glob."""
    return [f":(literal){path}" for path in paths if path != "."]


def records(top: str, command: str, paths: list[str], feed: str = "") -> list[str]:
    """The NUL-separated output of a command, limited to some files or folders."""
    name, *flags = command.split()
    limits = pathspecs(paths)
    return ask(top, name, "-z", *flags, "--", *limits, feed=feed).split("\0")[:-1]


def within(top: str, root: str) -> list[str]:
    """The path that limits a question to the project, if it is a subfolder."""
    return [files.relative(root, top)] if files.inside(root, top) else []


def version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", ask(".", "version"))[:3]))


# The work tree


def status(top: str, root: str) -> Status:
    command = "status --porcelain=v2 --branch --no-ahead-behind --no-renames"
    command += " --untracked-files=all --ignore-submodules=all"
    found = Status("", {}, [], [], submodules(top))
    for record in records(top, command, within(top, root)):
        kind, _, rest = record.partition(" ")
        if kind == "?" and rest.endswith("/"):
            found.nested.append(rest)
        elif kind == "?":
            found.untracked.append(rest)
        elif kind == "1":
            *_, in_head, in_index, path = rest.split(" ", 7)
            found.tracked[path] = difference(path, in_head, in_index)
        elif kind == "u":
            *_, ours, theirs, path = rest.split(" ", 9)
            found.tracked[path] = difference(path, ours, theirs)
            found.unmerged.append(path)
        elif rest.startswith("branch.oid ") and "(initial)" not in rest:
            found = found._replace(head=rest.removeprefix("branch.oid "))
    return found


def submodules(top: str) -> list[str]:
    if not os.path.exists(os.path.join(top, ".gitmodules")):
        return []
    output = ask(top, "config", "-z", "-f", ".gitmodules", "--get-regexp", r"\.path$")
    return [record.partition("\n")[2] for record in output.split("\0")[:-1]]


def unignored_files(top: str, folder: str) -> list[str]:
    command = "ls-files --cached --others --exclude-standard"
    return sorted(set(records(top, command, within(top, folder))))


def ignored(top: str, paths: list[str]) -> set[str]:
    """The untracked paths that ignore rules cover."""
    visible = files.direct([files.join(top, path) for path in paths])
    paths = [path for path in paths if files.join(top, path) in visible]
    # The index is slow to load, and only matters once a rule has matched.
    for flags in (["--no-index"], []):
        if not paths:
            break
        feed = "".join(f"./{path}\0" for path in paths)
        output = ask(top, "check-ignore", "-z", "--stdin", *flags, feed=feed)
        paths = [path.removeprefix("./") for path in output.split("\0")[:-1]]
    return set(paths)


def ignored_anywhere(paths: list[str]) -> set[str]:
    """The same for absolute paths in any checkout. If git fails, none is ignored."""
    by_checkout = defaultdict(list)
    for file in paths:
        if top := files.top(os.path.dirname(file)):
            by_checkout[top].append(files.relative(file, top))
    found: set[str] = set()
    for top, names in by_checkout.items():
        try:
            found.update(files.join(top, name) for name in ignored(top, names))
        except Problem:
            continue
    return found


def filtered(top: str, paths: list[str]) -> set[str]:
    """The paths that git stores through a filter, and so not as they read."""
    if not paths:
        return set()
    feed = "".join(f"{path}\0" for path in paths)
    fields = ask(top, "check-attr", "-z", "--stdin", "filter", feed=feed).split("\0")
    values = zip(fields[0::3], fields[2::3])
    return {path for path, value in values if value not in ("unspecified", "unset")}


def grep(
    root: str, words: list[str], commit: str, paths: Iterable[str]
) -> list[tuple[str, str, str]]:
    """The path, number and text of each line that holds one of some whole words.

    With no commit it searches the work tree, and with no paths all of `root`.
    """
    flags = "-z", "-n", "-I", "-w", "-E", "--no-color", "--no-column", "--no-full-name"
    where = commit or "--untracked"
    # Given several patterns, git takes quadratic time on a file with many matches.
    escaped = [re.sub(r"[\\.\[(){*+?|^$]", r"\\\g<0>", word) for word in words]
    pattern = "|".join(word for word in escaped if "\n" not in word)
    if not pattern:
        return []
    command = "grep", *flags, "-f", "-", where, "--", *pathspecs(paths)
    output = ask(root, *command, feed=lines([pattern]))
    prefix = f"{commit}:" if commit else ""
    return re.findall(rf"(?m)^{prefix}([^\0]+)\0(\d+)\0(.*)$", output)


# Differences and contents


def difference(path: str, old: str, new: str, old_path: str = "") -> Difference:
    """Git gives an absent file an id of zeros."""
    old, new = (blob if blob.strip("0") else "" for blob in (old, new))
    return Difference(path, old, new, old_path or path)


def read_differences(raw: list[str]) -> list[Difference]:
    """Parse `--raw -z` records, leaving out submodules."""
    found = []
    fields = iter(raw)
    for record in fields:
        old_mode, new_mode, old, new, kind = record.removeprefix(":").split()
        old_path = next(fields)
        path = next(fields) if kind.startswith("R") else old_path
        if SUBMODULE not in (old_mode, new_mode):
            found.append(difference(path, old, new, old_path))
    return found


def staged(top: str, root: str) -> list[Difference]:
    command = "diff --cached --raw --no-renames --no-abbrev"
    return read_differences(records(top, command, within(top, root)))


def differences(top: str, root: str, old: str, new: str) -> list[Difference]:
    """What differs between two commits. An empty name is the lack of one."""
    if old == new:
        return []
    if not (old and new):
        nothing = ask(top, "hash-object", "-t", "tree", "--stdin").strip()
        old, new = old or nothing, new or nothing
    command = f"diff-tree -r --no-renames {old} {new}"
    return read_differences(records(top, command, within(top, root)))


def all_differences(
    top: str, commits: list[str], base: str, paths: list[str], renames: bool = False
) -> list[Difference]:
    """What each commit has against `base`, or with no base against its parent."""
    if not commits:
        return []
    command = "diff-tree -r --stdin --root --no-commit-id"
    command += " -M -l200" if renames else " --no-renames"
    feed = lines(f"{commit} {base}".strip() for commit in commits)
    return read_differences(records(top, command, paths, feed))


def touched(top: str, commits: list[str]) -> list[str]:
    """The files that some commits changed. Of a merge, those that it combined."""
    command = "diff-tree -r -c --stdin --root --no-commit-id --name-only"
    return records(top, command, [], lines(commits)) if commits else []


def with_renames(top: str, commits: list[str], base: str) -> list[Difference]:
    """All that each commit has against `base`, with renamed files paired."""
    commits = [commit for commit in commits if commit != base]
    if not base:
        return [x for commit in commits for x in differences(top, top, "", commit)]
    try:
        return all_differences(top, commits, base, [], renames=True)
    except Problem:  # A partial clone may lack the blobs that this compares.
        return all_differences(top, commits, base, [])


def blobs(top: str, ids: Iterable[str], fetch: bool = False) -> dict[str, bytes | None]:
    """Contents by id. None is for what is past the limits, or not in the clone."""
    contents: dict[str, bytes | None] = dict.fromkeys(ids)
    contents[""] = b""
    sizes = blob_sizes(top, [blob for blob in contents if blob], fetch)
    wanted = []
    room = MAX_TOTAL
    for blob in sorted(sizes, key=lambda blob: sizes[blob]):
        room -= sizes[blob]
        if sizes[blob] <= files.MAX_BYTES and room >= 0:
            wanted.append(blob)
    if not wanted:
        return contents
    output = run(top, "cat-file", "--batch", feed=lines(wanted).encode())
    # Each blob comes as a line about it, its bytes and a line break.
    position = 0
    for blob in wanted:
        start = output.index(b"\n", position) + 1
        contents[blob] = output[start : start + sizes[blob]]
        position = start + sizes[blob] + 1
    return contents


def as_checked_out(
    top: str, ids: dict[str, str], fetch: bool = False
) -> dict[str, bytes | None]:
    """What files would hold if they had these blobs. Under a filter it is not known."""
    contents = blobs(top, ids.values(), fetch)
    found = {path: contents[blob] for path, blob in ids.items()}
    stored = [path for path, blob in ids.items() if blob]
    found.update(dict.fromkeys(filtered(top, stored)))
    return found


def blob_sizes(top: str, ids: list[str], fetch: bool) -> dict[str, int]:
    """The sizes of those blobs that the clone has, or can get."""
    if not ids:
        return {}
    command = "cat-file", "--batch-check"
    try:
        output = run(top, *command, feed=lines(ids).encode(), fetch=fetch)
    except Problem:
        # Git before 2.47 dies at the first blob that it cannot download.
        flags = "--objects", "--missing=allow-any", "--ignore-missing", "--stdin"
        present = run(top, "rev-list", *flags, feed=lines(ids).encode()).split()
        output = run(top, *command, feed=b"".join(blob + b"\n" for blob in present))
    found = re.findall(r"(?m)^(\w+) blob (\d+)$", output.decode())
    return {blob: int(size) for blob, size in found}


# Commits


def rev_list(top: str, names: Iterable[str], *flags: str) -> list[str]:
    """Run `rev-list`, passing over any name that means nothing here."""
    feed = lines(names)
    if not feed:
        return []
    command = "rev-list", "--ignore-missing", "--stdin"
    return ask(top, *command, *flags, feed=feed).splitlines()


def resolve(top: str, names: Iterable[str]) -> list[str]:
    """The commits that some names stand for, newest first."""
    return rev_list(top, (f"{name}^{{commit}}" for name in names if name), "--no-walk")


def commit_named(top: str, name: str) -> str:
    """The commit that a user's word stands for, or an empty string."""
    flags = "--quiet", "--verify", "--end-of-options"
    return ask(top, "rev-parse", *flags, f"{name}^{{commit}}").strip()


def merge_base(top: str, one: str, *others: str) -> str:
    """The newest commit that the first shares with any of the others."""
    return ask(top, "merge-base", one, *others).strip()


def tips(top: str) -> list[str]:
    """What every branch, tag and stash points at."""
    kinds = "refs/heads", "refs/remotes", "refs/tags", "refs/stash"
    output = ask(top, "for-each-ref", "--format=%(objectname) %(refname)", *kinds)
    found = [line.partition(" ")[0] for line in output.splitlines()]
    if " refs/stash\n" in output:
        for stash in ask(top, "rev-list", "-g", "-n100", "refs/stash").split():
            found += [stash, f"{stash}^3"]  # The third parent has untracked files.
    return list(dict.fromkeys(found))


def commits_since(top: str, names: list[str], seconds: int) -> list[Commit]:
    """The commits that `rev-list` selects from a time on, parents first."""
    flags = "--topo-order", "--reverse", "--format=%H %at %ct %P"
    found = []
    for line in rev_list(top, names, f"--max-age={seconds}", *flags):
        if not line.startswith("commit "):
            commit, authored, committed, *parents = line.split()
            found.append(Commit(commit, parents, int(authored), int(committed)))
    return found


def arrivals(top: str) -> dict[str, str]:
    """How HEAD first came to each of its recent commits, such as "commit"."""
    flags = "-g", "-n500", "--no-show-signature", "--format=%H %gs"
    found = {}
    for line in ask(top, "log", *flags, "HEAD", "--").split("\n")[:-1]:
        commit, _, action = line.partition(" ")
        found[commit] = action
    return found


def pending(top: str) -> list[str]:
    """What an unfinished merge, rebase, pick or revert is bringing in."""
    names = ["REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^"]
    # These two are plain files under every ref format, and can name several.
    folder = files.git_folder(top)
    names += files.text(os.path.join(folder, "MERGE_HEAD")).split()
    squashed = files.text(os.path.join(folder, "SQUASH_MSG"))
    names += re.findall(r"(?m)^commit (\w+)$", squashed)[:1]
    return resolve(top, names)
