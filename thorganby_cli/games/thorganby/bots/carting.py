"""A bot's carts: out to the best stash, and home when full or when time runs out."""

from collections.abc import Iterator
from functools import partial

from thorganby_cli.custom.applying import forbids_at
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, covers, missing, times, within
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.planning import equal_parts
from thorganby_cli.games.thorganby.bots.wants import Wants
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.housing import free_settlers, workforce
from thorganby_cli.games.thorganby.moves.transport import (
    CartMove,
    destinations,
    on_the_edge,
    room_on,
    steps_left,
)
from thorganby_cli.games.thorganby.state import Cart, Player, State, where

CartPlace = Hex | None
"""A common hex, or None for home."""

_MOST_STEPS = 12
_ROUNDS_TO_SUPPLY = 2


class Carter:
    def __init__(self, state: State) -> None:
        self._state = state
        self._hexes: int | None = None
        self._roads: dict[CartPlace, list[CartPlace]] = {}
        self._distances: dict[CartPlace, dict[CartPlace, int]] = {}

    def arriving(self, player: Player) -> Goods:
        """The loads of the carts that can be home this round."""
        goods: Goods = {}
        for cart in player.carts:
            is_loaded = any(cart.load.goods.values())
            if is_loaded and self._distances_to(None)[cart.at] <= steps_left(self._state, player, cart):
                goods = added(goods, cart.load.goods)
        return goods

    def has_work(self, player: Player) -> bool:
        """Whether the player has a cart to bring home, or anything to carry."""
        state = self._state
        if not (player.carts and state.common.buildings):
            return False
        return (
            state.rules.common_inputs == "hex-only"
            or any(cart.at is not None for cart in player.carts)
            or any(any(stash.goods.values()) for stash in player.away)
        )

    def drive(self, player: Player, cart: Cart, wants: Wants) -> Iterator[Line]:
        state = self._state
        yield from self._handle_goods(player, cart, wants)
        for _ in range(min(steps_left(state, player, cart), _MOST_STEPS)):
            goal = self._goal(player, cart, wants)
            if goal == cart.at:
                return
            away = self._distances_to(goal)
            steps = self._roads[cart.at]
            if forbids_at(state, "cart"):
                steps = [end for end in steps if CartMove(player, cart, end).is_legal(state)]
            if not steps:
                return
            yield lines.Cart(player.name, where(min(steps, key=away.__getitem__)), cart.number)
            yield from self._handle_goods(player, cart, wants)

    def _handle_goods(self, player: Player, cart: Cart, wants: Wants) -> Iterator[Line]:
        state = self._state
        if cart.at is None:
            is_ready = steps_left(state, player, cart) and not any(cart.load.goods.values())
            if is_ready and (supply := best_supply(state, player, wants, player.holds.goods)):
                yield lines.Load(player.name, supply[1], cart.number)
            return
        wanted = inputs_at(state, cart.at, wants)
        if wanted and (inputs := within(cart.load.goods, missing(player.on_hex(cart.at).goods, wanted))):
            yield lines.Unload(player.name, inputs, cart.number)
        if goods := self._cargo(player, cart, cart.at, wants):
            yield lines.Load(player.name, goods, cart.number)

    def _cargo(self, player: Player, cart: Cart, hex_: Hex, wants: Wants) -> Goods:
        """The best of the stash that the cart has room for."""
        stash = player.on_hexes.get(hex_)
        if not (stash and any(stash.goods.values())):
            return {}
        cargo: Goods = {}
        inputs = inputs_at(self._state, hex_, wants)
        spare = added(stash.goods, inputs, -1) if inputs else stash.goods
        for each, count, good in wants.packed(spare, room_on(self._state, cart)):
            if each > 0:
                cargo[good] = min(cargo.get(good, 0) + count, LARGEST_NUMBER)
        return cargo

    def _goal(self, player: Player, cart: Cart, wants: Wants) -> CartPlace:
        """The cart's destination: home, or the hex through which it brings home most for each step."""
        state = self._state
        if cart.at is None and (supply := best_supply(state, player, wants, cart.load.goods)):
            return supply[0]
        cargoes = {
            hex_: self._cargo(player, cart, hex_, wants)
            for hex_, stash in player.on_hexes.items()
            if hex_ != cart.at and any(stash.goods.values())
        }
        if not any(cargoes.values()) or self._completes_a_house(player, cart, wants):
            return None
        home, here = self._distances_to(None), self._distances_to(cart.at)
        steps = steps_left(state, player, cart) + wants.rounds * state.rules.carts.speed
        worth = partial(wants.worth, room=wants.reach)
        before, aboard = worth(player.holds.goods), added(player.holds.goods, cart.load.goods)
        # A trip home is followed by one out again, hence the extra step.
        rates: dict[CartPlace, float] = {None: max(worth(aboard) - before, 0) / (home[cart.at] + 1)}
        for hex_, cargo in cargoes.items():
            if cargo and (trip := here[hex_] + home[hex_]) <= steps:
                rates[hex_] = (worth(added(aboard, cargo)) - before) / (trip + 1)
        return max(rates, key=rates.__getitem__)

    def _completes_a_house(self, player: Player, cart: Cart, wants: Wants) -> bool:
        short = missing(player.holds.goods, wants.house_cost)
        return (
            bool(short)
            and covers(cart.load.goods, short)
            and wants.house > 0
            and free_settlers(self._state.rules, player) >= self._state.rules.house.settlers
        )

    def _distances_to(self, goal: CartPlace) -> dict[CartPlace, int]:
        terrain = self._state.common.terrain
        if self._hexes != len(terrain):
            self._hexes, self._distances = len(terrain), {}
            self._roads = {place: destinations(self._state, place) for place in (None, *terrain)}
        if goal not in self._distances:
            away = self._distances[goal] = {goal: 0}
            reached = [goal]
            for place in reached:
                for end in self._roads[place]:
                    if end not in away:
                        away[end] = away[place] + 1
                        reached.append(end)
        return self._distances[goal]


def _supplies(state: State, wants: Wants) -> bool:
    """Whether inputs have to be carted out, and there is still time to use them."""
    return state.rules.common_inputs == "hex-only" and wants.rounds >= _ROUNDS_TO_SUPPLY


def inputs_at(state: State, hex_: Hex, wants: Wants) -> Goods:
    """The goods that are worth leaving on a common hex, for its building."""
    if not (_supplies(state, wants) and (building := state.common.buildings.get(hex_))):
        return {}
    kind = state.rules.buildings[building.kind]
    return times(kind.takes, kind.batches)


def best_supply(state: State, player: Player, wants: Wants, goods: Goods) -> tuple[Hex, Goods] | None:
    """The building, one step from home, to which a cartload of these goods is best taken, and that load."""
    if not _supplies(state, wants):
        return None
    rules, most, best = state.rules, 0.0, None
    held = player.holds.goods if goods is player.holds.goods else added(player.holds.goods, goods)
    for building in wants.workplaces:
        kind = rules.buildings[building.kind]
        if building.home is not None or not kind.takes or not on_the_edge(state, building.hex):
            continue
        for crew in range(1, min(len(state.present), kind.settlers) + 1):
            part = equal_parts(rules, building.kind, crew)[0]
            load = missing(player.on_hex(building.hex).goods, part.takes)
            fits = rules.space_for(load) <= rules.carts.capacity
            if load and fits and part.settlers <= workforce(rules, player) and covers(goods, load):
                after = added(added(held, load, -1), part.makes)
                if (gain := wants.worth(after, wants.reach) - wants.worth(held, wants.reach)) > most:
                    most, best = gain, (building.hex, load)
    return best
