"""§7: where a tile may lie."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import Self, TypeVar

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.moves import MOST_LISTED
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed, plural, with_article
from thorganby_cli.games.thorganby.hexes import (
    MIDDLE,
    STEPS,
    TILE_HEXES,
    Hex,
    Site,
    as_site,
    every_shape,
    hex_at,
    is_tile,
    label,
    labels,
    read_hex,
    shape_of,
)
from thorganby_cli.games.thorganby.moves.naming import name_fault
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import COMMON, Area, AtBuilding, Building, Player, State

T = TypeVar("T")
OF_A_HEX = {"no-terrain", "occupied", "wrong-terrain", "tile-shape"}
"""The codes for a building on the wrong hexes."""
OF_A_PIECE = ("no-terrain", "wrong-terrain", "occupied", "unknown-name", "tile-fits")
"""The codes that a piece which was written down in the wrong place can cause."""


class Built(AtBuilding):
    player: str

    kind = "build"
    amount = 1

    @property
    def place(self) -> str:
        """The area."""
        return COMMON if self.building.home is None else self.player

    @property
    def restates_move(self) -> bool:
        return not self.building.name

    def words(self, building: str) -> str:
        called = f', called "{self.building.name}"' if self.building.name else ""
        return f"{self.player} places {building}{called}"


class Settled(Built):
    kind = "settle"


def frontier(area: Area) -> list[Hex]:
    """The empty hexes beside the area's terrain."""
    beside = dict.fromkeys(hex_ + step for hex_ in area.terrain for step in STEPS)
    return [hex_ for hex_ in beside if hex_ not in area.terrain] or [MIDDLE]


def _beside(area: Area, terrains: Container[str]) -> Counter[Hex]:
    """The sides that each hex shares with those terrains."""
    return Counter(hex_ + step for hex_, found in area.terrain.items() if found in terrains for step in STEPS)


def empty_places(rules: Rules, area: Area, terrain: str) -> Iterator[list[Hex]]:
    """Each way to lay a tile on empty hexes against the area's terrain, or on M13 if there is none.

    Hexes that `adjacency` rules out are not tried, so a tile that fits nowhere is soon found out.
    """
    seen, anchors = set(), frontier(area)
    barred = set(_beside(area, rules.adjacency.kept_from(terrain)))
    if rules.adjacency.same and (own := _beside(area, {terrain})):
        # At least one of the tile's four hexes must have a quarter of the shared sides that are needed.
        anchors = [hex_ for hex_ in anchors if own[hex_] * TILE_HEXES >= rules.adjacency.same]
    elif barred and not rules.touch_sides:
        anchors.append(max(area.terrain) + hex_at(0, 2))  # the tile need not touch other terrain
    barred.update(area.terrain)
    for anchor in (hex_ for hex_ in anchors if hex_ not in barred):
        for shape in rules.shapes:
            for pivot in shape:
                hexes = [anchor - pivot + step for step in shape]
                if (hexes[0], shape) not in seen and barred.isdisjoint(hexes):
                    seen.add((hexes[0], shape))
                    yield hexes


def place_faults(rules: Rules, area: Area, typed: list[Hex]) -> Iterator[Refusal]:
    """The faults of a terrain tile's hexes, which do not depend on its terrain."""
    hexes = list(dict.fromkeys(typed))
    if not typed or shape_of(typed) not in rules.shapes:
        yield _wrong_shape(typed)
    if taken := [hex_ for hex_ in hexes if hex_ in area.terrain]:
        found = listed(f"{label(hex_)} is {area.terrain[hex_]}" for hex_ in taken)
        yield Refusal("overlap", f"the tile lies on terrain: in {area.title}, {found}", at=labels(taken))
    if area.terrain and (sides := _sides_touching(rules, area, hexes)) < rules.touch_sides:
        of = "a single tile" if rules.touch_one_tile else "the terrain"
        shared = f"{plural(sides, 'side')} with {of} in {area.title}"
        message = f"the tile shares {shared}, and needs {rules.touch_sides}"
        yield Refusal("must-touch", message, sides=sides, needs=rules.touch_sides)


def _sides_touching(rules: Rules, area: Area, hexes: list[Hex]) -> int:
    tile_at = area.tile_at
    touched = [tile_at[hex_ + step] for hex_ in hexes for step in STEPS if hex_ + step in tile_at]
    return max(Counter(touched).values(), default=0) if rules.touch_one_tile else len(touched)


def _wrong_shape(hexes: list[Hex]) -> Refusal:
    at = labels(hexes)
    if is_tile(hexes):
        return Refusal("tile-shape", f"{listed(at)} are not one of the listed shapes, however turned", at=at)
    message = f"a terrain tile is 4 different connected hexes, and this one is {listed(at) or 'empty'}"
    return Refusal("tile-shape", message, keys=(), at=at)


def _neighbours(area: Area, hexes: list[Hex]) -> list[Hex]:
    """The terrain across each side of a tile."""
    return [hex_ + step for hex_ in dict.fromkeys(hexes) for step in STEPS if hex_ + step in area.terrain]


def never_fault(rules: Rules, area: Area, terrain: str, hexes: list[Hex]) -> Refusal | None:
    apart = rules.adjacency.kept_from(terrain)
    if not (touched := sorted({hex_ for hex_ in _neighbours(area, hexes) if area.terrain[hex_] in apart})):
        return None
    others = listed(dict.fromkeys(area.terrain[hex_] for hex_ in touched), "or")
    message = f"{terrain} may not share a side with {others}, and the tile touches {listed(labels(touched))}"
    message += f" in {area.title}"
    return Refusal(
        "terrain-adjacency", message, keys=["adjacency.never"], terrain=terrain, at=labels(touched)
    )


def same_fault(rules: Rules, area: Area, terrain: str, hexes: list[Hex]) -> Refusal | None:
    sides = sum(area.terrain[hex_] == terrain for hex_ in _neighbours(area, hexes))
    needs = rules.adjacency.same
    if sides >= needs or terrain not in area.terrain.values():
        return None
    message = f"the tile shares {plural(sides, 'side')} with the {terrain} in {area.title}, and needs {needs}"
    return Refusal(
        "terrain-adjacency", message, keys=["adjacency.same"], terrain=terrain, sides=sides, needs=needs
    )


def terrain_limit_fault(rules: Rules, player: Player, area: Area, terrain: str) -> Refusal | None:
    count, limit = area.counted.count(terrain), rules.home_terrain_limit
    if not area.is_home or count < limit:
        return None
    message, keys = f"{area.title} already has {with_article(terrain)} tile", []
    if (count, limit) != (1, 1):
        message = f"{area.title} has {plural(count, f'{terrain} tile')}, and the most is {limit}"
        keys.append("home_terrain_limit")
    printed = rules.boards[player.board].get(terrain) if rules.layout_counts else None
    if printed:
        message += f": the {terrain} printed on {listed(printed)} counts as one"
        keys.append("layout_counts")
    return Refusal("terrain-limit", message, keys=keys, player=player.name, terrain=terrain)


class Placement(Struct, frozen=True, gc=False):
    """A building and the hex that it is to stand on. A larger one has `more`."""

    kind: str
    hex: Hex
    name: str | None = None
    more: tuple[Hex, ...] = ()

    @classmethod
    def read(cls, kind: str, at: Site, name: str | None) -> Self:
        if isinstance(at, str):
            return cls(kind, read_hex(at), name)
        if not at:
            raise Refusal("bad-line", f'"at" names no hex for the {kind}', field="at")
        first, *more = map(read_hex, at)
        return cls(kind, first, name, tuple(more))

    @property
    def hexes(self) -> tuple[Hex, ...]:
        return (self.hex, *self.more)

    @property
    def at(self) -> Site:
        return as_site(labels(self.hexes))

    @property
    def in_words(self) -> str:
        return " ".join(labels(self.hexes))

    def faults(self, state: State, area: Area) -> Iterator[Refusal]:
        kind, hexes = state.rules.buildings[self.kind], self.hexes
        if (self.more or kind.size > 1) and not is_tile(hexes, kind.size):
            covers = f"{kind.size} different connected hexes" if kind.size > 1 else "1 hex"
            message = f"{with_article(self.kind)} covers {covers}, and this one is {listed(labels(hexes))}"
            yield Refusal("tile-shape", message, keys=[("buildings", self.kind, "size")], at=labels(hexes))
        for hex_ in hexes:
            terrain, needs = area.terrain.get(hex_), kind.terrain
            if terrain is None:
                yield Refusal("no-terrain", f"{label(hex_)} in {area.title} has no terrain", at=label(hex_))
            elif other := area.building_on(hex_):
                message = f"{label(hex_)} in {area.title} already has {with_article(other.kind)}"
                yield Refusal("occupied", message, at=label(hex_), building=other.kind)
            elif terrain not in needs:
                at, key = label(hex_), ("buildings", self.kind, "terrain")
                message = f"{with_article(self.kind)} needs {listed(needs, 'or')}"
                message += f", and {at} in {area.title} is {terrain}"
                yield Refusal("wrong-terrain", message, keys=[key], at=at, terrain=terrain, needs=needs)
        if self.name is not None and (fault := name_fault(state, self.name)):
            yield fault

    def stand(self, state: State, area: Area, placed_by: int | None = None) -> Building:
        """Put the building on its hex, with no event."""
        place, name = f"{area.name}:{label(self.hex)}", self.name and self.name.strip()
        more = self.more and tuple(dict.fromkeys(self.hexes))[1:]  # a waiver can let a hex be named twice
        building = Building(
            self.kind,
            area.seat,
            self.hex,
            name,
            len(state.buildings),
            place,
            f"{self.kind} {place}",
            more,
            placed_by,
        )
        if more:
            area.covered = area.covered | dict.fromkeys(more, self.hex)
        area.buildings[self.hex] = state.buildings[place] = building
        if name is not None:
            state.named[fold(name)] = building
        return building

    def apply(self, state: State, player: Player, area: Area, ctx: Context) -> Building:
        building = self.stand(state, area, None if area.is_home else player.seat)
        ctx.emit((Built if state.round else Settled)(building, player.name))
        return building


def building_sites(state: State, area: Area, kind: str) -> Iterator[list[Hex]]:
    """Each set of hexes on which that kind may stand, once, terrain by terrain."""
    building = state.rules.buildings[kind]
    free = {
        hex_: None
        for terrain in building.terrain
        for hex_, found in area.terrain.items()
        if found == terrain and not area.building_on(hex_)
    }
    for corner in free:
        for shape in every_shape(building.size):
            if all(map(free.__contains__, hexes := [corner + step for step in shape])):
                yield hexes


def with_each_first(site: list[T]) -> list[list[T]]:
    """The site with each of its hexes first, since any hex of a larger building may name it."""
    return [[first, *site[:index], *site[index + 1 :]] for index, first in enumerate(site)]


def building_places(state: State, area: Area, kind: str) -> Iterator[Placement]:
    for site in building_sites(state, area, kind):
        for first, *more in with_each_first(site):
            yield Placement(kind, first, None, tuple(more))


def sites_in_words(sites: list[list[Hex]]) -> str:
    return listed((" ".join(labels(site)) for site in sites), "or", MOST_LISTED)


def as_lines_give(sites: list[list[Hex]]) -> list[Site]:
    """Each way in which a line can give the sites."""
    return [as_site(labels(hexes)) for site in sites for hexes in with_each_first(site)]


def add_free_hexes(state: State, area: Area, kind: str, refusal: Refusal) -> None:
    """Say where the building fits, if it was refused for its hexes. A waived breach shows no remedy."""
    if refusal.code in OF_A_HEX - set(refusal.waivers):
        free = [" ".join(labels(site)) for site in building_sites(state, area, kind)]
        fits = f"fits on {listed(free, 'or', most=8)}" if free else "fits nowhere"
        refusal.remedies.append(f"in {area.title}, {with_article(kind)} {fits}")
