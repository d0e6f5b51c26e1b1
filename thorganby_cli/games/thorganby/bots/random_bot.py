"""A bot that makes legal moves by chance."""

from collections.abc import Iterator

from thorganby_cli.engine.effects import Goods, Stash
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.allocation import workplaces
from thorganby_cli.games.thorganby.bots.bot import Bot, Spot, Where
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.housing import can_build_house, workforce
from thorganby_cli.games.thorganby.state import Building, Cart, Pile, where
from thorganby_cli.games.thorganby.transport import beside, destinations, room_on, steps_left

# The chance of each thing that a player may do or leave.
_SENDS_MORE = 0.9
_SENDS_A_FULL_CREW = 0.6
_REORDERS = 0.1
_MOVES = 0.5
_LOADS = 0.7
_UNLOADS = 0.15
_BUILDS = 0.8


class RandomBot(Bot):
    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        dice, wanted = self.dice, self.state.rules.starting_buildings
        hexes = dice.shuffled(kinds_by_hex)[: dice.between(wanted.min, wanted.max)]
        return {hex_: dice.pick(kinds_by_hex[hex_]) for hex_ in hexes}

    def pile(self, piles: list[Pile]) -> Pile:
        return self.dice.pick(piles)

    def terrain_area(self, areas: list[Where]) -> Where:
        return self.dice.pick(areas)

    def building_spot(self, kind: str, spots: list[Spot]) -> Spot:
        return self.dice.pick(spots)

    def plan(self) -> dict[Building, int]:
        rules, roll = self.state.rules, self.dice.roll
        left, open_, sheet = workforce(rules, self.player), workplaces(self.state, self.player), {}
        while left and open_ and roll() < _SENDS_MORE:
            building = open_.pop(int(roll() * len(open_)))
            most = min(left, rules.buildings[building.kind].settlers)
            sheet[building] = sent = most if roll() < _SENDS_A_FULL_CREW else 1 + int(roll() * most)
            left -= sent
        return sheet

    def production_order(self) -> list[Building]:
        return self.dice.shuffled(self.state.activated) if self.dice.roll() < _REORDERS else []

    def actions(self) -> Iterator[Line]:
        state, player, roll = self.state, self.player, self.dice.roll
        for cart in player.carts:
            yield from self._handle_goods(cart)
            while roll() < _MOVES and steps_left(state, player, cart):
                if ends := destinations(state, cart.at):
                    yield lines.Cart(player.name, where(self.dice.pick(ends)), cart.number)
                    yield from self._handle_goods(cart)
        while can_build_house(state.rules, player) and roll() < _BUILDS:
            yield lines.House(player.name)

    def _handle_goods(self, cart: Cart) -> Iterator[Line]:
        state, player, roll = self.state, self.player, self.dice.roll
        if (ground := beside(state, player, cart)) is None:
            return
        if cart.load.goods and roll() < _UNLOADS and (goods := self._some(cart.load, LARGEST_NUMBER)):
            yield lines.Unload(player.name, goods, cart.number)
        if ground.goods and roll() < _LOADS and (goods := self._some(ground, room_on(state, cart))):
            yield lines.Load(player.name, goods, cart.number)

    def _some(self, stash: Stash, most: int) -> Goods:
        most = min(most, sum(stash.goods.values()))
        return self.dice.handful(stash.goods, self.dice.between(1, most)) if most else {}

    def discard(self, count: int) -> Goods:
        return self.dice.handful(self.player.holds.goods, count)
