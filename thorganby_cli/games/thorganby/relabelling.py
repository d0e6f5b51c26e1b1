"""Giving one record the hex labels of another. Where the labels of an empty area start is a free choice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from thorganby_cli.engine.lines import Line, Part
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, Hex, as_hex, label
from thorganby_cli.games.thorganby.position.areas import laid_tiles
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, State

Shifts = dict[str, Hex]
"""By the name of each area, what to add to its hexes."""


def relabeller(state: State, model: State) -> Callable[[Line], Line]:
    shifts = {COMMON: _shift(state, state.common, model.common)}
    for name, seat in state.all_seats.items():
        if seat < len(model.players):
            shifts[name] = _shift(state, state.players[seat].home, model.players[seat].home)
    return partial(_relabelled, shifts) if any(shifts.values()) else lambda line: line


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


def _relabelled(shifts: Shifts, line: Line) -> Line:
    at_home = isinstance(line, lines.Settle) or getattr(line, "area", None) == HOME
    moved: Line = _moved(shifts, line, getattr(line, "player", COMMON) if at_home else COMMON)
    return moved


def _moved(shifts: Shifts, part: Any, area: str) -> Any:
    """A line, or any part of one. `area` is where the hexes are that name no area."""
    if isinstance(part, list | tuple):
        return type(part)(_moved(shifts, each, area) for each in part)
    if not isinstance(part, Part):
        return part
    area = COMMON if isinstance(part, lines.CartPosition) else area
    fields = asdict(part)
    for name, value in fields.items():
        if name in ("at", "order") or (name == "to" and isinstance(part, lines.Allocation | lines.Cart)):
            fields[name] = _places(shifts, value, area)
        elif name == "on_hexes" and value:
            fields[name] = {_places(shifts, at, COMMON): goods for at, goods in value.items()}
        elif name == "players" and isinstance(part, lines.PositionLine):
            fields[name] = {player: _moved(shifts, village, player) for player, village in value.items()}
        else:
            fields[name] = _moved(shifts, value, area)
    return replace(part, **fields)


def _places(shifts: Shifts, place: Any, area: str) -> Any:
    """`M13`, `common:M13` or `Ann:D4`, or a list of them. `home` and `cart:1` stay as they are."""
    if not isinstance(place, str):
        return place and type(place)(_places(shifts, each, area) for each in place)
    named, colon, at = place.rpartition(":")
    hex_ = as_hex(at)
    return place if hex_ is None else named + colon + label(hex_ + shifts.get(named or area, 0))
