"""The choices that a Thorganby player has to make."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal

from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby.hexes import Hex
from thorganby_cli.games.thorganby.placement import frontier, lies_legally, terrain_places
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Area, Building, Pile, Player, State

Where = Literal["home", "common"]
Spot = tuple[Where, Hex]

_GUESSES = 30


class Bot(ABC):
    def __init__(self, state: State, player: Player, dice: Dice) -> None:
        self.state, self.player, self.dice = state, player, dice

    @abstractmethod
    def settle(self, kinds_by_hex: dict[Hex, list[str]]) -> dict[Hex, str]:
        """The starting buildings, given what may stand on each hex."""

    @abstractmethod
    def pile(self, piles: list[Pile]) -> Pile:
        """The pile to draw from, before the tile is seen."""

    @abstractmethod
    def terrain_area(self, areas: list[Where]) -> Where: ...

    @abstractmethod
    def building_spot(self, kind: str, spots: list[Spot]) -> Spot: ...

    @abstractmethod
    def plan(self) -> dict[Building, int]: ...

    def production_order(self) -> list[Building]:
        """The buildings that go ahead of the default order."""
        return []

    @abstractmethod
    def actions(self) -> Iterator[Line]:
        """Carts and houses. Each line is played before the next is asked for."""

    @abstractmethod
    def discard(self, count: int) -> Goods: ...


def any_terrain_place(rules: Rules, area: Area, dice: Dice) -> list[Hex] | None:
    """A legal place, by chance. A few guesses are far cheaper than listing the thousands there are."""
    anchors = frontier(area)
    for _ in range(_GUESSES):
        shape = dice.pick(rules.shapes)
        origin = dice.pick(anchors) - dice.pick(shape)
        hexes = [origin + step for step in shape]
        if lies_legally(rules, area, hexes):
            return hexes
    return next(terrain_places(rules, area), None)
