"""Drawing hexes in a terminal: in full, or compactly.

The compact form has terrain in small letters, and buildings in capitals.

 _.-' '-._ _.-' '-._
|   M13   |   N13   |        |M13 for|N13@LOG|
 '-._ _.-' '-._ _.-'             |M14 for|N14 for|
     |   M14   |
      '-._ _.-'
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import groupby

from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby.hexes import Hex, coordinates, label
from thorganby_cli.games.thorganby.state import Area, State
from thorganby_cli.render.text import display_width, padded, window

Axial = tuple[int, int]

# The rising edge of each size of hex, by the columns from one hex's centre to the next.
_EDGES = {14: "__.--'", 12: "_.--'", 10: "_.-'", 8: ".-'"}
_PANEL_PITCH = 10
_LETTERS = 3
_OUTLINED_PITCH = 10


def half_steps(at: Axial) -> int:
    """How far right a hex lies: each row sits half a hex further than the one above."""
    return 2 * at[0] + at[1]


def pitch_for(hexes: Collection[Axial], width: int) -> int:
    """The widest hexes at which the area fits; if none does, a size that reads well in panels."""
    steps = [half_steps(at) for at in hexes] or [0]
    span = max(steps) - min(steps) + 2
    return next((pitch for pitch in _EDGES if span * pitch // 2 < width), _PANEL_PITCH)


def panels(cells: Mapping[Axial, list[str]], pitch: int, width: int) -> list[list[str]]:
    """The hexes in strips from left to right, each within `width`. A cell's lines are under `pitch` wide."""
    reach = (width - 1) // (pitch // 2) - 2
    strips: list[dict[Axial, list[str]]] = []
    left = 0
    for at in sorted(cells, key=half_steps):
        if not strips or half_steps(at) - left > reach:
            left = half_steps(at)
            strips.append({})
        strips[-1][at] = cells[at]
    return [_drawn(strip, pitch) for strip in strips]


def _drawn(cells: Mapping[Axial, list[str]], pitch: int) -> list[str]:
    half, rising = pitch // 2, _EDGES[pitch]
    falling = rising[::-1]
    left = min(map(half_steps, cells))
    heights: dict[int, int] = defaultdict(int)
    for (_, row), texts in cells.items():
        heights[row] = max(heights[row], len(texts))
    # By row of hexes and line within it, then by column. Neighbours write the same border in the same place.
    marks: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for at, texts in cells.items():
        x, row = (half_steps(at) - left) * half, at[1]
        marks[row, 0].update({x + 1: rising, x + half + 1: falling})
        marks[row + 1, 0].update({x + 1: falling, x + half + 1: rising})
        for index in range(heights[row]):
            text = texts[index] if index < len(texts) else ""
            marks[row, index + 1].update(
                {x: "|", x + (pitch + 1 - display_width(text)) // 2: text, x + pitch: "|"}
            )
    lines = []
    previous = min(heights)
    for row, index in sorted(marks):
        if index == 0 and row - 1 not in heights and row > previous:
            lines.append(f"({plural(row - previous, 'empty row')})")
        previous = row
        line = ""
        for x, text in sorted(marks[row, index].items()):
            line = padded(line, x) + text
        lines.append(line)
    return lines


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
    return window(_compact_rows(cells), rows.index(_row(middle)), height), is_whole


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


def _compact_rows(cells: dict[Hex, str]) -> list[str]:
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
