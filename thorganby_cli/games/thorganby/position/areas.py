"""Setting out the terrain and the buildings of a position."""

from collections.abc import Iterator

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.gaps import impossible
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Hex, read_hex
from thorganby_cli.games.thorganby.moves.placement import (
    Placement,
    add_free_hexes,
    never_fault,
    place_faults,
    terrain_limit_fault,
)
from thorganby_cli.games.thorganby.moves.setup import printed_home
from thorganby_cli.games.thorganby.state import COMMON, Area, Player, State

Tile = tuple[str, list[Hex]]


def _groups(area: Area) -> list[Tile]:
    tiles: dict[Hex, Tile] = {}
    for hex_, terrain in area.terrain.items():
        tiles.setdefault(area.tile_at[hex_], (terrain, []))[1].append(hex_)
    return list(tiles.values())


def _bare(state: State, area: Area) -> Area:
    """The area as the game begins."""
    if area.seat is None:
        return Area(COMMON)
    return printed_home(state.rules, area.name, area.seat, state.players[area.seat].board)


def laid_tiles(state: State, area: Area) -> list[Tile]:
    """The terrain tiles in the order laid, without what is printed on a player board."""
    return _groups(area)[len(_groups(_bare(state, area))) :]


def set_out(
    state: State, common: lines.AreaPosition | None, homes: dict[Player, lines.Village]
) -> Iterator[Refusal]:
    """Rebuild every area, since a building's number depends on all the others."""
    state.buildings, state.named = {}, {}
    for player in state.players:
        old, player.home = player.home, _bare(state, player.home)
        yield from _fill(state, player, player.home, old, homes.get(player, lines.AreaPosition()))
    old, state.common = state.common, _bare(state, state.common)
    yield from _fill(state, state.active, state.common, old, common or lines.AreaPosition())


def _fill(state: State, player: Player, area: Area, old: Area, part: lines.AreaPosition) -> Iterator[Refusal]:
    yield from _lay(state, player, area, laid_tiles(state, old), part.terrain)
    standing = [Placement(each.kind, each.hex, each.name, each.more) for each in old.buildings.values()]
    placements, area.unplaced = standing, old.unplaced
    placed_by = {(each.kind, each.hex): each.placed_by for each in old.buildings.values()}
    if part.buildings is not None:
        kinds = [(state.rules.kind_names[each.building], each) for each in part.buildings]
        area.unplaced = tuple(kind for kind, each in kinds if each.at is None)
        placements = [Placement.read(kind, b.at, b.name) for kind, b in kinds if b.at is not None]
        for placement, each in zip(placements, (b for _, b in kinds if b.at is not None), strict=True):
            if each.by is not None and not area.is_home:
                placed_by[placement.kind, placement.hex] = state.player(each.by).seat
    if area.unplaced and not state.finished:
        message = f"the {area.unplaced[0]} in {area.title} needs a hex, unless the game is finished"
        raise impossible("buildings", message, "say where each building in that area stands")
    # Existing buildings keep their order, which is the default order of production.
    order = {(each.kind, each.hex): number for number, each in enumerate(standing)}
    for placement in sorted(placements, key=lambda each: order.get((each.kind, each.hex), len(order))):
        number = order.get((placement.kind, placement.hex))
        stood = number is not None and set(placement.more) == set(standing[number].more)
        stood = stood and all(area.terrain.get(hex_) == old.terrain[hex_] for hex_ in placement.hexes)
        for fault in placement.faults(state, area):
            if not (stood and fault.code in ("wrong-terrain", "tile-shape")):
                add_free_hexes(state, area, placement.kind, fault)
                yield fault
        placement.stand(state, area, placed_by.get((placement.kind, placement.hex)))


def _lay(
    state: State, player: Player, area: Area, old: list[Tile], typed: list[lines.LaidTile] | None
) -> Iterator[Refusal]:
    rules, printed = state.rules, [(terrain, sorted(hexes)) for terrain, hexes in _groups(area)]
    lay = [(terrain, sorted(hexes)) for terrain, hexes in old]
    tiles = (
        old if typed is None else [(rules.terrain_names[t.terrain], [*map(read_hex, t.at)]) for t in typed]
    )
    for terrain, hexes in sorted(tiles, key=lambda tile: (tile[0], sorted(tile[1])) not in lay):
        if (terrain, sorted(hexes)) in printed:
            continue
        is_new = (terrain, sorted(hexes)) not in lay
        for fault in place_faults(rules, area, hexes):
            if fault.code == "overlap" or (is_new and fault.code != "must-touch"):
                yield fault
        if is_new and (limit := terrain_limit_fault(rules, player, area, terrain)):
            yield limit
        # `adjacency.same`, like touching, depends on the order of laying, which a table does not show.
        if is_new and (clash := never_fault(rules, area, terrain, hexes)):
            yield clash
        area.lay(terrain, hexes)
        area.counted += (terrain,)
