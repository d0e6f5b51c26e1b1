"""What made a game irregular, partial or excluded."""

from thorganby_cli.engine.lines import (
    Adjust,
    ChangeRules,
    Exclude,
    Leave,
    Line,
    PositionLine,
    Unseen,
    is_parked,
    type_of,
)
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import line_numbers
from thorganby_cli.referee.knowledge import Knowledge
from thorganby_cli.referee.referee import Referee

IRREGULAR_MEANS = (
    "the players waived a rule, made an adjustment, changed the rules or went on without a player"
)
_DEEDS = {
    "adjust": "made an adjustment",
    "rules": "changed the rules",
    "leave": "went on without a player",
    "position": "had stepped outside the rules before the position",
}


def is_intervention(line: Line) -> bool:
    """Whether the line makes a game irregular. The only other thing that does is a waived breach."""
    if isinstance(line, PositionLine):
        return line.is_irregular
    return isinstance(line, Adjust | ChangeRules) or (isinstance(line, Leave) and not line.to)


def interventions(referee: Referee) -> dict[str, list[int]]:
    """For each way of stepping outside the rules, in words, the lines that did so."""
    found = [(number, type_of(line)) for number, line in referee.played if is_intervention(line)]
    return {deed: [number for number, kind in found if kind == tag] for tag, deed in _DEEDS.items()}


def exclusion(referee: Referee, known: Knowledge | None = None) -> str:
    """Why the game counts in no figure, or "" if it does count. With `known`, it tells no secret."""
    reasons = [(number, line.why) for number, line in referee.played if isinstance(line, Exclude)]
    return "; ".join(known.text(number, why) if known else why for number, why in reasons)


def gaps(referee: Referee) -> list[int]:
    """The lines that make the record partial."""
    return [number for number, line in referee.played if isinstance(line, PositionLine | Unseen)]


def _missing_since_the_count(referee: Referee) -> list[int]:
    """The parked entries and unseen moves since every player's goods were counted."""
    found, names = [], referee.state.seat_holders
    uncounted = [set(map(fold, names(player.name))) for player in referee.state.present]
    for number, line in reversed(referee.played):
        if isinstance(line, PositionLine):
            counted = {fold(name) for name, part in line.players.items() if part.holds is not None}
            if not (uncounted := [seat for seat in uncounted if not seat & counted]):
                break
        if is_parked(line) or isinstance(line, Unseen):
            found.append(number)
    return found[::-1]


def incompleteness(referee: Referee) -> str:
    """Why the result cannot be trusted, or "" if it can."""
    lines = _missing_since_the_count(referee)
    return f"parked or unseen at {line_numbers(lines, most=3)}, with no table counted since" if lines else ""
