"""Short ways to run scan/ on text, with no repo and no list file."""

from stop_hook.rules.model import Entry
from stop_hook.scan import changes, search
from stop_hook.scan.model import FileChange


def entry(pattern, key="forbid", where="code", files=None):
    keys = {key: [pattern], "in": [where]}
    if files:
        keys["files"] = files
    return Entry("rule", "Rule.", "Rule.", "Rule.", "list.md", 1, 1, "", keys, {})


def change(path, before, now, *incoming):
    def encoded(text):
        return text.encode() if isinstance(text, str) else text

    return FileChange(
        path, path, encoded(before), encoded(now), tuple(map(encoded, incoming))
    )


def compare(*files):
    """Each file is (path, before, now, *incoming)."""
    return changes.compare([change(*file) for file in files])


def changed(*files):
    return [file.shown for file in compare(*files).files]


def hits(rule, *files):
    key = next(iter(rule.keys))
    found = search.find([rule], compare(*files), key)
    assert not found.runaways
    return found.hits


def places(rule, *files):
    return [f"{hit.path}:{hit.line}" for hit in hits(rule, *files)]
