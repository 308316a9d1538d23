"""The manual's examples are run, and its names are kept in step with the code."""

import html
import re

import pytest

from stop_hook import files, git, hook
from stop_hook.rules import sources
from stop_hook.rules.model import KEYS
from stop_hook.turn.session import MODES
from support import TEMPLATE

PAGES = [TEMPLATE / "README.md", *sorted(TEMPLATE.glob("docs/*.md"))]
PAY = "def pay():\n    try:\n        go()\n    except Exception:\n        pass\n"


def blocks(language):
    text = "\n".join(page.read_text() for page in PAGES)
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def page(name):
    return (TEMPLATE / name).read_text()


@pytest.mark.parametrize("text", blocks("markdown"))
def test_each_example_list_loads(project, text):
    project.write(".claude/mistakes.md", text)
    project.write("tasks/lessons.md", "- Included.\n")
    done = project.cli("list")
    assert (done.returncode, done.stderr) == (0, "")
    assert "KIND" in done.stdout


def commands():
    text = "".join(blocks("sh")).replace("\\\n", " ")
    return [x for x in text.splitlines() if x.startswith(("python3", "pre-commit"))]


@pytest.mark.parametrize("command", commands())
def test_each_example_command_works(project, command):
    project.sh("git update-ref refs/remotes/origin/main HEAD; pre-commit install")
    assert not project.sh(command).stderr


def test_the_ci_step_fails_with_an_annotation(project):
    (command,) = re.findall(r"run: (python3 .*)", "".join(blocks("yaml")))
    project.sh("git update-ref refs/remotes/origin/main HEAD")
    project.commit({"pay.py": PAY})
    done = project.sh(f"GITHUB_BASE_REF=main; {command}", check=False)
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=pay.py,line=4,")


def test_the_readme_shows_what_the_hook_really_says(project):
    project.write("tasks/lessons.md", page("demo/lessons.md"))
    project.use_list("- include: `tasks/lessons.md`\n")
    (code,) = blocks("python")
    (shown,) = [text for text in blocks("text") if text.startswith("mistakes.md")]
    said = project.session().write("collect.py", code).context
    assert " ".join(said.split()).startswith(" ".join(shown.split()))


def test_the_picture_shows_a_real_block(project):
    session = project.session()
    session.write("pay.py", PAY)
    picture = html.unescape(re.sub("<.*?>", "", page("docs/caught.svg")))
    assert "".join(session.stop().reason.split()) in "".join(picture.split())


def test_the_architecture_page_names_files_that_exist():
    runtime = TEMPLATE / "{{cookiecutter.project_slug}}/.claude/hooks"
    paths = [*runtime.rglob("*.py"), *TEMPLATE.glob("[ht]*/**/*.py")]
    names = re.findall(r"`([a-z_/]+\.py)`", page("docs/architecture.md"))
    assert len(names) > 20
    assert [x for x in names if not any(path.match(x) for path in paths)] == []


def test_keys_modes_and_limits_are_documented():
    assert all(f"| `{key}`" in page("docs/list.md") for key in KEYS)
    assert all(f"| `{mode}`" in page("docs/turns.md") for mode in MODES)
    sizes = files.MAX_BYTES, git.MAX_TOTAL, sources.MAX_BYTES
    limits = [f"{size // 10**6} MB" for size in sizes]
    limits += [f"{git.MAX_FILES:,}", f"{hook.SECONDS} s"]
    assert all(f"| {limit}" in page("docs/performance.md") for limit in limits)


def test_links_lead_somewhere():
    for file in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", file.read_text()):
            assert (file.parent / target).exists(), (file.name, target)
