"""The commands, and who each is for."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

SCOREKEEPER = "For the scorekeeper"
DESIGNER = "For the designer"
PROGRAMMER = "For the programmer"

# Each help panel, with its example.
PANELS = {
    SCOREKEEPER: "thorganby new game.jsonl --game thorganby --players Ann,Bo",
    DESIGNER: "thorganby compare playtests/ --rules mine.toml",
    PROGRAMMER: "thorganby check playtests/ --require finished,pinned",
}

# Name and help panel. The module of that name has a function of that name, which may return an exit status,
# or a `typer.Typer` of that name. Its docstring is the help, and ends with an example.
COMMANDS = (
    ("new", SCOREKEEPER),
    ("serve", SCOREKEEPER),
    ("log", SCOREKEEPER),
    ("add", SCOREKEEPER),
    ("import", SCOREKEEPER),
    ("undo", SCOREKEEPER),
    ("fix", SCOREKEEPER),
    ("state", SCOREKEEPER),
    ("moves", SCOREKEEPER),
    ("score", SCOREKEEPER),
    ("replay", SCOREKEEPER),
    ("sample", SCOREKEEPER),
    ("rules", DESIGNER),
    ("compare", DESIGNER),
    ("explain", DESIGNER),
    ("journal", DESIGNER),
    ("stats", DESIGNER),
    ("simulate", DESIGNER),
    ("report", DESIGNER),
    ("sheets", DESIGNER),
    ("check", PROGRAMMER),
    ("pin", PROGRAMMER),
    ("schema", PROGRAMMER),
    ("completion", PROGRAMMER),
    ("export", PROGRAMMER),
    ("diff", PROGRAMMER),
)


def command_named(name: str) -> Any:
    """If the name is a keyword of Python's, its module and function end with an underscore."""
    name += "_" * iskeyword(name)
    return getattr(import_module(f"{__name__}.{name}"), name)
