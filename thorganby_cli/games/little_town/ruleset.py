"""The values of the rules: what an edition file holds."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Amounts, Count, Positive, Signed
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules, Component, RulesTable, names_of

RESOURCES = ("wood", "stone", "fish", "wheat")
FOOD = ("fish", "wheat")
TOKENS = Names("resource or coin", (*RESOURCES, "coins"))
GOODS = Names("good", (*TOKENS, POINTS))

Few = Annotated[int, Meta(ge=0, le=1000)]
AtLeastOne = Annotated[int, Meta(ge=1, le=1000)]

Special = Literal["trade", "vp-per-worker", "use-neighbours", "vp-per-own-building", "vp-per-empty-grass"]


class Setup(RulesTable, kw_only=True):
    """What each player starts with."""

    workers: AtLeastOne
    houses: Few
    goals: Few
    coins: Count


class Building(Component, kw_only=True):
    cost: Amounts
    vp: Signed
    takes: Amounts = {}
    makes: Amounts = {}
    special: Special | None = None
    amount: Few = 0
    copies: Few | None = None

    @property
    def usable(self) -> bool:
        return bool(self.makes) or self.special == "trade"

    @property
    def trade_size(self) -> int:
        return self.amount if self.special == "trade" else 0


class Goal(Component, kw_only=True):
    vp: Signed
    text: str = ""


class Rules(BaseRules, kw_only=True):
    rounds: Positive
    market_size: Few
    substitute_coins: Positive
    rent: Count
    hunger_vp: Count
    coins_per_vp: Positive
    start_player: Literal["stays", "passes"]
    buy_ahead: bool
    may_starve: bool
    score_when: Literal["end", "at-once"]
    supply: Literal["unlimited", "limited"]
    stock: Amounts
    first_game: list[str]
    setup: dict[str, Setup]
    boards: dict[str, list[str]]
    buildings: dict[str, Building]
    goals: dict[str, Goal]

    @cached_property
    def usable_buildings(self) -> frozenset[str]:
        return frozenset(id_ for id_, building in self.buildings.items() if building.usable)

    @cached_property
    def board_names(self) -> Names:
        return Names("board", self.boards)

    @cached_property
    def building_names(self) -> Names:
        return names_of("building", self.buildings)

    @cached_property
    def goal_names(self) -> Names:
        return names_of("goal", self.goals)

    @cached_property
    def piles(self) -> list[str]:
        """The buildings that are on offer in every game, beside the market."""
        return [id_ for id_, building in self.buildings.items() if building.copies is not None]

    @cached_property
    def tiles(self) -> list[str]:
        """The buildings from which a market is dealt."""
        return [id_ for id_ in self.buildings if id_ not in self.piles]

    @cached_property
    def coin_buildings(self) -> set[str]:
        return {id_ for id_, building in self.buildings.items() if "coins" in building.takes | building.makes}

    def title(self, building: str) -> str:
        return self.buildings[building].name or building
