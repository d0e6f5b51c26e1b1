"""What the sensible bot thinks goods are worth, in points. These are opinions, not rules."""

from copy import copy

from thorganby_cli.engine.effects import Goods, Stash
from thorganby_cli.games.thorganby.moves.allocation import workplaces
from thorganby_cli.games.thorganby.moves.housing import house_limit_fault, population, workforce
from thorganby_cli.games.thorganby.moves.piles import rounds_after_the_final_tile, tiles_left
from thorganby_cli.games.thorganby.moves.storage import spaces
from thorganby_cli.games.thorganby.scoring import varieties
from thorganby_cli.games.thorganby.state import Player, State

TILES_WITHOUT_ERAS = 24
"""Rules with no eras do not say when the game ends, so bots agree on as many tiles as edition 0.1-a has."""

_SETTLER_ROUND = 0.15
_SPACE = 1.0
_ANY_GOOD = 0.03
_TIE_BREAK = 0.001
_GOODS_A_ROUND = 1.5
"""How fast a village can fill its storage with goods that score."""
_TOO_EARLY = 0.1
_INPUT_SHARE = 0.6
_VARIETY_ROUNDS = 5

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


class Wants:
    """Houses first, while their settlers have time to work; then the goods that score most."""

    def __init__(self, state: State, player: Player) -> None:
        rules = state.rules
        self.rounds = rounds_left(state)
        self.spaces = self.reach = spaces(rules, player)
        """`reach` adds the goods that a house would use up in the round in which they arrive."""
        self.house = self._house(state, player)
        kinds = [rules.buildings[id_] for id_ in dict.fromkeys(b.kind for b in workplaces(state, player))]

        urgency = 1 if self.rounds * _GOODS_A_ROUND <= self.spaces or self.house <= 0 else _TOO_EARLY
        self._each = {
            id_: _ANY_GOOD + urgency * getattr(rules.scoring, good.tier) for id_, good in rules.goods.items()
        }
        self._needed: dict[str, tuple[float, int]] = {}
        """The goods of which the first few are worth more: how much each, and how many."""
        self._variety = 0.0
        """What the first piece of a kind adds, for as many kinds as the bonus needs."""
        self._kinds_wanted, self._kinds_counted = rules.scoring.variety_kinds, []
        if self.rounds <= _VARIETY_ROUNDS and rules.scoring.variety > 0:
            self._variety = rules.scoring.variety / max(self._kinds_wanted - 1, 1)
            self._kinds_counted = varieties(rules, dict.fromkeys(rules.goods, 1))
        for kind in kinds if self.rounds else ():
            if kind.takes and kind.settlers <= workforce(rules, player):
                made = sum(self._each[good] * count for good, count in kind.makes.items())
                profit = made - sum(self._each[good] * count for good, count in kind.takes.items())
                for good, count in kind.takes.items():
                    each = self._each[good] + _INPUT_SHARE * profit / sum(kind.takes.values())
                    self._need(good, each, count * kind.batches)
        cost, held = rules.house.cost, player.holds.goods
        if self.house > 0 and all(
            self._can_get(state, player, g, n - held.get(g, 0)) for g, n in cost.items()
        ):
            for good, count in cost.items():
                # What a cart can bring is the first to give way, if storage cannot hold the whole cost.
                fetched = any(good in rules.buildings[id_].makes for id_ in state.common.kinds())
                self._need(good, self.house / sum(cost.values()) - fetched * _TIE_BREAK, count)
            self.reach = max(self.spaces, sum(cost.values()))

    def _house(self, state: State, player: Player) -> float:
        rules = state.rules
        if house_limit_fault(rules, player):
            return 0
        newcomers = population(rules, player.houses + 1) - population(rules, player.houses)
        room = rules.storage.per_house * _SPACE if self.rounds > 1 else 0
        return rules.scoring.house + room + newcomers * self.rounds * _SETTLER_ROUND

    def _can_get(self, state: State, player: Player, good: str, count: int) -> bool:
        outputs = [state.rules.full_output[building.kind] for building in workplaces(state, player)]
        return count <= (self.rounds + 1) * sum(output.get(good, 0) for output in outputs)

    def _need(self, good: str, each: float, count: int) -> None:
        if each > self._each[good]:
            known = self._needed.get(good, (each, count))
            self._needed[good] = max(each, known[0]), max(count, known[1])

    def lots(self, stock: Goods) -> list[Lot]:
        """Best first."""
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
        """What the best `room` pieces of the stock are worth."""
        total = 0.0
        for each, count, _ in self.lots(stock):
            if count >= room:
                return total + each * room
            total += each * count
            room -= count
        return total
