"""What made a game irregular, and on which lines."""

from thorganby_cli.engine.lines import Adjust, ChangeRules, Leave
from thorganby_cli.referee.referee import Referee

_DEEDS = {Adjust: "made an adjustment", ChangeRules: "changed the rules", Leave: "went on without a player"}


def interventions(referee: Referee) -> dict[str, list[int]]:
    """For each way of stepping outside the rules, in words, the lines that did so."""
    return {
        deed: [
            number
            for number, line in referee.played
            if isinstance(line, kind) and not getattr(line, "to", None)
        ]
        for kind, deed in _DEEDS.items()
    }
