"""What is known of particular programs: above all, which ones run another."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_WRAPPERS = 8
SHELLS = ("sh", "bash", "dash", "zsh")
CONTAINERS = ("docker", "docker-compose", "podman", "kubectl")
POWERSHELLS = ("pwsh", "powershell")


class Wrapper(NamedTuple):
    """A program that runs the rest of its words, and exits as they do."""

    # Its options that take the next word as their value.
    valued: str = ""
    # How many words, such as a container's name, come before the command.
    operands: int = 0
    # Its options with which it does not run the command, or does not wait.
    idle: str = ""


CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name "
    "--network --platform --mount -n --namespace -c --container",
    operands=1,
    idle="-d --detach -dt -dit -itd --entrypoint",
)
UV = Wrapper(
    "--with --with-requirements --from --extra --group --only-group --package "
    "-p --python --project --directory --env-file"
)
NODE = Wrapper("-p --package -F --filter -C --dir --cwd --prefix --workspace")
WRAPPERS = {
    **dict.fromkeys(("exec", "nohup", "time", "xvfb-run", "cross-env"), Wrapper()),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run"), Wrapper()),
    **dict.fromkeys(("hatch run", "pixi run", "mise exec", "doppler run"), Wrapper()),
    **dict.fromkeys(("bundle exec", "coverage run", "nix develop"), Wrapper()),
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), UV),
    **dict.fromkeys(("npx", "npm exec", "bunx", "bun x", "bun run"), NODE),
    **dict.fromkeys(("pnpm", "pnpm exec", "pnpm dlx", "yarn", "yarn run"), NODE),
    **dict.fromkeys(("docker exec", "docker run", "kubectl exec"), CONTAINER),
    **dict.fromkeys(("docker compose exec", "docker compose run"), CONTAINER),
    **dict.fromkeys(SHELLS, Wrapper("-o -eo -euo", idle="-n")),
    **dict.fromkeys(POWERSHELLS, Wrapper("-ExecutionPolicy")),
    **dict.fromkeys(("conda run", "nice"), Wrapper("-n --name -p --prefix")),
    **dict.fromkeys(("env", "sudo", "dotenv"), Wrapper("-u -e -f", idle="-b -l")),
    **dict.fromkeys(
        ("node", "php"), Wrapper("-d --import", idle="-e -p -c -l --check")
    ),
    "command": Wrapper(idle="-v -V"),
    "python": Wrapper("-W -X", idle="-c"),
    "timeout": Wrapper("-k -s", operands=1),
    "wsl": Wrapper("-d --distribution -u --user", idle="-l --list"),
    "yarn workspace": Wrapper(operands=1),
}
# The options that may stand between a program and its subcommand.
BEFORE_SUBCOMMAND = {
    **dict.fromkeys(("npm", "pnpm", "yarn"), NODE),
    "docker compose": Wrapper("-f --file -p --project-name --profile --env-file"),
    "git": Wrapper("-C -c --git-dir --work-tree --namespace"),
    "uv": UV,
}
# Programs that do the same work as another.
ALIASES = {
    "docker-compose": "docker compose",
    "gradlew": "gradle",
    "gtimeout": "timeout",
    "mvnw": "mvn",
    "podman": "docker",
    "py": "python",
}


def name(word: str) -> str:
    """A program's name, without its folder, Windows suffix or version."""
    base = word.replace("\\", "/").rpartition("/")[2].lower()
    base = re.sub(r"\.(exe|cmd|bat)$|@[\w.]+$", "", base)
    return re.sub(r"^python[\d.]*$", "python", base)


def usual_name(word: str) -> str:
    """One name for all the spellings of a program. It may have two words."""
    return ALIASES.get(name(word), name(word))


def layers(words: list[str]) -> list[list[str]]:
    """The commands that these words run, from the outermost inwards.

    `CI=1 uv run pytest -q` gives `uv run pytest -q`, then `pytest -q`. There is
    always one: with no program, as in `CI=1`, its name is empty.
    """
    found: list[list[str]] = []
    while len(found) <= MAX_WRAPPERS:
        start = 0
        while start < len(words) and re.match(r"[A-Za-z_]\w*\+?=", words[start]):
            start += 1
        if start == len(words):
            break
        found.append(words[start:])
        words = _wrapped(words[start:])
    return found or [[""]]


def subcommand(words: list[str]) -> list[str]:
    """What follows a program and its own options: `push -f` in `git -C a push -f`."""
    wrapper = BEFORE_SUBCOMMAND.get(name(words[0]), Wrapper())
    return _after_options(words[1:], wrapper)


def script(words: list[str]) -> str | None:
    """The text that a command such as `bash -c` reads as a command line."""
    program = name(words[0])
    if program == "eval":
        return " ".join(words[1:])
    if program == "cmd" and words[1:2] in (["/c"], ["/C"], ["//c"]):
        return " ".join(words[2:])
    if program not in SHELLS + POWERSHELLS:
        return None
    rest = _after_options(words[1:], WRAPPERS[program])
    options = words[: -len(rest)]
    if not any(re.fullmatch(r"-[eilux]*c[eilux]*|-[Cc]ommand", x) for x in options):
        return None
    return rest[0] if program in SHELLS else " ".join(rest)


def _wrapped(words: list[str]) -> list[str]:
    """The command that a wrapper runs. Empty for any other program."""
    if script(words) is not None:
        return []
    key, rest = usual_name(words[0]), words[1:]
    found: list[str] = []
    # The longest name wins: `pnpm`, then `pnpm exec`.
    for _ in range(3):
        if key in WRAPPERS:
            found = _after_options(rest, WRAPPERS[key])
        rest = _after_options(rest, BEFORE_SUBCOMMAND.get(key, Wrapper()))
        if rest:
            key, rest = f"{key} {rest[0]}", rest[1:]
    return found


def _after_options(words: list[str], wrapper: Wrapper) -> list[str]:
    valued = wrapper.valued.split()
    idle = ["--help", "--version", *wrapper.idle.split()]
    at, operands = 0, wrapper.operands
    while at < len(words):
        word = words[at]
        if word.partition("=")[0] in idle:
            return []
        if not word.startswith("-"):
            if not operands:
                break
            operands -= 1
        at += 2 if word in valued else 1
    return words[at:]
