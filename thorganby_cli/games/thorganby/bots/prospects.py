"""What guides the search in Thorganby: the plans that are worth trying, and a guess at the final score."""

from collections.abc import Iterator
from functools import reduce
from random import Random

from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, covers, within
from thorganby_cli.games.thorganby.bots.planning import Planner
from thorganby_cli.games.thorganby.bots.sensible_bot import SensibleBot
from thorganby_cli.games.thorganby.bots.wants import rounds_left
from thorganby_cli.games.thorganby.moves.allocation import PlanMove
from thorganby_cli.games.thorganby.moves.housing import house_cost, population, workforce
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.scoring import varieties
from thorganby_cli.games.thorganby.state import Building, Player, State

Sheet = dict[Building, int]

_LONG_SHOT = 0.2
"""How often to try a share that no partner is expected for, or a building whose inputs are not in store."""

# These weights were fitted to the final scores of games of edition 0.1-b between sensible bots, and rounded.
_FETCHED = 0.85
"""What a good's points are worth while it is not yet in storage."""
_ANY_GOOD = 0.04
_SETTLER = 0.05
"""The points that a settler adds in a round."""
_BUSY = 0.22
"""How much of a home building's profit its owner gains on the others in a round."""
_HALF_BUILT = 0.6
"""The chance that goods which are kept for a house end up in one."""


def plans(bot: SensibleBot) -> Iterator[PlanMove]:
    """The bot's own plan, and then plans that differ from it at one building. The others have planned."""
    state, player, wants = bot.state, bot.player, bot.wants()
    usual, arriving = bot.plan(), bot.crews.carter.arriving(player)
    yield PlanMove(player, list(usual.items()))
    away = {building: sent for building, sent in usual.items() if building.home is None}
    common = [building for building in wants.workplaces if building.home is None]
    for change in _changes(state, player, wants.workplaces, usual, bot.random):
        # The change comes first, so that it has its settlers before the usual crews in the common area.
        planner = Planner(state, player, wants, arriving, change | away | change)
        yield PlanMove(player, list(planner.plan([*common, *change], bot.random).items()))
    yield PlanMove(player, [])


def _changes(
    state: State, player: Player, workplaces: list[Building], usual: Sheet, random: Random
) -> list[Sheet]:
    """Other numbers of settlers for one building, in a random order that favours the more promising."""
    weights: dict[tuple[Building, int], float] = {}
    for building in workplaces:
        kind = state.rules.buildings[building.kind]
        needs, weight = kind.settlers, 1 if covers(player.holds.goods, kind.takes) else _LONG_SHOT
        if building.home is None:
            weights |= {(building, needs // 2 + more): weight * _LONG_SHOT for more in (-1, 0, 1)}
        weights |= {(building, needs): weight, (building, 0): 1}
        if theirs := sum(other.plan.get(building, 0) for other in state.players if other.plan):
            # Either the crew is completed, or one settler takes room that another player counts on.
            weights |= {(building, needs - theirs): 1, (building, 1): 1}
    settlers = workforce(state.rules, player)
    changes = sorted(weights, key=lambda change: random.expovariate(weights[change]))
    return [{to: sent} for to, sent in changes if 0 <= sent <= settlers and sent != usual.get(to, 0)]


def expected_score(state: State, player: Player) -> float:
    """A guess at the player's final score, less what any player would add, at the start of a round."""
    rules, rounds, items = state.rules, rounds_left(state) + 1, score_of(state, player)
    away: Goods = reduce(added, (stash.goods for stash in player.away), {})
    goods, wanted = added(player.holds.goods, away), rules.scoring.variety_kinds
    variety = min(len(varieties(rules, goods)), wanted) / wanted if wanted else 1
    return (
        sum(points for item, points in items.items() if item not in ("variety", "full-storage"))
        + _FETCHED * rules.points_for(away)
        + _ANY_GOOD * sum(goods.values())
        + rules.scoring.variety * variety
        + rounds * _SETTLER * population(rules, player.houses)
        + rounds * _BUSY * _home_profit(rules, player)
        + _next_house(rules, player, goods, rounds)
    )


def _home_profit(rules: Rules, player: Player) -> int:
    """The points that one activation adds, of each kind at home whose inputs the home gathers itself."""
    kinds = [rules.buildings[id_] for id_ in player.home.kinds()]
    gathered = {good for kind in kinds if not kind.takes for good in kind.makes}
    return sum(
        max(rules.points_for(kind.makes) - rules.points_for(kind.takes), 0) * kind.batches
        for kind in kinds
        if kind.settlers and gathered.issuperset(kind.takes)
    )


def _next_house(rules: Rules, player: Player, goods: Goods, rounds: int) -> float:
    """The part of the next house's worth that the player's goods have earned."""
    cost = house_cost(rules, player.houses)
    if player.houses >= rules.house.max or not any(cost.values()):
        return 0
    worth = rules.scoring.house + rounds * _SETTLER * rules.settlers.per_house - rules.points_for(cost)
    return _HALF_BUILT * max(worth, 0) * sum(within(goods, cost).values()) / sum(cost.values())
