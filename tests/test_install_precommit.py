"""Merging our hook into .pre-commit-config.yaml, as text."""

import random

import pytest
import yaml
from install_support import CONFIG, only_inserted, shipped

from installer import manifest, precommit
from stop_hook.errors import Problem
from support import BIN, run

SHIPPED = shipped(CONFIG)
REPO = "- repo: meta\n  hooks:\n  - id: identity\n"
SCRIPT = "- repo: local\n  hooks:\n  - id: a\n    name: a\n    language: fail\n"

VALID = [
    "repos:\n" + REPO,
    "repos:\n" + REPO.rstrip(),
    "---\nrepos:\n" + REPO + "\n...\n",
    "repos:\n" + REPO + "    # args: [-v]\n\n# About ci.\nci:\n  skip: []\n",
    "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\t# é😀\n",
    ("repos:\n" + REPO).replace("\n", "\r\n"),
    "repos: []\n",
    "repos: [ # none yet\n  ]\n",
    "{repos: [{repo: meta, hooks: [{id: identity}]},]}",
    "repos:\n- &meta\n  repo: meta\n  hooks: [{id: identity}]\n- *meta\n",
    "repos:\n" + SCRIPT + "    entry: |\n      no final newline",
    "repos:\n" + SCRIPT + "    entry: |+\n      kept\n\n\nfail_fast: true\n",
    "default_stages: [push]\nrepos:\n" + REPO,
]
INCOMPLETE = ["", "# Nothing yet.", "---\n...\n", "repos:\n", "fail_fast: true\n", REPO]


def check_round_trip(text):
    merged = precommit.merge(text, SHIPPED, None)
    assert only_inserted(text, merged)
    wanted = precommit.wanted_hook(text, SHIPPED)
    assert precommit.our_hook(merged) == wanted
    assert precommit.merge(merged, SHIPPED, manifest.digests(wanted)) == merged
    if "\r\n" in text:
        assert "\n" not in merged.replace("\r\n", "")
    return precommit.remove(merged, precommit.found(text))


@pytest.mark.parametrize("text", VALID + INCOMPLETE)
def test_uninstall_restores_every_byte(text):
    assert check_round_trip(text) == text


def test_pre_commit_accepts_the_results(tmp_path):
    files = []
    for number, text in enumerate(VALID + INCOMPLETE[:-1]):
        files.append(tmp_path / f"{number}.yaml")
        files[-1].write_bytes(precommit.merge(text, SHIPPED, None).encode())
    assert run(BIN / "pre-commit", "validate-config", *files).returncode == 0


def random_config(rng):
    def hook():
        values = ["a", "é😀 # - x", "two\nlines\n", "- id: b\n\n", ["-x"], [], None]
        return {"id": "a", **{k: rng.choice(values) for k in "xy"[: rng.randrange(3)]}}

    repos = [
        {"repo": "local", "hooks": [hook() for _ in range(rng.randrange(3))]}
        for _ in range(rng.randrange(4))
    ]
    repos += repos[: rng.randrange(2)]  # Dumped as an alias.
    keys = [("repos", repos), ("ci", {"skip": ["a"]}), ("exclude", "a\nb\n")]
    keys = keys[: rng.randint(1, 3)]
    data = dict(rng.sample(keys, len(keys))) if rng.random() < 0.9 else repos

    class Dumper(yaml.SafeDumper):
        def increase_indent(self, flow=False, indentless=False):
            return super().increase_indent(flow, indentless and flush)

        def represent_scalar(self, tag, value, style=None):
            style = rng.choice("|>'\"") if "\n" in value else style
            return super().represent_scalar(tag, value, style)

    flush = rng.random() < 0.5
    text = yaml.dump(
        data,
        Dumper=Dumper,
        indent=rng.choice([2, 3, 4]),
        width=rng.choice([20, 80]),
        default_flow_style=rng.choice([False, False, None, True]),
        explicit_start=rng.random() < 0.2,
        explicit_end=rng.random() < 0.2,
        allow_unicode=True,
        sort_keys=False,
    )
    for _ in range(rng.randrange(5)):
        lines = text.split("\n")
        extra = rng.choice(["\n", " # - x", "\n# repos:", "\n      # - id: é"])
        lines[rng.randrange(len(lines))] += extra
        if precommit.parses_to("\n".join(lines), data):
            text = "\n".join(lines)
    text = text.removesuffix(rng.choice(["", "\n"]))
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def check_generated(seed):
    text = random_config(random.Random(seed))
    assert check_round_trip(text) == text
    check_upgrade(text)


def test_generated_layouts_lose_nothing():
    for seed in range(150):
        check_generated(seed)


OLD = """\
repos:
  - repo: local
    hooks:
      - id: mistakes
        name: old name
        entry: >-
          python3
          .claude/hooks/mistakes.py check
        dropped: true
        language: python
"""


def check_upgrade(text):
    installed = precommit.merge(text, OLD, None).replace("old name", "my name")
    base = manifest.digests(precommit.wanted_hook(text, OLD))
    upgraded = precommit.merge(installed, SHIPPED, base)
    wanted = precommit.wanted_hook(text, SHIPPED)
    assert precommit.our_hook(upgraded) == {**wanted, "name": "my name"}
    assert precommit.remove(upgraded, precommit.found(text)) == text


@pytest.mark.parametrize("text", VALID)
def test_upgrade_changes_only_fields_the_user_left_alone(text):
    check_upgrade(text)


def test_a_new_file_is_the_shipped_one_and_goes_at_uninstall():
    assert precommit.merge("", SHIPPED, None) == SHIPPED
    assert precommit.remove(SHIPPED, []) is None


def test_what_the_user_added_to_our_file_survives_uninstall():
    with_hook = precommit.remove(SHIPPED + "      - id: theirs\n", [])
    assert with_hook == "repos:\n  - repo: local\n    hooks:\n      - id: theirs\n"
    with_key = precommit.remove(SHIPPED + "fail_fast: true\n", [])
    assert with_key == "repos: []\nfail_fast: true\n"


def test_the_hook_follows_the_files_indentation():
    merged = precommit.merge(VALID[4], SHIPPED, None)
    assert "\n-   repo: local\n    hooks:\n    -   id: mistakes\n" in merged


@pytest.mark.parametrize(
    ("default", "stages"),
    [
        ("[pre-commit, pre-push]", None),
        ("[commit]", None),
        ("[pre-push]", ["pre-commit"]),
        ("[push]", ["commit"]),
    ],
)
def test_stages_are_named_only_to_override_a_default(default, stages):
    merged = precommit.merge(f"default_stages: {default}\nrepos: []\n", SHIPPED, None)
    assert precommit.our_hook(merged).get("stages") == stages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repos:\n- a\n b: [\n", ":3: not valid YAML"),
        ("repos: []\n---\nrepos: []\n", ":2: not valid YAML"),
        ("a: 1\nrepos: none\n", ":2: expected a list"),
        ("just words\n", ":1: expected a list"),
        ("a: \0\n", ": not valid YAML"),
        ("all: &all []\nrepos: *all\n", ": its layout .* Add this"),
        ("repos: null\n", ": its layout .* Add this"),
    ],
)
def test_what_cannot_be_merged_is_refused(text, message):
    with pytest.raises(Problem, match=f"^{CONFIG}{message}"):
        precommit.merge(text, SHIPPED, None)


def test_the_text_to_add_by_hand_is_one_line_that_holds_our_hook():
    with pytest.raises(Problem) as refusal:
        precommit.merge("repos: null\n", SHIPPED, None)
    (line,) = str(refusal.value).split("again: ")[1].splitlines()
    assert precommit.our_hook(f"repos:\n- {line}\n") == precommit.our_hook(SHIPPED)
