"""A bot that makes legal moves by chance."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import covers
from thorganby_cli.games.little_town.bots.bot import Bot, after_gathering, payable_use, resources
from thorganby_cli.games.little_town.building_effects import use_building
from thorganby_cli.games.little_town.construction import copies_left, houses_left
from thorganby_cli.games.little_town.lines import Build, Place, Use, Uses
from thorganby_cli.games.little_town.round_end import filled_up
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES
from thorganby_cli.games.little_town.squares import free_squares, is_free, usable_neighbours
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.games.little_town.substitution import may_buy, substitution_for

# The chance of each thing that a player may do or leave.
_SWAPS = 0.02
_BUYS = 0.05
_TRIES_TO_BUILD = 0.25
_SUBSTITUTES = 0.05
_USES = 0.5
_PAYS_COINS_FOR_FOOD = 0.25

_GUESSES = 8


class RandomBot(Bot):
    def __init__(self, state: State, player: Player, dice: Dice) -> None:
        super().__init__(state, player, dice)
        self._tiles = state.rules.piles + state.market

    def goal_to_swap(self) -> str | None:
        player = self.player
        if self.dice.roll() < _SWAPS and (unmet := [goal for goal in player.known if goal not in player.met]):
            return self.dice.pick(unmet)
        return None

    def purchase(self) -> Goods:
        if self.dice.roll() < _BUYS and may_buy(self.state, self.player):
            return {self.dice.pick(RESOURCES): 1}
        return {}

    def turn(self) -> Place | Build | None:
        state, player, square = self.state, self.player, self._square()
        if square is None:
            return None
        label = state.board.labels[square]
        if self.dice.roll() < _TRIES_TO_BUILD and (build := self._build(label)):
            return build
        sites = self._some_neighbours(square)
        if not sites:
            return Place(player.name, label)
        # The copy is the dearest step, so a single building is paid for from what was held before gathering.
        trial, double = (state, player) if len(sites) == 1 else after_gathering(state, player, square)
        return Place(player.name, label, self._uses(trial, double, sites))

    def _square(self) -> int | None:
        state = self.state
        for _ in range(_GUESSES if state.board.grass else 0):
            if is_free(state, square := self.dice.pick(state.board.grass)):
                return square
        free = free_squares(state)
        return self.dice.pick(free) if free else None

    def _build(self, label: str) -> Build | None:
        """The first building that can be had, looking along the market from a random tile."""
        state, player, tiles = self.state, self.player, self._tiles
        held, rules, first = player.holds.goods, state.rules, self.dice.between(0, len(tiles) - 1)
        for id_ in tiles[first:] + tiles[:first] if houses_left(state, player) else ():
            cost = rules.buildings[id_].cost
            substitute: Goods | None = {}
            if not covers(held, cost):
                substitute = substitution_for(rules, held, cost) if self.dice.roll() < _SUBSTITUTES else None
            if substitute is not None and copies_left(state, id_):
                return Build(player.name, id_, label, substitute)
        return None

    def residence_uses(self, residence: Site) -> Uses:
        trial = self.state.copy()
        return self._uses(trial, trial.players[self.player.seat], self._some_neighbours(residence.square))

    def _some_neighbours(self, square: int) -> list[Site]:
        sites = usable_neighbours(self.state, square)
        return sites and self.dice.shuffled([site for site in sites if self.dice.roll() < _USES])

    def _uses(self, trial: State, double: Player, sites: list[Site]) -> Uses:
        """Those of the sites that can be paid for in turn. All but the last are played out on `trial`."""
        uses: list[str | Use] = []
        for site in sites:
            offer: Goods = {}
            wanted: Goods = {}
            if size := trial.building(site).trade_size:
                held = resources(double)
                offer = self.dice.handful(held, size) if sum(held.values()) >= size else {RESOURCES[0]: size}
                wanted = self.dice.handful(dict.fromkeys(RESOURCES, size), size)
            if entry := payable_use(trial, double, site, offer, wanted):
                uses.append(entry)
                if site is not sites[-1]:
                    use_building(trial, double, site, entry, Context())
        return tuple(uses)

    def meal(self) -> Goods:
        menu = FOOD if self.dice.roll() < 0.5 else FOOD[::-1]
        coins = ("coins",) if self.dice.roll() < _PAYS_COINS_FOR_FOOD else ()
        held = self.player.holds.goods
        return filled_up(self.state, self.player, {}, tuple([good for good in menu + coins if held[good]]))
