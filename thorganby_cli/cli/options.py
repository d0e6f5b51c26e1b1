"""The arguments and options that several commands share."""

import os
import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from thorganby_cli.engine.diagnostics import CannotRun

if TYPE_CHECKING:
    from thorganby_cli.rulesets.assignments import Assignment


def many_paths(metavar: str, help: str) -> Any:
    """An argument of one or more paths. Windows' shells leave their wildcards to the program."""
    return Argument(metavar=metavar, help=help, callback=expanded if sys.platform == "win32" else None)


def expanded(paths: list[str]) -> list[str]:
    """Expand `~`, variables and wildcards. A name that exists is never read as a pattern."""
    from glob import glob

    def matches(typed: str) -> list[str]:
        if os.path.lexists(typed):
            return [typed]
        path = os.path.expandvars(os.path.expanduser(typed))
        plain_brackets = path.replace("[", "[[]")
        return sorted(glob(plain_brackets, recursive=True) or glob(path, recursive=True)) or [path]

    return [match for typed in paths for match in matches(typed)]


File = Annotated[str, Argument(metavar="FILE", help="A record, or - for standard input.")]
RecordToWrite = Annotated[str, Argument(metavar="FILE", help="The record.")]
Paths = Annotated[list[str], many_paths("PATH...", "Records, folders of them, or - for standard input.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object on a line, diagnostics included.")]
ShowSecrets = Annotated[
    bool | None,
    Option(
        "--secrets/--public",
        help="Show or hide hands and unrevealed plans. Until the game ends, text and pages hide them.",
        show_default=False,
    ),
]
Force = Annotated[
    bool, Option("--force", help="Replace the output file even if this program did not write it.")
]
UpToLine = Annotated[
    int | None, Option("--line", min=1, metavar="N", help="Read the record up to and including line N.")
]
Sets = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one key of the rules, after any file. Repeatable."),
]
Pool = Annotated[
    bool,
    Option(
        "--pool/--no-pool",
        help="Count games with an allowed breach or an adjustment, and stopped ones, with the rest.",
    ),
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Use N processes, not one for each core.")
]


def assignments(typed: list[str] | None, option: str = "--set") -> "list[Assignment]":
    from thorganby_cli.rulesets.assignments import read_assignment

    return [read_assignment(as_text(option, each), option) for each in typed or ()]


def as_text(option: str, typed: str) -> str:
    """Decode an option as UTF-8, even in an ASCII locale, and check that it is one line of text."""
    try:
        text = typed.encode("utf-8", "surrogateescape").decode()
    except UnicodeError:
        raise CannotRun(f"{option} is not UTF-8: set the terminal to that encoding") from None
    if control := re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise CannotRun(f"{option} must be one line of text, and holds the control character {control[0]!a}")
    return text
