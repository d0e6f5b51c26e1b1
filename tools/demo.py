"""`make demo`: a short tour of the program, on copies of two generated games."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from thorganby_cli.cli import output
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Heading
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.screen import screen_text

ROOT = Path(__file__).resolve().parent.parent
RECORDS = {"game.jsonl": "examples/slip.jsonl", "town.jsonl": "records/little-town/legal/plain-01.jsonl"}
WIDTH = 80
TABLE_LINE, TABLE_HEIGHT = 87, 17  # round 9, once every plan is in


def run(command: str) -> list[str]:
    """Print the command, and return its output."""
    output.show([Heading(f"$ {command}")])
    program = [sys.executable, "-m", "thorganby_cli", *shlex.split(command)[1:]]
    env = os.environ | {"COLUMNS": str(WIDTH), "PYTHONUTF8": "1"}
    done = subprocess.run(program, capture_output=True, encoding="utf-8", env=env)
    if not done.stdout:
        sys.exit(done.stderr)
    return done.stdout.splitlines()


def tour() -> None:
    referee = Replay(Path("game.jsonl").read_bytes(), until=TABLE_LINE).referee
    assert referee
    output.show([Heading("A generated game of Thorganby in round 9. Capitals are buildings, @ is settlers.")])
    output.show(filter(None, screen_text(referee, News(), WIDTH, TABLE_HEIGHT)))

    output.show(["", "Later a count disagrees. The referee catches it, and finds the slip:"])
    output.show(run("thorganby check game.jsonl"))
    found = run("thorganby fix game.jsonl --suggest")
    first = next(number for number, line in enumerate(found) if line.lstrip().startswith("thorganby fix"))
    output.show(found[:first])
    run(found[first].strip())

    score = run("thorganby score game.jsonl")
    *_, table, ending = "\n".join(score).split("\n\n")
    output.show([*table.splitlines(), ending.splitlines()[0]])

    output.show(["", "It also referees Little Town. This game is generated too:"])
    output.show(run("thorganby check town.jsonl"))


def main() -> None:
    output.prepare()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, source in RECORDS.items():
            shutil.copy(ROOT / source, name)
        tour()
    program = os.path.join(".venv", "Scripts" if sys.platform == "win32" else "bin", "thorganby")
    output.show(
        [
            "",
            Heading(f"Where to go next. The command is {program}."),
            "  Keep score    thorganby log game.jsonl             docs/scorekeeper.md",
            "  Design        thorganby journal examples/evenings  docs/designer.md",
            "  Program       thorganby replay FILE --json         docs/programmer.md",
        ]
    )


if __name__ == "__main__":
    main()
