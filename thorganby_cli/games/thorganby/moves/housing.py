"""§10: houses and population."""

from collections.abc import Iterator
from typing import Self

from thorganby_cli.custom import applying
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event, Goods, Reason
from thorganby_cli.engine.goods import added, times, within
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.moves.storage import payment_fault
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Player, State

_SOURCE = "Thorganby section 10, Building Houses"
_PAID = Reason("house", "paid for a house")


class HouseBuilt(Event):
    player: str
    houses: int
    settlers: int

    kind = "house"
    amount = 1

    @property
    def text(self) -> str:
        return f"{self.player} builds house {self.houses}: {plural(self.settlers, 'settler')} from next round"


def population(rules: Rules, houses: int) -> int:
    settlers = rules.settlers
    return min(settlers.tent + settlers.per_house * houses, settlers.max)


def workforce(rules: Rules, player: Player) -> int:
    """The settlers who can be used this round: those who have just moved in cannot."""
    return population(rules, player.houses - player.new_houses)


def _planned(rules: Rules, player: Player) -> int:
    return sum((player.plan or {}).values()) - (player.lost if rules.lost_may_build else 0)


def _builders(rules: Rules, player: Player) -> int:
    """The settlers who have built a house this round."""
    return player.new_houses * rules.house.settlers


def free_settlers(rules: Rules, player: Player) -> int:
    return max(workforce(rules, player) - _planned(rules, player) - _builders(rules, player), 0)


def house_cost(rules: Rules, houses: int) -> Goods:
    """What the next house costs a player who has that many."""
    house = rules.house
    return added(house.cost, times(house.cost_step, houses)) if house.cost_step else house.cost


def house_limit_fault(rules: Rules, player: Player) -> Refusal | None:
    return None if player.houses < rules.house.max else too_many_houses(rules, player)


def too_many_houses(rules: Rules, player: Player) -> Refusal:
    message = f"{player.name} has {plural(player.houses, 'house')}, and the most is {rules.house.max}"
    return Refusal("house-limit", message, player=player.name, houses=player.houses, max=rules.house.max)


class HouseMove(PhaseMove[lines.House]):
    line_type, phase, what = lines.House, "actions", "a house"

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.House) -> Self:
        return cls(player)

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player)]

    def faults(self, state: State) -> Iterator[Refusal]:
        player, rules = self.player, state.rules
        if fault := house_limit_fault(rules, player):
            yield fault
        if free_settlers(rules, player) < rules.house.settlers:
            yield _no_builder(rules, player)
        cost = house_cost(rules, player.houses)
        keys = [("house", "cost"), ("house", "cost_step")] if rules.house.cost_step else [("house", "cost")]
        if fault := payment_fault(player, player.holds, cost, "pay for a house", _SOURCE, keys):
            yield fault
        yield from applying.forbidding(state, "house", player)

    def apply(self, state: State, ctx: Context) -> None:
        player, rules = self.player, state.rules
        paid = within(player.holds.goods, house_cost(rules, player.houses))
        ctx.transfer(_PAID, paid, player.holds, None)
        player.houses += 1
        player.new_houses += 1
        ctx.emit(HouseBuilt(player.name, player.houses, population(rules, player.houses)))
        applying.happen(state, "house", ctx, [player])

    def line(self) -> lines.House:
        return lines.House(self.player.name)

    @classmethod
    def sentence(cls, state: State, line: lines.House) -> str:
        return "builds a house"

    def words(self, state: State) -> list[Word]:
        return [Word("house", f"costs {amounts(house_cost(state.rules, self.player.houses))}", "h")]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if cls(player).is_legal(state):
            cost = dict(house_cost(state.rules, player.houses))
            yield cls.option(player, f"build a house for {amounts(cost)}", cost=cost)


def _no_builder(rules: Rules, player: Player) -> Refusal:
    able, planned = workforce(rules, player), _planned(rules, player)
    message, keys = f"{player.name} has no settler free to build", ["lost_may_build"]
    if rules.house.settlers > 1:
        free = plural(free_settlers(rules, player), "settler")
        message = f"{player.name} has {free} free to build, and a house takes {rules.house.settlers}"
        keys.append("house.settlers")
    message += f": {planned} of {able} are in this round's plan"
    if player.lost and not rules.lost_may_build:
        message += f", counting {player.lost} whose allocation was lost"
    if player.new_houses:
        message += f", {_builders(rules, player)} built already, and newcomers cannot work until next round"
    return Refusal("no-free-settler", message, keys=keys, player=player.name, settlers=able, planned=planned)
