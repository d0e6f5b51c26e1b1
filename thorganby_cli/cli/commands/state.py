"""`state`: the current position."""

from thorganby_cli.cli.one_record import load, present, shown
from thorganby_cli.cli.options import AsJson, File, ShowSecrets, UpToLine
from thorganby_cli.views.state import state_fields, state_text


def state(file: File, line: UpToLine = None, as_json: AsJson = False, secrets: ShowSecrets = None) -> int:
    """Draw the current position, to compare with the real board.

    After an error, it is drawn as it stood before that line.

    \b
    Example:
      thorganby state game.jsonl --line 40
    """
    return present(shown(load(file, line, as_json), secrets, as_json), as_json, state_fields, state_text)
