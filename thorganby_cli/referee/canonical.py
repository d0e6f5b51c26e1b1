"""The one spelling of a line: ids throughout, and buildings named by place."""

from typing import Any, TypeVar

from msgspec.structs import replace

from thorganby_cli.engine.goods import read_goods
from thorganby_cli.engine.lines import Adjust, ChangeRules, Expect, Header, Line
from thorganby_cli.referee.checkpoints import by_id
from thorganby_cli.referee.diagnosis import read_waivers
from thorganby_cli.referee.interventions import adjustable
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import as_changes, merged

L = TypeVar("L", bound=Line)


def canonical(referee: Referee, line: L) -> L:
    """The canonical form of the line that the referee has just accepted."""
    game, state = referee.game, referee.state
    fields: dict[str, Any] = game.canonical(state, line)
    fields["allow"] = read_waivers(game, line.allow)
    if (player := getattr(line, "player", None)) is not None:
        fields["player"] = state.names[player]
    if isinstance(line, Header):
        fields.update(game=game.id, edition=referee.edition, players=list(state.names), rules=None)
        if line.rules:
            fields["rules"] = as_changes(*merged(game, edition(game, referee.edition), line.rules)) or None
    elif isinstance(line, Expect):
        fields.update(
            holds=by_id(game.goods(state.rules), line.holds), items=by_id(game.score_items, line.items)
        )
        if line.winners is not None:
            fields["winners"] = [state.names[name] for name in line.winners]
    elif isinstance(line, Adjust):
        fields["change"] = read_goods(adjustable(referee.position), line.change)
    elif isinstance(line, ChangeRules):
        fields["set"] = as_changes(state.rules, referee.position.changed_keys)
    return replace(line, **fields)
