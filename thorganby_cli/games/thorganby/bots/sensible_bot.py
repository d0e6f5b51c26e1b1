"""A bot that plays for points by rules of thumb, looking one round ahead."""

from collections.abc import Callable, Iterator
from random import Random

from thorganby_cli.engine.bots import shuffled
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added, nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.bot import Bot
from thorganby_cli.games.thorganby.bots.carting import Carter
from thorganby_cli.games.thorganby.bots.planning import Planner
from thorganby_cli.games.thorganby.bots.wants import Wants, holding
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.housing import HouseMove
from thorganby_cli.games.thorganby.moves.piles import on_offer
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, TerrainMove
from thorganby_cli.games.thorganby.moves.transport import on_the_edge
from thorganby_cli.games.thorganby.scoring import score
from thorganby_cli.games.thorganby.state import Building, Pile, Player, State, Where

# What it hopes for from a tile.
_HOME_BUILDING = 3.0
_HOME_TERRAIN = 2.0
_COMMON_BUILDING = 1.0
_COMMON_TERRAIN = 0.8

_DISCARDED_SINGLY = 10
_LAST_ROUNDS = 2
"""With so few rounds left, it keeps the goods that the final score would count."""


class SensibleBot(Bot):
    def __init__(self, state: State, player: Player, random: Random) -> None:
        super().__init__(state, player, random)
        self._carter = Carter(state, player)

    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        """As many buildings as it may, making the goods for a house in their proportions."""
        rules = self.state.rules
        made: Goods = {}

        def use_of(kind: str) -> float:
            return sum(
                rules.house.cost.get(g, 0.5) / (1 + made.get(g, 0)) for g in rules.buildings[kind].makes
            )

        choices = shuffled(
            self.random, ((hex_, kind) for hex_, kinds in kinds_by_hex.items() for kind in kinds)
        )
        chosen: dict[Hex, str] = {}
        while choices and len(chosen) < rules.starting_buildings.max:
            hex_, kind = max(choices, key=lambda choice: use_of(choice[1]))
            chosen[hex_] = kind
            made = added(made, rules.buildings[kind].makes)
            choices = [choice for choice in choices if choice[0] != hex_]
        return chosen

    def pile(self, piles: list[Pile]) -> Pile:
        def hope(pile: Pile) -> float:
            tiles = on_offer(self.state, pile)
            return sum(self._hope(pile, tile) for tile in tiles) / len(tiles) + self.random.random() / 2

        return max(piles, key=hope)

    def _hope(self, pile: Pile, tile: str) -> float:
        state, player = self.state, self.player
        if pile == "terrain":
            return (
                _HOME_TERRAIN
                if any(TerrainMove.in_area(state, player, tile, player.home))
                else _COMMON_TERRAIN
            )
        first = next(BuildMove.of_kind(state, player, tile), None)
        return 0 if first is None else _HOME_BUILDING if first.area.is_home else _COMMON_BUILDING

    def terrain_area(self, areas: list[Where]) -> Where:
        return "home" if "home" in areas else "common"

    def build(self, moves: list[BuildMove]) -> BuildMove:
        """At home, where it scores and nobody else can use it; or else one step from home."""
        scores = self.state.rules.buildings[moves[0].tile].vp >= 0

        def merit(move: BuildMove) -> int:
            return (
                (3 if scores else 0) if move.area.is_home else 1 + on_the_edge(self.state, move.placement.hex)
            )

        return max(shuffled(self.random, moves), key=merit)

    def plan(self) -> dict[Building, int]:
        state, player = self.state, self.player
        return Planner(state, player, Wants(state, player), self._carter.arriving(), self.random).plan()

    def actions(self) -> Iterator[Line]:
        state, player = self.state, self.player
        wants = Wants(state, player)
        for cart in player.carts:
            yield from self._carter.drive(cart, wants)
        while HouseMove(player).is_legal(state) and self._gains_by_a_house():
            yield lines.House(player.name)

    def _gains_by_a_house(self) -> bool:
        wants, held = Wants(self.state, self.player), self.player.holds.goods
        if wants.rounds >= _LAST_ROUNDS:
            return wants.house > 0
        return self._score(added(held, self.state.rules.house.cost, -1), 1) > self._score(held)

    def discard(self, count: int) -> Goods:
        wants, held = Wants(self.state, self.player), nonzero(self.player.holds.goods)

        def value(stock: Goods) -> float:
            hoped = sum(each * count for each, count, _ in wants.lots(stock))
            return hoped if wants.rounds >= _LAST_ROUNDS else self._score(stock) + hoped / 100

        return added(held, _thinned(held, count, value), -1)

    def _score(self, stock: Goods, more_houses: int = 0) -> int:
        """The score, if the game ended with that in storage."""
        twin = holding(self.player, stock)
        twin.houses += more_houses
        return sum(score(self.state, twin).values())


def _thinned(stock: Goods, count: int, value: Callable[[Goods], float]) -> Goods:
    """The stock without the `count` pieces that it misses least."""
    while count:
        step, now = max(count - _DISCARDED_SINGLY, 1), value(stock)
        cuts = {good: min(step, held) for good, held in stock.items()}
        losses = {good: (now - value(added(stock, {good: -cut}))) / cut for good, cut in cuts.items()}
        good = min(losses, key=losses.__getitem__)
        stock = added(stock, {good: -cuts[good]})
        count -= cuts[good]
    return stock
