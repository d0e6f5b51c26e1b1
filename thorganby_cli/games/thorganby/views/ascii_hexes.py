"""Pointy-top hexes in ASCII, with shared borders. Only the hexes given cost anything, however far apart.

 _.-' '-._ _.-' '-._
|   M13   |   N13   |
 '-._ _.-' '-._ _.-'
     |   M14   |
      '-._ _.-'
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from thorganby_cli.engine.words import plural
from thorganby_cli.render.text import display_width, padded

Axial = tuple[int, int]

# The rising edge of each size of hex, by the columns from one hex's centre to the next.
_EDGES = {14: "__.--'", 12: "_.--'", 10: "_.-'", 8: ".-'"}
_PANEL_PITCH = 10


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
