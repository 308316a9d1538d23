"""A private view of Debian 12, so that nothing on this machine is changed."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from .shell import CACHE, Failure, run

STATE = CACHE / "apt"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@cache
def options() -> tuple[str, ...]:
    """Options for apt-get that use this machine's mirror with our own state."""
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    mirrors = run(*query).split()
    if not mirrors:
        raise Failure("No Debian mirror is known: run `apt-get update` on Debian.")
    for folder in ("lists/partial", "archives/partial", "parts"):
        (STATE / folder).mkdir(parents=True, exist_ok=True)
    source = f"[signed-by={KEYRING}] {mirrors[0]} bookworm main"
    (STATE / "sources.list").write_text(f"deb {source}\ndeb-src {source}\n")
    (STATE / "status").touch()
    settings = {
        "Dir::Etc::SourceList": STATE / "sources.list",
        "Dir::Etc::SourceParts": STATE / "parts",
        "Dir::State::Lists": STATE / "lists",
        "Dir::State::Status": STATE / "status",
        "Dir::Cache": STATE,
    }
    words = tuple(f"-o{name}={value}" for name, value in settings.items())
    run("apt-get", *words, "update")
    return words


def upstream_tarball(name: str, version: str, folder: Path) -> Path:
    """Download a package's upstream source, which Debian's updates leave as it is."""
    run("apt-get", *options(), "source", "-d", "--tar-only", name, cwd=folder)
    for file in folder.glob(f"{name}_{version}.*tar.*"):
        if file.suffix != ".asc":
            return file
    raise Failure(f"Debian 12 no longer has {name} {version}: update corpus.txt.")
