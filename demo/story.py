"""`make demo`: the founding story, played on a freshly generated project."""

import tempfile
import textwrap
from pathlib import Path

from support import BIN, TEMPLATE, Project, Session, isolate, run

UNGUARDED = "def percent(part, whole):\n    return round(part / whole * 100)\n"
GUARDED = UNGUARDED.replace("100)", "100) if whole else 0")
SWALLOWED = """\
def pay(card):
    try:
        card.charge()
    except Exception:
        pass
"""
RETRIED = """\
def collect(gateway, bill):
    for attempt in range(3):
        try:
            return gateway.charge(bill)
        except TimeoutError:
            wait_before_retry(attempt)
"""


def show(label: str, text: str = "") -> None:
    print(f"\n{label}")
    if text.strip():
        print(textwrap.indent(text.rstrip(), "  | ", lambda line: True))


def write(session: Session, label: str, path: str, code: str) -> None:
    show(f"Agent (scripted) {label} {path}:", code)
    if told := session.write(path, code).context:
        show("With the edit's result, the hook tells the model alone:", told)


def execute(session: Session, path: str) -> None:
    show(f"Agent (scripted) runs `python3 {path}`.")
    session.bash(f"python3 {path}")


def stop(session: Session, blocks: bool) -> None:
    answer = session.stop()
    if answer.reason:
        show(
            "It tries to finish. The Stop hook holds the turn, and says:", answer.reason
        )
    elif answer.notice:
        show("The hook lets the turn end, and tells the user:", answer.notice)
    else:
        show("It tries to finish. The hook says nothing, and the turn ends.")
    assert bool(answer.reason) == blocks, "the hook did not do as the story says"


def commit(project: Project, passes: bool) -> None:
    done = project.sh("git add -A && git commit -qm payments", check=False)
    outcome = "is refused" if done.returncode else "goes through"
    show(f"`git commit` {outcome}:", done.stderr)
    assert (not done.returncode) == passes, "the commit did not do as the story says"


def main(folder: Path) -> None:
    print("The agent's side is scripted: no model and no Claude Code are running.")
    print("The hook's side is real: it is sent Claude Code's events, through the")
    print("commands in the generated settings.json, and its output is shown as is.")

    show("== 1. Generate a project")
    answers = "project_slug=shop", "languages=python"
    made = run(BIN / "cookiecutter", "--no-input", TEMPLATE, *answers, cwd=folder)
    show(f"cookiecutter . {' '.join(answers)}", made.stdout)
    project = Project(folder / "shop")
    project.commit()
    session = project.session()

    show("== 2. A question changes nothing, and costs nothing")
    stop(session, blocks=False)

    show("== 3. A division with no zero guard")
    session.prompt()
    write(session, "writes", "percent.py", UNGUARDED)
    stop(session, blocks=True)
    write(session, "fixes", "percent.py", GUARDED)
    execute(session, "percent.py")
    stop(session, blocks=False)
    project.commit()

    show("== 4. A swallowed exception, at Stop and at commit")
    session.prompt()
    write(session, "writes", "pay.py", SWALLOWED)
    execute(session, "pay.py")
    stop(session, blocks=True)
    show('Agent (scripted) says "Fixed!", and changes nothing.')
    stop(session, blocks=True)
    show("Agent (scripted) says so again.")
    stop(session, blocks=False)
    commit(project, passes=False)
    session.prompt()
    write(session, "fixes", "pay.py", "def pay(card):\n    card.charge()\n")
    execute(session, "pay.py")
    stop(session, blocks=False)
    commit(project, passes=True)
    long_list(project, session)


def long_list(project: Project, session: Session) -> None:
    show("== 5. One lesson is picked out of a long list")
    lessons = Path(__file__).with_name("lessons.md").read_text("utf-8")
    project.write("tasks/lessons.md", lessons)
    answers = "--no-input", TEMPLATE, "project_slug=."
    upgraded = run(BIN / "cookiecutter", *answers, cwd=project.root)
    show("The team adds its lessons, and runs cookiecutter again:", upgraded.stdout)
    project.commit()
    session.prompt()
    write(session, "writes", "collect.py", RETRIED)
    project.commit()

    show("== 6. What the list would have raised in this repo's history")
    wanted = "zero-divisor", "py-swallow", "2026-02-02-customers"
    show(
        f"mistakes.py backtest {' '.join(wanted)}",
        project.cli("backtest", *wanted).stdout,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        isolate(temporary)
        main(Path(temporary).resolve())
