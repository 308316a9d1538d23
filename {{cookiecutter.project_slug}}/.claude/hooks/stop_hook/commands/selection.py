"""What `check` looks at: the changes in a commit or on a branch, or whole files."""

from __future__ import annotations

import os
from collections import defaultdict

from .. import files, git
from ..errors import Problem
from ..git import Difference
from ..rules import loading
from ..scan.model import FileChange

# Where CI services name the branch that a pull request goes into.
TARGET_VARIABLES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
)
TRUNKS = ("main", "master", "trunk", "develop", "dev")


def checkout_of(project: str) -> str:
    top = files.top(project)
    if not top:
        raise Problem("this is not a git repository: try --all or FILE")
    return top


def in_project(project: str, top: str, path: str) -> str:
    """A path of git's, as the project knows it."""
    return files.relative(files.join(top, path), project)


def branch_point(top: str, ref: str, tip: str) -> str:
    """The commit at which `tip` left `ref`."""
    ends = []
    for name in (ref, tip):
        ends.append(git.commit_named(top, name))
        if not ends[-1]:
            raise Problem(f"{name} is not a commit here: fetch it first")
    base = git.merge_base(top, *ends)
    if not base:
        raise Problem(
            f"{ref} and {tip} share no history here. "
            "In a shallow clone, run `git fetch --unshallow`"
        )
    return base


def likely_base(project: str) -> str:
    """Where the current branch began, or an empty string if that is not known."""
    top = checkout_of(project)
    if not git.commit_named(top, "HEAD"):
        return ""
    for target in filter(None, map(os.environ.get, TARGET_VARIABLES)):
        if commit := git.commit_named(top, f"origin/{target}"):
            return git.merge_base(top, "HEAD", commit)
    current = git.ask(top, "branch", "--show-current").strip()
    names = [f"refs/remotes/origin/{name}" for name in ("HEAD", *TRUNKS)]
    names += [f"refs/heads/{name}" for name in TRUNKS if name != current]
    trunks = git.resolve(top, names)
    if not trunks:
        return ""
    # A guess may reach too far back. Code from before the list's last change is
    # old in any case, since an entry holds from then on.
    listed = git.ask(project, "rev-list", "-n1", "HEAD", "--", loading.MAIN).strip()
    return git.merge_base(top, "HEAD", *trunks, *git.resolve(top, [f"{listed}^"]))


def stored(project: str, top: str, differences: list[Difference]) -> list[FileChange]:
    """Changes of which git holds both sides."""
    readable = differences[: git.MAX_FILES]
    ids = [blob for change in readable for blob in (change.old, change.new)]
    return with_contents(project, top, differences, git.blobs(top, ids, fetch=True))


def with_contents(
    project: str,
    top: str,
    differences: list[Difference],
    contents: dict[str, bytes | None],
) -> list[FileChange]:
    """Many files may share one blob, so the limits are applied to the files too."""

    def size(change: Difference) -> int:
        content = contents.get(change.new)
        return git.MAX_TOTAL if content is None else len(content)

    changes = []
    room = git.MAX_TOTAL
    for count, change in enumerate(sorted(differences, key=size)):
        path = in_project(project, top, change.path)
        room -= size(change)
        fits = count < git.MAX_FILES and room >= 0
        now = contents.get(change.new) if fits else None
        changes.append(FileChange(path, path, contents.get(change.old), now))
    return changes


def staged(project: str) -> list[FileChange]:
    top = checkout_of(project)
    return with_merge(project, top, stored(project, top, git.staged(top, project)))


def between(project: str, start: str, end: str) -> list[FileChange]:
    top = checkout_of(project)
    base, tip = branch_point(top, start, end), git.commit_named(top, end)
    return stored(project, top, git.differences(top, project, base, tip))


def uncommitted(project: str, base: str = "") -> list[FileChange]:
    """The work tree against HEAD, or against an earlier commit."""
    top = checkout_of(project)
    status = git.status(top, project)
    committed = git.differences(top, project, base or status.head, status.head)
    old = status.in_head()
    # A clean file is read from git, as a sparse checkout may not have it.
    changes = stored(project, top, [x for x in committed if x.path not in old])
    old.update({x.path: x.old for x in committed if x.path in old})

    before = git.as_checked_out(top, old, fetch=True)
    dirty = {files.join(top, name): before[name] for name in old}
    now = files.read_many(list(dirty), git.MAX_FILES, git.MAX_TOTAL)
    for file, earlier in dirty.items():
        path = files.relative(file, project)
        changes.append(FileChange(path, path, earlier, now[file]))
    return with_merge(project, top, changes)


def with_merge(project: str, top: str, changes: list[FileChange]) -> list[FileChange]:
    """Add the versions that an unfinished merge, rebase or pick brings in."""
    by_path = {change.path: change for change in changes}
    for name, versions in pending_versions(top).items():
        path = in_project(project, top, name)
        if path in by_path:
            by_path[path] = by_path[path]._replace(incoming=versions)
        elif not files.stamp(files.join(top, name)).exists:
            # The file may have been renamed since it came.
            by_path[path] = FileChange(path, path, b"", b"", versions)
    return list(by_path.values())


def pending_versions(top: str) -> dict[str, tuple[bytes, ...]]:
    pending = git.pending(top)
    if not pending:
        return {}
    brought = git.with_renames(top, pending, git.commit_named(top, "HEAD"))
    contents = git.blobs(top, [change.new for change in brought], fetch=True)
    versions: dict[str, tuple[bytes, ...]] = defaultdict(tuple)
    for change in brought:
        for name in {change.path, change.old_path}:
            versions[name] += (contents[change.new] or b"",)
    return versions


def every_file(project: str, folder: str = "") -> list[str]:
    """The project's files that git does not ignore."""
    folder = folder or project
    if top := files.top(project):
        paths = git.unignored_files(top, folder)
        return paths if top == project else [in_project(project, top, x) for x in paths]
    walk = os.walk(folder)
    found = [os.path.join(at, name) for at, _, names in walk for name in names]
    return sorted(files.relative(path, project) for path in found)


def named(project: str, arguments: list[str]) -> list[str]:
    """The project's paths for the files and folders on a command line."""
    found = []
    for argument in arguments:
        path = files.real(argument)
        if not os.path.exists(path):
            raise Problem(f"{argument} does not exist")
        if not files.inside(path, project):
            raise Problem(f"{argument} is outside the project")
        if os.path.isdir(path):
            found += every_file(project, path)
        else:
            found.append(files.relative(path, project))
    return list(dict.fromkeys(found))
