"""The one line that takes a game from its header to where it stands."""

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.differences import changes_between


def exported_position(referee: Referee) -> PositionLine:
    """It has a waiver for each breach that still shows on the table."""
    changes = changes_between(referee.first_rules, referee.state.rules)
    line, fresh = replace(position_line(referee.position), rules=changes or None), referee.fresh()
    while refusal := fresh.check(line):
        if refusal.code not in waivable(referee.game):
            raise CannotRun(f"no position line can give this table: {refusal.message}")
        line = replace(line, allow=(*line.allow, refusal.code))
    return line
