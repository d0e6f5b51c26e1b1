"""The score with its custom rules. Tools ask for a score here, since a game gives only its own items."""

from functools import reduce
from typing import TYPE_CHECKING

from thorganby_cli.custom.applying import rulebook_of, scenes_of, worked_out
from thorganby_cli.custom.vocabulary import END, vocabulary_of
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.state import AnyState, BasePlayer

if TYPE_CHECKING:
    from thorganby_cli.custom.compiling import Rule


def scoring_rules(state: AnyState) -> list["Rule"]:
    """The rules that have an item in the score. One applied by hand has it once it has given points."""
    if not state.rules.custom:
        return []
    given = {rule for (rule, _), points in state.custom.points.items() if points}
    given.update(item for each in state.tallies.values() for item in each.tally.points)
    return [rule for rule in rulebook_of(state).rules.values() if rule.scores or rule.id in given]


def rule_points(state: AnyState, player: BasePlayer) -> int:
    """How many of the points on the player's track came from custom rules."""
    return sum(points for (_, seat), points in state.custom.points.items() if seat == player.seat)


def score_of(state: AnyState, player: BasePlayer) -> dict[str, int]:
    """The game's own items of the score, and one for each custom rule that gives or takes points."""
    if tallied := state.tallies.get(player.seat):
        return {item: tallied.score.items.get(item, 0) for item in score_items(state)}
    items: dict[str, int] = state.game.score(state, player)
    for rule in scoring_rules(state):
        items[rule.id] = state.custom.points.get((rule.id, player.seat), 0)
        items[vocabulary_of(state).track_item] -= items[rule.id]
        if rule.when == END and player.seat not in state.absent:
            items[rule.id] += sum(
                worked_out(rule.gain, scene).get(POINTS, 0) for scene in scenes_of(state, rule, [player])
            )
    return items


def score_items(state: AnyState) -> Names:
    names: Names = state.game.score_items_under(state.rules)
    return reduce(Names.including, (rule.id for rule in scoring_rules(state)), names)
