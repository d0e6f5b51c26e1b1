"""The keys of a Thorganby rule set, with their ranges."""

from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta

from thorganby_cli.core.diagnostics import Key, Refusal
from thorganby_cli.core.goods import POINTS
from thorganby_cli.core.lines import Amounts, Count, Positive, Signed
from thorganby_cli.core.names import Names, refuse_repeats
from thorganby_cli.core.rules import (
    BaseRules,
    Component,
    Table,
    bad_rules,
    check_ids,
    names_of,
    refer,
    refer_amounts,
)
from thorganby_cli.games.thorganby.hexes import (
    Hex,
    Shape,
    every_shape,
    is_tile,
    label,
    labels,
    read_hex,
    rotations,
)

Tier = Literal["raw", "intermediate", "advanced"]
TIERS: tuple[Tier, ...] = get_args(Tier)

Seats = Annotated[int, Meta(ge=1, le=26)]
Few = Annotated[int, Meta(ge=0, le=100)]
Sides = Annotated[int, Meta(ge=0, le=18)]  # a tile has at most 18 outer sides


class Players(Table):
    min: Seats
    max: Seats


class StartingBuildings(Table):
    min: Few
    max: Few


class Settlers(Table):
    tent: Count
    per_house: Count
    max: Positive


class Carts(Table):
    count: Few
    capacity: Count
    speed: Count


class House(Table):
    cost: Amounts
    max: Count


class Storage(Table):
    spaces: Count
    per_house: Count


class Scoring(Table):
    house: Signed
    raw: Signed
    intermediate: Signed
    advanced: Signed
    variety: Signed
    variety_kinds: Positive
    full_storage: Signed


class Good(Component, kw_only=True):
    tier: Tier


class Kind(Component, kw_only=True):
    """A kind of building."""

    terrain: list[str]
    settlers: Positive
    batches: Positive
    takes: Amounts = {}
    makes: Amounts
    vp: Signed


class Era(Table):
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
    house: House
    lost_may_build: bool
    storage: Storage
    variety_counts_raw: bool
    scoring: Scoring
    goods: dict[str, Good]
    buildings: dict[str, Kind]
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


def check_rules(rules: Rules) -> None:
    for key in ("terrains", "goods", "buildings", "boards"):
        check_ids(getattr(rules, key), (key,))
    for key in ("players", "starting_buildings"):
        if getattr(rules, key).min > getattr(rules, key).max:
            raise bad_rules((key, "min"), f"is above {key}.max")
    for good in rules.good_names.matches(POINTS):
        raise bad_rules(("goods", good), f'cannot be called "{POINTS}": that means points')
    if not isinstance(rules.starting_goods, str):
        rules.starting_goods = refer_amounts(rules.good_names, rules.starting_goods, ("starting_goods",))
    rules.house.cost = refer_amounts(rules.good_names, rules.house.cost, ("house", "cost"))
    rules.terrain_shapes = [_checked_shape(shape) for shape in rules.terrain_shapes]
    rules.boards = {id_: _checked_board(rules, ("boards", id_), board) for id_, board in rules.boards.items()}
    for id_, kind in rules.buildings.items():
        _check_kind(rules, ("buildings", id_), kind)
    for number, era in enumerate(rules.eras, 1):
        era.terrain = refer_amounts(rules.terrain_names, era.terrain, ("eras", str(number), "terrain"))
        era.buildings = refer_amounts(rules.kind_names, era.buildings, ("eras", str(number), "buildings"))
    if rules.eras and not any(era.terrain or era.buildings for era in rules.eras):
        raise bad_rules(("eras",), "holds no tile", ["write eras = [] to play without tracking the piles"])


def _check_kind(rules: Rules, key: Key, kind: Kind) -> None:
    kind.terrain = [refer(rules.terrain_names, name, (*key, "terrain")) for name in kind.terrain]
    if not kind.terrain:
        raise bad_rules((*key, "terrain"), "is empty: name the terrain that it stands on")
    kind.takes = refer_amounts(rules.good_names, kind.takes, (*key, "takes"))
    kind.makes = refer_amounts(rules.good_names, kind.makes, (*key, "makes"))


def _hexes(typed: list[str], key: Key) -> list[Hex]:
    try:
        return [read_hex(text) for text in typed]
    except Refusal as refusal:
        raise bad_rules(key, f"is wrong: {refusal.message}", refusal.help) from None


def _checked_shape(shape: list[str]) -> list[str]:
    hexes = _hexes(shape, ("terrain_shapes",))
    if not is_tile(hexes):
        raise bad_rules(
            ("terrain_shapes",), f"holds [{' '.join(labels(hexes))}], which is not 4 connected hexes"
        )
    return labels(hexes)


def _checked_board(rules: Rules, key: Key, board: dict[str, list[str]]) -> dict[str, list[str]]:
    refuse_repeats(rules.terrain_names, board)
    checked, seen = {}, set()
    for terrain, typed in board.items():
        hexes = _hexes(typed, (*key, terrain))
        for hex_ in hexes:
            if hex_ in seen:
                raise bad_rules((*key, terrain), f"puts a second terrain on {label(hex_)}")
            seen.add(hex_)
        checked[refer(rules.terrain_names, terrain, (*key, terrain))] = labels(hexes)
    return checked
