"""What is worked out for each entry: its rule, its text, its age and its standing."""

import pytest

from stop_hook.rules import advice, loading, parser

STORY = "The total on the invoice was a cent too high for some customers in May. " * 3


def entries(text):
    return parser.parse(text, "list.md").entries


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("- Money is a Decimal. Convert early.", "Money is a Decimal. Convert early."),
        ("- 2026-03-01: Round once.", "Round once."),
        ("- Seed dice\n  - They flake.\n  - id: `x`", "Seed dice. They flake."),
        (
            f"## 2026-03-01 - Totals\n**Learning:** {STORY}\n**Action:** Round once.",
            "Round once. (Totals)",
        ),
        (
            f"## 2026-03-01 - Totals\n**Learning:** {STORY}**Action:** Round once.",
            "Round once. (Totals)",
        ),
        (
            f"Totals drift.\n\n**Why:** {STORY}\n\n**How to apply:** Round once.",
            "Round once. (Totals drift)",
        ),
        (
            "## [ERR-20260301-001] totals\n**Status**: done\n### Summary\nOff.\n"
            "### Suggested Fix\nRound once.",
            "Round once. (totals)",
        ),
        (
            "## Totals were off\n**Fix:** Done.\n**Rule:**\n- Round once\n- Test.",
            "Round once. Test. (Totals were off)",
        ),
        (
            "## Never round twice\n**Why:** Drift.\n**Fix:** Use `cents()`.",
            "Never round twice. Use `cents()`.",
        ),
        (f"- Totals drift. {STORY}Fix: round once.", "round once. (Totals drift)"),
        (
            f"- Totals drift. {STORY}When you add tax, round once, e.g. in `a. b`.",
            "When you add tax, round once, e.g. in `a. b`. (Totals drift)",
        ),
        (
            "| Date | Mistake | Instead |\n|-|-|-|\n|2026-03-01|Drift|Round once|",
            "Round once (Drift)",
        ),
        ("### 1. 合計\n- **原因**: 丸め\n- **教訓**: 一度だけ。", "一度だけ。 (合計)"),
    ],
)
def test_the_rule_leads_with_what_to_do(text, rule):
    assert [entry.rule for entry in entries(text)] == [rule]


def test_a_long_rule_ends_with_a_sentence():
    (entry,) = entries(f"- Round once. {STORY * 4}")
    assert entry.rule.startswith("Round once. The") and entry.rule.endswith("May.")
    assert advice.LONGEST - 80 < len(entry.rule) <= advice.LONGEST


def test_the_text_has_every_word_but_the_keys():
    text = "## Totals were off\n- watch: `x`\n\n**Why:** Drift.\n```py\nround(a)\n```\n"
    assert entries(text)[0].text == "Totals were off\nWhy: Drift.\nround(a)"


@pytest.mark.parametrize(
    ("titles", "ages"),
    [
        (["A", "B", "C"], [2, 1, 0]),
        (["2026-03-02 A", "2026-03-02 B", "2026-03-01 C"], [0, 1, 2]),
        (
            ["2026-03-01 A", "2026-03-05 B", "2026-03-02 C", "2026-03-03 D"],
            [3, 0, 2, 1],
        ),
        (["[E-20260301-002] A", "[E-20260301-001] B"], [0, 1]),
        (["L-12 A", "L-11 B", "L-9 C"], [0, 1, 2]),
        (["2026-03-01 A", "2026-03-02 B", "C"], [2, 1, 0]),
        (["2026-03-01 A", "2026-03-02 B\n## Seeds", "C"], [1, 0, 2]),
        (["2026-03-01 A", "2026-03-02 B\n## This project", "C"], [2, 1, 0]),
    ],
)
def test_ages(titles, ages):
    assert [e.age for e in entries("".join(f"- {x}\n" for x in titles))] == ages


@pytest.mark.parametrize(
    ("title", "notes"), [("Napkin", ["Be brief."]), ("Mistakes", [])]
)
def test_sections_named_for_mistakes_make_the_rest_notes(title, notes):
    text = f"# {title}\n## Corrections\n- Round once.\n## Style\n- Be brief.\n"
    text += "- No eval.\n  - forbid: `eval`\n"
    assert [entry.title for entry in entries(text) if entry.is_note] == notes


def test_starters_are_those_that_the_install_record_names(project):
    project.write(loading.MAIN, project.read(loading.MAIN) + "\n- Mine.\n")
    *starters, mine = loading.load(str(project.root)).entries
    assert starters and all(entry.is_starter for entry in starters)
    assert not mine.is_starter
    project.write(".claude/mistakes.lock", "<<<<<<< HEAD")
    assert not any(x.is_starter for x in loading.load(str(project.root)).entries)
