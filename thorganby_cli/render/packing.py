"""Fitting blocks of text into a rectangle."""

from collections.abc import Iterable

from thorganby_cli.render.text import display_width, side_by_side

_GAP = 2


def breadth(block: list[str]) -> int:
    return max(map(display_width, block), default=0)


def packed(blocks: Iterable[list[str]], width: int, height: int) -> tuple[list[str], int]:
    """Lay the blocks out in columns, in as few lines as possible. Also return how many did not fit."""
    sized = [(block, breadth(block)) for block in blocks if block]
    columns, left_out = _columns(sized, width, height)
    if not left_out:
        lowest = max((len(block) for block, _ in sized), default=0)
        tries = (_columns(sized, width, lower) for lower in range(lowest, height + 1))
        columns = next((each for each, missing in tries if not missing), columns)
    return side_by_side([[*map(str, column)] for column in columns], width, _GAP), left_out


def _columns(sized: list[tuple[list[str], int]], width: int, height: int) -> tuple[list[list[str]], int]:
    """Put each block under the first column that has room for it, or else in a new column."""
    columns: list[list[str]] = [[] for _ in sized]
    widths, left_out = [0] * len(sized), 0
    for block, wide in sized:
        for n, column in enumerate(columns):
            others = sum(each + _GAP for at, each in enumerate(widths) if each and at != n)
            if len(column) + len(block) <= height and others + max(widths[n], wide) <= width:
                column += block
                widths[n] = max(widths[n], wide)
                break
        else:
            left_out += 1
    return columns, left_out


def window(lines: list[str], middle: int, height: int) -> list[str]:
    """At most `height` of the lines, around the one at `middle`."""
    start = max(0, min(middle - height // 2, len(lines) - height))
    return lines[start : start + max(height, 0)]
