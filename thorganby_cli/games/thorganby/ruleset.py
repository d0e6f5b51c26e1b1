"""The keys of a Thorganby rule set, with their ranges."""

from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta

from thorganby_cli.engine.lines import Amounts, Count, Positive, Signed
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import (
    BaseRules,
    Component,
    RulesTable,
    names_of,
)
from thorganby_cli.games.thorganby.hexes import (
    Shape,
    every_shape,
    read_hex,
    rotations,
)

Tier = Literal["raw", "intermediate", "advanced"]
TIERS: tuple[Tier, ...] = get_args(Tier)

Seats = Annotated[int, Meta(ge=1, le=26)]
Few = Annotated[int, Meta(ge=0, le=100)]
Sides = Annotated[int, Meta(ge=0, le=18)]  # a tile has at most 18 outer sides


class Players(RulesTable):
    min: Seats
    max: Seats


class StartingBuildings(RulesTable):
    min: Few
    max: Few


class Settlers(RulesTable):
    tent: Count
    per_house: Count
    max: Positive


class Carts(RulesTable):
    count: Few
    capacity: Count
    speed: Count


class HouseRules(RulesTable):
    cost: Amounts
    max: Count


class Storage(RulesTable):
    spaces: Count
    per_house: Count


class Scoring(RulesTable):
    house: Signed
    raw: Signed
    intermediate: Signed
    advanced: Signed
    variety: Signed
    variety_kinds: Positive
    full_storage: Signed


class Good(Component, kw_only=True):
    tier: Tier


class BuildingKind(Component, kw_only=True):
    """A kind of building."""

    terrain: list[str]
    settlers: Positive
    batches: Positive
    takes: Amounts = {}
    makes: Amounts
    vp: Signed


class Era(RulesTable):
    terrain: Amounts = {}
    buildings: Amounts = {}


class Rules(BaseRules, kw_only=True):
    players: Players
    starting_buildings: StartingBuildings
    starting_goods: Literal["produced"] | Amounts
    terrains: list[str]
    era_advance: Literal["together", "per-pile", "free"]
    terrain_shapes: list[list[str]]
    touch_sides: Sides
    touch_one_tile: bool
    layout_counts: bool
    final_rounds: Literal["each-player", "one"]
    settlers: Settlers
    commit: Literal["all-at-once", "one-per-lap"]
    overfill: Literal["lose", "trim"]
    same_round_chains: bool
    common_inputs: Literal["hex-then-storage", "hex-only"]
    carts: Carts
    carts_move: Literal["every-round", "own-turn"]
    house: HouseRules
    lost_may_build: bool
    storage: Storage
    variety_counts_raw: bool
    scoring: Scoring
    goods: dict[str, Good]
    buildings: dict[str, BuildingKind]
    boards: dict[str, dict[str, list[str]]]
    eras: list[Era]

    @cached_property
    def good_names(self) -> Names:
        return names_of("good", self.goods)

    @cached_property
    def kind_names(self) -> Names:
        return names_of("building", self.buildings)

    @cached_property
    def terrain_names(self) -> Names:
        return Names("terrain", self.terrains)

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Every way in which a terrain tile may lie."""
        listed = {turned for shape in self.terrain_shapes for turned in rotations([*map(read_hex, shape)])}
        return tuple(sorted(listed)) or every_shape()

    @cached_property
    def tier_made(self) -> dict[str, int]:
        """For each kind of building, the highest tier that it makes, from 0."""
        return {
            id_: max((TIERS.index(self.goods[good].tier) for good in kind.makes), default=0)
            for id_, kind in self.buildings.items()
        }

    def title(self, kind: str) -> str:
        return self.buildings[kind].name or kind
