"""Rewriting later lines after a correction has moved a tile."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import read_hex, shape_of
from thorganby_cli.games.thorganby.state import COMMON, HOME

Place = tuple[str, str]
"""An area's name and a hex."""


def aim(old: Line, new: Line) -> Callable[[Line], Line] | None:
    was, now = _places(old), _places(new)
    if type(old) is not type(new) or len(was) != len(now) or not was:
        return None
    if isinstance(old, lines.Terrain) and shape_of([*map(_hex, was)]) == shape_of([*map(_hex, now)]):
        was, now = sorted(was, key=_hex), sorted(now, key=_hex)  # slid, in whatever order it was typed
    elif isinstance(old, lines.Terrain):
        was, now = [place for place in was if place not in now], [place for place in now if place not in was]
    moved = {before: after for before, after in zip(was, now, strict=False) if before != after}
    return partial(_aimed, moved) if moved else None


def _hex(place: Place) -> int:
    return read_hex(place[1])


def _area(line: lines.Terrain | lines.Build) -> str:
    return line.player if line.area == HOME else COMMON


def _places(line: Line) -> list[Place]:
    match line:
        case lines.Terrain() | lines.Build():
            return [(_area(line), at) for at in lines.each_hex(line.at)]
        case lines.Settle():
            return [(line.player, at) for building in line.buildings for at in lines.each_hex(building.at)]
    return []


def _aimed(moved: dict[Place, Place], line: Line) -> Line:
    def building(place: str) -> str:
        area, _, at = place.partition(":")
        return ":".join(moved.get((area, at), (area, at)))

    def common(at: str) -> str:
        area, to = moved.get((COMMON, at), (COMMON, at))
        return to if area == COMMON else at

    match line:
        case lines.Build():
            places = [moved.get(place, place) for place in _places(line)]
            if (areas := {area for area, _ in places}) in ({COMMON}, {line.player}):
                at = lines.as_site([at for _, at in places])
                return replace(line, area=COMMON if areas == {COMMON} else HOME, at=at)
        case lines.Plan() | lines.Redirect():
            return replace(line, send=[replace(each, to=building(each.to)) for each in line.send])
        case lines.Produce():
            return replace(line, order=[building(place) for place in line.order])
        case lines.Cart():
            return replace(line, to=common(line.to))
        case lines.Expect() | lines.Adjust() if line.at:
            return replace(line, at=common(line.at))
    return line
