"""The command line. Each command parses its arguments, calls a view and prints it."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

SCOREKEEPER = "For the scorekeeper"
DESIGNER = "For the designer"
PROGRAMMER = "For the programmer"

# Each help panel, with its example.
PANELS = {
    SCOREKEEPER: "thorganby new game.jsonl --game thorganby --players Ann,Bo",
    DESIGNER: "thorganby compare playtests/ --rules mine.toml",
    PROGRAMMER: "thorganby check playtests/ --require finished,pinned",
}

# Name, module and help panel. The module has a function of that name, which may return an exit status,
# or a `typer.Typer` of that name. Its docstring is the help, and ends with an example.
COMMANDS = (
    ("new", "new", SCOREKEEPER),
    ("log", "log", SCOREKEEPER),
    ("add", "add", SCOREKEEPER),
    ("undo", "undo", SCOREKEEPER),
    ("fix", "fix", SCOREKEEPER),
    ("state", "position", SCOREKEEPER),
    ("moves", "position", SCOREKEEPER),
    ("score", "position", SCOREKEEPER),
    ("replay", "ledger", SCOREKEEPER),
    ("sample", "sample", SCOREKEEPER),
    ("rules", "rules", DESIGNER),
    ("compare", "compare", DESIGNER),
    ("explain", "explain", DESIGNER),
    ("stats", "stats", DESIGNER),
    ("simulate", "simulate", DESIGNER),
    ("report", "report", DESIGNER),
    ("sheets", "sheets", DESIGNER),
    ("check", "check", PROGRAMMER),
    ("pin", "pin", PROGRAMMER),
    ("schema", "schema", PROGRAMMER),
    ("completion", "completion", PROGRAMMER),
    ("export", "export", PROGRAMMER),
)

RECORD_ERROR = 1
CANNOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

_OBJECTS_BEFORE_COLLECTING = 50_000  # more than start-up makes, since next to none of those are garbage


def main(argv: Sequence[str] | None = None) -> NoReturn:
    if argv is None:
        gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    try:
        # Imported here so that Ctrl-C is quiet during start-up too.
        from thorganby_cli.cli.app import run

        status = run(argv)
    except KeyboardInterrupt:
        status = INTERRUPTED
    if argv is None:
        gc.freeze()  # the process is ending: a last search for garbage would only make the user wait
    sys.exit(status)
