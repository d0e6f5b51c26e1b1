"""`moves`: who acts next, and what they may do."""

from thorganby_cli.cli.one_record import load, present
from thorganby_cli.cli.options import AsJson, File, UpToLine
from thorganby_cli.views.moves import moves_fields, moves_text


def moves(file: File, line: UpToLine = None, as_json: AsJson = False) -> int:
    """Say who acts next, and what they may do.

    \b
    Example:
      thorganby moves game.jsonl
    """
    return present(load(file, line, as_json), as_json, moves_fields, moves_text)
