"""What the state of every game has."""

from collections.abc import Mapping
from copy import copy
from typing import Generic, Self, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from thorganby_cli.engine.events import Stash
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
    absent: frozenset[int] = frozenset()
    """The seats of the players who have gone home."""
    former_names: Mapping[str, int] = {}
    """The seat of each player who handed it over to another."""

    def __post_init__(self) -> None:
        self.seats = {player.name: player.seat for player in self.players}
        self.names = Names("player", self.seats)

    def player(self, typed: str) -> P:
        return self.players[self.seats[self.names[typed]]]

    @property
    def all_seats(self) -> dict[str, int]:
        """With those of the players who handed their seats over."""
        return {**self.former_names, **self.seats}

    @property
    def all_names(self) -> Names:
        return Names("player", self.all_seats)

    def seat_holders(self, name: str) -> list[str]:
        """All who have sat where that player does or did."""
        seats = self.all_seats
        return [each for each in seats if seats[each] == seats[name]]

    def clockwise(self, first: P) -> list[P]:
        """From that player on, with those who have gone home."""
        return self.players[first.seat :] + self.players[: first.seat]

    @property
    def present(self) -> list[P]:
        return (
            [each for each in self.players if each.seat not in self.absent] if self.absent else self.players
        )

    def left_of(self, seat: int) -> int:
        """The next seat that still has its player."""
        seat = (seat + 1) % len(self.players)
        return self.left_of(seat) if seat in self.absent else seat

    def rename(self, player: P, name: str) -> None:
        """A subclass also renames whatever else holds the player's name."""
        player.name = player.holds.owner = player.track.owner = name
        self.__post_init__()

    def copy(self) -> Self:
        """A subclass adds a copy of each field that a move changes in place."""
        twin = copy(self)  # `replace` would work out the names again
        twin.players = [player.copy() for player in self.players]
        return twin


AnyState = BaseState[BaseRules, BasePlayer]
