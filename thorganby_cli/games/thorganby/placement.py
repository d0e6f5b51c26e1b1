"""§7: where a tile may lie."""

from collections import Counter
from collections.abc import Iterator

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed, plural, with_article
from thorganby_cli.games.thorganby.hexes import MIDDLE, STEPS, Hex, is_tile, label, labels, shape_of
from thorganby_cli.games.thorganby.naming import check_name
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, Building, Player, State


def sides_touching(rules: Rules, area: Area, hexes: list[Hex]) -> int:
    tile_at = area.tile_at
    touched = [tile_at[hex_ + step] for hex_ in hexes for step in STEPS if hex_ + step in tile_at]
    return max(Counter(touched).values(), default=0) if rules.touch_one_tile else len(touched)


def touches_enough(rules: Rules, area: Area, hexes: list[Hex]) -> bool:
    return not area.terrain or sides_touching(rules, area, hexes) >= rules.touch_sides


def has_room_for(area: Area, terrain: str) -> bool:
    return not (area.is_home and terrain in area.counted)


def frontier(area: Area) -> list[Hex]:
    """The empty hexes beside the area's terrain."""
    beside = dict.fromkeys(hex_ + step for hex_ in area.terrain for step in STEPS)
    return [hex_ for hex_ in beside if hex_ not in area.terrain] or [MIDDLE]


def lies_legally(rules: Rules, area: Area, hexes: list[Hex]) -> bool:
    """For hexes that are known to have a tile's shape."""
    return area.terrain.keys().isdisjoint(hexes) and touches_enough(rules, area, hexes)


def terrain_places(rules: Rules, area: Area) -> Iterator[list[Hex]]:
    """The legal places that lie against the area's terrain; some come more than once."""
    for anchor in frontier(area):
        for shape in rules.shapes:
            for pivot in shape:
                hexes = [anchor - pivot + step for step in shape]
                if lies_legally(rules, area, hexes):
                    yield hexes


def building_places(rules: Rules, area: Area, kind: str) -> Iterator[Hex]:
    for terrain in dict.fromkeys(rules.buildings[kind].terrain):
        yield from area.vacant.get(terrain, ())


def place_terrain(
    state: State, player: Player, area: Area, terrain: str, typed: list[Hex], ctx: Context
) -> None:
    rules, hexes = state.rules, list(dict.fromkeys(typed))
    if not typed or shape_of(typed) not in rules.shapes:
        ctx.breach(_wrong_shape(typed))
    if taken := [f"{label(hex_)} is {area.terrain[hex_]}" for hex_ in hexes if hex_ in area.terrain]:
        at = [label(hex_) for hex_ in hexes if hex_ in area.terrain]
        raise Refusal("overlap", f"the tile lies on terrain: in {area.title}, {listed(taken)}", at=at)
    if not touches_enough(rules, area, hexes):
        ctx.breach(_must_touch(rules, area, hexes))
    if not has_room_for(area, terrain):
        ctx.breach(_terrain_limit(rules, player, terrain))
    area.lay(terrain, hexes)
    area.counted.add(terrain)
    text = f"{player.name} lays {terrain} on {' '.join(labels(hexes))} in {area.title}"
    ctx.emit(Effect("terrain", text, player.name, terrain, 1, area.name))


def place_building(
    state: State, player: Player, area: Area, kind: str, hex_: Hex, name: str | None, ctx: Context
) -> Building:
    terrain = area.terrain.get(hex_)
    if terrain is None:
        message = f"{label(hex_)} in {area.title} has no terrain"
        raise Refusal("no-terrain", message, help=_elsewhere(state, player, area, kind, hex_), at=label(hex_))
    if other := area.buildings.get(hex_):
        message = f"{label(hex_)} in {area.title} already has {with_article(other.kind)}"
        raise Refusal(
            "occupied",
            message,
            help=_elsewhere(state, player, area, kind, hex_),
            at=label(hex_),
            building=other.kind,
        )
    if terrain not in state.rules.buildings[kind].terrain:
        ctx.breach(_wrong_terrain(state, player, area, kind, hex_))
    building = Building(kind, area, hex_, name and name.strip(), len(state.buildings))
    if name is not None:
        check_name(state, name)
        state.named[fold(name)] = building
    area.buildings[hex_] = state.buildings[building.place] = building
    area.by_kind.setdefault(kind, []).append(building)
    del area.vacant[terrain][hex_]
    how = "build" if state.round else "settle"
    ctx.emit(Effect(how, f"{player.name} places the {building.title}", player.name, kind, 1, area.name))
    return building


def _elsewhere(state: State, player: Player, area: Area, kind: str, hex_: Hex) -> list[str]:
    free = labels(building_places(state.rules, area, kind))
    fits = f"fits on {listed(free, 'or', most=8)}" if free else "fits nowhere"
    help = [f"in {area.title}, {with_article(kind)} {fits}"]
    other, word = (state.common, COMMON) if area.is_home else (player.home, HOME)
    if hex_ in building_places(state.rules, other, kind):
        help.append(f'it fits on {label(hex_)} in {other.title}: did you mean "area":"{word}"?')
    return help


def _wrong_terrain(state: State, player: Player, area: Area, kind: str, hex_: Hex) -> Refusal:
    needs, found = state.rules.buildings[kind].terrain, area.terrain[hex_]
    return Refusal(
        "wrong-terrain",
        f"{with_article(kind)} needs {listed(needs, 'or')}, and {label(hex_)} in {area.title} is {found}",
        help=_elsewhere(state, player, area, kind, hex_),
        keys=[("buildings", kind, "terrain")],
        at=label(hex_),
        terrain=found,
        needs=needs,
    )


def _terrain_limit(rules: Rules, player: Player, terrain: str) -> Refusal:
    message = f"{player.home.title} already has {with_article(terrain)} tile"
    printed = rules.boards[player.board].get(terrain) if rules.layout_counts else None
    if printed:
        message += f": the {terrain} printed on {listed(printed)} counts as one"
    return Refusal(
        "terrain-limit", message, keys=None if printed else (), player=player.name, terrain=terrain
    )


def _wrong_shape(hexes: list[Hex]) -> Refusal:
    at = labels(hexes)
    if is_tile(hexes):
        return Refusal("tile-shape", f"{listed(at)} are not one of the listed shapes, however turned", at=at)
    message = f"a terrain tile is 4 different connected hexes, and this one is {listed(at) or 'empty'}"
    return Refusal("tile-shape", message, keys=(), at=at)


def _must_touch(rules: Rules, area: Area, hexes: list[Hex]) -> Refusal:
    sides, of = sides_touching(rules, area, hexes), "a single tile" if rules.touch_one_tile else "the terrain"
    message = (
        f"the tile shares {plural(sides, 'side')} with {of} in {area.title}, and needs {rules.touch_sides}"
    )
    return Refusal("must-touch", message, sides=sides, needs=rules.touch_sides)
