"""An area with one line for each row of hexes. Terrain is in small letters, and buildings are in capitals.

|M13 for|N13@LOG|
    |M14 for|N14 for|
"""

from collections.abc import Collection
from itertools import groupby

from thorganby_cli.games.thorganby.hexes import Hex, coordinates, label
from thorganby_cli.games.thorganby.state import Area, State
from thorganby_cli.games.thorganby.views.ascii_hexes import half_steps, panels
from thorganby_cli.render.packing import window
from thorganby_cli.render.text import display_width, padded

_LETTERS = 3
_OUTLINED_PITCH = 10


def drawing(state: State, area: Area, middle: Hex, width: int, height: int) -> tuple[list[str], bool]:
    """As much of the area as fits, around one hex, and whether that is all of it."""
    cells = {hex_: _cell(state, area, hex_) for hex_ in sorted(area.terrain)}
    steps = {hex_: half_steps(coordinates(hex_)) for hex_ in cells}
    if _reach(cells, width) < max(steps.values()) - min(steps.values()):
        cells = {hex_: _cell(state, area, hex_, tight=True) for hex_ in cells}
    reach = _reach(cells, width)
    left = max(min(steps.values()), min(steps[middle] - reach // 2, max(steps.values()) - reach))
    cells = {hex_: text for hex_, text in cells.items() if left <= steps[hex_] <= left + reach}
    rows = sorted({_row(hex_) for hex_ in cells})
    is_whole = len(cells) == len(area.terrain) and len(rows) <= height
    return window(_drawn(cells), rows.index(_row(middle)), height), is_whole


def outlined(state: State, area: Area, width: int) -> list[str]:
    """The same text in hexes with outlines, which take two lines a row; nothing if they do not fit."""
    cells = {coordinates(hex_): [_cell(state, area, hex_)] for hex_ in area.terrain}
    strips = panels(cells, _OUTLINED_PITCH, width)
    fits = len(strips) == 1 and all(display_width(text) < _OUTLINED_PITCH for (text,) in cells.values())
    return strips[0] if fits else []


def buildings(state: State, area: Area) -> list[str]:
    """The text of each hex that has a building."""
    return [_cell(state, area, hex_).replace(" ", ":") for hex_ in sorted(area.buildings)]


def _row(hex_: Hex) -> int:
    return coordinates(hex_)[1]


def _cell(state: State, area: Area, hex_: Hex, tight: bool = False) -> str:
    gap = "" if tight else " "
    if building := area.building_on(hex_):
        staffed = "@" if gap and hex_ == building.hex and state.crews.get(building) else gap
        return label(hex_) + staffed + abbreviated(building.kind, state.rules.buildings).upper()
    return label(hex_) + gap + abbreviated(area.terrain[hex_], state.rules.terrains)


def abbreviated(name: str, among: Collection[str], letters: int = _LETTERS) -> str:
    """The name's first letters, and as many more as tell it from the others."""
    starts = (name[:length] for length in range(letters, len(name)))
    return next((s for s in starts if not any(each.startswith(s) for each in among if each != name)), name)


def _pitch(cells: dict[Hex, str]) -> int:
    return max(map(display_width, cells.values())) + 1


def _reach(cells: dict[Hex, str], width: int) -> int:
    """How many half steps the leftmost and the rightmost hex may lie apart."""
    return max((width - 1) * 2 // _pitch(cells) - 2, 0)


def _drawn(cells: dict[Hex, str]) -> list[str]:
    pitch, left = _pitch(cells), min(half_steps(coordinates(hex_)) for hex_ in cells)
    lines = []
    for _, hexes in groupby(cells, _row):
        line = ""
        for hex_ in hexes:
            x = (half_steps(coordinates(hex_)) - left) * pitch // 2
            line = line[:-1] if display_width(line) > x else padded(line, x)  # neighbours share a border
            line += f"|{padded(cells[hex_], pitch - 1)}|"
        lines.append(line)
    return lines
