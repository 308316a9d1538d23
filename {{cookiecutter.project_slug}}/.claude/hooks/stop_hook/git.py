"""Questions for git. None of them takes a lock or uses the network."""

from __future__ import annotations

import os

from . import Problem, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
MAX_TOTAL = 20_000_000  # Bytes of one change. The smallest files go first.


def start(top: str, *words: str, feed: bytes = b"") -> Callable[[], bytes]:
    """Start git, and return a function that waits for its output.

    Exit 1 is an empty answer, as `check-ignore` and `merge-base` give it.
    """
    command = ["git", "-C", top, *words]
    env = {**os.environ, **QUIET}

    def thorough() -> bytes:
        import subprocess

        try:
            done = subprocess.run(
                command,
                input=feed,
                env=env,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise Problem(f"git cannot be run ({error.strerror})") from None
        if done.returncode not in (0, 1):
            said = os.fsdecode(done.stderr).strip().split("\n")[0]
            raise Problem(f"git failed ({said})")
        return done.stdout

    # Importing subprocess takes as long as three calls of git. It is left for
    # Windows, input that may not fit in a pipe, and the words of a failure.
    if not hasattr(os, "posix_spawnp") or len(feed) > 4096:
        return thorough
    (its_input, our_input), (our_output, its_output) = os.pipe(), os.pipe()
    os.write(our_input, feed)
    os.close(our_input)
    wiring = [
        (os.POSIX_SPAWN_DUP2, its_input, 0),
        (os.POSIX_SPAWN_DUP2, its_output, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    try:
        child = os.posix_spawnp("git", command, env, file_actions=wiring)
    except OSError:
        return thorough
    finally:
        os.close(its_input)
        os.close(its_output)

    def wait() -> bytes:
        with open(our_output, "rb") as pipe:
            output = pipe.read()
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return output if code in (0, 1) else thorough()

    return wait


def ask(top: str, *words: str, feed: str = "") -> str:
    return os.fsdecode(start(top, *words, feed=os.fsencode(feed))())


def names(top: str, root: str, *words: str) -> list[str]:
    """The records of a command that lists paths, for those under `root`."""
    within = files.relative(root, top) if files.inside(root, top) else "."
    spec = [] if within == "." else [f":(literal){within}"]
    return ask(top, words[0], "-z", *words[1:], "--", *spec).split("\0")[:-1]


class Status:
    """HEAD, and what differs from it. Paths are relative to `top`."""

    def __init__(self, top: str, root: str) -> None:
        self.head = ""
        self.tracked: list[str] = []
        self.untracked: list[str] = []
        self.unmerged: list[str] = []
        self.nested: list[str] = []  # Checkouts inside this one.
        words = "status --porcelain=v2 --branch --no-ahead-behind --no-renames"
        words += " --untracked-files=all --ignore-submodules=all"
        for record in names(top, root, *words.split()):
            if record[0] == "?":
                kind = self.nested if record[-1] == "/" else self.untracked
                kind.append(record[2:])
            elif record[0] == "1":
                self.tracked.append(record.split(" ", 8)[8])
            elif record[0] == "u":
                self.unmerged.append(record.split(" ", 10)[10])
            elif record.startswith("# branch.oid ") and "(" not in record:
                self.head = record.split()[2]
        self.tracked += self.unmerged
        if os.path.exists(os.path.join(top, ".gitmodules")):
            words = r"config -z -f .gitmodules --get-regexp \.path$"
            for record in ask(top, *words.split()).split("\0")[:-1]:
                self.nested.append(record.partition("\n")[2])


def differences(top: str, root: str, *words: str) -> dict[str, list[str]]:
    """Each file's old and new blob, from `diff --cached` or `diff-tree`."""
    flags = "-r", "--raw", "--no-renames", "--no-abbrev"
    records = names(top, root, words[0], *flags, *words[1:])
    pairs = zip(records[::2], records[1::2])
    return {path: record.split()[2:4] for record, path in pairs}


def between(top: str, root: str, old: str, new: str) -> dict[str, list[str]]:
    """What differs between two commits. An empty `old` is no commit."""
    old = old or ask(top, "hash-object", "-t", "tree", "--stdin").strip()
    return differences(top, root, "diff-tree", old, new)


def merge_base(top: str, one: str, other: str) -> str:
    return ask(top, "merge-base", one, other).strip() if one else ""


def describe(top: str, objects: Iterable[str]) -> list[list[str]]:
    """For each name: its id, type and size, or something else if missing."""
    feed = "".join([name.replace("\n", "\\n") + "\n" for name in objects])
    output = ask(top, "cat-file", "--batch-check", feed=feed) if feed else ""
    return [line.rsplit(" ", 2) for line in output.split("\n")[:-1]]


def commits(top: str, revisions: Iterable[str]) -> list[str]:
    """The commits that these words name, if they name any."""
    found = describe(top, [f"{word}^{{commit}}" for word in revisions])
    return list(dict.fromkeys(x[0] for x in found if x[1:2] == ["commit"]))


def blobs(top: str, objects: list[str]) -> list[bytes | None]:
    """Contents by id or `commit:path`: empty if absent, None if too large."""
    found = [x if x[1:2] == ["blob"] else [] for x in describe(top, objects)]
    sizes, total = {}, 0
    for size, oid in sorted({(int(x[2]), x[0]) for x in found if x}):
        if size <= files.MAX_BYTES and total + size <= MAX_TOTAL:
            sizes[oid], total = size, total + size
    feed = "".join([oid + "\n" for oid in sizes]).encode()
    output = start(top, "cat-file", "--batch", feed=feed)() if feed else b""
    contents, end = {}, 0
    for oid, size in sizes.items():
        begin = output.index(b"\n", end) + 1
        end = begin + size
        contents[oid], end = output[begin:end], end + 1
    return [contents.get(x[0]) if x else b"" for x in found]


def ignored(top: str, paths: list[str]) -> set[str]:
    """The untracked paths that ignore rules cover."""
    real = files.direct([files.join(top, path) for path in paths])
    paths = [path for path in paths if files.join(top, path) in real]
    # The index is slow to load, and only matters once a rule has matched.
    for flags in (["--no-index"], []):
        feed = "".join([f"./{path}\0" for path in paths])
        words = "check-ignore", "-z", "--stdin", *flags
        found = ask(top, *words, feed=feed).split("\0")[:-1] if paths else []
        paths = [path.removeprefix("./") for path in found]
    return set(paths)


def committing() -> bool:
    """Has git run us, as a hook of a commit?"""
    return "GIT_INDEX_FILE" in os.environ


def pending(top: str) -> list[str]:
    """What an unfinished merge, rebase, pick or revert is bringing in."""
    found = []
    for name in ("MERGE", "REBASE", "CHERRY_PICK", "REVERT"):
        heads = files.text(files.git_path(top, f"{name}_HEAD")).split()
        found += [head + "^" * (name == "REVERT") for head in heads]
    squashed = files.text(files.git_path(top, "SQUASH_MSG")).split("\ncommit ")
    found += [part.split()[0] for part in squashed[1:2]]
    return commits(top, found)


def reflog(
    path: str,
    offset: int = 0,
    since: int = 0,
) -> list[tuple[str, str, str]]:
    """The old commit, new commit and action of each move after a bookmark,
    and not before a time.
    """
    if files.signature(path)[2] <= offset:
        return []
    with open(path, "rb") as file:
        file.seek(offset)
        lines = os.fsdecode(file.read()).split("\n")[:-1]
    moves = []
    for line in lines:
        fields, _, action = line.partition("\t")
        words = fields.split(" ")
        if words[4:] and words[-2].isdigit():
            old = words[0] if words[0].strip("0") else ""
            moves += [(old, words[1], action)] * (int(words[-2]) >= since)
    return moves
