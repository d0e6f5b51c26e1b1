"""What the state of every game has."""

from copy import copy
from typing import Generic, Self, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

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
        twin = replace(self)
        twin.holds = self.holds.copy()
        return twin


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P", bound=BasePlayer)


class BaseState(Struct, Generic[R, P], kw_only=True, eq=False):
    """Only `players` refers to a player, and everything else to a seat, so that a copy is cheap."""

    rules: R
    players: list[P]
    names: Names = field(default_factory=lambda: Names("player", ()))
    seats: dict[str, int] = {}
    round: int = 0
    finished: bool = False

    def __post_init__(self) -> None:
        """Call it again if a player's name changes."""
        self.seats = {player.name: player.seat for player in self.players}
        self.names = Names("player", self.seats)

    def player(self, typed: str) -> P:
        return self.players[self.seats[self.names[typed]]]

    def clockwise(self, first: P) -> list[P]:
        return self.players[first.seat :] + self.players[: first.seat]

    def left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.players)

    def copy(self) -> Self:
        """A subclass adds a copy of each field that a move changes in place."""
        twin = copy(self)  # `replace` would work out the names again
        twin.players = [player.copy() for player in self.players]
        return twin


AnyState = BaseState[BaseRules, BasePlayer]
