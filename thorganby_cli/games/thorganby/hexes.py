"""The hex grid, in axial coordinates: each row sits half a hex to the right of the row above."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from string import ascii_uppercase

from thorganby_cli.engine.coercion import too_large
from thorganby_cli.engine.diagnostics import UnknownName
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.names import plain
from thorganby_cli.engine.words import quoted

Hex = int
"""Column and row packed into one number, so that a step is an addition."""
Shape = tuple[Hex, ...]
"""Hexes in order, as steps from the first."""

TILE_HEXES = 4  # §7; the draft leaves no other size open
_ROW = 1 << 23
_LETTERED = re.compile(r"([A-Za-z])0*([1-9][0-9]*)")
_NUMBERED = re.compile(r"([+-]?[0-9]+)\s*,\s*([+-]?[0-9]+)")


def hex_at(column: int, row: int) -> Hex:
    return row * _ROW + column


def coordinates(hex_: Hex) -> tuple[int, int]:
    row, column = divmod(hex_ + _ROW // 2, _ROW)
    return column - _ROW // 2, row


STEPS = (hex_at(0, -1), hex_at(1, -1), hex_at(-1, 0), hex_at(1, 0), hex_at(-1, 1), hex_at(0, 1))
MIDDLE = hex_at(13, 13)
"""M13: a first tile here leaves room on every side for labels with letters."""


@lru_cache(maxsize=4096)
def label(hex_: Hex) -> str:
    column, row = coordinates(hex_)
    lettered = 1 <= column <= len(ascii_uppercase) and row >= 1
    return f"{ascii_uppercase[column - 1]}{row}" if lettered else f"{column},{row}"


def labels(hexes: Iterable[Hex]) -> list[str]:
    return [label(hex_) for hex_ in hexes]


@lru_cache(maxsize=4096)
def as_hex(typed: str) -> Hex | None:
    """The hex that the text names, if it is shaped like one."""
    text = plain(typed)
    if match := _LETTERED.fullmatch(text):
        column, row = float(ascii_uppercase.index(match[1].upper()) + 1), float(match[2])
    elif match := _NUMBERED.fullmatch(text):
        column, row = float(match[1]), float(match[2])
    else:
        return None
    if max(abs(column), abs(row)) > LARGEST_NUMBER:
        raise too_large(f"the hex {quoted(typed)}")
    return hex_at(int(column), int(row))


def read_hex(typed: str) -> Hex:
    hex_ = as_hex(typed)
    if hex_ is None:
        help = ['write a column letter and a row from 1, such as M13, or two numbers, such as "0,-2"']
        raise UnknownName(f"{quoted(typed)} is not a hex", help=help, name=typed, kind="hex")
    return hex_


def is_tile(hexes: Collection[Hex], size: int = TILE_HEXES) -> bool:
    """Whether these are that many different hexes, all connected."""
    apart = set(hexes)
    if len(hexes) != size or len(apart) != size:
        return False
    joined = [apart.pop()]
    for hex_ in joined:
        for step in STEPS:
            if hex_ + step in apart:
                apart.remove(hex_ + step)
                joined.append(hex_ + step)
    return not apart


def shape_of(hexes: Collection[Hex]) -> Shape:
    first = min(hexes)
    return tuple(sorted(hex_ - first for hex_ in hexes))


def rotations(hexes: Collection[Hex]) -> set[Shape]:
    shapes = set()
    for _ in STEPS:
        shapes.add(shape_of(hexes))
        hexes = [hex_at(-row, column + row) for column, row in map(coordinates, hexes)]
    return shapes


@cache
def every_shape(size: int = TILE_HEXES) -> tuple[Shape, ...]:
    shapes: set[Shape] = {(0,)}
    for _ in range(size - 1):
        shapes = {shape_of([*s, h + step]) for s in shapes for h in s for step in STEPS if h + step not in s}
    return tuple(sorted(shapes))


Site = str | list[str]
"""A building's hex; or for a larger one its hexes, of which the first names it."""


def each_hex(at: Site) -> list[str]:
    return [at] if isinstance(at, str) else at


def site_in_words(at: Site) -> str:
    return " ".join(each_hex(at))


def as_site(hexes: list[str]) -> Site:
    return hexes[0] if len(hexes) == 1 else hexes
