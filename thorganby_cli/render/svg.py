"""Hex geometry and safe text, for pages with inline SVG. Hexes point up, and `width` is across the flats."""

from collections.abc import Iterable
from math import sqrt

from markupsafe import Markup, escape

from thorganby_cli.render.text import display_width, visible

Point = tuple[float, float]
Axial = tuple[int, int]
"""Column and row. Each row sits half a hex to the right of the row above."""

ROW_STEP = sqrt(3) / 2
HEIGHT = 2 / sqrt(3)
"""A hex's height, point to point. Like `ROW_STEP`, it is in widths."""

# Clockwise from the top. The side that follows each corner faces the neighbour at the same index.
_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
_NEIGHBOURS = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))
_LETTER_WIDTH = 0.58  # of the font size; generous for a sans-serif face


def centre(at: Axial, width: float) -> Point:
    column, row = at
    return (column + row / 2) * width, row * ROW_STEP * width


def corners(middle: Point, width: float) -> list[Point]:
    x, y = middle
    return [(x + dx * width / 2, y + dy * width * HEIGHT / 4) for dx, dy in _CORNERS]


def bounds(hexes: Iterable[Axial], width: float) -> tuple[float, float, float, float]:
    """The left, top, width and height of the box around one or more hexes."""
    xs, ys = zip(*(corner for at in hexes for corner in corners(centre(at, width), width)), strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def outline(hexes: Iterable[Axial], width: float) -> str:
    """The `d` of a path along the sides that these hexes do not share."""
    group, sides = set(hexes), []
    for column, row in sorted(group):
        around = corners(centre((column, row), width), width)
        for side, (across, down) in enumerate(_NEIGHBOURS):
            if (column + across, row + down) not in group:
                sides.append(f"M{points([around[side], around[(side + 1) % 6]])}")
    return "".join(sides)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def points(path: Iterable[Point]) -> str:
    """The `points` of a polygon."""
    return " ".join(f"{number(x)},{number(y)}" for x, y in path)


def fitted(text: str, room: float, largest: float, smallest: float) -> tuple[str, float]:
    """Return the text and a font size at which it fits `room`. It is cut if it does not fit at `smallest`."""
    most = int(room / (smallest * _LETTER_WIDTH))
    if display_width(text) > most:
        text = text[:most]
        while text and display_width(text) >= most:
            text = text[:-1]
        text += "…"
    return text, min(largest, room / (max(display_width(text), 1) * _LETTER_WIDTH))


def escaped(value: object) -> Markup:
    """Escape a value for HTML, with control characters made visible and floats rounded."""
    if isinstance(value, Markup):
        return value
    return escape(number(value) if isinstance(value, float) else visible(str(value)))
