"""`state`, `score` and `moves`: three views of where a game stands."""

from functools import partial

from thorganby_cli.cli.one_record import load, present
from thorganby_cli.cli.options import AsJson, File, UpToLine
from thorganby_cli.views.moves import moves_fields, moves_text
from thorganby_cli.views.score import score_fields, score_page
from thorganby_cli.views.state import state_fields, state_text


def state(file: File, line: UpToLine = None, as_json: AsJson = False) -> int:
    """Draw the table as it stands, to hold against the real one.

    After an error, it is drawn as it stood before that line.

    \b
    Example:
      thorganby state game.jsonl --line 40
    """
    return present(load(file, line, as_json), as_json, state_fields, state_text)


def score(file: File, line: UpToLine = None, as_json: AsJson = False) -> int:
    """Itemise the score, and name the winners.

    Before the end, it is the score if the game ended now, marked provisional.

    \b
    Example:
      thorganby score game.jsonl
    """
    replay = load(file, line, as_json)
    return present(replay, as_json, score_fields, partial(score_page, replay))


def moves(file: File, line: UpToLine = None, as_json: AsJson = False) -> int:
    """Say who acts next, and what they may do.

    \b
    Example:
      thorganby moves game.jsonl
    """
    return present(load(file, line, as_json), as_json, moves_fields, moves_text)
