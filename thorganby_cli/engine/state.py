"""What the state of every game has."""

from copy import copy
from typing import Generic, Self, TypeVar

from msgspec import Struct, field

from thorganby_cli.engine.effects import Stash
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules


class BasePlayer(Struct, kw_only=True, eq=False):
    name: str
    seat: int
    holds: Stash

    @property
    def track(self) -> Stash:
        """Where points from an `adjust` go."""
        return self.holds

    def copy(self) -> Self:
        """A subclass adds a copy of each field that a move changes in place."""
        twin = copy(self)
        twin.holds = self.holds.copy()
        return twin


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P", bound=BasePlayer)


class BaseState(Struct, Generic[R, P], kw_only=True, eq=False):
    """Only `players` refers to a player, and everything else to a seat, so that a copy is cheap."""

    rules: R
    players: list[P]
    names: Names = field(default_factory=lambda: Names("player", ()))
    round: int = 0
    finished: bool = False

    def __post_init__(self) -> None:
        self.names = Names("player", (player.name for player in self.players))

    def player(self, typed: str) -> P:
        for player in self.players:
            if player.name == typed:
                return player
        return self.players[list(self.names).index(self.names[typed])]

    def clockwise(self, first: P) -> list[P]:
        return self.players[first.seat :] + self.players[: first.seat]

    def left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.players)

    def copy(self) -> Self:
        """A subclass adds a copy of each field that a move changes in place."""
        twin = copy(self)
        twin.players = [player.copy() for player in self.players]
        return twin


AnyState = BaseState[BaseRules, BasePlayer]
