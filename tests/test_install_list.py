"""Seeding and upgrading the list."""

import random

import pytest
from install_support import LIST, only_inserted, shipped

from installer import lists, starters
from stop_hook.rules import parser
from support import TEMPLATE

FRAME = shipped(LIST)


def entry(name, edition=1):
    return f"- Rule {name}, edition {edition}.\n  - id: `{name}`\n"


def starter(title, glob, *entries):
    return f"## {title}\n\n- files: `{glob}`\n" + "".join(entries)


OLD = {
    "a": starter("Alpha", "*.a", entry("a1"), entry("a2"), entry("a3"), entry("a4")),
    "b": starter("Beta", "*.b", entry("b1"), entry("b2")),
}
NEW = {
    "a": starter(
        "Alpha", "*.a", entry("a1", 2), entry("a2", 2), entry("a3"), entry("a5")
    ),
    "b": starter("Beta", "*.bb", entry("b1", 2), entry("b2")),
    "c": starter("Gamma", "*.c", entry("c1"), entry("c2")),
}


def merge(text, sets, base=None, includes=()):
    return lists.merge(text, FRAME, sets, base or {}, list(includes))


def read(text):
    """Each entry's title and scope, apart from what the whole list excludes."""
    listing = parser.parse(text, LIST)
    return {
        entry.title: [x for x in entry.get("files") if x not in listing.excluded]
        for entry in listing.entries
    }


SEEDED = merge("", OLD)


def upgrade(text, sets=NEW):
    return merge(text, sets, SEEDED.starters)


def test_a_new_list_is_the_frame_around_every_real_set():
    sets = {name: s.text for name, s in starters.load(TEMPLATE / "starters").items()}
    merged = merge("", sets)
    top, heading, rest = FRAME.rpartition("## ")
    expected = top + "\n".join(sets.values()) + "\n" + heading + rest
    assert merged.text.split() == expected.split()
    assert merge(merged.text, {}, merged.starters).text == FRAME


def test_an_untouched_list_becomes_a_fresh_one():
    merged = upgrade(SEEDED.text)
    assert merged.text == merge("", NEW).text
    assert (merged.added, merged.updated, merged.removed) == (3, 3, 1)


@pytest.mark.parametrize(
    "addition", ["  - files: `src/`\n", "  <!-- why -->\n", "\n  ```\n  x\n  ```\n"]
)
def test_an_edited_entry_stays(addition):
    edited = entry("a4") + addition
    assert edited in upgrade(SEEDED.text.replace(entry("a4"), edited)).text


def test_a_deleted_entry_stays_deleted_through_two_upgrades():
    first = upgrade(SEEDED.text.replace(entry("a1"), ""))
    assert "a1" not in merge(first.text, NEW, first.starters).text


def test_new_entries_join_a_renamed_and_rescoped_section():
    text = SEEDED.text.replace("## Alpha", "## Mine").replace("*.a", "src/*.a")
    merged = upgrade(text).text
    assert "Alpha" not in merged
    assert read(merged)["Rule a5, edition 1."] == ["src/*.a"]


def test_a_scope_that_the_users_entry_shares_is_not_changed():
    merged = upgrade(SEEDED.text.replace(entry("b2"), entry("b2") + "- Mine.\n"))
    assert read(merged.text)["Mine."] == read(merged.text)["Rule b1, edition 2."]
    assert read(merged.text)["Mine."] == ["*.b"]
    assert merged.held_back
    assert not merge(merged.text, NEW, merged.starters).held_back


def test_dropping_a_set_removes_only_untouched_entries():
    text = SEEDED.text.replace("Rule a1", "My a1").replace(entry("a2"), "") + entry(
        "a2"
    )
    dropped = upgrade(text, {})
    assert read(dropped.text) == {
        "My a1, edition 1.": ["*.a"],
        "Rule a2, edition 1.": [],
    }
    again = merge(dropped.text, OLD, dropped.starters).text
    assert again.count("## Alpha") == again.count("`a1`") == again.count("`a3`") == 1


def test_a_set_may_lose_all_its_entries():
    for emptied in ("", starter("Beta", "*.b")):
        merged = upgrade(SEEDED.text, {**OLD, "b": emptied})
        assert merged.text == merge("", {"a": OLD["a"]}).text
        assert "b" in merged.starters and not merged.held_back


# A list as version 1.0.0 laid it out, with the digests that it recorded.
FIRST = "# Mistakes\n\n## Alpha\n- files: `*.a`\n\n{}\n## This project\n".format(
    entry("a1") + entry("a2") + entry("a3") + entry("a4")
)
FIRST_RECORD = {
    "a": {
        "##": "2cb540d4",
        "a1": "819035f5",
        "a2": "e599d870",
        "a3": "faea62e2",
        "a4": "e40e0fd5",
    }
}


def test_an_upgrade_from_the_first_version_renews_all_that_is_untouched():
    merged = merge(FIRST, {"a": NEW["a"]}, FIRST_RECORD)
    fresh = merge("", {"a": NEW["a"]}).text
    assert merged.text == "# Mistakes\n\n" + fresh[fresh.index("- files: `!") :]


def test_a_formatted_starter_of_the_first_version_is_still_untouched():
    text = FIRST.replace("- ", "* ").replace(", ed", ",\n  ed").replace("\n", "\n\n")
    merged = merge(text.replace("Rule a2", "My a2"), {"a": NEW["a"]}, FIRST_RECORD)
    assert (merged.added, merged.updated, merged.removed) == (1, 1, 1)
    assert "My a2" in merged.text


def test_the_exclusions_are_added_once():
    first = merge(FIRST + "- Mine.\n", NEW, FIRST_RECORD)
    assert "!vendor/" in parser.parse(first.text, LIST).entries[-1].get("files")
    text = first.text.replace(" `!vendor/`", "")
    assert merge(text, NEW, first.starters).text == text


def test_an_entry_can_move_between_sets():
    sets = {"a": OLD["a"].replace(entry("a1"), ""), "b": OLD["b"] + entry("a1")}
    assert read(upgrade(SEEDED.text, sets).text)["Rule a1, edition 1."] == ["*.b"]


def test_a_section_of_the_users_with_a_starters_title_is_not_used():
    merged = merge("# Mistakes\n\n## Alpha\n\n- Mine.\n", OLD).text
    assert read(merged)["Mine."] == []
    assert read(merged)["Rule a1, edition 1."] == ["*.a"]


THEIR_LISTS = [
    "- Never round twice.\n- Check the currency.",
    "Never round twice.\r\nCheck the currency.\r\n",
    "# Lessons\n\n## 2024-01-02 Rounding\n**Mistake:** twice.\n**Fix:** once.\n",
    "# Rounded a price twice\n\nRound once.\n\n# Mixed up two currencies\n\nConvert.\n",
    "# Mistakes\n\n| Mistake | Fix |\n|---|---|\n| Rounded twice | Round once |\n",
    "# Mistakes\n\n## Money\n- Never round twice.\n\n```\nnever closed\n",
    "---\ntitle: Mistakes\n---\n- Never round twice.\n",
]


@pytest.mark.parametrize("text", THEIR_LISTS)
def test_an_existing_list_keeps_every_line_and_entry(text):
    merged = merge(text, OLD, includes=["MISTAKES.md"])
    assert only_inserted(text.splitlines(), merged.text.splitlines())
    assert read(text) and read(merged.text) == {**read(text), **read(SEEDED.text)}
    assert parser.parse(merged.text, LIST).includes[0][0] == "MISTAKES.md"
    assert not merged.held_back
    assert merge(merged.text, OLD, merged.starters).text == merged.text


def test_a_line_added_to_an_adopted_list_is_outside_the_starters():
    assert read(merge("- First.\n", OLD).text + "- Later.\n")["Later."] == []


def test_what_cannot_be_added_is_tried_again():
    merged = merge("<!-- never closed\n", OLD)
    assert merged.held_back and merged.text == "<!-- never closed\n"
    assert merge("", OLD, merged.starters).text == SEEDED.text
    assert "a1" in merge("<!-- closed -->\n", OLD, merged.starters).text


def check_random_edits(seed):
    rng = random.Random(seed)
    text, kept, deleted = SEEDED.text, [], []
    for number, name in enumerate(rng.sample(["a1", "a2", "a3", "a4", "b1", "b2"], 4)):
        old, mine = entry(name), f"- Mine {number}.\n"
        new = rng.choice(
            [
                "",
                old.replace("Rule", "Reworded"),
                old + f"  - watch: `w{number}`\n",
                old + mine,
                mine + old,
                old + f"\n<!-- note {number} -->\n\n",
                old + f"\n## Topic {number}\n\n{mine}",
                old + f"\n### Topic {number}\n\n{mine}",
            ]
        )
        text = text.replace(old, new)
        deleted += [name] * (not new)
        kept += [new if "watch" in new or "Rew" in new else new.replace(old, "")]
    text += rng.choice(["", "- Last.\n", "- Last."])
    ending = rng.choice(["\n", "\r\n"])
    sets = {name: NEW[name] for name in NEW if rng.random() < 0.7}
    record = SEEDED.starters if rng.random() < 0.8 else lists.recognise(text, sets)
    merged = merge(text.replace("\n", ending), sets, record)
    result = merged.text.replace(ending, "\n")

    assert merged.text == result.replace("\n", ending)
    assert all(part.strip() in result for part in kept)
    own = {title: scope for title, scope in read(text).items() if "Rule" not in title}
    assert [x for x in read(result).items() if x[0] in own] == list(own.items())
    assert not parser.parse(result, LIST).problems
    if record is SEEDED.starters:
        assert not any(f"`{name}`" in result for name in deleted)
        assert ("`a5`" in result) == ("a" in sets)
        assert (
            "a" not in sets
            or entry("a1") + "  -" in result
            or entry("a1") not in result
        )
    assert merge(merged.text, sets, merged.starters).text == merged.text


def test_random_edits_between_two_versions_lose_nothing():
    for seed in range(200):
        check_random_edits(seed)
