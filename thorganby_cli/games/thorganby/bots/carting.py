"""The sensible bot's carts: out to the best stash, and home when full or when time runs out."""

from collections.abc import Iterator
from functools import partial

from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added, covers, missing
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.wants import Wants
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.moves.housing import free_settlers
from thorganby_cli.games.thorganby.moves.transport import destinations, room_on, steps_left
from thorganby_cli.games.thorganby.state import Cart, Player, State, where

CartPlace = Hex | None
"""A common hex, or None for home."""

_MOST_STEPS = 12


class Carter:
    def __init__(self, state: State, player: Player) -> None:
        self._state, self._player = state, player
        self._hexes = 0
        self._roads: dict[CartPlace, list[CartPlace]] = {}
        self._distances: dict[CartPlace, dict[CartPlace, int]] = {}

    def arriving(self) -> Goods:
        """The loads of the carts that can be home this round."""
        goods: Goods = {}
        for cart in self._player.carts:
            if any(cart.load.goods.values()) and self._distances_to(None)[cart.at] <= steps_left(
                self._state, self._player, cart
            ):
                goods = added(goods, cart.load.goods)
        return goods

    def drive(self, cart: Cart, wants: Wants) -> Iterator[Line]:
        state, player = self._state, self._player
        yield from self._load(cart, wants)
        for _ in range(min(steps_left(state, player, cart), _MOST_STEPS)):
            goal = self._goal(cart, wants)
            if goal == cart.at:
                return
            away = self._distances_to(goal)
            step = min(self._roads[cart.at], key=away.__getitem__)
            yield lines.Cart(player.name, where(step), cart.number)
            yield from self._load(cart, wants)

    def _load(self, cart: Cart, wants: Wants) -> Iterator[Line]:
        if cart.at is not None and (goods := self._cargo(cart, cart.at, wants)):
            yield lines.Load(self._player.name, goods, cart.number)

    def _cargo(self, cart: Cart, hex_: Hex, wants: Wants) -> Goods:
        """The best of the stash that the cart has room for."""
        stash, room = self._player.on_hexes.get(hex_), room_on(self._state, cart)
        cargo: Goods = {}
        for each, count, good in wants.lots(stash.goods) if stash else ():
            if room and each > 0:
                cargo = added(cargo, {good: min(count, room)})
                room -= min(count, room)
        return cargo

    def _goal(self, cart: Cart, wants: Wants) -> CartPlace:
        """Home, or the hex by way of which the cart brings home most for each step."""
        state, player = self._state, self._player
        cargoes = {hex_: self._cargo(cart, hex_, wants) for hex_ in player.on_hexes if hex_ != cart.at}
        if not any(cargoes.values()) or self._completes_a_house(cart, wants):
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

    def _completes_a_house(self, cart: Cart, wants: Wants) -> bool:
        rules, player = self._state.rules, self._player
        short = missing(player.holds.goods, rules.house.cost)
        return (
            bool(short)
            and covers(cart.load.goods, short)
            and wants.house > 0
            and free_settlers(rules, player) > 0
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
