"""`_agents`: wiring Codex and Gemini CLI, with the care that settings.json gets."""

import json

import pytest
from install_support import (
    RECORD,
    SLUG,
    Template,
    cookiecutter,
    install,
    only_inserted,
    repo,
    said,
    snapshot,
)

from installer import agents, settings
from stop_hook.hosts import wiring
from support import Project, first_release

CODEX, GEMINI = wiring.CODEX.config, wiring.GEMINI.config
THEIRS = {
    CODEX: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}',
    GEMINI: '\ufeff{\r\n  // Ours, "quoted".\r\n  "theme": "a//b" // Dark.\r\n}\r\n',
}


@pytest.fixture
def used(tmp_path):
    return repo(tmp_path / "app", THEIRS)


def is_wired(project, path):
    return "mistakes.py" in project.read(path)


def test_agents_in_use_are_offered_and_left_alone(used):
    told = install(used)
    assert "_agents=codex. Codex asks each user to trust" in told
    assert "_agents=gemini. Gemini CLI asks each user to trust" in told
    assert {path: used.read(path) for path in THEIRS} == THEIRS
    assert "_agents=codex,gemini." in install(used, "_agents=codex")


def test_wiring_inserts_is_remembered_and_comes_out_whole(used):
    before = snapshot(used.root)
    assert "under /hooks" in install(used, "_agents=Codex, gemini")
    for path, text in THEIRS.items():
        assert is_wired(used, path)
        assert only_inserted(text, used.read(path))
    told = install(used)
    assert "is up to date" in told
    assert "trust" not in told
    install(used, "_uninstall=yes")
    after = snapshot(used.root)
    assert [after[path] for path in THEIRS] == [before[path] for path in THEIRS]


def test_a_new_project_and_then_fewer_agents(tmp_path):
    cookiecutter(tmp_path, "project_slug=app", "_agents=codex,gemini")
    project = Project(tmp_path / "app")
    assert project.cli("doctor").returncode == 0
    install(project, "_agents=gemini")
    assert not (project.root / ".codex").exists()
    assert is_wired(project, GEMINI)
    install(project, "_agents=none")
    assert not (project.root / ".gemini").exists()


def test_an_upgrade_keeps_what_the_user_changed(used, tmp_path):
    older = Template(tmp_path / "older", "0.1.0")
    older.edit("hooks/installer/launcher.py", "-X utf8", "-X older")
    older.edit(f"{SLUG}/.claude/hooks/stop_hook/hosts/wiring.py", '"replace", ', "")
    install(used, "_agents=gemini", template=older.root)
    used.write(GEMINI, used.read(GEMINI).replace("60000", "90000"))
    install(used)
    text = used.read(GEMINI)
    assert ("-X older" in text, "|replace|" in text) == (False, True)
    assert "60000" not in text


def test_an_install_of_the_first_release_gets_todays_handlers(used, tmp_path):
    install(used, template=first_release(tmp_path / "first"))
    install(used, "_agents=gemini")
    expected = json.loads(agents.shipped(wiring.CLAUDE))
    assert json.loads(used.read(settings.PATH)) == expected
    assert is_wired(used, GEMINI)


@pytest.mark.parametrize("lost", [RECORD, CODEX])
def test_either_the_record_or_the_config_is_enough_to_remember(used, lost):
    install(used, "_agents=codex")
    (used.root / lost).unlink()
    install(used)
    assert is_wired(used, CODEX)
    assert list(json.loads(used.read(RECORD))["agents"]) == ["codex"]


@pytest.mark.parametrize(
    ("answer", "files", "cause"),
    [
        ("cursor", {}, "Cursor and VS Code need no answer"),
        ("codex", {CODEX: "{\n// Note.\n}"}, f"{CODEX}:2: not valid JSON"),
        ("gemini", {GEMINI: '{"hooks": {\n"AfterAgent": 1}}'}, f"{GEMINI}:2: `After"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(used, answer, files, cause):
    used.commit(files)
    before = snapshot(used.root)
    assert cause in said(cookiecutter(used.root, f"_agents={answer}", check=False))
    assert snapshot(used.root) == before


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (f"rm {CODEX}", f"{CODEX} lacks our Stop handler"),
        (f"echo , >> {CODEX}", f"{CODEX}:"),
        (f"sed -i 's/|replace//' {GEMINI}", "AfterTool matcher leaves out replace"),
        (f"sed -i 's/-X utf8/-Z/' {GEMINI}", "AfterAgent handler does not work"),
    ],
)
def test_doctor_checks_their_configs(used, damage, fault):
    install(used, "_agents=codex,gemini")
    used.sh(damage)
    assert fault in used.cli("doctor").stdout


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1 /* , */ }',
        "{ // Nothing yet.\n}",
        '{"hooks": { /* ] */ }, "b": "/*"} // */',
        '{"hooks": {"AfterAgent": [ // None.\n], "enabled": true}}',
    ],
)
def test_comments_survive_wiring_and_unwiring(text):
    merged = settings.merge(text, agents.shipped(wiring.GEMINI), {}, wiring.GEMINI)
    assert only_inserted(text, merged)
    assert {x.event for x in settings.ours(merged)} == set(wiring.GEMINI.events)
    restored = settings.remove(merged, settings.found(text), wiring.GEMINI)
    assert restored.split() == text.split()


@pytest.mark.parametrize(
    "before", ['"hooks"', '"SessionStart"', '"AfterTool"', "{\n   "]
)
def test_a_comment_that_was_added_beside_our_handlers_stays(before):
    text = agents.shipped(wiring.GEMINI).replace(before, f"// Mine, too.\n{before}", 1)
    left = settings.remove(text, [], wiring.GEMINI)
    assert "// Mine, too." in left
    assert settings.ours(left) == []
