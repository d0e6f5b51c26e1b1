"""Windows on the hex grid, a page at a time. Lengths are in millimetres."""

from collections.abc import Mapping
from math import floor

from msgspec import Struct

from thorganby_cli.games.thorganby.hexes import hex_at, label
from thorganby_cli.render.svg import ROW_STEP, Axial, bounds, centre

HEX = 28.0
ROW = HEX * ROW_STEP
WIDTH = 6.5 * HEX
PAGE_ROWS = 9
BOARD_ROWS = 6

_QUARTERS = {
    (1, 1): [""],
    (2, 1): ["left", "right"],
    (1, 2): ["top", "bottom"],
    (2, 2): ["top left", "top right", "bottom left", "bottom right"],
}


class Cell(Struct):
    x: float
    y: float
    label: str
    """Empty where the edge of the page would cut it."""
    terrain: str | None


class Mat(Struct):
    part: str
    width: float
    height: float
    cells: list[Cell]


def mats(middle: Axial, across: int, down: int, rows: int, layout: Mapping[Axial, str]) -> list[Mat]:
    """Pages that join edge to edge. The joins pass between the labels."""
    x, y = centre(middle, HEX)
    left = (floor((x - across * WIDTH / 2) / (HEX / 2)) + 0.5) * HEX / 2
    top = y - (down * rows // 2 + 0.5) * ROW
    origins = [(left + i * WIDTH, top + j * rows * ROW) for j in range(down) for i in range(across)]
    return [
        Mat(part, WIDTH, rows * ROW, _cells(*origin, rows, layout))
        for part, origin in zip(_QUARTERS[across, down], origins, strict=True)
    ]


def _cells(left: float, top: float, rows: int, layout: Mapping[Axial, str]) -> list[Cell]:
    cells, first_row = [], floor(top / ROW)
    for row in range(first_row, first_row + rows + 2):
        first_column = floor(left / HEX - row / 2)
        for column in range(first_column, first_column + int(WIDTH / HEX) + 3):
            x, y = centre((column, row), HEX)
            x, y = x - left, y - top
            text = label(hex_at(column, row)) if 0 < x < WIDTH and 0 < y < rows * ROW else ""
            cells.append(Cell(x, y, text, layout.get((column, row))))
    return cells


def home_mats(layout: Mapping[Axial, str]) -> list[Mat]:
    """The least paper that shows the layout with room to add tiles; at most four pages."""
    if not layout:
        return mats((4, 4), 1, 1, BOARD_ROWS, layout)
    left, top, width, height = bounds(layout, HEX)
    row = floor((top + height / 2) / ROW + 0.75)
    middle = floor((left + width / 2) / HEX - row / 2 + 0.5), row
    across = 1 if width <= WIDTH - 2 * HEX else 2
    down = 1 if height <= (PAGE_ROWS - 2) * ROW else 2
    if across * down == 1 and height <= (BOARD_ROWS - 2) * ROW:
        return mats(middle, 1, 1, BOARD_ROWS, layout)
    pages = mats(middle, across, down, PAGE_ROWS, layout)
    return pages if shown(pages) else mats(min(layout), across, down, PAGE_ROWS, layout)


def shown(pages: list[Mat]) -> int:
    """How many hexes of a layout these pages label."""
    return sum(bool(cell.terrain and cell.label) for page in pages for cell in page.cells)
