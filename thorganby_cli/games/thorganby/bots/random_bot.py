"""A bot that makes legal moves by chance."""

from collections.abc import Iterator

from thorganby_cli.engine.bots import shuffled
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.bot import Bot
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, workplaces
from thorganby_cli.games.thorganby.moves.housing import HouseMove
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.tiles import BuildMove
from thorganby_cli.games.thorganby.moves.transport import (
    CartMove,
    LoadMove,
    UnloadMove,
    beside,
    destinations,
    room_on,
)
from thorganby_cli.games.thorganby.state import Building, Cart, Pile, Where

# The chance of each thing that a player may do or leave.
_SENDS_MORE = 0.9
_SENDS_A_FULL_CREW = 0.6
_REORDERS = 0.1
_MOVES = 0.5
_LOADS = 0.7
_UNLOADS = 0.15
_BUILDS = 0.8
_CLAIMS = 0.5


class RandomBot(Bot):
    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        random, wanted = self.random, self.state.rules.starting_buildings
        hexes = shuffled(random, kinds_by_hex)[: random.randint(wanted.min, wanted.max)]
        return {hex_: random.choice(kinds_by_hex[hex_]) for hex_ in hexes}

    def pile(self, piles: list[Pile]) -> Pile:
        return self.random.choice(piles)

    def pick(self, tiles: list[tuple[Pile, str]]) -> tuple[Pile, str]:
        return self.random.choice(tiles)

    def terrain_area(self, terrain: str, areas: list[Where]) -> Where:
        return self.random.choice(areas)

    def build(self, moves: list[BuildMove]) -> BuildMove:
        return self.random.choice(moves)

    def plan(self) -> dict[Building, int]:
        state, roll = self.state, self.random.random
        move, open_ = PlanMove(self.player, []), workplaces(state, self.player)
        while move.unassigned(state) and open_ and roll() < _SENDS_MORE:
            building = open_.pop(int(roll() * len(open_)))
            most = move.most_for(state, building)
            move.send.append((building, most if roll() < _SENDS_A_FULL_CREW else 1 + int(roll() * most)))
        return dict(move.send)

    def redirect(self) -> RedirectMove:
        state = self.state
        move = self.random.choice(list(RedirectMove.legal(state, self.player)))
        return self.random.choice([move, *legal_among(state, move.extensions(state))])

    def production_order(self) -> list[Building]:
        return shuffled(self.random, self.state.activated) if self.random.random() < _REORDERS else []

    def actions(self) -> Iterator[Line]:
        state, player, roll = self.state, self.player, self.random.random
        for cart in player.carts:
            yield from self._handle_goods(cart)
            while roll() < _MOVES and (step := self._any_step(cart)):
                yield step.line()
                yield from self._handle_goods(cart)
        while roll() < _BUILDS and HouseMove(player).is_legal(state):
            yield lines.House(player.name)
        for claim in ObjectiveMove.legal(state, player):
            if roll() < _CLAIMS:
                yield claim.line()

    def _any_step(self, cart: Cart) -> CartMove | None:
        ends = destinations(self.state, cart.at)
        step = CartMove(self.player, cart, self.random.choice(ends)) if ends else None
        return step if step and step.is_legal(self.state) else None

    def _handle_goods(self, cart: Cart) -> Iterator[Line]:
        if (ground := beside(self.state, self.player, cart)) is None:
            return
        for kind, source, chance in ((UnloadMove, cart.load, _UNLOADS), (LoadMove, ground, _LOADS)):
            if (held := sum(source.goods.values())) and self.random.random() < chance:
                most = min(held, LARGEST_NUMBER, room_on(self.state, cart) if kind is LoadMove else held)
                goods = self._some(source.goods, self.random.randint(1, most)) if most else {}
                if goods and (move := kind(self.player, cart, ground, goods)).is_legal(self.state):
                    yield move.line()

    def _some(self, held: Goods, count: int) -> Goods:
        """That many of the goods, a kind at a time, so that a million take no longer than a few."""
        taken, rest = {}, sum(held.values())
        for good, has in shuffled(self.random, held.items()):
            rest -= has
            taken[good] = self.random.randint(max(count - rest, 0), min(count, has))
            count -= taken[good]
        return nonzero(taken)

    def discard(self, count: int) -> Goods:
        return self._some(self.player.holds.goods, count)
