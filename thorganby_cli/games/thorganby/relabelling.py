"""Giving one record the hex labels of another. Where the labels of an empty area start is a free choice."""

from thorganby_cli.engine.parts import Location, PlaceMap
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, Hex, as_hex, label
from thorganby_cli.games.thorganby.position.areas import laid_tiles
from thorganby_cli.games.thorganby.state import COMMON, Area, State


def relabelling(state: State, model: State) -> PlaceMap:
    shifts = {COMMON: _shift(state, state.common, model.common)}
    for name, seat in state.all_seats.items():
        if seat < len(model.players):
            shifts[name] = _shift(state, state.players[seat].home, model.players[seat].home)

    def shifted(place: Location) -> tuple[str, str]:
        hex_ = as_hex(place.label)
        return place.area, place.label if hex_ is None else label(hex_ + shifts.get(place.area, 0))

    return shifted


def _shift(state: State, area: Area, model: Area) -> Hex:
    """The shift that makes all the terrain coincide, or else the first tiles, or else the most hexes."""
    laid = sum(len(hexes) for _, hexes in laid_tiles(state, area))
    if not (area.terrain and model.terrain) or laid < len(area.terrain):  # printed terrain fixes the labels
        return 0
    first, models_first = list(area.terrain)[:TILE_HEXES], set(list(model.terrain)[:TILE_HEXES])

    def fit(shift: Hex) -> tuple[bool, bool, int]:
        same = sum(model.terrain.get(hex_ + shift) == terrain for hex_, terrain in area.terrain.items())
        whole = same == len(area.terrain) == len(model.terrain)
        return whole, {hex_ + shift for hex_ in first} == models_first, same

    overlapping = sorted(to - hex_ for to in models_first for hex_ in first)
    return max([0, min(model.terrain) - min(area.terrain), *overlapping], key=fit)
