"""Hex geometry and safe text, for pages with inline SVG. Hexes point up, and `width` is across the flats."""

from collections.abc import Iterable
from functools import lru_cache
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
_THIN, _USUAL, _WIDE, _CAPITAL, _BOLD = 0.28, 0.56, 0.78, 0.12, 1.05
_NARROWEST = 0.64  # the fraction of its natural width to which text may be narrowed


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


@lru_cache(maxsize=4096)
def text(words: str, y: float, room: float, size: float, is_tag: bool = False) -> Markup:
    """A line of text that is narrowed to fit `room`, and cut if that is not enough. It keeps its height.

    A player's tag is bold, and is never cut.
    """
    words = visible(words)
    most = room / (size * _NARROWEST)
    if _ems(words) > most and not is_tag:
        words = words[: int(most / _THIN)]
        while words and _ems(f"{words}.") > most:
            words = words[:-1]
        words = f"{words.rstrip()}."
    is_wide = _ems(words) * size * (_BOLD if is_tag else 1) > room
    narrowed = f' textLength="{number(room)}" lengthAdjust="spacingAndGlyphs"' if is_wide else ""
    return Markup(f'<text y="{number(y)}" font-size="{number(size)}"{narrowed}>{escape(words)}</text>')


def _ems(words: str) -> float:
    """About how wide the text is in Helvetica, in font sizes."""
    return sum(
        _THIN if letter in "fijlrtI .,'" else _WIDE if letter in "mwMW" else _USUAL * display_width(letter)
        for letter in words
    ) + _CAPITAL * sum(map(str.isupper, words))


def printable(value: object) -> str:
    """Prepare a value for a template to escape: control characters are made visible, and floats rounded."""
    if isinstance(value, str):
        return (
            value if value.isprintable() or isinstance(value, Markup) else visible(value.replace("\n", " "))
        )
    if isinstance(value, int):
        return str(value)
    return number(value) if isinstance(value, float) else visible(str(value))
