"""§7: where a tile may lie."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed, plural, with_article
from thorganby_cli.games.thorganby.hexes import MIDDLE, STEPS, Hex, is_tile, label, labels, shape_of
from thorganby_cli.games.thorganby.moves.naming import name_fault
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Area, Building, Player, State


def frontier(area: Area) -> list[Hex]:
    """The empty hexes beside the area's terrain."""
    beside = dict.fromkeys(hex_ + step for hex_ in area.terrain for step in STEPS)
    return [hex_ for hex_ in beside if hex_ not in area.terrain] or [MIDDLE]


def empty_places(rules: Rules, area: Area) -> Iterator[list[Hex]]:
    """Each way to lay a tile on empty hexes against the area's terrain, or on M13 if there is none."""
    seen = set()
    for anchor in frontier(area):
        for shape in rules.shapes:
            for pivot in shape:
                hexes = [anchor - pivot + step for step in shape]
                if (hexes[0], shape) not in seen and area.terrain.keys().isdisjoint(hexes):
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


def terrain_limit_fault(rules: Rules, player: Player, area: Area, terrain: str) -> Refusal | None:
    if not (area.is_home and terrain in area.counted):
        return None
    message = f"{area.title} already has {with_article(terrain)} tile"
    printed = rules.boards[player.board].get(terrain) if rules.layout_counts else None
    if printed:
        message += f": the {terrain} printed on {listed(printed)} counts as one"
    return Refusal(
        "terrain-limit", message, keys=None if printed else (), player=player.name, terrain=terrain
    )


class Placement(Struct, frozen=True, gc=False):
    """A building and the hex that it is to stand on."""

    kind: str
    hex: Hex
    name: str | None = None

    def faults(self, state: State, area: Area) -> Iterator[Refusal]:
        terrain, needs = area.terrain.get(self.hex), state.rules.buildings[self.kind].terrain
        if terrain is None:
            yield Refusal(
                "no-terrain", f"{label(self.hex)} in {area.title} has no terrain", at=label(self.hex)
            )
        elif other := area.buildings.get(self.hex):
            message = f"{label(self.hex)} in {area.title} already has {with_article(other.kind)}"
            yield Refusal("occupied", message, at=label(self.hex), building=other.kind)
        elif terrain not in needs:
            at, key = label(self.hex), ("buildings", self.kind, "terrain")
            message = f"{with_article(self.kind)} needs {listed(needs, 'or')}"
            message += f", and {at} in {area.title} is {terrain}"
            yield Refusal("wrong-terrain", message, keys=[key], at=at, terrain=terrain, needs=needs)
        if self.name is not None and (fault := name_fault(state, self.name)):
            yield fault

    def stand(self, state: State, area: Area) -> Building:
        """Put the building on its hex, with no effect reported."""
        place, name = f"{area.name}:{label(self.hex)}", self.name and self.name.strip()
        building = Building(
            self.kind, area.seat, self.hex, name, len(state.buildings), place, f"{self.kind} {place}"
        )
        area.buildings[self.hex] = state.buildings[place] = building
        if name is not None:
            state.named[fold(name)] = building
        return building

    def apply(self, state: State, player: Player, area: Area, ctx: Context) -> Building:
        building, how = self.stand(state, area), "build" if state.round else "settle"
        ctx.emit(
            Effect(how, f"{player.name} places the {building.title}", player.name, self.kind, 1, area.name)
        )
        return building


def building_places(state: State, area: Area, kind: str) -> Iterator[Hex]:
    """The hexes where a building of that kind may stand, terrain by terrain."""
    for terrain in dict.fromkeys(state.rules.buildings[kind].terrain):
        for hex_, found in area.terrain.items():
            if found == terrain and not any(Placement(kind, hex_).faults(state, area)):
                yield hex_


def add_free_hexes(state: State, area: Area, kind: str, refusal: Refusal) -> None:
    """Say where the building fits, if it was refused for its hex."""
    if refusal.code in ("no-terrain", "occupied", "wrong-terrain"):
        free = labels(building_places(state, area, kind))
        fits = f"fits on {listed(free, 'or', most=8)}" if free else "fits nowhere"
        refusal.remedies.append(f"in {area.title}, {with_article(kind)} {fits}")
