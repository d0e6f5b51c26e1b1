"""`? NAME` at the prompt."""

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.views.lookup import answers_text, look_up, unknown_name

_ROWS_UNDER_THE_TABLE = 9


def rule_text(record: OpenRecord, referee: Referee | None, name: str) -> list[str]:
    """The answer. A record with an error has no `referee`, and is read up to that error."""
    if not (referee := referee or Replay(record.data, record.path).referee):
        raise CannotRun("the rules are not known until the record's first line is mended")
    position = as_announced(referee.position)
    if not (answers := look_up(name, position)):
        raise unknown_name(name, [position])
    return answers_text(answers, output.width(), _ROWS_UNDER_THE_TABLE)
