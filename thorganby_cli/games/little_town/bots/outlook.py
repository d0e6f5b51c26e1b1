"""What the sensible bot thinks a position is worth, in points. These are opinions, not rules."""

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.games.little_town.goal_timing import is_met
from thorganby_cli.games.little_town.moves.construction import houses_left
from thorganby_cli.games.little_town.ruleset import FOOD
from thorganby_cli.games.little_town.scoring import score
from thorganby_cli.games.little_town.state import Player, State

_MATERIAL = 1.3
_ENOUGH_MATERIAL = 6
_COIN = 0.8
_ENOUGH_COINS = 6
_FOOD_FOR_LATER = 0.45
"""Of the points that hunger costs."""
_FOOD_A_TURN = 0.1
"""How much less a missing meal worries it for each worker that can still fetch it."""
_SURPLUS = 0.3
_USE_A_ROUND = 0.5
"""What it expects of owning a building that workers use."""
_LAST_TURNS = 3


class Outlook:
    """The worth of things once the player's present turn is over."""

    def __init__(self, state: State, player: Player) -> None:
        rules, workers = state.rules, state.setup.workers
        self._rounds = rules.rounds - state.round
        later = max(player.workers - 1, 0)
        time = min(later + self._rounds * workers, _LAST_TURNS) / _LAST_TURNS
        self._material = time * _MATERIAL * (1 if houses_left(state, player) else _SURPLUS)
        self._spare_coin = 1 / rules.coins_per_vp
        self._coin = max(time * _COIN, self._spare_coin)
        self._later_food = rules.hunger_vp * _FOOD_FOR_LATER if self._rounds else time * _SURPLUS
        self._food = max(rules.hunger_vp * (1 - _FOOD_A_TURN * later), self._later_food)
        self._mouths = workers

    def of_goods(self, goods: Goods) -> float:
        food = sum([goods[good] for good in FOOD])
        eaten = min(food, self._mouths)
        return (
            goods[POINTS]
            + eaten * self._food
            + _tapering(food - eaten, self._mouths) * self._later_food
            + (_tapering(goods["wood"], _ENOUGH_MATERIAL) + _tapering(goods["stone"], _ENOUGH_MATERIAL))
            * self._material
            + goods["coins"] * self._spare_coin
            + min(goods["coins"], _ENOUGH_COINS) * (self._coin - self._spare_coin)
        )

    def of_position(self, state: State, player: Player) -> float:
        items = score(state, player)
        goals = sum([state.rules.goals[goal].vp for goal in player.known if is_met(state, player, goal)])
        earners = sum([state.building(site).usable for site in player.sites])
        return (
            self.of_goods({**player.holds.goods, POINTS: items["track"]})
            + items["buildings"]
            + goals
            + earners * self._rounds * _USE_A_ROUND
        )


def _tapering(count: int, enough: int) -> float:
    return min(count, enough) + max(count - enough, 0) * _SURPLUS
