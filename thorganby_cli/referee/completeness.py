"""What made a game excluded, partial or incomplete."""

from thorganby_cli.engine.lines import (
    Exclude,
    PositionLine,
    Unseen,
    is_parked,
)
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import line_numbers
from thorganby_cli.referee.knowledge import Knowledge
from thorganby_cli.referee.referee import Referee


def exclusion(referee: Referee, known: Knowledge | None = None) -> str:
    """Why the game is left out of the statistics, or "" if it is not. With `known`, secrets are hidden."""
    reasons = [(each.number, each.line.why) for each in referee.played if isinstance(each.line, Exclude)]
    return "; ".join(known.text(number, why) if known else why for number, why in reasons)


def _missing_since_the_count(referee: Referee) -> list[int]:
    """The numbers of the parked entries and unseen moves since every player's goods were last counted."""
    found, names = [], referee.state.seat_holders
    uncounted = [set(map(fold, names(player.name))) for player in referee.state.present]
    for played in reversed(referee.played):
        line = played.line
        if isinstance(line, PositionLine):
            counted = {fold(name) for name, part in line.players.items() if part.holds is not None}
            counted.update(map(fold, line.tally))
            if not (uncounted := [seat for seat in uncounted if not seat & counted]):
                break
        if is_parked(line) or isinstance(line, Unseen):
            found.append(played.number)
    return found[::-1]


def incompleteness(referee: Referee) -> str:
    """Why the result cannot be trusted, or "" if it can."""
    lines = _missing_since_the_count(referee)
    return f"parked or unseen at {line_numbers(lines, most=3)}, with no table counted since" if lines else ""
