"""Everything that a run will write, worked out before it writes anything."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from installer import ignores, lists, manifest, owned, precommit, settings, starters
from installer.detect import detect
from installer.listtext import PATH as LIST
from installer.manifest import Record
from installer.project import Project
from stop_hook import VERSION, Problem

BOM = "\ufeff"
MERGED = (ignores.PATH, LIST, settings.PATH, precommit.PATH)
OTHER_LISTS = ("MISTAKES.md", "tasks/lessons.md", ".claude/lessons.md")
PERSONAL_LIST = "mistakes.local.md"


class Change(NamedTuple):
    """None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None


@dataclass
class Plan:
    project: Project
    # The fresh render, by path.
    shipped: dict[str, bytes]
    # None if nothing was installed, or its record is lost.
    record: Record | None
    # The version that is installed now, or an empty string.
    previous: str
    # In an order that works wherever it is cut short. The record comes last.
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    merged_list: lists.Merged | None = None

    def source(self, path: str) -> str:
        return self.shipped[path].decode()

    def own_files(self) -> dict[str, bytes]:
        return {p: content for p, content in self.shipped.items() if p not in MERGED}

    def put(self, path: str, new: bytes | None) -> None:
        old = self.project.read(path)
        if old != new:
            self.changes.append(Change(path, old, new))

    def text(self, path: str) -> str:
        return (self.project.text(path) or "").removeprefix(BOM)

    def put_text(self, path: str, new: str | None) -> None:
        bom = BOM if (self.project.text(path) or "").startswith(BOM) else ""
        self.put(path, None if new is None else (bom + new).encode())

    def result(self, path: str) -> str:
        """A file's text once the plan is carried out."""
        planned = [change.new or b"" for change in self.changes if change.path == path]
        return planned[0].decode().removeprefix(BOM) if planned else self.text(path)


def start(project: Project, shipped: dict[str, bytes]) -> Plan:
    if project.root == project.root.parent or project.is_home:
        raise Problem(
            f"{project.root} is your home folder or the root, not a project: hooks "
            "there would apply to everything. Go into a project and run this again."
        )
    content = project.read(manifest.PATH)
    record = None if content is None else manifest.load(content)
    versions = [record.version if record else "", owned.installed_version(project)]
    newest = max(versions, key=manifest.version_key)
    if manifest.version_key(newest) > manifest.version_key(VERSION):
        raise Problem(
            f"This project has version {newest}, and this template is the older "
            f"{VERSION}. Use the newest template."
        )
    return Plan(project, shipped, record, previous=versions[0] or versions[1])


def install(plan: Plan, sets: dict[str, starters.Starter], languages: str) -> None:
    new = Record(VERSION)
    install_list(plan, new, sets, languages)
    install_files(plan, new)
    install_ignores(plan, new)
    install_settings(plan, new)
    install_pre_commit(plan, new)
    if plan.previous and not plan.record:
        plan.notes.append(
            f"{manifest.PATH} was missing or damaged, so every starter entry, handler "
            "and hook that differs from this version's was kept as yours."
        )
    if new != plan.record:
        plan.put(manifest.PATH, manifest.dump(new))


def install_list(
    plan: Plan, new: Record, sets: dict[str, starters.Starter], languages: str
) -> None:
    text, old = plan.text(LIST), plan.record
    texts = {name: starter.text for name, starter in sets.items()}
    base = old.starters if old else lists.recognise(text, texts) if text else {}

    def auto() -> list[str]:
        if old or base:
            return list(base)
        return [starters.GENERAL, *detect(plan.project, sets.values())]

    chosen = {name: texts[name] for name in starters.choose(languages, sets, auto)}
    offered = old.includes if old and text.strip() else []
    includes = [path for path in other_lists(plan.project) if path not in offered]
    merged = lists.merge(text, plan.source(LIST), chosen, base, includes)
    plan.put_text(LIST, merged.text)
    plan.merged_list, new.starters = merged, merged.starters
    new.includes = offered + [path for path in includes if f"`{path}`" in merged.text]
    for path in new.includes:
        if path not in offered and f"`{path}`" not in text:
            plan.notes.append(f"{LIST} includes your {path}, which is read in place.")
    if merged.held_back:
        plan.notes.append(
            f"Some changes to {LIST} were left out, because your own entries would "
            "have read differently. Look for a fence or comment that never closes, or "
            "an entry of yours under a starter's heading."
        )


def other_lists(project: Project) -> list[str]:
    """Lists under a usual name, in any letter case, that are not the list itself."""
    found = []
    for usual in OTHER_LISTS:
        folder, slash, name = usual.rpartition("/")
        for actual in project.names(folder):
            path = folder + slash + actual
            if actual.lower() == name.lower() and project.peek(path).strip():
                found.append(path)
    by_file = {project.locate(path): path for path in found}
    return [path for file, path in by_file.items() if file != project.locate(LIST)]


def install_files(plan: Plan, new: Record) -> None:
    files, old = plan.own_files(), plan.record.files if plan.record else {}
    if not plan.previous:
        owned.check_entry_point(plan.project)
    new.files = {p: owned.fingerprint(files[p], old.get(p, "")) for p in files}
    backups = []
    # The package before the script that imports it, and removals after both.
    order = sorted(files, key=lambda path: -path.count("/"))
    for path in dict.fromkeys([*order, *old]):
        current = plan.project.read(path)
        if current is not None and owned.fits(current, new.files.get(path, "")):
            continue
        if current and not owned.fits(current, old.get(path, "")):
            backups.append(owned.backup_path(plan.project, path, current))
            plan.put(backups[-1], current)
        plan.put(path, files.get(path))
    if backups:
        plan.notes.append(
            "Files that were not as we shipped them are replaced. Your copies: "
            + ", ".join(backups)
        )


def note_found(plan: Plan, new: Record, path: str, found: list[str]) -> None:
    """Record what uninstall must leave in a file, from when we first merge into it."""
    earlier = plan.record.found.get(path, []) if plan.record else []
    kept = list(dict.fromkeys(earlier + found))
    if kept and plan.project.read(path) is not None:
        new.found[path] = kept


def install_ignores(plan: Plan, new: Record) -> None:
    text, shipped = plan.text(ignores.PATH), plan.source(ignores.PATH)
    found = [] if plan.record else ignores.found(text, shipped)
    note_found(plan, new, ignores.PATH, found)
    plan.put_text(ignores.PATH, ignores.merge(text, shipped))


def install_settings(plan: Plan, new: Record) -> None:
    text, shipped = plan.text(settings.PATH), plan.source(settings.PATH)
    base = plan.record.handlers if plan.record else {}
    plan.put_text(settings.PATH, settings.merge(text, shipped, base))
    new.handlers = settings.shipped_digests(shipped)
    note_found(
        plan, new, settings.PATH, [] if settings.ours(text) else settings.found(text)
    )


def install_pre_commit(plan: Plan, new: Record) -> None:
    text, shipped = plan.text(precommit.PATH), plan.source(precommit.PATH)
    base = plan.record.pre_commit if plan.record else None
    plan.put_text(precommit.PATH, precommit.merge(text, shipped, base))
    new.pre_commit = manifest.digests(precommit.wanted_hook(text, shipped))
    note_found(plan, new, precommit.PATH, precommit.found(text))


def uninstall(plan: Plan) -> None:
    record, project = plan.record or Record(), plan.project

    def unmerge(path: str, remove: Callable[[str, list[str]], str | None]) -> None:
        if project.read(path) is not None:
            plan.put_text(path, remove(plan.text(path), record.found.get(path, [])))

    def remove_ignores(text: str, keep: list[str]) -> str | None:
        shipped = plan.source(ignores.PATH)
        if os.path.lexists(project.root / ".claude" / PERSONAL_LIST):
            keep = keep + [rule for rule in shipped.split() if PERSONAL_LIST in rule]
        return ignores.remove(text, shipped, keep)

    unmerge(settings.PATH, settings.remove)
    unmerge(precommit.PATH, precommit.remove)
    files, left = plan.own_files(), []
    for path in sorted({*files, *record.files}):
        current = project.read(path)
        if current is None:
            continue
        if owned.fits(current, record.files.get(path, "")) or (
            path in files and owned.fits(current, owned.fingerprint(files[path]))
        ):
            plan.put(path, None)
        else:
            left.append(path)
    if left and plan.previous:
        plan.notes.append(f"Kept, since not as we shipped them: {', '.join(left)}")
    if plan.record or plan.changes:
        unmerge(ignores.PATH, remove_ignores)
    plan.put(manifest.PATH, None)
