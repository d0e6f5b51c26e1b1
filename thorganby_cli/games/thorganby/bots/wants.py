"""What a bot thinks goods are worth, in points. These are opinions, not rules."""

from collections.abc import Iterator
from copy import copy
from typing import Literal

from thorganby_cli.engine.events import Goods, Stash
from thorganby_cli.engine.goods import covers, missing
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import house_cost, house_limit_fault, population, workforce
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.piles import on_offer, rounds_after_the_final_tile, tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces
from thorganby_cli.games.thorganby.ruleset import Objective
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

Style = Literal["sensible", "homebody", "cooperator"]
"""A bot uses the common area when that pays, never, or whenever it gains anything there."""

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


class Wants:
    """A bot's values for goods: houses first, while new settlers have time to work; then what scores."""

    def __init__(self, state: State, player: Player, style: Style) -> None:
        rules = state.rules
        self._state, self._player, self.style = state, player, style
        self.rounds = rounds_left(state)
        self.spaces = self.reach = spaces(rules, player)
        """`reach` adds the goods that a house would use up in the round in which they arrive."""
        self.workplaces = [b for b in workplaces(state, player) if b.home is not None or style != "homebody"]
        self._cards = open_objectives(state, player) if rules.objectives else []
        self.house_cost = house_cost(rules, player.houses)
        self.house = self._house()

        urgency = 1 if self.rounds * _GOODS_A_ROUND <= self.spaces or self.house <= 0 else _TOO_EARLY
        filling = self._filling(0)
        self._each = {
            good: _ANY_GOOD + filling * rules.goods[good].space + urgency * points
            for good, points in rules.good_points.items()
        }
        self._needed: dict[str, tuple[float, int]] = {}
        """The goods of which the first few are worth more: how much each, and how many."""
        self._variety = 0.0
        """What the first piece of a kind adds, for as many kinds as the bonus needs."""
        self._kinds_wanted, self._kinds_counted = rules.scoring.variety_kinds, []
        if self.rounds <= _VARIETY_ROUNDS and rules.scoring.variety > 0:
            self._variety = rules.scoring.variety / max(self._kinds_wanted - 1, 1)
            self._kinds_counted = varieties(rules, dict.fromkeys(rules.goods, 1))
        self._need_inputs()
        self._need_a_house()
        self._need_for_tiles_and_cards()

    def _house(self) -> float:
        rules, player, cost = self._state.rules, self._player, self.house_cost
        if house_limit_fault(rules, player) or rules.house.settlers > population(rules, player.houses):
            return 0
        newcomers = population(rules, player.houses + 1) - population(rules, player.houses)
        room = min(rules.storage.per_house, _SPACES_WANTED) * _SPACE if self.rounds > 1 else 0
        worth = rules.scoring.house + room + newcomers * self.rounds * _SETTLER_ROUND
        worth -= sum(rules.good_points[good] * count for good, count in cost.items())
        for card in self._cards:
            if card.needs.houses > player.houses:
                worth += card.vp / (card.needs.houses - player.houses)
        if self._filling(0) and not self._filling(rules.storage.per_house + rules.space_for(cost)):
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

    def _need_inputs(self) -> None:
        rules, settlers = self._state.rules, workforce(self._state.rules, self._player)
        for building in self.workplaces if self.rounds else ():
            kind = rules.buildings[building.kind]
            if kind.takes and (kind.settlers <= settlers or building.home is None):
                made = sum(self._each[good] * count for good, count in kind.makes.items())
                profit = made - sum(self._each[good] * count for good, count in kind.takes.items())
                for good, count in kind.takes.items():
                    each = self._each[good] + _INPUT_SHARE * profit / sum(kind.takes.values())
                    self._need(good, each, count * kind.batches)

    def _need_a_house(self) -> None:
        rules, cost = self._state.rules, self.house_cost
        if self.house > 0 and self._can_get(cost):
            for good, count in cost.items():
                # If storage cannot hold the whole cost, prefer to drop the goods that a cart can bring.
                fetched = any(b.home is None and good in rules.full_output[b.kind] for b in self.workplaces)
                each = self._each[good] + self.house / sum(cost.values())
                self._need(good, each - fetched * _TIE_BREAK, count)
            self.reach = max(self.spaces, rules.space_for(cost))

    def _need_for_tiles_and_cards(self) -> None:
        state, player = self._state, self._player
        for id_ in () if state.last_round else on_offer(state, "buildings"):
            for good, count in state.rules.buildings[id_].cost.items():
                self._need(good, self._each[good] + _FOR_A_TILE, count)
        for card in self._cards:
            needs = card.needs
            is_next = needs.houses <= player.houses + 1 and covers(player.home.kinds(), needs.buildings)
            for good, count in needs.goods.items() if is_next and self._can_get(needs.goods) else ():
                self._need(good, self._each[good] + card.vp / sum(needs.goods.values()), count)

    def _can_get(self, goods: Goods) -> bool:
        outputs = [self._state.rules.full_output[building.kind] for building in self.workplaces]
        return all(
            count <= (self.rounds + 1) * sum(output.get(good, 0) for output in outputs)
            for good, count in missing(self._player.holds.goods, goods).items()
        )

    def _need(self, good: str, each: float, count: int) -> None:
        if each > self._each[good]:
            known = self._needed.get(good, (each, count))
            self._needed[good] = max(each, known[0]), max(count, known[1])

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
        total = 0.0
        for each, count, _ in self.packed(stock, room):
            total += each * count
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
