"""The parts of Little Town's lines: squares, names and payments."""

import re
from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.common_parts import GoodsPart, NamePart
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.names import Names, plain
from thorganby_cli.engine.parts import (
    NEIGHBOUR,
    PART_LEFT_OUT,
    PART_TOO_MANY,
    Field,
    Location,
    Part,
    PlaceMap,
    SlipKind,
)
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES
from thorganby_cli.games.little_town.state import State

COINS = "coins"
ACTIVATE = Names("activate", ("activate",))
_RESOURCES = Names("resource", RESOURCES)


class Square(Part):
    """A square of the one board, which belongs to no player."""

    def __init__(self, *, puts: bool = False, follows: bool = False) -> None:
        self.puts, self.follows = puts, follows

    def alternatives(self, state: State, line: Any, value: Any) -> list[tuple[SlipKind, str]]:
        """The neighbouring squares, found by label since the value may be just off the board."""
        label = value.strip().upper()
        if not (label[1:].isdecimal() and len(label) <= len("A99")):
            return []
        column, row, steps = ord(label[0]), int(label[1:]), (-1, 0, 1)
        around = (f"{chr(abs(column + right))}{row + down}" for right in steps for down in steps)
        return [(NEIGHBOUR, at) for at in around if at in state.board.by_label]

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        return {field.name: place_map(Location("", field.value, self))[1]}


class Choice(GoodsPart):
    """Resources that coins replace or that are traded. A line may have none."""

    def __init__(self, deed: str, may_be_left_out: bool = False) -> None:
        super().__init__(lambda state: _RESOURCES, may_be_empty=True)
        self.deed, self.may_be_left_out = deed, may_be_left_out

    def alternatives(self, state: State, line: Any, value: Any) -> Iterator[tuple[SlipKind, Goods]]:
        return super().alternatives(state, line, value) if value or self.may_be_left_out else iter(())

    def in_words(self, value: Any) -> str:
        return f"{self.deed} {amounts(value)}"


class Meal(GoodsPart):
    def alternatives(self, state: State, line: Any, value: Any) -> Iterator[tuple[SlipKind, Goods]]:
        yield from super().alternatives(state, line, value)
        each = state.rules.substitute_coins
        yield PART_LEFT_OUT, added(value, {COINS: each})
        if value.get(COINS, 0) > each:
            yield PART_TOO_MANY, added(value, {COINS: -each})


BUILDING_SQUARE = Square(follows=True)
BUILDING = NamePart(lambda state: state.rules.building_names)
GOAL = NamePart(lambda state: state.rules.goal_names)
SUBSTITUTE, GIVEN, TAKEN = Choice("coins for", may_be_left_out=True), Choice("giving"), Choice("taking")
MEAL = Meal(lambda state: Names("food", (*FOOD, COINS)), may_be_empty=True)


def is_square(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][0-9]+", plain(word)))
