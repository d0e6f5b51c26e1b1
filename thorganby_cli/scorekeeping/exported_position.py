"""A header and one line that together give a game as it stands, and then any `exclude`."""

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Exclude, Header, Line
from thorganby_cli.engine.parts import renamed
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.irregularities import exclusion
from thorganby_cli.referee.judge import check
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.differences import changes_between


def exported_position(referee: Referee) -> list[Line]:
    """The header names those who have the seats now. The line waives each breach that still shows."""
    game, state, start = referee.game, referee.state, referee.fresh()
    names = dict(zip(start.state.names, state.names, strict=True))
    header = renamed(referee.canonical_header(), names)
    assert isinstance(header, Header)
    changes = changes_between(referee.first_rules, state.rules)
    line, start = replace(position_line(referee.position), rules=changes or None), Referee(game, header)
    while refusal := check(start.position, line):
        if refusal.code not in waivable(game):
            raise CannotRun(f"no position line can give this table: {refusal.message}")
        line = replace(line, allow=(*line.allow, refusal.code))
    return [header, line, *([Exclude(why)] if (why := exclusion(referee)) else [])]
