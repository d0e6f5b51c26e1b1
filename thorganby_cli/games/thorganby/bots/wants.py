"""What a bot thinks goods are worth, in points. These are opinions, not rules."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from thorganby_cli.engine.events import Goods, Stash
from thorganby_cli.engine.goods import added, covers, missing
from thorganby_cli.games.thorganby.bots.restrictions import in_working
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import house_cost, population, workforce
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.piles import on_offer, rounds_after_the_final_tile, tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces
from thorganby_cli.games.thorganby.ruleset import Objective, Rules
from thorganby_cli.games.thorganby.scoring import varieties
from thorganby_cli.games.thorganby.state import Player, State

TILES_WITHOUT_ERAS = 24
"""Rules with no eras do not say when the game ends, so bots agree on as many tiles as edition 0.1-a has."""

_SETTLER_ROUND = 0.15
_SPACE = 1.0
_SPACES_WANTED = 2
_FOR_A_TILE = 0.5
_ANY_GOOD = 0.03
_TIE_BREAK = 0.001
_GOODS_A_ROUND = 1.5
"""How fast a village can fill its storage with goods that score."""
_TOO_EARLY = 0.1
_INPUT_SHARE = 0.6
_VARIETY_ROUNDS = 5
_FILLING_ROUNDS = 3


class Style(NamedTuple):
    """How a bot's habits differ from those of `sensible`."""

    cooperates: bool = False
    """Whether it uses the common area whenever it gains anything there."""
    avoided: frozenset[str] = frozenset()
    """What it does without."""

    def avoids(self, involved: Iterable[str]) -> bool:
        return not self.avoided.isdisjoint(involved)


Needs = dict[str, tuple[float, int]]
"""The goods of which the first few are worth more: how much each, and how many."""

Lot = tuple[float, int, str]
"""What each piece is worth, how many there are, and of which good."""


def holding(player: Player, stock: Goods) -> Player:
    """A stand-in for the player, with other goods in storage."""
    twin = copy(player)
    twin.holds = Stash(player.name, "", stock)
    return twin


def rounds_left(state: State) -> int:
    """The rounds after this one."""
    if state.last_round:
        return state.last_round - state.round
    tiles = tiles_left(state) if state.rules.eras else max(TILES_WITHOUT_ERAS - state.round, 0)
    return tiles + rounds_after_the_final_tile(state.rules, len(state.players))


def open_objectives(state: State, player: Player) -> list[Objective]:
    """The cards that the player could still claim."""
    claims = ObjectiveMove.candidates(state, player)
    return [state.rules.objectives[claim.objective] for claim in claims if not claim.taken_fault(state)]


@lru_cache(maxsize=16)
def _charges_for_tiles(rules: Rules) -> bool:
    return any(kind.cost for kind in rules.buildings.values())


@lru_cache(maxsize=16)
def _kinds_for_variety(rules: Rules) -> frozenset[str]:
    return frozenset(varieties(rules, dict.fromkeys(rules.goods, 1)))


@lru_cache(maxsize=256)
def _usual_values(rules: Rules, urgency: float, filling: float) -> dict[str, float]:
    """What a piece of each good is worth, if nothing needs it."""
    return {
        good: _ANY_GOOD + filling * rules.goods[good].space + urgency * points
        for good, points in rules.good_points.items()
    }


@lru_cache(maxsize=1024)
def _input_needs(rules: Rules, urgency: float, filling: float, kinds: frozenset[str]) -> Needs:
    """The inputs of those kinds of building, each of which is worth a share of the profit that it brings."""
    usual, needs = _usual_values(rules, urgency, filling), Needs()
    for kind in (rules.buildings[id_] for id_ in sorted(kinds)):
        made = sum(usual[good] * count for good, count in kind.makes.items())
        profit = made - sum(usual[good] * count for good, count in kind.takes.items())
        for good, count in kind.takes.items():
            if profit > 0:
                each = usual[good] + _INPUT_SHARE * profit / sum(kind.takes.values())
                _add_need(needs, good, each, count * kind.batches)
    return needs


def _add_need(needs: Needs, good: str, each: float, count: int) -> None:
    known = needs.get(good, (each, count))
    needs[good] = max(each, known[0]), max(count, known[1])


class Wants:
    """A bot's values for goods: houses first, while new settlers have time to work; then what scores."""

    def __init__(self, state: State, player: Player, style: Style) -> None:
        rules = state.rules
        self._state, self._player, self.style = state, player, style
        self.rounds = rounds_left(state)
        self.spaces = self.reach = spaces(rules, player)
        """`reach` adds the goods that a house would use up in the round in which they arrive."""
        self.workplaces = workplaces(state, player)
        if style.avoided:
            self.workplaces = [b for b in self.workplaces if not style.avoids(in_working(b))]
        self._cards = open_objectives(state, player) if rules.objectives else []
        self.house_cost = house_cost(rules, player.houses)
        filling = self._filling(0)
        self.house = self._house(filling)

        urgency = 1 if self.rounds * _GOODS_A_ROUND <= self.spaces or self.house <= 0 else _TOO_EARLY
        self._each = _usual_values(rules, urgency, filling)
        self._needed = dict(_input_needs(rules, urgency, filling, self._kinds_to_supply()))
        self._variety = 0.0
        """What the first piece of a kind adds, for as many kinds as the bonus needs."""
        self._kinds_wanted, self._kinds_counted = rules.scoring.variety_kinds, _kinds_for_variety(rules)
        if self.rounds <= _VARIETY_ROUNDS and rules.scoring.variety > 0:
            self._variety = rules.scoring.variety / max(self._kinds_wanted - 1, 1)
        self._need_a_house()
        self._need_for_tiles_and_cards()

    def _house(self, filling: float) -> float:
        rules, player, cost = self._state.rules, self._player, self.house_cost
        if player.houses >= rules.house.max or rules.house.settlers > population(rules, player.houses):
            return 0
        newcomers = population(rules, player.houses + 1) - population(rules, player.houses)
        room = min(rules.storage.per_house, _SPACES_WANTED) * _SPACE if self.rounds > 1 else 0
        worth = rules.scoring.house + room + newcomers * self.rounds * _SETTLER_ROUND
        worth -= rules.points_for(cost)
        for card in self._cards:
            if card.needs.houses > player.houses:
                worth += card.vp / (card.needs.houses - player.houses)
        if filling and not self._filling(rules.storage.per_house + rules.space_for(cost)):
            worth -= rules.scoring.full_storage
        return worth

    def _filling(self, more_spaces: int) -> float:
        """In the last rounds: each space's part of the bonus for full storage, if it can still be filled."""
        rules, player = self._state.rules, self._player
        if self.rounds > _FILLING_ROUNDS or rules.scoring.full_storage <= 0:
            return 0
        gap = (
            self.spaces
            + more_spaces
            - sum(rules.space_for(stash.goods) for stash in (player.holds, *player.away))
        )
        settlers, a_round = workforce(rules, player), 0
        for building in player.home.buildings.values():
            kind = rules.buildings[building.kind]
            if not kind.takes and 0 < kind.settlers <= settlers:
                settlers -= kind.settlers
                a_round += rules.space_for(rules.full_output[building.kind])
        productions = self.rounds + (self._state.phase != "actions")
        return rules.scoring.full_storage / max(gap, self.rounds + 1) if gap <= productions * a_round else 0

    def _kinds_to_supply(self) -> frozenset[str]:
        """The kinds of building for which the bot keeps inputs."""
        kinds, settlers = self._state.rules.buildings, workforce(self._state.rules, self._player)
        if not self.rounds:
            return frozenset()
        return frozenset(
            [b.kind for b in self.workplaces if b.home is None or kinds[b.kind].settlers <= settlers]
        )

    def _need_a_house(self) -> None:
        rules, cost = self._state.rules, self.house_cost
        if self.house > 0 and self._can_get(cost):
            fetched = {g for b in self.workplaces if b.home is None for g in rules.full_output[b.kind]}
            share = self.house / sum(cost.values()) if cost else 0
            for good, count in cost.items():
                # If storage cannot hold the whole cost, prefer to drop the goods that a cart can bring.
                self._need(good, self._each[good] + share - (good in fetched) * _TIE_BREAK, count)
            self.reach = max(self.spaces, rules.space_for(cost))

    def _need_for_tiles_and_cards(self) -> None:
        state, player = self._state, self._player
        if _charges_for_tiles(state.rules) and not state.last_round:
            for id_ in on_offer(state, "buildings"):
                for good, count in state.rules.buildings[id_].cost.items():
                    self._need(good, self._each[good] + _FOR_A_TILE, count)
        for card in self._cards:
            needs = card.needs
            is_next = needs.houses <= player.houses + 1 and covers(player.home.kinds(), needs.buildings)
            if is_next and self._can_get(needs.goods):
                for good, count in needs.goods.items():
                    self._need(good, self._each[good] + card.vp / sum(needs.goods.values()), count)

    def _can_get(self, goods: Goods) -> bool:
        short, outputs = missing(self._player.holds.goods, goods), self._state.rules.full_output
        for building in self.workplaces:
            for good, count in outputs[building.kind].items():
                if good in short:
                    short[good] -= (self.rounds + 1) * count
        return max(short.values(), default=0) <= 0

    def _need(self, good: str, each: float, count: int) -> None:
        if each > self._each[good]:
            _add_need(self._needed, good, each, count)

    def lots(self, stock: Goods) -> list[Lot]:
        """The stock in lots, the most valuable first."""
        lots = []
        for good, count in stock.items():
            if count > 0 and good in self._needed:
                each, most = self._needed[good]
                lots.append((each, min(count, most), good))
                count -= most
            if count > 0:
                lots.append((self._each[good], count, good))
        lots.sort(reverse=True)
        return self._with_variety(lots) if self._variety else lots

    def _with_variety(self, lots: list[Lot]) -> list[Lot]:
        firsts: dict[str, Lot] = {}
        rest = []
        for each, count, good in lots:
            if len(firsts) < self._kinds_wanted and good not in firsts and good in self._kinds_counted:
                firsts[good] = (each + self._variety, 1, good)
                count -= 1
            if count:
                rest.append((each, count, good))
        return sorted([*firsts.values(), *rest], reverse=True)

    def worth(self, stock: Goods, room: int) -> float:
        """What the best of the stock that fits in `room` spaces is worth."""
        if self._state.rules.odd_sizes:
            return sum(each * count for each, count, _ in self.packed(stock, room))
        # Bots spend most of their time here, so the usual cases make no lots, or do not pack them.
        total, needed, usual = 0.0, self._needed, self._each
        if sum(stock.values()) > room:
            for each, count, _ in self.lots(stock):
                if count >= room:
                    return total + each * room
                total += each * count
                room -= count
            return total
        kinds = 0
        for good, count in stock.items():
            if count > 0:
                total += usual[good] * count
                if good in needed:
                    each, most = needed[good]
                    total += (each - usual[good]) * (count if count < most else most)
                kinds += good in self._kinds_counted
        return total + self._variety * min(kinds, self._kinds_wanted)

    def gain(self, stock: Goods, change: Goods) -> float:
        """What a change adds to the worth of a stock, if there is room for it all."""
        total = 0.0
        for good, count in change.items():
            before = stock.get(good, 0)
            after = before + count
            if self._variety and not (before and after) and good in self._kinds_counted:
                changed = added(stock, change)
                return self.worth(changed, sum(changed.values())) - self.worth(stock, sum(stock.values()))
            total += count * self._each[good]
            if good in self._needed:
                each, most = self._needed[good]
                needed = (after if after < most else most) - (before if before < most else most)
                total += (each - self._each[good]) * needed
        return total

    def packed(self, stock: Goods, room: int) -> Iterator[Lot]:
        """The lots that fit in `room` spaces, taking first those that are worth most for each space."""
        rules, lots = self._state.rules, self.lots(stock)
        if rules.odd_sizes:
            lots.sort(key=lambda lot: -lot[0] / max(rules.goods[lot[2]].space, 1))
        for each, count, good in lots:
            if taken := rules.most_that_fit(good, count, room):
                room -= taken * rules.goods[good].space
                yield each, taken, good
