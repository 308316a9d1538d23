"""Markdown within a line: code spans, emphasis, escapes and table cells."""

from __future__ import annotations

import re

SPAN = r"(?<![`\\])(`+)(?!`)(.{1,9999}?)(?<!`)\1(?!`)"
# What a backslash can escape.
PUNCTUATION = r"[!-/:-@[-`{-~]"
BOLD = r"\*\*(?=\S)(.{1,400}?)(?<=\S)\*\*"
ITALIC = r"(?<![^\s(])([*_])(?=[^\W_])([^*_`]{1,400})(?<![\s\\])\5(?![^\s.,:;!?)])"
MARKS = re.compile(rf"{SPAN}|\\({PUNCTUATION})|{BOLD}|{ITALIC}")
COMMENT = re.compile(SPAN + r"|(?<!\\)<!--(?:.*?(-->)|.*)")


def spans(text: str) -> list[str]:
    """The contents of the code spans in a text."""
    return [_unpadded(match[2]) for match in re.finditer(SPAN, text)]


def _unpadded(code: str) -> str:
    is_padded = code[0] == code[-1] == " " and code.strip(" ")
    return code[1:-1] if is_padded else code


def span(value: str) -> str:
    """The code span whose contents are the value."""
    longest = max(map(len, re.findall("`+", value)), default=0)
    if longest or _unpadded(value) != value:
        value = f" {value} "
    fence = "`" * (longest + 1)
    return fence + value + fence


def uncommented(text: str) -> str:
    if "<!--" not in text:
        return text
    return COMMENT.sub(lambda match: "" if match[3] else match[0], text).strip()


def plain(text: str) -> str:
    """Text without emphasis and escapes. Code spans stay as they are."""
    if "\\" in text or "*" in text or "_" in text:
        text = MARKS.sub(_unmarked, text)
    return " ".join(text.split())


def _unmarked(match: re.Match[str]) -> str:
    escaped, emphasised = match[3], match[4] or match[6]
    return escaped or (plain(emphasised) if emphasised else match[0])


def cells(row: str) -> list[str]:
    # A bar that is escaped or in a code span hides as a newline during the split.
    row = re.sub(SPAN + r"|\\\|", lambda m: re.sub(r"\\?\|", "\n", m[0]), row)
    return [cell.strip(" ").replace("\n", "|") for cell in row.strip("|").split("|")]
