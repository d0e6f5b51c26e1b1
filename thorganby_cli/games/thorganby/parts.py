"""Thorganby's places: as the parts of a line, and as words of shorthand."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from thorganby_cli.engine.abbreviations import write_text
from thorganby_cli.engine.common_parts import GoodsPart, NamePart
from thorganby_cli.engine.lines import PlayerLine
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.parts import (
    ANOTHER_MOVE,
    MIXED_UP,
    NEIGHBOUR,
    Field,
    Location,
    Part,
    PlaceMap,
    SlipKind,
    Word,
)
from thorganby_cli.games.thorganby.hexes import (
    STEPS,
    TILE_HEXES,
    Hex,
    Site,
    as_hex,
    each_hex,
    is_tile,
    label,
    read_hex,
    shape_of,
    site_in_words,
)
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, State, Where

_CROSS = re.compile("(?<=[0-9])[xX](?=[-+]?[0-9]+$)")


def _beside(typed: str) -> list[str]:
    hex_ = as_hex(typed)
    return [] if hex_ is None else [label(hex_ + step) for step in STEPS]


class CommonHex(Part):
    """A hex of the common area. The value may also be `home` or a cart, which no map changes."""

    follows = True

    def alternatives(self, state: State, line: Any, value: Any) -> list[tuple[SlipKind, str]]:
        return [(NEIGHBOUR, at) for at in _beside(value.rpartition(":")[2])]

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        area, at = place_map(Location(COMMON, field.value, self))
        return {field.name: at} if area == COMMON else {}


class BuildingSite(Part):
    """The hexes on which a building stands: in its owner's home, unless its line has another `area`."""

    puts = follows = True

    def alternatives(self, state: State, line: Any, value: Any) -> Iterator[tuple[SlipKind, Site]]:
        for slid in zip(*map(_beside, each_hex(value)), strict=False):
            yield NEIGHBOUR, slid[0] if isinstance(value, str) else list(slid)

    def in_words(self, value: Any) -> str:
        return site_in_words(value)

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        where = getattr(field.holder, "area", None)
        area = field.owner if field.owner and where != COMMON else COMMON
        areas, hexes = zip(
            *(place_map(Location(area, at, self)) for at in each_hex(field.value)), strict=True
        )
        changes = {field.name: hexes[0] if isinstance(field.value, str) else list(hexes)}
        if set(areas) == {area}:
            return changes
        if where and set(areas) in ({COMMON}, {field.owner}):  # the terrain under it was in the other area
            return changes | {"area": COMMON if areas[0] == COMMON else HOME}
        return {}


class TerrainSite(BuildingSite):
    """The hexes of a terrain tile, in any order."""

    follows = False

    def alternatives(self, state: State, line: Any, value: Any) -> Iterator[tuple[SlipKind, Site]]:
        yield from super().alternatives(state, line, value)
        for index, at in enumerate(value):
            for moved in ([*value[:index], near, *value[index + 1 :]] for near in _beside(at)):
                if is_tile([read_hex(each) for each in moved]):
                    yield NEIGHBOUR, moved

    def paired(self, was: list[Location], now: list[Location]) -> Iterable[tuple[Location, Location]]:
        def hex_of(place: Location) -> Hex:
            return read_hex(place.label)

        if shape_of([*map(hex_of, was)]) == shape_of([*map(hex_of, now)]):  # the whole tile has slid
            return zip(sorted(was, key=hex_of), sorted(now, key=hex_of), strict=True)
        return zip([at for at in was if at not in now], [at for at in now if at not in was], strict=False)


class BuildingPlace(Part):
    """A building that stands, by its place: `Ann:D4` or `common:M13`."""

    follows = True

    def alternatives(self, state: State, line: Any, value: Any) -> Iterator[tuple[SlipKind, str]]:
        named, (area, _, at) = state.buildings.get(value), value.rpartition(":")
        homes = (None, state.player(line.player).seat) if isinstance(line, PlayerLine) else None
        for building in state.buildings.values():
            if homes and building.home not in homes:
                continue
            there = label(building.hex)
            if there in _beside(at) and (not area or (building.home is None) == (area == COMMON)):
                yield NEIGHBOUR, building.place
            else:
                is_alike = there == at or (named and named.kind == building.kind)
                yield MIXED_UP if is_alike else ANOTHER_MOVE, building.place

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        area, colon, at = field.value.partition(":")
        return {field.name: ":".join(place_map(Location(area, at, self)))} if colon else {}


COMMON_HEX, BUILDING_SITE, TERRAIN_SITE, BUILDING_PLACE = (
    CommonHex(),
    BuildingSite(),
    TerrainSite(),
    BuildingPlace(),
)
AREA = NamePart(lambda state: Names("area", (COMMON, HOME)))
BUILDING_KIND = NamePart(lambda state: state.rules.kind_names)
TERRAIN_KIND = NamePart(lambda state: state.rules.terrain_names)
OBJECTIVE = NamePart(lambda state: state.rules.objective_names)
GOODS = GoodsPart(lambda state: state.rules.good_names)


def with_comma(word: str) -> str:
    """`-2x7` is the hex `-2,7`, since PowerShell takes a comma for its own."""
    return _CROSS.sub(",", word)


def typed_hex(word: str) -> Hex | None:
    return as_hex(with_comma(word))


def spot(word: str) -> tuple[Where, Hex] | None:
    """`m13` is in the common area, and `hd4` at home."""
    if (hex_ := typed_hex(word)) is not None:
        return "common", hex_
    if word[:1] in ("h", "H") and (hex_ := typed_hex(word[1:].removeprefix(":"))) is not None:
        return "home", hex_
    return None


def read_spot(word: str) -> tuple[Where, Hex]:
    return spot(word) or ("common", read_hex(word))


def write_place(place: str) -> str:
    return place.lower().replace(",", "x")


def hex_word(area: str, hex_: Hex) -> str:
    return f"{'h' if area == HOME else ''}{write_place(label(hex_))}"


def site_words(area: Area, hexes: Iterable[Hex], says_where: bool = True) -> list[Word]:
    """Only the first hex of a tile says that it is at home."""
    return [
        Word(hex_word(area.where if says_where and not index else COMMON, hex_), _ground(area, hex_))
        for index, hex_ in enumerate(hexes)
    ]


def _ground(area: Area, hex_: Hex) -> str:
    return f"{area.terrain[hex_]} in {area.title}" if hex_ in area.terrain else area.title


def name_words(name: str | None) -> list[str]:
    """The word for the table's own name for a building."""
    return [] if name is None else [f"name:{write_text(name)}"]


def likely_tiles(rules: Rules, hexes: int) -> list[Names]:
    """What a tile on that many hexes can be: terrain, a building, or either."""
    is_a_size = hexes == 1 or any(kind.size == hexes for kind in rules.buildings.values())
    if is_a_size and hexes == TILE_HEXES:
        return [rules.terrain_names, rules.kind_names]
    return [rules.kind_names if is_a_size else rules.terrain_names]
