"""The arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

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
