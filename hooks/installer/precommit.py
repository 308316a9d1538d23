"""Our hook in .pre-commit-config.yaml.

YAML has more layouts than any editor foresees, so an edit counts only if the result
parses to exactly the data that was meant.
"""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from installer import yamltext
from installer.manifest import Digests, field_updates
from installer.spans import Span, column, insert_lines, line_start, splice
from stop_hook.commands.commits import YAML
from stop_hook.errors import Problem

PATH = YAML
REDO = "Delete the hook `mistakes` and run this again."


@contextlib.contextmanager
def named(path: str) -> Iterator[None]:
    """Have the problems raised inside name this file, and not the usual one."""
    try:
        yield
    except Problem as problem:
        raise Problem(str(problem).replace(PATH, path, 1)) from None


def load(text: str) -> Any:
    try:
        data = yamltext.load(text)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{PATH}:{mark.line + 1}" if mark else PATH
        why = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise Problem(
            f"{place}: not valid YAML: {why}. Fix it and run this again."
        ) from None
    if not isinstance(repos_of(data), list):
        root = yamltext.scan(text)
        line = text.count("\n", 0, (root.get("repos") or root).head) + 1
        raise Problem(f"{PATH}:{line}: expected a list of `repos`. Fix it first.")
    return data


def repos_of(data: Any) -> Any:
    """Old configs are the list itself."""
    repos = data.get("repos") if isinstance(data, dict) else data
    return [] if repos is None else repos


def with_repos(data: Any, repos: list[Any] | None) -> Any:
    return repos if isinstance(data, list) else {**(data or {}), "repos": repos}


def repos_span(text: str) -> Span:
    root = yamltext.scan(text)
    return root.get("repos") or root


def locate(data: Any) -> tuple[int, int] | None:
    """The indexes of our hook's repo, and of the hook in it."""
    for i, repo in enumerate(repos_of(data)):
        hooks = repo.get("hooks") if isinstance(repo, dict) else None
        for j, hook in enumerate(hooks if isinstance(hooks, list) else []):
            named = isinstance(hook, dict) and hook.get("id") == "mistakes"
            if named and re.search(r"mistakes\.(py|run)", str(hook.get("entry"))):
                return i, j
    return None


def our_hook(text: str) -> dict[str, Any] | None:
    data = load(text)
    place = locate(data)
    return repos_of(data)[place[0]]["hooks"][place[1]] if place else None


def wanted_hook(text: str, shipped: str) -> dict[str, Any]:
    """The shipped hook, with `stages` if the config's default leaves commits out.

    It names no stage otherwise, because no name suits every pre-commit: versions
    before 3.2 reject `pre-commit`, and version 4 warns of `commit`.
    """
    hook, data = our_hook(shipped) or {}, load(text)
    stages = data.get("default_stages") if isinstance(data, dict) else None
    if isinstance(stages, list) and not ("commit" in stages or "pre-commit" in stages):
        old_names = "push" in stages or "merge-commit" in stages
        hook["stages"] = ["commit" if old_names else "pre-commit"]
    return hook


def found(text: str) -> list[str]:
    """The empty things that uninstall must put back, not tidy away."""
    data = load(text)
    if repos_of(data):
        return []
    return ["repos" if data == [] or "repos" in (data or {}) else "file"]


def confirmed(edits: Iterable[str], meant: list[Any], failure: str = REDO) -> str:
    """The first edit that parses to one of the results that were meant."""
    try:
        for edit in edits:
            if any(parses_to(edit, data) for data in meant):
                return edit
    except (LookupError, ValueError):  # An alias stands where the text was expected.
        pass
    raise Problem(f"{PATH}: its layout cannot be edited safely. {failure}")


def parses_to(text: str, meant: Any) -> bool:
    try:
        return bool(yamltext.load(text) == meant)
    except yaml.YAMLError:
        return False


def merge(text: str, shipped: str, base: Digests | None) -> str:
    """Add our hook, or update those of its fields that the user has not changed."""
    wanted, current = wanted_hook(text, shipped), our_hook(text)
    if current is None:
        data = load(text)
        repo = {"repo": "local", "hooks": [wanted]}
        orders = ([*repos_of(data), repo], [repo, *repos_of(data)])
        meant = [with_repos(data, repos) for repos in orders]
        advice = f"Add this to `repos` and run this again: {yamltext.flow(repo)}"
        return confirmed(insertions(text, shipped, repo), meant, advice)
    for key, value in field_updates(current, base, wanted).items():
        text = put(text, shipped, key, value)
    return text


def insertions(text: str, shipped: str, repo: dict[str, Any]) -> Iterator[str]:
    data, root = load(text), yamltext.scan(text)
    if not isinstance(data, list) and not root.get("repos"):
        end = re.search(r"(?m)^\.\.\.(?!\S)", text)
        depth = column(text, root.children[0].head) if root.children else 0
        line = " " * depth + "repos:\n"
        text = insert_lines(text, end.start() if end else len(text), line)
        if not parses_to(text, with_repos(data, None)):
            return
    repos = repos_span(text)
    if repos.bracketed:
        yield yamltext.append_bracketed(text, repos, yamltext.flow(repo))
    elif not repos.children:
        depth = column(text, repos.head) + 2
        block = repo_block(shipped, repo, depth, 2, 2)
        yield insert_lines(text, yamltext.after(text, repos, depth), block)
    else:
        first = yamltext.dash(text, repos, repos.children[0])
        depth = column(text, first)
        block = repo_block(shipped, repo, depth, *layout(text, repos, depth))
        yield insert_lines(text, yamltext.after(text, repos, depth), block)
        # A line after a final block scalar can change that scalar.
        yield insert_lines(text, line_start(text, first), block)


def layout(text: str, repos: Span, depth: int) -> tuple[int, int]:
    """How far keys stand from their dash, and `hooks` items from their key."""
    for repo in repos.children:
        hooks = repo.get("hooks")
        if hooks and hooks.children and not hooks.bracketed:
            keys = column(text, hooks.head)
            dash = yamltext.dash(text, hooks, hooks.children[0])
            return max(keys - depth, 2), column(text, dash) - keys
    return 2, depth


def repo_block(
    shipped: str, repo: dict[str, Any], depth: int, gap: int, nesting: int
) -> str:
    """Our repo as lines in the user's layout, with the shipped hook's own text."""
    hook, dash = repos_span(shipped).at(0, "hooks", 0), "-".ljust(gap)
    inner = depth + gap + nesting
    lines = [
        " " * depth + dash + "repo: local",
        " " * (depth + gap) + "hooks:",
        " " * inner
        + dash
        + yamltext.source(shipped, hook.start, hook.end, inner + gap),
    ]
    for key, value in repo["hooks"][0].items():
        if not hook.get(key):
            lines.append(" " * (inner + gap) + f"{key}: {yamltext.flow(value)}")
    return "\n".join(lines) + "\n"


def put(text: str, shipped: str, key: str, value: Any) -> str:
    """Set a field of our hook. None removes it."""
    meant = load(text)
    i, j = locate(meant) or (0, 0)
    fields = repos_of(meant)[i]["hooks"][j]
    fields[key] = value
    if value is None:
        del fields[key]

    def edits() -> Iterator[str]:
        hook = repos_span(text).at(i, "hooks", j)
        if value is None:
            yield yamltext.remove(text, hook, hook.at(key))
            return
        depth = column(text, hook.children[0].head)
        forms = [f"{key}: {json.dumps(value)}"]
        if own := repos_span(shipped).at(0, "hooks", 0).get(key):
            forms.insert(0, yamltext.source(shipped, own.head, own.end, depth))
        for pair in forms[-1:] if hook.bracketed else forms:
            if old := hook.get(key):
                yield splice(text, old.head, old.end, pair)
            elif hook.bracketed:
                yield yamltext.append_bracketed(text, hook, pair)
            else:
                index = yamltext.after(text, hook, depth)
                yield insert_lines(text, index, " " * depth + pair + "\n")

    return confirmed(edits(), [meant])


def remove(text: str, found: list[str]) -> str | None:
    """The config without our hook, or None if the file was all ours."""
    data = load(text)
    place = locate(data)
    if place is None:
        return text
    repos = repos_of(data)
    path: tuple[str | int, ...] = (place[0], "hooks", place[1])
    del repos[place[0]]["hooks"][place[1]]
    if not repos[place[0]]["hooks"]:
        del repos[place[0]]
        path = path[:1]
    parent = repos_span(text)
    if not repos and not parent.bracketed:
        data = {**data, "repos": None} if isinstance(data, dict) else None

    def edits() -> Iterator[str]:
        yield yamltext.remove(text, parent.at(*path[:-1]), parent.at(*path))

    text = confirmed(edits(), [data])
    if repos or "repos" in found or parent.bracketed:
        return remove(text, found)
    return without_repos(text, existed="file" in found)


def without_repos(text: str, existed: bool) -> str | None:
    """Take back the `repos:` that we wrote, now that nothing is under it."""
    root = yamltext.scan(text)
    repos = root.get("repos")
    if repos and len(root.children) > 1 and not existed:
        return splice(text, repos.end, repos.end, " []")  # pre-commit needs the key.
    rest = yamltext.remove(text, root, repos) if repos else text
    return rest if existed or rest.strip() else None
