"""Bots that play for points by rules of thumb, looking one round ahead."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain
from math import inf
from random import Random

from thorganby_cli.custom.choosing import Worth, best_action
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, covers, nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.crews import Crews
from thorganby_cli.games.thorganby.bots.planning import Planner
from thorganby_cli.games.thorganby.bots.restrictions import in_drawing
from thorganby_cli.games.thorganby.bots.siting import building_merit, terrain_merit
from thorganby_cli.games.thorganby.bots.wants import Style, Wants, holding
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.housing import HouseMove, free_settlers, house_cost
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove, needs_in_words
from thorganby_cli.games.thorganby.moves.piles import PILES, bag, on_offer
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.setup import SettleMove
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, TerrainMove
from thorganby_cli.games.thorganby.moves.transport import on_the_edge
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.scoring import score
from thorganby_cli.games.thorganby.state import COMMON, Area, Building, Pile, Player, State, Where
from thorganby_cli.simulation.contract import shuffled

_WASTED = -1.0
"""The value that a bot gives to drawing a tile that has no place."""
_DISCARDED_SINGLY = 10
_LAST_ROUNDS = 2
"""With this few rounds left, a bot keeps the goods that the final score would count."""


class SensibleBot:
    def __init__(self, state: State, player: Player, style: Style, random: Random, crews: Crews) -> None:
        self.state, self.player, self.style, self.random, self.crews = state, player, style, random, crews

    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        """Settle as many buildings as allowed, chosen to make a house's goods in the right proportions."""
        choices = shuffled(self.random, ((at, kind) for at, kinds in kinds_by_hex.items() for kind in kinds))
        chosen: dict[Hex, str] = {}
        while choices and len(chosen) < self.state.rules.starting_buildings.max:
            hex_, kind = max(choices, key=lambda choice: self._use_of(choice[1], chosen.values()))
            if self.style.avoids([kind]) and len(chosen) >= self.state.rules.starting_buildings.min:
                break
            chosen[hex_] = kind
            choices = [choice for choice in choices if choice[0] != hex_]
        return chosen

    def settle_among(self, ways: list[SettleMove]) -> SettleMove:
        def use(way: SettleMove) -> float:
            kinds = [placement.kind for placement in way.placements]
            return sum(self._use_of(kind, kinds[:before]) for before, kind in enumerate(kinds))

        best = max(shuffled(self.random, ways), key=use)
        if self.state.rules.setup_of(self.player.board).buildings is not None:
            return best
        while longer := list(legal_among(self.state, best.extensions(self.state))):
            if use(longest := max(longer, key=use)) < use(best):
                break
            best = longest
        return best

    def _use_of(self, kind: str, others: Iterable[str]) -> float:
        rules = self.state.rules
        if self.style.avoids([kind]):
            return -1
        made: Goods = reduce(added, (rules.buildings[other].makes for other in others), {})
        return sum(rules.house.cost.get(g, 0.5) / (1 + made.get(g, 0)) for g in rules.buildings[kind].makes)

    def pile(self, piles: list[Pile]) -> Pile:
        def hope(pile: Pile) -> float:
            tiles = bag(self.state, pile)
            mean = sum(self._hope(pile, tile) * count for tile, count in tiles.items()) / sum(tiles.values())
            return mean + self.random.random() / 2

        return max(piles, key=hope) if len(piles) > 1 else piles[0]

    def picks(self) -> Iterator[tuple[Pile, str]]:
        """The tiles that are on offer, starting with the one that the bot wants most."""
        tiles = [(pile, tile) for pile in PILES for tile in on_offer(self.state, pile)]
        while tiles:
            best = max(shuffled(self.random, tiles), key=lambda tile: self._hope(*tile))
            tiles.remove(best)
            yield best

    def _hope(self, pile: Pile, tile: str) -> float:
        state, player = self.state, self.player
        if self.style.avoids(in_drawing(state, tile)):
            return -inf
        areas = (player.home, state.common)
        if pile == "terrain":
            open_ = [area for area in areas if any(TerrainMove.in_area(state, player, tile, area))]
            merits = [terrain_merit(state, self.style, tile, area) for area in open_]
        else:
            builds = {area: BuildMove.in_area(state, player, tile, area) for area in areas}
            open_ = [area for area in areas if not all(any(move.forbidden(state)) for move in builds[area])]
            merits = [building_merit(state, player, self.style, tile, area) for area in open_]
        return max([*merits, _WASTED])

    def terrain_area(self, terrain: str, areas: list[Where]) -> Where:
        state = self.state
        return max(
            areas, key=lambda at: terrain_merit(state, self.style, terrain, state.area(self.player, at))
        )

    def build(self, kind: str, areas: list[Area], last: bool) -> BuildMove | None:
        """A legal place in the best area that has one: in the common area, on the edge if it can be."""
        state, player = self.state, self.player
        for area in sorted(areas, key=lambda area: -building_merit(state, player, self.style, kind, area)):
            moves = shuffled(self.random, BuildMove.in_area(state, player, kind, area, last))
            near = (move for move in moves if area.is_home or on_the_edge(state, move.placement.hex))
            if move := next(legal_among(state, chain(near, moves)), None):
                return move
        return None

    def plan(self) -> dict[Building, int]:
        return self.crews.plan(self.player, self.random)

    def redirect(self) -> RedirectMove | None:
        state, player = self.state, self.player
        sheet = Planner(state, player, self.wants(), self.crews.carter.arriving(player)).redirect()
        return RedirectMove(player, list(sheet.items())) if sheet else None

    def actions(self) -> Iterator[Line]:
        state, player = self.state, self.player
        if self.crews.carter.has_work(player) and not self.style.avoids([COMMON]):
            wants = self.wants()
            for cart in player.carts:
                yield from self.crews.carter.drive(player, cart, wants)
        yield from self._houses_and_claims()
        while action := best_action(state, player, self._appraisal, self.style.avoided):
            yield action.line()
            yield from self._houses_and_claims()

    def _appraisal(self) -> Worth:
        """What goods in storage are worth, counting only those that can be kept or spent on a house."""
        rules, wants = self.state.rules, self.wants()

        def worth(stock: Goods) -> float:
            if wants.rounds:
                return wants.worth(stock, wants.reach if covers(stock, wants.house_cost) else wants.spaces)
            return self._score(_thinned(rules, stock, rules.space_for(stock) - wants.spaces, self._score))

        return worth

    def _houses_and_claims(self) -> Iterator[Line]:
        yield from self._claims()
        while self._may_build_a_house() and self._gains_by_a_house():
            yield lines.House(self.player.name)
            yield from self._claims()

    def _claims(self) -> Iterator[Line]:
        """The bot's claims of objectives. It never claims one that the referee can only take on trust."""
        if not self.state.rules.objectives:
            return
        for claim in ObjectiveMove.legal(self.state, self.player):
            card = self.state.rules.objectives[claim.objective]
            if card.vp > 0 and needs_in_words(card.needs):
                yield claim.line()

    def wants(self) -> Wants:
        return self.crews.wants(self.player, self.style)

    def _may_build_a_house(self) -> bool:
        """The usual obstacles are checked first, since that saves wording a refusal."""
        rules, player = self.state.rules, self.player
        return (
            covers(player.holds.goods, house_cost(rules, player.houses))
            and free_settlers(rules, player) >= rules.house.settlers
            and HouseMove(player).is_legal(self.state)
        )

    def _gains_by_a_house(self) -> bool:
        wants, held = self.wants(), self.player.holds.goods
        if wants.rounds:
            return wants.house > 0
        return self._score(added(held, wants.house_cost, -1), 1) > self._score(held)

    def discard(self, excess: int) -> Goods:
        """The goods to give up to free `excess` spaces."""
        wants, held = self.wants(), nonzero(self.player.holds.goods)
        space = self.state.rules.space_for(held)

        def value(stock: Goods) -> float:
            hoped = wants.worth(stock, space)
            return hoped if wants.rounds >= _LAST_ROUNDS else self._score(stock) + hoped / 100

        return added(held, _thinned(self.state.rules, held, excess, value), -1)

    def _score(self, stock: Goods, more_houses: int = 0) -> int:
        """The score, if the game ended with that in storage."""
        twin = holding(self.player, stock)
        twin.houses += more_houses
        return sum(score(self.state, twin).values())


def _thinned(rules: Rules, stock: Goods, excess: int, value: Callable[[Goods], float]) -> Goods:
    """The stock without the least valuable pieces that free `excess` spaces."""
    while excess > 0:
        step, now = max(excess - _DISCARDED_SINGLY, 1), value(stock)
        cuts = {
            good: max(rules.most_that_fit(good, held, step), 1)
            for good, held in stock.items()
            if rules.goods[good].space
        }
        freed = {good: rules.space_for({good: cut}) for good, cut in cuts.items()}
        losses = {
            good: (now - value(added(stock, {good: -cut}))) / min(freed[good], excess)
            for good, cut in cuts.items()
        }
        good = min(losses, key=losses.__getitem__)
        stock = added(stock, {good: -cuts[good]})
        excess -= freed[good]
    return stock
