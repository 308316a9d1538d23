"""Merging our handlers into settings.json, as text."""

import json
import random

import pytest
from install_support import SETTINGS, only_inserted, shipped

from installer import settings
from stop_hook import Problem

SHIPPED = shipped(SETTINGS)
BASE = settings.shipped_digests(SHIPPED)
THEIRS = {"hooks": [{"type": "command", "command": "make lint # ]}"}]}

LAYOUTS = [
    "",
    "\n",
    "{}",
    '{"model":"opus"}',
    '{\n\t"hooks": {}\n}\n',
    '{\r\n  "env": {"A": "é😀"},\r\n  "hooks": {\r\n    "Stop": []\r\n  }\r\n}',
    '{"hooks": {"Stop": [%s]}, "n": 1.50e3}\n' % json.dumps(THEIRS),  # noqa: UP031
    json.dumps({"hooks": {"Stop": [THEIRS], "Other": 5}, "z": None}, indent=4),
    '{"hooks": {"Stop": [1, {"hooks": null}, {"hooks": ["x"]}]}}',
    '{"hooks": {"Stop": [5]}, "hooks": {}}',
    '{"\\u0068ooks": {"Stop": [5], "Stop": []}}',
]


def check_round_trip(text):
    merged = settings.merge(text, SHIPPED, {})
    assert only_inserted(text, merged)
    assert {h.event: h.fields for h in settings.ours(merged)} == {
        h.event: h.fields for h in settings.handlers(SHIPPED)
    }
    assert settings.merge(merged, SHIPPED, BASE) == merged
    if "\r\n" in text:
        assert "\n" not in merged.replace("\r\n", "")
    restored = settings.remove(merged, settings.found(text))
    assert "".join(restored.split()) == "".join(text.split())
    return restored


@pytest.mark.parametrize("text", LAYOUTS)
def test_uninstall_restores_every_byte(text):
    assert check_round_trip(text) == text


def random_value(rng, depth=0):
    kind = rng.randrange(3 if depth < 3 else 1)
    if kind == 0:
        return rng.choice(
            [None, True, -1.5, 7, "", '"}],:', "\\", "é\u2028😀", "hooks"]
        )
    items = [random_value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return items if kind == 1 else dict(zip(["hooks", "a,b", "Stop"], items))


def random_settings(rng):
    data = {key: random_value(rng) for key in rng.sample("abc", rng.randrange(3))}
    if rng.random() < 0.7:
        events = rng.sample([*BASE, "Notification"], rng.randrange(4))
        data["hooks"] = {event: [THEIRS] * rng.randrange(3) for event in events}
    data = dict(rng.sample(list(data.items()), len(data)))
    text = json.dumps(
        data,
        indent=rng.choice([None, 0, 1, 2, 4, "\t"]),
        separators=rng.choice(
            [(",", ":"), (", ", ": "), (" ,", " : "), ("\n,", ":\n")]
        ),
        ensure_ascii=rng.random() < 0.5,
    )
    text = text.replace("[]", rng.choice(["[]", "[ ]", "[\n]"]))
    text = text.replace("{}", rng.choice(["{}", "{ }", "{\n\n  }"]))
    text = rng.choice(["", " ", "\n"]) + text + rng.choice(["", "\n", "\n\n"])
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def test_generated_layouts_lose_nothing():
    for seed in range(200):
        check_round_trip(random_settings(random.Random(seed)))


def test_new_handlers_follow_the_files_indentation():
    data = {"model": "opus", "hooks": {"Stop": [THEIRS]}}
    merged = settings.merge(json.dumps(data, indent="\t"), SHIPPED, {})
    assert merged == json.dumps(json.loads(merged), indent="\t")


def version(**events):
    hooks = {}
    for event, fields in events.items():
        group = {"matcher": fields.pop("matcher")} if "matcher" in fields else {}
        handler = {"command": "old .claude/hooks/mistakes.py hook", **fields}
        hooks[event] = [{**group, "hooks": [handler]}]
    return json.dumps({"hooks": hooks}, indent=2)


NEW = "new .claude/hooks/mistakes.py hook"
LAUNCHER = "uv run .claude/hooks/mistakes.py hook"


@pytest.mark.parametrize(
    ("old", "users", "new", "expected"),
    [
        ({}, {}, {"command": NEW}, {"command": NEW}),
        ({}, {"command": LAUNCHER}, {"command": NEW}, {"command": LAUNCHER}),
        (
            {"timeout": 60},
            {"timeout": 5},
            {"command": NEW, "timeout": 90},
            {"command": NEW, "timeout": 5},
        ),
        ({"timeout": 60}, {}, {"timeout": 90}, {}),
        ({"timeout": 60}, {"timeout": 60}, {}, {}),
        ({}, {"mine": 1}, {"timeout": 90}, {"mine": 1, "timeout": 90}),
        ({"matcher": "A"}, {"matcher": "A"}, {"matcher": "B"}, {"matcher": "B"}),
        ({"matcher": "A"}, {"matcher": "C"}, {"matcher": "B"}, {"matcher": "C"}),
    ],
)
def test_upgrade_changes_only_fields_the_user_left_alone(old, users, new, expected):
    base = settings.shipped_digests(version(Stop=old))
    assert settings.merge(version(Stop=users), version(Stop=new), base) == version(
        Stop=expected
    )


def test_upgrade_adds_and_drops_events():
    old, new = version(Stop={}, Gone={}), version(Stop={}, Added={})
    assert settings.merge(old, new, settings.shipped_digests(old)) == new


def test_a_handler_in_exec_form_is_recognised():
    handler = {"command": "python3", "args": [".claude/hooks/mistakes.py", "hook"]}
    text = json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}})
    assert settings.merge(text, version(Stop={}), {}) == text


def test_a_handler_that_joined_our_group_stays_with_its_matcher():
    old = version(Stop={"matcher": "A"})
    data = json.loads(old)
    data["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    base = settings.shipped_digests(old)
    merged = settings.merge(json.dumps(data), version(Stop={"matcher": "B"}), base)
    left = json.loads(settings.remove(merged, []))
    assert left == {"hooks": {"Stop": [{"matcher": "A", **THEIRS}]}}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{\n  // note\n  "a": 1\n}', 2),
        ('{\n  "a": NaN\n}', 2),
        ("[]", 1),
        ('{\n  "hooks": []\n}', 2),
        ('{\n  "hooks": {\n    "Stop": "make"\n  }\n}', 3),
    ],
)
def test_invalid_settings_are_refused_with_their_line(text, line):
    with pytest.raises(Problem, match=f"^{SETTINGS}:{line}: "):
        settings.merge(text, SHIPPED, {})


@pytest.mark.parametrize("shared", [True, False])
def test_edits_are_seen_to_end_even_if_the_old_matcher_must_stay(shared):
    old = json.loads(SHIPPED)
    group = old["hooks"]["PostToolUse"][0]
    group["matcher"] = "^(Bash|PowerShell)$"
    base = settings.shipped_digests(json.dumps(old))
    if shared:
        group["hooks"] += THEIRS["hooks"]
    else:
        group["matcher"] = "Bash"
    merged = settings.merge(json.dumps(old), SHIPPED, base)
    kept, added = json.loads(merged)["hooks"]["PostToolUse"]
    assert kept == group
    assert "|Edit|" in added["matcher"]
    assert "Bash" not in added["matcher"]
    assert settings.merge(merged, SHIPPED, BASE) == merged
