"""`score`: the itemised score."""

from functools import partial

from thorganby_cli.cli.one_record import load, present, shown
from thorganby_cli.cli.options import AsJson, File, ShowSecrets, UpToLine
from thorganby_cli.views.score import score_fields, score_page


def score(file: File, line: UpToLine = None, as_json: AsJson = False, secrets: ShowSecrets = None) -> int:
    """Itemise the score, and name the winners.

    Before the end, it is the score if the game ended now, marked provisional.

    \b
    Example:
      thorganby score game.jsonl
    """
    replay = shown(load(file, line, as_json), secrets, as_json)
    return present(replay, as_json, score_fields, partial(score_page, replay))
