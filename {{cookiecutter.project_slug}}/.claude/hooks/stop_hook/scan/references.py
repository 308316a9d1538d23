"""Names and files that a change removed, and that the repo still uses.

This reads single lines, with no parser, so it keeps quiet when in doubt: a name
that anything may still define is not reported.
"""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from ..rules import globs
from ..rules.model import Entry
from .changes import Comparison
from .model import ChangedFile, Hit

# Of one change, at most this many names and this many files are looked for.
MAX_REMOVED = 50
# Longer lines are minified code or data, and are not read.
MAX_LINE = 400

# Files of one family can use each other's names. The first two import by path.
PYTHON = ".py .pyi"
SCRIPT = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
FAMILIES = (PYTHON, SCRIPT, ".java .kt", ".go", ".rs", ".cs", ".swift", ".rb", ".php")

MODIFIER = r"export|default|async|pub\S*|private|protected|internal|static|data"
KEYWORD = r"def|class|function|func \([^()]*\)|func|fn|fun|struct|enum|interface|type"
DEFINITION = (
    rf"\s*(?:(?:{MODIFIER}) )*(?:{KEYWORD}|(?<=export )const) (?:self\.)?(\w{{3,}})"
    # What follows the name tells a definition from a sentence.
    r"(?= ?[(<:={\[]| [a-z]+ [\w{]|$)"
    # Python has no keyword for a constant.
    r"|([A-Z]+_[A-Z_]+) = "
)
IMPORT = r"\s*(?:from|import|use|export [{*]|\} from)\s|.*\b(?:require|import)\("
COMMENT_OR_STRING = r"""^\s*\*.*|#.*|//.*|/\*.*|"[^"]*"|'[^']*'|`[^`]*`"""

# In the shapes of code below, NAME stands for the name that was removed.

# A name of several words is seldom anything else, so nearly any use counts.
USES_OF_A_COMPOUND = (
    r"\bNAME[(,):;{>\]]",  # add_item(1), or run(add_item)
    r"\bNAME\.\w",  # CartItem.create
    r"[<.]NAME\b",  # <CartRow, or cart.MAX_ITEMS
    r"(?:[=*+]|return) NAME\b",  # limit = MAX_ITEMS
)
# A single word counts only where it is called, and not as another's method.
USES_OF_A_WORD = (
    r"(?:^|[^\w.:>])NAME\(",  # total(cart)
    r"<NAME\b",  # <Basket
)
# Any of these may give the name a new meaning.
DECLARATIONS = (
    # const total, for (a, total), or fun <T> List.total
    rf"\b(?:{KEYWORD}|trait|record|object|const|let|var|val|as|for) "
    r"(?:<.*> )?(?:\w+\.|[(\[{][\w ,]*)?NAME\b",
    r"\bNAME\??: ",  # total: int
    r"\bNAME\?? +:?= ",  # total = 3, or total := 3
    r"[(,] ?NAME [a-z*\[]",  # func f(total int)
    r"^\s*(?:async )?NAME\(.*\{$",  # total(items) {
)


class GrepLine(NamedTuple):
    """A line of the repo, as it is after the change."""

    path: str
    number: int
    text: str


class Removed(NamedTuple):
    """A definition or a file that is gone."""

    # "names" or "files", as in the values of the `still-used` key.
    kind: str
    # The whole word that every use of it contains.
    word: str
    # The file that was deleted, or that held the definition.
    path: str


def removed(comparison: Comparison) -> list[Removed]:
    """What the change took away, and did not bring back in another form."""
    names = _removed_names([file for file in comparison.files if _family(file.path)])
    # A hidden file is often a tool's state, which comes and goes.
    visible = [path for path in comparison.deleted if not _word(path).startswith(".")]
    files = [Removed("files", _word(path), path) for path in visible]
    # Generated files leave git as they become ignored, and their users are right.
    if any(file.path.endswith(".gitignore") for file in comparison.files):
        files = []
    return names[:MAX_REMOVED] + files[:MAX_REMOVED]


def still_used(
    entry: Entry, removed: list[Removed], lines: list[GrepLine], comparison: Comparison
) -> list[Hit]:
    """The first use of each, given all the lines that hold one of their words.

    The entry's `files` say where a use counts.
    """
    hits = {}
    for gone in removed:
        if gone.kind not in entry.get("still-used"):
            continue
        mentions = [x for x in lines if gone.word in x.text and len(x.text) <= MAX_LINE]
        if gone.kind == "names":
            uses = _uses_of_name(gone, mentions)
            note = f"It uses a name that was removed from {gone.path}."
        else:
            uses = _uses_of_file(gone, mentions, comparison.created)
            note = f"It names {gone.path}, which is gone."
        use = next((x for x in uses if globs.matches(entry.get("files"), x.path)), None)
        if use:
            mark = f"{gone.path} {gone.word}"
            hit = Hit(entry, "still-used", use.path, use.number, note, mark)
            hits[use.path, use.number] = hit
    return list(hits.values())


def _family(path: str) -> str:
    ending = posixpath.splitext(path)[1]
    return next((row for row in FAMILIES if ending in row.split()), "")


def _word(path: str) -> str:
    """A file's name, without the ending if an import would leave that out."""
    name = posixpath.basename(path)
    return posixpath.splitext(name)[0] if _family(path) else name


def _code(text: str) -> str:
    return re.sub(COMMENT_OR_STRING, "", text)


def _is_compound(name: str) -> bool:
    return bool(re.search(r"[^\W_]_[^\W_]|[a-z\d][A-Z]", name))


def _defined(line: str) -> str:
    """The name that a line defines, if any."""
    match = re.match(DEFINITION, line[:MAX_LINE].rstrip())
    name = "".join(match.groups("")) if match else ""
    if not line[:1].isspace():
        return name
    # A method such as `close`, or Rust's `is_empty`, cannot be told from a library's.
    return name if _is_compound(name) and " fn " not in line else ""


def _removed_names(files: list[ChangedFile]) -> list[Removed]:
    homes = {_defined(line): file.path for file in files for line in file.removed}
    homes.pop("", None)
    for line in (line[:MAX_LINE] for file in files for line in file.added):
        # It may be defined anew or imported. A long import has one name to a line.
        homes.pop(_defined(line), None)
        if re.match(rf"{IMPORT}|\s*\w+( as \w+)?,\s*$", line):
            for name in re.findall(r"\w+", line):
                homes.pop(name, None)
    return [Removed("names", name, path) for name, path in homes.items()]


def _uses_of_name(gone: Removed, mentions: list[GrepLine]) -> list[GrepLine]:
    name, family = gone.word, _family(gone.path)
    related = [line for line in mentions if _family(line.path) == family]
    if any(_provides(line.text, gone) for line in related):
        return []
    if _is_compound(name):
        use = _any_of(USES_OF_A_COMPOUND, name)
    else:
        # A call through the module that held it, such as cart.total(), is a use too.
        in_module = rf"\b{re.escape(_word(gone.path))}\.{name}\("
        use = f"{_any_of(USES_OF_A_WORD, name)}|{in_module}"
    return [
        line
        for line in related
        if re.search(use, _code(line.text)) or _imports(line.text, name)
    ]


def _any_of(shapes: tuple[str, ...], name: str) -> str:
    return "|".join(shapes).replace("NAME", name)


def _imports(text: str, name: str) -> bool:
    return bool(re.match(IMPORT, text) and re.search(rf"\b{name}\b", _code(text)))


def _provides(text: str, gone: Removed) -> bool:
    """Might the line define the name, or import it from some other place?"""
    name = gone.word
    if _imports(text, name):
        return _word(gone.path) not in re.findall(r"[\w-]+", text)
    declared = re.search(_any_of(DECLARATIONS, name), _code(text))
    return _defined(text) == name or bool(declared)


def _uses_of_file(
    gone: Removed, mentions: list[GrepLine], created: list[str]
) -> list[GrepLine]:
    """The lines that lead to the deleted file, and to none that took its place."""
    heirs = [path for path in created if gone.word in path]
    uses = [line for line in mentions if _leads_to(line, gone.path)]
    return [x for x in uses if not any(_leads_to(x, heir) for heir in heirs)]


def _leads_to(line: GrepLine, path: str) -> bool:
    """Does the line spell the path, from the top or from its own folder?"""
    if module := _imported(line, path):
        target = re.sub(r"(/index|/__init__)?\.\w+$", "", path)
        # The search path may start at any folder, such as `src`.
        is_below = "/" in module and target.endswith(f"/{module}")
        return is_below or target in (module, _beside(line, module))
    for word in re.findall(r"[\w./-]*\w", line.text):
        # A bare name in prose could be that of any file, or of one long gone.
        is_path = "/" in word or f'"{word}"' in line.text
        if path == posixpath.normpath(word) or (
            is_path and path == _beside(line, word)
        ):
            return True
    return False


def _beside(line: GrepLine, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(line.path), path))


def _imported(line: GrepLine, path: str) -> str:
    """The module that a line imports, if it may be that file, spelt with slashes."""
    families = {_family(line.path), _family(path)}
    if families == {SCRIPT} and re.match(IMPORT, line.text):
        quoted = re.search(
            r"""["'](?:[@~]/|(?=\.))(.*?)(?:\.[jt]sx?)?["']""", line.text
        )
        return quoted[1] if quoted else ""
    dotted = re.match(r"\s*(?:from|import) (\.*)([\w.]+)", line.text)
    if families != {PYTHON} or not dotted:
        return ""
    dots, name = dotted.groups()
    return "../" * (len(dots) - 1) + name.replace(".", "/")
