"""The printed board. A square is a number, counted along the rows from the top left."""

import re
from collections import Counter
from functools import lru_cache
from string import ascii_uppercase

from thorganby_cli.engine.diagnostics import Refusal, UnknownName
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town.ruleset import RESOURCES

COLUMNS = ascii_uppercase
MOST_ROWS = 99
GRASS = "."
TERRAINS = {"F": "forest", "M": "mountain", "L": "lake"}
YIELDS = {"F": "wood", "M": "stone", "L": "fish"}

_SQUARE = re.compile(r"([a-z])([0-9]+)")
_EDGES = ((0, -1), (-1, 0), (1, 0), (0, 1))
_AROUND = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)


class Board:
    """All that follows from the terrain, worked out once for every game on it."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self.rows = rows
        self.width, self.height = len(rows[0]), len(rows)
        self.terrain = "".join(rows)
        squares = range(len(self.terrain))
        self.labels = [f"{COLUMNS[square % self.width]}{square // self.width + 1}" for square in squares]
        self.grass = [square for square in squares if self.terrain[square] == GRASS]
        self.around = [self._steps(square, _AROUND) for square in squares]
        self.edge_to_edge = [self._steps(square, _EDGES) for square in squares]
        self.yields = [self._yield(square) for square in squares]
        """What a worker on each square collects from the terrain."""
        self.beside = [{at for at in squares if good in self.yields[at]} for good in YIELDS.values()]
        """The squares next to a forest, those next to a mountain, and those next to a lake."""
        self.by_label = {label: square for square, label in enumerate(self.labels)}

    def _steps(self, square: int, steps: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        y, x = divmod(square, self.width)
        inside = [(dx, dy) for dx, dy in steps if 0 <= x + dx < self.width and 0 <= y + dy < self.height]
        return tuple(square + dy * self.width + dx for dx, dy in inside)

    def _yield(self, square: int) -> Goods:
        found = Counter(YIELDS.get(self.terrain[near]) for near in self.around[square])
        return {resource: found[resource] for resource in RESOURCES if resource in found}

    def square(self, typed: str) -> int:
        """The square with that label, however it is spelt."""
        if typed in self.by_label:
            return self.by_label[typed]
        extent = f"A1 (top left) to {self.labels[-1]}"
        if not (match := _SQUARE.fullmatch(fold(typed))):
            help = [f"write a column and a row, from {extent}"]
            raise UnknownName(f"{quoted(typed)} is not a square", help=help, name=typed, kind="square")
        label = match[1].upper() + (match[2].lstrip("0") or "0")
        if label not in self.by_label:
            raise Refusal(
                "off-board", f"{quoted(label)} is off the board, which runs from {extent}", at=label
            )
        return self.by_label[label]


board_of = lru_cache(maxsize=16)(Board)
