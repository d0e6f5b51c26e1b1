"""`state`: the current position."""

from thorganby_cli.cli.one_record import load, present, shown
from thorganby_cli.cli.options import AsJson, File, ShowSecrets, UpToLine
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.views.state import state_fields, state_text


def state(file: File, line: UpToLine = None, as_json: AsJson = False, secrets: ShowSecrets = None) -> int:
    """Draw the current position, to compare with the real board.

    After an error, it is drawn as it stood before that line. After a round's last plan,
    it is drawn as produced; --line and --json give exactly what is written.

    \b
    Example:
      thorganby state game.jsonl --line 40
    """
    replay = shown(load(file, line, as_json), secrets, as_json)

    def text(position: Position, width: int) -> list[str]:
        referee = replay.referee if replay.ok and line is None else None
        return state_text(as_announced(referee.position) if referee else position, width)

    return present(replay, as_json, state_fields, text)
