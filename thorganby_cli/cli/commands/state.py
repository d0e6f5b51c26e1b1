"""`state`: the current position."""

from thorganby_cli.cli.one_record import load, present
from thorganby_cli.cli.options import AsJson, File, Public, UpToLine
from thorganby_cli.views.public import PublicReplay
from thorganby_cli.views.state import state_fields, state_text


def state(file: File, line: UpToLine = None, as_json: AsJson = False, public: Public = False) -> int:
    """Draw the current position, to compare with the real board.

    After an error, it is drawn as it stood before that line.

    \b
    Example:
      thorganby state game.jsonl --line 40
    """
    judged = load(file, line, as_json)
    return present(PublicReplay(judged) if public else judged, as_json, state_fields, state_text)
