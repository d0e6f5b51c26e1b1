"""The arguments and options that several commands share."""

import re
from typing import Annotated

from typer import Argument, Option

from thorganby_cli.core.diagnostics import CannotRun

File = Annotated[str, Argument(metavar="FILE", help="A record, or - for standard input.")]
Written = Annotated[str, Argument(metavar="FILE", help="The record.")]
Paths = Annotated[
    list[str], Argument(metavar="PATH...", help="Records, folders of *.jsonl, or - for standard input.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object on a line, diagnostics included.")]
UpToLine = Annotated[
    int | None, Option("--line", min=1, metavar="N", help="Read the record up to and including line N.")
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Use N processes, not one for each core.")
]


def as_text(option: str, typed: str) -> str:
    """One line of text for a record. In an ASCII locale, Python leaves its accents undecoded."""
    try:
        text = typed.encode("utf-8", "surrogateescape").decode()
    except UnicodeError:
        raise CannotRun(f"{option} is not UTF-8: set the terminal to that encoding") from None
    if control := re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise CannotRun(f"{option} must be one line of text, and holds the control character {control[0]!a}")
    return text
