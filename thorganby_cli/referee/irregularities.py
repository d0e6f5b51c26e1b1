"""What made a game irregular, and on which lines."""

from thorganby_cli.engine.lines import Adjust, ChangeRules
from thorganby_cli.referee.referee import Referee

_DEEDS = {Adjust: "made an adjustment", ChangeRules: "changed the rules"}


def interventions(referee: Referee) -> dict[str, list[int]]:
    """For each way of stepping outside the rules, in words, the lines that did so."""
    return {
        deed: [number for number, line in referee.played if isinstance(line, kind)]
        for kind, deed in _DEEDS.items()
    }
