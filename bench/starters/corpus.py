"""Fetch the pinned third-party code that corpus.txt lists, and walk its files."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import debian
from .shell import CACHE, HERE, rows, run

CORPUS = CACHE / "corpus"

# Copied, generated or deliberately broken code is not the package's own work.
FOREIGN_FOLDERS = frozenset(
    [
        "vendor",
        "_vendor",
        "vendored",
        "third_party",
        "thirdparty",
        "deps",
        "node_modules",
        "dist",
        "build",
        "fixtures",
        "testdata",
        "debian",
        "generated",
        "prebuilds",
    ]
)
FOREIGN_ENDINGS = (".min.js", ".map", ".d.ts", ".pb.go", ".Designer.cs", "ltmain.sh")
LARGEST_FILE = 500_000


class Package(NamedTuple):
    part: str
    source: str
    name: str
    version: str
    folder: str
    sets: str

    @property
    def root(self) -> Path:
        return CORPUS / f"{self.name.lstrip('@').replace('/', '-')}-{self.version}"


def packages() -> list[Package]:
    return [Package(*row) for row in rows(HERE / "corpus.txt")]


def download(package: Package, folder: Path) -> Path:
    """Download the package's archive into an empty folder."""
    name, version = package.name, package.version
    if package.source == "debian":
        return debian.upstream_tarball(name, f"{version}.orig", folder)
    if package.source == "npm":
        run("npm", "pack", "--ignore-scripts", f"{name}@{version}", cwd=folder)
    else:
        kind = "--no-binary" if package.source == "sdist" else "--only-binary"
        pip = (sys.executable, "-m", "pip", "download", "--ignore-requires-python")
        run(*pip, "--no-deps", kind, name, f"{name}=={version}", cwd=folder)
    return next(folder.iterdir())


def fetch(package: Package) -> None:
    """Unpack the package into its root, unless it is there already."""
    if package.root.exists():
        return
    print(f"Fetching {package.name} {package.version}", file=sys.stderr)
    CORPUS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        archive = download(package, Path(folder))
        tree = Path(folder, "tree")
        tree.mkdir()
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, tree, "zip")
        else:
            run("tar", "--extract", "--no-same-owner", "-f", archive, "-C", tree)
        first, *others = tree.iterdir()
        (tree if others else first).rename(package.root)


def files(package: Package) -> Iterator[tuple[str, str]]:
    """The path and the content of each of the package's own text files."""
    for file in sorted((package.root / package.folder).rglob("*")):
        path = file.relative_to(package.root)
        if (
            FOREIGN_FOLDERS.intersection(path.parent.parts)
            or file.name.endswith(FOREIGN_ENDINGS)
            or file.is_symlink()
            or not file.is_file()
            or file.stat().st_size > LARGEST_FILE
        ):
            continue
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        if "\0" not in text:
            yield path.as_posix(), text
