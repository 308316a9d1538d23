"""Random edits and git operations, against a model of who wrote which line.

Every bad line is unique, so the model is a set: the lines that the agent wrote
in this turn. Those of them that are in the work tree at Stop must be reported.
"""

import os
import random
import re

import pytest

FILES = ["a.py", "b.py", "d/c.py", "d/é f.py"]
GIT = [
    "git add -A",
    "git add -A; git commit -qm c",
    "git commit -qam c",
    "git commit -qa --amend -m c",
    "git stash -qu",
    "git stash pop -q",
    "git stash -q; git stash pop -q",
    "git checkout -q one",
    "git checkout -q two",
    "git checkout -q main",
    "git checkout one -- b.py",
    "git merge -q one -m m",
    "git merge -q --squash two",
    "git rebase -q two",
    "git rebase --abort",
    "git cherry-pick one",
    "git reset -q --soft HEAD~",
    "git reset -q HEAD~",
    "git checkout -q HEAD -- a.py",
    "mv b.py moved.py",
    "sed -i 's/^eval/  eval/' a.py",
]


def bad_lines(project):
    found = {}
    for file in project.root.rglob("*.py"):
        path = file.relative_to(project.root).as_posix()
        for number, line in enumerate(file.read_text().split("\n"), 1):
            if not path.startswith(".") and (match := re.search(r"eval\(\w+", line)):
                found[f"{path}:{number}"] = match[0]
    return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 12))))
def test_blame_agrees_with_the_model(ref_format, project, seed):
    dice, serial = random.Random(seed), iter(range(10**6))

    def edited(path):
        """A file's text with one more bad line, and that line."""
        file, call = project.root / path, f"eval(v{next(serial)}"
        lines = file.read_text().splitlines() if file.exists() else []
        lines.insert(dice.randint(0, len(lines)), call + ")")
        return "\n".join(lines) + "\n", call

    def user_edits(paths=FILES):
        path = dice.choice(paths)
        project.write(path, edited(path)[0])

    project.use_list("- No eval.\n  - forbid: `eval\\(`\n")
    project.commit({x: "".join(f"{x[0]}{n} = 1\n" for n in range(20)) for x in FILES})
    for branch in ("-b main2", "-b one main", "-b two main", "main"):
        project.sh(f"git commit -q --allow-empty -m c; git checkout -q {branch}")
        for _ in range(3):
            user_edits()
            project.commit()
    session = project.session()
    for _ in range(4):
        session.prompt()
        for _ in range(dice.randint(0, 3)):
            user_edits()
            project.sh(dice.choice([":", ":", *GIT[:6]]), check=False)
        own, log = set(), []
        for _ in range(dice.randint(1, 6)):
            path, kind = dice.choice(FILES), dice.random()
            text, call = edited(path)
            if kind < 0.1:
                project.write(f"user{next(serial)}.py", edited("none")[0])
                continue
            if kind < 0.3:
                session.write(path, text)
                log.append(f"Write {path} {call}")
            elif kind < 0.5:
                session.bash(f"cat > '{path}' <<'EOF'\n{text}EOF")
                log.append(f"cat {path} {call}")
            else:
                log.append(dice.choice(GIT))
                session.bash(log[-1], check=False)
            own.add(call)
        lines = bad_lines(project)
        expected = {at for at, call in lines.items() if call in own}
        # If git brought b.py back after the move, the move has become a copy.
        back = {call for at, call in lines.items() if at.startswith("b.py")}
        either = {at for at in lines if "moved" in at and lines[at] in back}
        answer = session.stop()
        assert set(answer.places) - either == expected - either, log
        assert not answer.notice
        while answer.reason:
            answer = session.stop()
