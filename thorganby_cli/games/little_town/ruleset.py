"""The keys of a Little Town rule set. A key whose value is the rulebook's cites the heading there."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Count, Positive, Signed
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import About, BaseRules, Component, Id, RefersTo, RulesTable, names_of

RESOURCES = ("wood", "stone", "fish", "wheat")
FOOD = ("fish", "wheat")
TOKENS = Names("resource or coin", (*RESOURCES, "coins"))
GOODS = Names("good", (*TOKENS, POINTS))

Few = Annotated[int, Meta(ge=0, le=1000)]
AtLeastOne = Annotated[int, Meta(ge=1, le=1000)]

Special = Literal["trade", "vp-per-worker", "use-neighbours", "vp-per-own-building", "vp-per-empty-grass"]

TokenAmounts = dict[Annotated[str, RefersTo(TOKENS)], Count]
GoodAmounts = dict[Annotated[str, RefersTo(GOODS)], Count]
BuildingId = Annotated[str, RefersTo("buildings", "building")]

_IN_THE_RULEBOOK = ("wheat-field",)


class Setup(RulesTable, kw_only=True):
    """What each player starts with."""

    workers: Annotated[AtLeastOne, About("each player's workers, by number of players", "Setup")]
    houses: Annotated[Few, About("each player's houses, by number of players", "Setup")]
    goals: Annotated[Few, About("the goals in a hand, by number of players", "Setup")]
    coins: Annotated[Count, About("each player's starting coins, by number of players", "Setup")]


class Building(Component, kw_only=True):
    name: Annotated[str, About("its display name", "Components", _IN_THE_RULEBOOK)] = ""
    cost: Annotated[TokenAmounts, About("the resources and coins that it costs to build")]
    vp: Annotated[Signed, About("its printed points")]
    takes: Annotated[TokenAmounts, About("the resources and coins that a use of it takes")] = {}
    makes: Annotated[GoodAmounts, About("what a use of it gives", "Player Reference", _IN_THE_RULEBOOK)] = {}
    special: Annotated[
        Special | None,
        About(
            'its special effect: "trade", "vp-per-worker", "use-neighbours", "vp-per-own-building" '
            'or "vp-per-empty-grass"'
        ),
    ] = None
    """A worker can use a building that has `makes`, or is a "trade"."""
    amount: Annotated[Few, About("the resources traded, or the points each, in its special effect")] = 0
    copies: Annotated[
        Few | None, About("the size of its pile, which is always on offer", "Setup", _IN_THE_RULEBOOK)
    ] = None

    @property
    def usable(self) -> bool:
        return bool(self.makes) or self.special == "trade"

    @property
    def trade_size(self) -> int:
        return self.amount if self.special == "trade" else 0


class Goal(Component, kw_only=True):
    vp: Annotated[Signed, About("its points")]
    text: Annotated[
        str, About("what it asks, in words; needed if the referee does not know the condition")
    ] = ""
    """A goal with an unknown condition is accepted when it is declared, and shown as unchecked."""


class Rules(BaseRules, kw_only=True):
    rounds: Annotated[Positive, About("rounds in a game", "Overview", fixed=True)]
    market_size: Annotated[Few, About("building tiles in the market, beside the piles", "Setup", fixed=True)]
    substitute_coins: Annotated[
        Positive, About("coins that stand in for one resource or meal", "Resource Substitution")
    ]
    rent: Annotated[Count, About("coins paid to the owner for using their building", "Place a Worker")]
    hunger_vp: Annotated[Count, About("points lost for each worker who goes hungry", "End of Round")]
    coins_per_vp: Annotated[Positive, About("coins that make one point at the end", "End of Game")]
    start_player: Annotated[
        Literal["stays", "passes"],
        About('whether the start marker "stays", or "passes" clockwise after each round'),
    ]
    buy_ahead: Annotated[bool, About("whether coins can buy resources before a payment needs them")]
    may_starve: Annotated[bool, About("whether a worker may go hungry while the player holds food")]
    score_when: Annotated[
        Literal["end", "at-once"],
        About(
            'building and goal points reach the track at the "end" or "at-once"', "End of Game", fixed=True
        ),
    ]
    goal_timing: Annotated[
        Literal["ever", "when-declared"],
        About(
            'a goal can be declared if it was "ever" met, or must hold "when-declared": then one about a '
            "turn or a meal is declared before that player's next turn, and none after the end"
        ),
    ] = "ever"
    """A goal that has lapsed can be met again, or swapped. Under "when-declared", whoever feeds last in the
    game cannot declare `all-fish` for that meal."""
    goal_swaps: Annotated[
        bool, About("whether a goal that cannot be achieved may be swapped", "Goal Tiles")
    ] = True
    watchtower_counts_workers: Annotated[
        bool, About("whether a square with a worker on it at the end counts as empty, for the Watchtower")
    ] = True
    """Public implementations differ. If false, the last round's workers stay on the board."""
    supply: Annotated[
        Literal["unlimited", "limited"],
        About('whether the supply is "unlimited", or "limited" to the stock', fixed=True),
    ]
    """If limited, a gain is cut to the stock less all holdings; starting coins, rent, points and `adjust`
    never are."""
    stock: Annotated[
        TokenAmounts,
        About(
            "the tokens in the box, for a limited supply; one that is not named is 0",
            "Components",
            fixed=True,
        ),
    ]
    first_game: Annotated[list[BuildingId], About('the market that "first-game" stands for', fixed=True)]
    setup: Annotated[
        dict[str, Setup],
        About("the numbers of players, and what each player starts with", "Setup", fixed=True),
    ]
    boards: Annotated[
        dict[Id, list[str]],
        About(
            "a board's rows from the top: . grass, F forest, M mountain, L lake", fixed=True, deletable=True
        ),
    ]
    """A board is a rectangle of up to 26 by 99 squares."""
    buildings: Annotated[dict[Id, Building], About(deletable=True)]
    goals: Annotated[dict[Id, Goal], About(deletable=True)]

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
