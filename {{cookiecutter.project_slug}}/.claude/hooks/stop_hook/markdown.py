"""Just enough Markdown: headings, and the items under each."""

from __future__ import annotations

import re

SPAN = r"(?<![`\\])(`+)(?!`)(.{1,9999}?)(?<!`)\1(?!`)"
PUNCTUATION = r"[!-/:-@[-`{-~]"  # What a backslash can escape.
BULLET = re.compile(r"(?:[-*+•–]|\d{1,4}[.)])(?:\s+|$)|[-•](?=[^\W\d])")
HEADING = re.compile(r"(#{1,6})\s+(.*)|(#{2,6})([^#].*)")
FENCE = re.compile(r"(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
ENDINGS = tuple(".!?:。！？：")


class Item:
    """A "bullet", a table "row", a "quote", or a statement in "text".

    A fence is an empty quote.
    """

    def __init__(self, kind: str, indent: int, line: int, text: str) -> None:
        self.kind, self.indent, self.line, self.end = kind, indent, line, line
        self.lines = [(line, text)]
        self.children: list[Item] = []
        self.header: list[str] = []  # A row's column names.

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.lines)

    def walk(self) -> list[Item]:
        found = [self]
        for item in found:
            found += item.children
        return sorted(found, key=lambda item: item.line)


class Section:
    def __init__(self, title: str, level: int, line: int) -> None:
        self.title, self.level, self.line = title, level, line
        self.items: list[Item] = []
        self.children: list[Section] = []


def spans(text: str) -> list[str]:
    """The contents of the code spans in a line."""
    found = [match[2] for match in re.finditer(SPAN, text)]
    padded = [s[0] == s[-1] == " " and s.strip(" ") for s in found]
    return [s[1:-1] if pad else s for s, pad in zip(found, padded)]


def plain(text: str) -> str:
    """Text without bold marks and escapes. Code spans stay as they are."""
    if "\\" in text or "**" in text:
        bold = r"\*\*(?=\S)(.{1,400}?)(?<=\S)\*\*"
        marks = rf"{SPAN}|\\({PUNCTUATION})|{bold}"
        text = re.sub(marks, lambda m: m[3] or plain(m[4] or "") or m[0], text)
    return " ".join(text.split())


def cells(row: str) -> list[str]:
    row = re.sub(SPAN + r"|\\\|", lambda m: re.sub(r"\\?\|", "\n", m[0]), row)
    return [x.strip(" ").replace("\n", "|") for x in row.strip("|").split("|")]


def visible(text: str) -> tuple[list[str], int]:
    """The lines, with front matter, fences and comments emptied.

    Also the line of a fence or comment that never closes, or 0.
    """
    lines = text.removeprefix("\ufeff").split("\n")
    lines = [line.rstrip() for line in lines]
    closer, opened = "", 0
    if lines[0] == "---" and "---" in lines[2:] and ":" in lines[1]:
        last = lines.index("---", 2) + 1
        lines[:last] = [""] * last
    for index, line in enumerate(lines):
        bare = line.lstrip()
        if closer == "-->":
            _, closed, line = line.partition(closer)
            closer = "" if closed else closer
        elif closer:
            ends = bare.startswith(closer) and not bare.strip(closer[0])
            closer, line = "" if ends else closer, ""
        elif fence := FENCE.match(bare):
            closer, opened = fence[1], index + 1
            line = line.removesuffix(bare) + ">"
        elif bare.startswith("<!--") and "-->" not in bare:
            closer, opened, line = "-->", index + 1, ""
        if "<!--" in line:
            comment = SPAN + r"|(?<!\\)<!--(?:.*?(-->)|.*)"
            line = re.sub(comment, lambda m: "" if m[3] else m[0], line)
        if "<summary>" in line and bare.startswith("<"):
            line = "- " + re.sub(r"</?\w+[^<>]*>", "", line)
        lines[index] = line.rstrip()
    return lines, opened if closer else 0


def outline(lines: list[str]) -> list[Section]:
    """Every section in order. The first is the whole file, at level 0."""
    sections = [Section("", 0, 0)]
    above = sections[:]  # The sections that this line is in,
    open_items: list[Item] = []  # and the items.
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if not text:
            continue
        items = above[-1].items
        heading = None
        if match := HEADING.fullmatch(text):
            marks, title = match[1] or match[3], match[2] or match[4]
            if title.rstrip("#").endswith(" "):
                title = title.rstrip("#")
            heading = Section(plain(title), len(marks), number)
        elif len(text) > 1 and not text.strip("=-*_ "):
            open_items = []
            last = items[-1] if items else None
            if not last or last.kind != "text" or text[0] in "*_":
                continue
            if last.lines[-1][0] != number - 1 or last.text.endswith("."):
                continue
            level = 1 if text[0] == "=" else 2
            heading = Section(plain(items.pop().text), level, last.line)
        if heading:
            above = [s for s in above if s.level < heading.level]
            above[-1].children.append(heading)
            above.append(heading)
            sections.append(heading)
            open_items = []
        else:
            lead = line.removesuffix(text).expandtabs(4)
            _place(items, open_items, len(lead), number, text)
    return sections


def _place(
    items: list[Item],
    above: list[Item],
    indent: int,
    number: int,
    text: str,
) -> None:
    """Add a line to the item that it continues, or start a new item."""
    last = above[-1] if above and above[-1].end == number - 1 else None
    bullet = BULLET.match(text)
    kind = "bullet" if bullet else "text"
    if bullet:
        text = text.removeprefix(bullet[0])
    elif text[0] == ">":
        kind, text = "quote", text.lstrip("> ")
    elif text[0] == "|" or (last and last.kind == "row" and "|" in text):
        kind = "row"
    if last and "|" in text and "-" in text and not text.strip("|-: "):
        last.kind, last.header, last.lines = "row", cells(last.text), []
        last.end = number
        return
    if last and kind == "text" and _continues(last, indent, text):
        last.lines.append((number, text))
    else:
        while above and not _holds(above[-1], indent, kind):
            above.pop()
        item = Item(kind, indent, number, text)
        item.header = last.header if last and kind == "row" else []
        (above[-1].children if above else items).append(item)
        above.append(item)
    for item in above:
        item.end = number


def _holds(parent: Item, indent: int, kind: str) -> bool:
    if parent.kind == "text" and kind == "bullet":
        return indent > parent.indent and not parent.text.endswith(":")
    return indent > parent.indent and parent.kind == "bullet"


def _continues(item: Item, indent: int, text: str) -> bool:
    """Is this line a wrapped part of the item, and no statement of its own?"""
    if item.kind not in ("bullet", "text"):
        return False
    if text.endswith("`") and re.match(r"[\w -]{2,20}:\s*`", text):
        return False  # A key.
    if indent > item.indent:
        return True
    before = item.lines[-1][1]
    if before.endswith(ENDINGS) or (item.indent and before[-1:] == "`"):
        return False
    if text[0].isupper() or text.startswith("**"):
        return len(before) > 70
    return len(before) > 50 or before.endswith(",")
