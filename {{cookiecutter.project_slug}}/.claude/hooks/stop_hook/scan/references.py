"""Names and files that a change removed, and that the repo still uses.

This reads single lines, with no parser, so it keeps quiet when in doubt: a name
that anything may still define is not reported.
"""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, NamedTuple

from ..rules import globs
from ..rules.model import Entry
from .model import Hit

if TYPE_CHECKING:
    from .changes import Comparison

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
    r"(?= ?[(<:={\[]| [a-z]+ [\w{]|$)"
    # Python has no keyword for a constant.
    r"|([A-Z]+_[A-Z_]+) = "
)
IMPORT = r"\s*(?:from|import|use|export [{*]|\} from)\s|.*\b(?:require|import)\("
COMMENT_OR_STRING = r"""^\s*\*.*|#.*|//.*|/\*.*|"[^"]*"|'[^']*'|`[^`]*`"""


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
    code = [file for file in comparison.files if _family(file.path)]
    names = {
        name: Removed("names", name, file.path)
        for file in code
        for name in map(_defined, file.removed)
        if name
    }
    back = {name for file in code for line in file.added for name in _brought(line)}
    gone = [removal for name, removal in names.items() if name not in back]
    files = [Removed("files", _word(path), path) for path in comparison.deleted]
    # Generated files leave git as they become ignored, and their users are right.
    if any(file.path.endswith(".gitignore") for file in comparison.files):
        files = []
    return gone[:MAX_REMOVED] + files[:MAX_REMOVED]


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
    # A method with a plain name, such as `close`, cannot be told from a library's.
    return name if _is_compound(name) or not line[:1].isspace() else ""


def _brought(line: str) -> list[str]:
    """The names that a line defines or imports. A long import has one to a line."""
    if re.match(rf"{IMPORT}|\s*\w+( as \w+)?,\s*$", line[:MAX_LINE]):
        return re.findall(r"\w+", line)
    return [_defined(line)]


def _uses_of_name(gone: Removed, mentions: list[GrepLine]) -> list[GrepLine]:
    name, family = gone.word, _family(gone.path)
    related = [line for line in mentions if _family(line.path) == family]
    if any(_provides(line.text, gone) for line in related):
        return []
    if _is_compound(name):
        use = rf"\b{name}(?:[(,):;{{>\]]|\.\w)|(?:[<.]|[=*+] |return ){name}\b"
    else:
        use = rf"(?:^|[^\w.:>]|\b{re.escape(_word(gone.path))}\.){name}\(|<{name}\b"
    return [
        x for x in related if re.search(use, _code(x.text)) or _imports(x.text, name)
    ]


def _imports(text: str, name: str) -> bool:
    return bool(re.match(IMPORT, text) and re.search(rf"\b{name}\b", _code(text)))


def _provides(text: str, gone: Removed) -> bool:
    """Might the line define the name, or import it from some other place?"""
    name = gone.word
    if _imports(text, name):
        homes = _word(gone.path), posixpath.basename(posixpath.dirname(gone.path))
        return not any(word in homes for word in re.findall(r"[\w-]+", text))
    declared = (
        rf"\b(?:{KEYWORD}|trait|record|object|const|let|var|val|as|for) "
        rf"(?:<.*> )?(?:\w+\.|[\[{{][\w ,]*)?{name}\b"
        rf"|\b{name}\??(?:: | +:?= )"
        rf"|^\s*(?:async )?{name}\(.*\{{$"
    )
    return _defined(text) == name or bool(re.search(declared, _code(text)))


def _uses_of_file(
    gone: Removed, mentions: list[GrepLine], created: list[str]
) -> list[GrepLine]:
    return [
        line
        for line in mentions
        if _names_file(line, gone, created) or _imports_file(line, gone, created)
    ]


def _names_file(line: GrepLine, gone: Removed, created: list[str]) -> bool:
    """Does the line lead to the deleted file, and to none that took its place?"""
    folder = posixpath.dirname(line.path)
    for word in re.findall(r"[\w./-]*\w", line.text):
        meanings = {posixpath.normpath(word)}
        # A bare name in prose could be that of any file, or of one long gone.
        if "/" in word or f'"{word}"' in line.text or f"'{word}'" in line.text:
            meanings.add(_beside(folder, word))
        if gone.path in meanings and meanings.isdisjoint(created):
            return True
    return False


def _imports_file(line: GrepLine, gone: Removed, created: list[str]) -> bool:
    folder, family = posixpath.dirname(line.path), _family(line.path)
    if family not in (PYTHON, SCRIPT) or family != _family(gone.path):
        return False
    return any(
        _resolves(module, folder, gone.path)
        and not any(_resolves(module, folder, path) for path in created)
        for module in _imported(line.text)
    )


def _beside(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _imported(text: str) -> list[str]:
    """The modules that an import may name, as paths with no ending."""
    if not re.match(IMPORT, text):
        return []
    if quoted := re.search(r"""["'](?:[@~]/)?(.*?)(?:\.js)?["']""", text):
        return [quoted[1]] if "/" in quoted[0] else []
    dotted = re.match(r"\s*\w+\s+(\.*)([\w.]*)(?: import (.*))?", text)
    if not dotted:
        return []
    dots, name, members = dotted.groups("")
    module = "./" + "../" * (len(dots) - 1) if dots else ""
    module += name.replace(".", "/")
    return [module, *(posixpath.join(module, x) for x in re.findall(r"\w+", members))]


def _resolves(module: str, folder: str, path: str) -> bool:
    """Can an import of the module, made in the folder, load this file?"""
    target = re.sub(r"(/index|/__init__)?\.\w+$", "", path)
    if target in (module, _beside(folder, module)):
        return True
    # The search path may start at any folder, such as `src`.
    return "/" in module and target.endswith(f"/{module}")
