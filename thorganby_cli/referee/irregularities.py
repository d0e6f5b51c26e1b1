"""What made a game irregular, partial or excluded."""

from thorganby_cli.engine.lines import Adjust, ChangeRules, Exclude, Leave, PositionLine, Unseen
from thorganby_cli.referee.referee import Referee

_DEEDS = {Adjust: "made an adjustment", ChangeRules: "changed the rules", Leave: "went on without a player"}


def interventions(referee: Referee) -> dict[str, list[int]]:
    """For each way of stepping outside the rules, in words, the lines that did so."""
    found = {
        deed: [
            number
            for number, line in referee.played
            if isinstance(line, kind) and not getattr(line, "to", None)
        ]
        for kind, deed in _DEEDS.items()
    }
    positions = [n for n, line in referee.played if isinstance(line, PositionLine) and line.is_irregular]
    return found | {"had stepped outside the rules before the position": positions}


def exclusion(referee: Referee) -> str:
    """Why the game counts in no figure, or "" if it does count."""
    return "; ".join([line.why for _, line in referee.played if isinstance(line, Exclude)])


def gaps(referee: Referee) -> list[int]:
    """The lines that make the record partial."""
    return [number for number, line in referee.played if isinstance(line, PositionLine | Unseen)]
