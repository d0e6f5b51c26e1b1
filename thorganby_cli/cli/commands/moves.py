"""`moves`: who acts next, and what they may do."""

from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import load, present, print_diagnostics, shown
from thorganby_cli.cli.options import AsJson, File, ShowSecrets, UpToLine
from thorganby_cli.views.state import moves_fields, moves_text


def moves(
    file: File,
    line: UpToLine = None,
    as_list: Annotated[
        bool, Option("--list", help="Print every legal move in its shortest form, as JSON lines.")
    ] = False,
    as_json: AsJson = False,
    secrets: ShowSecrets = None,
) -> int:
    """Say who acts next, and what they may do.

    \b
    Example:
      thorganby moves game.jsonl
      thorganby moves game.jsonl --list
    """
    replay = shown(load(file, line, as_json), secrets, as_json or as_list)
    if not as_list:
        return present(replay, as_json, moves_fields, moves_text)
    if replay.referee:
        output.show(output.json_line(move.line()) for move in replay.referee.position.legal_moves())
    return print_diagnostics(replay)
