"""The sensible bot's secret plan: settlers go, one crew at a time, where each of them gains most."""

from random import Random

from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added, covers, missing, times, within
from thorganby_cli.games.thorganby.bots.wants import Wants
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import workforce
from thorganby_cli.games.thorganby.moves.production import affordable_batches, common_inputs, common_payment
from thorganby_cli.games.thorganby.state import Building, Player, State

_MOST_CREWS = 20
_CARTED = 0.8
"""What a good in the common area is worth, against one at home."""
_CARTLOADS_WAITING = 2
_STILL_FREE = 0.8
"""The chance that a player who commits earlier leaves a common building alone."""
_JOINED = 0.2
"""The chance that somebody completes a part of a crew."""
_JITTER = 0.3


class Planner:
    def __init__(self, state: State, player: Player, wants: Wants, arriving: Goods, random: Random) -> None:
        self._state, self._player, self._wants, self._random = state, player, wants, random
        self._arriving = arriving
        """What the carts can bring home this round."""
        self._wants_a_builder = wants.house > 0
        self._settlers = workforce(state.rules, player)
        self._stored = player.holds.goods
        """What is expected to be in storage, and so to pay for the next building."""
        self._coming: Goods = {}
        for stash in (*player.on_hexes.values(), *(cart.load for cart in player.carts)):
            self._coming = added(self._coming, stash.goods)
        self._odds = _STILL_FREE ** state.clockwise(state.active).index(player)

    def plan(self) -> dict[Building, int]:
        self._keep_a_builder()
        sheet: dict[Building, int] = {}
        # Without random weights, bots with similar villages would all choose the same building.
        weights = {b: 1 + _JITTER * self._random.random() for b in workplaces(self._state, self._player)}
        while self._settlers and weights and len(sheet) < _MOST_CREWS:
            now = self._worth(self._stored, self._coming)
            jobs = {building: self._job(building, now) for building in weights}
            best = max(jobs, key=lambda building: jobs[building][0] * weights[building])
            gain, sent, self._stored, self._coming = jobs[best]
            if gain <= 0:
                break
            sheet[best] = sent
            self._settlers -= sent
            del weights[best]
            self._keep_a_builder()
        return sheet

    def _keep_a_builder(self) -> None:
        """Leave one settler out of the plan, once the goods for a house are in sight."""
        cost = self._state.rules.house.cost
        if self._wants_a_builder and self._settlers and covers(added(self._stored, self._arriving), cost):
            self._wants_a_builder = False
            self._settlers -= 1
            self._coming = added(self._coming, missing(self._stored, cost), -1)
            self._stored = added(self._stored, within(self._stored, cost), -1)

    def _worth(self, stored: Goods, coming: Goods, settlers_left: int = 0) -> float:
        wants = self._wants
        at_home = wants.worth(stored, wants.reach if settlers_left else wants.spaces)
        if not coming:
            return at_home
        return at_home + _CARTED * (wants.worth(added(stored, coming), wants.reach) - at_home)

    def _job(self, building: Building, now: float) -> tuple[float, int, Goods, Goods]:
        """The gain for each settler, how many to send, and the goods then expected at home and to come."""
        rules, stored, coming = self._state.rules, self._stored, self._coming
        kind, at_home = rules.buildings[building.kind], (building.home is not None)
        sent = min(kind.settlers, self._settlers)
        useless = (0, sent, stored, coming)
        if sent < kind.settlers if at_home else not self._can_fetch_more():
            return useless
        stash = self._player.on_hexes.get(building.hex)
        on_hex = stash.goods if stash else {}
        most = kind.batches * sent // kind.settlers
        batches = affordable_batches(kind, most, stored if at_home else common_inputs(rules, stored, on_hex))
        if not batches:
            return useless
        cost, made = times(kind.takes, batches), times(kind.makes, batches)
        if at_home:
            stored, odds = added(added(stored, cost, -1), made), 1.0
        else:
            from_hex, from_storage = common_payment(on_hex, cost)
            stored = added(stored, from_storage, -1)
            coming = added(added(coming, from_hex, -1), made)
            odds = self._odds if sent == kind.settlers else _JOINED
        gain = self._worth(stored, coming, self._settlers - sent) - now
        return odds * gain / sent, sent, stored, coming

    def _can_fetch_more(self) -> bool:
        carts = self._state.rules.carts
        trips = min(_CARTLOADS_WAITING, (self._wants.rounds + 1) * carts.speed // 2)
        return sum(self._coming.values()) < trips * carts.count * carts.capacity
