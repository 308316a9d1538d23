"""Everything that a run will write, worked out before it writes anything."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from installer import (
    agents,
    discover,
    ignores,
    lists,
    manifest,
    owned,
    precommit,
    prek,
    settings,
    starters,
    tools,
)
from installer.detect import detect
from installer.listtext import PATH as LIST
from installer.manifest import Digests, Record
from installer.project import Project
from stop_hook import VERSION
from stop_hook.commands.commits import CONFIGS, TOML, YAML, YML, runner
from stop_hook.errors import Problem
from stop_hook.hosts.wiring import CLAUDE, OPTIONAL, Agent

BOM = "\ufeff"
MERGED = (*ignores.PATHS, LIST, *(x.config for x in (CLAUDE, *OPTIONAL)), *CONFIGS)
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


def install(
    plan: Plan, sets: dict[str, starters.Starter], languages: str, wanted_agents: str
) -> None:
    new = Record(VERSION)
    install_list(plan, new, sets, languages)
    install_files(plan, new)
    install_ignores(plan, new)
    install_agents(plan, new, wanted_agents)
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
    found = discover.find(plan.project)
    includes = [path for path in found.plain if path not in offered]
    merged = lists.merge(text, plan.source(LIST), chosen, base, includes)
    plan.put_text(LIST, merged.text)
    plan.merged_list, new.starters = merged, merged.starters
    new.includes = offered + [path for path in includes if f"`{path}`" in merged.text]
    for path in new.includes:
        if path not in offered and f"`{path}`" not in text:
            plan.notes.append(f"{LIST} includes your {path}, which is read in place.")
    doubtful = [path for path in found.doubtful if f"`{path}`" not in merged.text]
    if doubtful and plan.previous != VERSION:
        plan.notes.append(
            f"These may be lists of mistakes: {', '.join(doubtful)}. To have one read, "
            f"add a line like this at the top of {LIST}, or of {PERSONAL_LIST} if git "
            f"ignores that list:\n- include: `{doubtful[0]}`"
        )
    if merged.held_back:
        plan.notes.append(
            f"Some changes to {LIST} were left out, because your own entries would "
            "have read differently. Look for a fence or comment that never closes, or "
            "an entry of yours under a starter's heading."
        )


def install_files(plan: Plan, new: Record) -> None:
    files, old = plan.own_files(), plan.record.files if plan.record else {}
    if not plan.previous:
        owned.check_entry_point(plan.project)
    new.files = {p: owned.fingerprint(p, files[p], old.get(p, "")) for p in files}
    backups = []
    # The package before the script that imports it, and removals after both.
    order = sorted(files, key=lambda path: -path.count("/"))
    for path in dict.fromkeys([*order, *old]):
        current = plan.project.read(path)
        if current is not None and owned.fits(path, current, new.files.get(path, "")):
            continue
        if current and not owned.fits(path, current, old.get(path, "")):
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
    for path in ignores.PATHS:
        text, shipped = plan.text(path), plan.source(path)
        note_found(plan, new, path, [] if plan.record else ignores.found(text, shipped))
        plan.put_text(path, ignores.merge(text, shipped))


def install_agents(plan: Plan, new: Record, answer: str) -> None:
    old, wired = plan.record or Record(), agents.wired(plan.project)
    before = [x for x in OPTIONAL if x in wired or x.name in old.agents]
    chosen = agents.choose(answer, before)
    new.handlers = wire(plan, new, CLAUDE, plan.source(CLAUDE.config), old.handlers)
    for agent in OPTIONAL:
        if agent in chosen:
            base = old.agents.get(agent.name, {})
            new.agents[agent.name] = wire(plan, new, agent, agents.shipped(agent), base)
        elif agent in wired:
            text, found = plan.text(agent.config), old.found.get(agent.config, [])
            plan.put_text(agent.config, settings.remove(text, found, agent))
    plan.notes += agents.notes(plan.project, before, chosen)


def wire(
    plan: Plan, new: Record, agent: Agent, shipped: str, base: dict[str, Digests]
) -> dict[str, Digests]:
    """Merge our handlers into an agent's config, and return their digests."""
    text = plan.text(agent.config)
    if not text.strip():
        shipped = tools.in_their_indent(plan.project, shipped)
    plan.put_text(agent.config, settings.merge(text, shipped, base, agent))
    found = [] if settings.ours(text) else settings.found(text)
    note_found(plan, new, agent.config, found)
    return settings.shipped_digests(shipped)


def install_pre_commit(plan: Plan, new: Record) -> None:
    shipped = plan.source(YAML)
    base = plan.record.pre_commit if plan.record else None
    chosen = choose_configs(plan)
    # A config that we added beside the user's own goes. Its hook moves over as it is.
    retired = "" if YAML in chosen else plan.text(YAML)
    for path in chosen:
        text = plan.text(path)
        form = prek if path == TOML else precommit
        with precommit.named(path):
            note_found(plan, new, path, form.found(text))
            new.pre_commit = manifest.digests(form.wanted_hook(text, shipped))
            if retired:
                text = form.merge(text, retired, None)
            plan.put_text(path, form.merge(text, shipped, base))
    if retired:
        plan.put(YAML, None)


def choose_configs(plan: Plan) -> list[str]:
    """The configs that get our hook: the user's own, or else a new one."""
    present = [path for path in CONFIGS if plan.project.read(path) is not None]
    if len(present) > 1 and YAML in present and is_only_ours(plan.text(YAML)):
        # prek prefers this file to a .yml, and would skip the user's hooks there.
        present.remove(YAML)
    if present:
        return present
    setup = plan.project.setup
    if setup and setup.manager:
        script = Project(Path(setup.top)).peek(setup.manager.file)
        return [YAML] if runner(script) else []  # Otherwise nothing would run it.
    return [YAML]


def is_only_ours(config: str) -> bool:
    return precommit.remove(config, []) is None


def uninstall(plan: Plan) -> None:
    record, project = plan.record or Record(), plan.project

    def unmerge(path: str, remove: Callable[[str, list[str]], str | None]) -> None:
        if project.read(path) is not None:
            plan.put_text(path, remove(plan.text(path), record.found.get(path, [])))

    def remove_ignores(shipped: str, text: str, keep: list[str]) -> str | None:
        if os.path.lexists(project.root / ".claude" / PERSONAL_LIST):
            keep = keep + [rule for rule in shipped.split() if PERSONAL_LIST in rule]
        return ignores.remove(text, shipped, keep)

    for agent in (CLAUDE, *agents.wired(project)):
        unmerge(agent.config, partial(settings.remove, agent=agent))
    unmerge(TOML, prek.remove)
    for path in (YAML, YML):
        with precommit.named(path):
            unmerge(path, precommit.remove)
    files, left = plan.own_files(), []
    for path in sorted({*files, *record.files}):
        current = project.read(path)
        if current is None:
            continue
        if owned.fits(path, current, record.files.get(path, "")) or (
            path in files
            and owned.fits(path, current, owned.fingerprint(path, files[path]))
        ):
            plan.put(path, None)
        else:
            left.append(path)
    if left and plan.previous:
        plan.notes.append(f"Kept, since not as we shipped them: {', '.join(left)}")
    if plan.record or plan.changes:
        for path in ignores.PATHS:
            unmerge(path, partial(remove_ignores, plan.source(path)))
    plan.put(manifest.PATH, None)
