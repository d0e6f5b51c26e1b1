"""Set up .venv with what a task needs, and run the task: `python3 tools/tasks.py demo`.

The Makefile calls this, and Windows needs no make. An old Python must get far enough to say that it is too
old, so this file uses only the standard library and no recent syntax.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
OLDEST = (3, 11)

# Each task's extras in pyproject.toml, and the modules that it runs, with their arguments.
TASKS = {
    "demo": ("", ["tools.demo"]),
    "test": ("test", ["pytest -n auto"]),
    "lint": ("lint", ["ruff check .", "ruff format --check .", "mypy"]),
    "bench": ("test,bench", ["tools.benchmarks"]),
    "bots": ("test", ["tools.benchmarks.bots"]),
    "slips": ("test", ["tools.benchmarks.slips"]),
    "docs": ("", ["tools.make_docs"]),
    "mutants": ("test,mutants", ["tools.mutation"]),
}


def main(words: list[str]) -> None:
    if not words or words[0] not in TASKS:
        sys.exit(f"usage: tools/tasks.py {'|'.join(TASKS)} [ARGUMENTS...]")
    extra, commands = TASKS[words[0]]
    make_venv()
    install(extra)
    for command in commands:
        if len(commands) > 1:
            print(f"$ {command}", *words[1:], flush=True)
        run(PYTHON, "-m", *command.split(), *words[1:])


def make_venv() -> None:
    """Create .venv, unless it works already. Replace one whose Python is too old or gone."""
    if succeeds(f"import sys; assert sys.version_info >= {OLDEST}"):
        return
    if sys.version_info < OLDEST:
        needed, found = ("{}.{}".format(*version) for version in (OLDEST, sys.version_info))
        newer = f"py -{needed}" if sys.platform == "win32" else f"python{needed}"
        sys.exit(
            f"thorganby needs Python {needed} or later, and {sys.executable} is {found}.\n"
            f"Name a newer one: `{newer} tools/tasks.py demo`, or `make demo PYTHON=python{needed}`."
        )
    run(sys.executable, "-m", "venv", "--clear", VENV)


def install(extra: str) -> None:
    """Install the project with this extra, the first time and whenever pyproject.toml changes."""
    stamp = VENV / f".{extra or 'run'}"
    if stamp.exists() and stamp.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    print("Installing into .venv ...", flush=True)
    if not succeeds("import pip"):  # the first try may have stopped half way
        run(PYTHON, "-m", "ensurepip")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    stamp.touch()


def succeeds(code: str) -> bool:
    return os.path.exists(PYTHON) and not subprocess.run([PYTHON, "-c", code], capture_output=True).returncode


def run(*command: str | Path) -> None:
    status = subprocess.call(command, cwd=ROOT)
    if status:
        sys.exit(status)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
