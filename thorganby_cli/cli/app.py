"""Building the typer app from the list of commands, and turning every exception into an exit status."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from thorganby_cli.cli import output
from thorganby_cli.cli.commands import COMMANDS, PANELS, command_named
from thorganby_cli.cli.statuses import CANNOT_RUN, CLOSED_PIPE
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.version import VERSION

PROGRAM = "thorganby"


class _Panels(TyperGroup):
    """Groups the commands in the help by audience, which typer does only with rich."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        longest = max(map(len, self.commands))
        for panel, example in PANELS.items():
            names = [name for name, listed_in in COMMANDS if listed_in == panel]
            with formatter.section(panel):
                formatter.write_dl(
                    [(n.ljust(longest), self.commands[n].get_short_help_str(200)) for n in names]
                )
                formatter.write(f"\n  Example: {example}\n")


def _print_version(asked: bool) -> None:
    if asked:
        output.show([f"{PROGRAM} {VERSION}"])
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Referee a game of Thorganby or Little Town from its record.

    A record is a text file with one JSON object on each line. Every command replays it from the start.
    Add --help to a command for its options and an example.

    Exit status: 0 no error, 1 a record has an error, 2 the command could not run.
    """


def build(wanted: str | None = None) -> Any:
    """Build the tree of commands. If `wanted` names one, the others are not imported."""
    app = typer.Typer(
        cls=_Panels,
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, _ in [row for row in COMMANDS if row[0] == wanted] or COMMANDS:
        command = command_named(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, context_settings=getattr(command, "context_settings", None))(command)
    return typer.main.get_command(app)


def run(argv: Sequence[str] | None) -> int:
    try:
        output.prepare()
        try:
            return _invoke(argv)
        finally:
            output.flush()
    except CannotRun as error:
        return _fail(str(error), diagnostics=_diagnostics_of(error))
    except OSError as error:
        if output.is_closed_pipe(error):
            return CLOSED_PIPE
        return _fail(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
    except typer.Abort:
        return _fail("the input ended before the answer")
    except typer.TyperException as error:
        ctx = getattr(error, "ctx", None)
        return _fail(error.format_message(), f"try `{ctx.command_path if ctx else PROGRAM} --help`")
    finally:
        output.drop_unwritten()


def _invoke(argv: Sequence[str] | None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if list(words[1:]) == ["-h"]:  # `add` has no -h option: it would match the h in an entry's -2wheat
        words = [words[0], "--help"]
    # pre-commit gives the names of staged files as they are, and one may start with a dash.
    words = [f"./{word}" if _is_a_dashed_record(word) else word for word in words]
    program = build(words[0] if words else None)
    try:
        # Given None, typer would expand wildcards and variables in every argument on Windows.
        status = program.main(words or ["--help"], PROGRAM, standalone_mode=False)
    except SystemExit as end:
        if isinstance(end.__context__, BrokenPipeError):  # typer would make that status 1
            raise end.__context__ from None
        raise
    return (status or 0) if words else CANNOT_RUN


def _is_a_dashed_record(word: str) -> bool:
    return word.startswith("-") and word.lower().endswith(".jsonl") and os.path.isfile(word)


def _diagnostics_of(error: CannotRun) -> list[str]:
    from thorganby_cli.rules_files.loading import BadRulesFile
    from thorganby_cli.views.diagnostics import diagnostics_in_files

    if not isinstance(error, BadRulesFile):
        return []
    return diagnostics_in_files(error.file, error.data, error.others, error.diagnostics, output.width())


def _fail(message: str, *help: str, diagnostics: Sequence[str] = ()) -> int:
    with suppress(OSError, CannotRun):
        output.warn(list(diagnostics))
        output.complain(message, *help)
    return CANNOT_RUN
