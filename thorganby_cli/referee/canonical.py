"""The canonical form of a line: ids throughout, and no field that is empty or has its default."""

from typing import TypeVar, cast

from msgspec.structs import replace

from thorganby_cli.engine.lines import Header, Line
from thorganby_cli.referee.diagnosis import read_waivers
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import as_changes, merged

L = TypeVar("L", bound=Line)


def canonical(referee: Referee, line: L) -> L:
    """The canonical form of the header, or of the line that the referee has just accepted."""
    game, allow = referee.game, line.allow and read_waivers(referee.game, line.allow)
    if not isinstance(line, Header):
        assert referee.last_move is not None
        resolved = cast(L, referee.last_move.line())
        return replace(resolved, allow=allow, note=line.note, time=line.time, meta=line.meta)
    rules = line.rules and as_changes(*merged(game, edition(game, referee.edition), line.rules))
    return replace(
        line,
        allow=allow,
        game=game.id,
        edition=referee.edition,
        players=[name.strip() for name in line.players],
        rules=rules or None,
        **game.canonical_header(referee.state, line),
    )
