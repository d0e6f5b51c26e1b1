"""The state that every game has, and the structs in which a game reports players, scores and turns."""

from collections.abc import Mapping
from copy import copy
from itertools import pairwise
from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from thorganby_cli.engine.events import Stash
from thorganby_cli.engine.lines import Tally
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules
from thorganby_cli.engine.words import listed

Status = Literal["finished", "unfinished", "stopped", "invalid"]


class BasePlayer(Struct, kw_only=True, eq=False):
    name: str
    seat: int
    holds: Stash

    @property
    def track(self) -> Stash:
        """Where points from an `adjust` go."""
        return self.holds

    def copy(self) -> Self:
        """Copy the player. A subclass also copies each field that a move changes in place."""
        twin = replace(self)
        twin.holds = self.holds.copy()
        return twin


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P", bound=BasePlayer)


class CustomState(Struct, frozen=True, kw_only=True):
    """What the custom rules have done. Counts are by rule and seat, which is None for the whole table."""

    uses: Mapping[tuple[str, int | None], int] = {}
    round_uses: Mapping[tuple[str, int | None], int] = {}
    points: Mapping[tuple[str, int | None], int] = {}
    place_uses: Mapping[tuple[str, str], int] = {}
    """By rule and place. They are counted only if a formula asks for them."""
    first: frozenset[int] = frozenset()
    """The seats that have a claim to start the next round."""
    sets: tuple[str, ...] = ()
    """The rules whose `set` holds in this round."""
    next_sets: tuple[str, ...] = ()
    standing_rules: Any = None
    """While a `set` holds: the rules without it."""
    is_paused: bool = False
    """True while a position is set out, which sets off no rule."""


class TallyScore(Struct):
    items: dict[str, int]
    notes: dict[str, list[str]]
    tie_breaks: dict[str, int | None] = {}
    """None for a count that the tally does not give."""


class Tallied(Struct, frozen=True):
    """A player's latest tally, with its score under the rules that then held."""

    tally: Tally
    score: TallyScore
    rules: Any


class BaseState(Struct, Generic[R, P], kw_only=True, eq=False):
    """The state that every game has. Fields other than `players` refer to seats, so a copy is cheap."""

    game: Any
    """The game's `GameRules`."""
    rules: R
    """The values in force."""
    custom: CustomState = CustomState()
    players: list[P]
    names: Names = field(default_factory=lambda: Names("player", ()))
    seats: dict[str, int] = {}
    round: int = 0
    finished: bool = False
    absent: frozenset[int] = frozenset()
    """The seats of the players who have gone home."""
    former_names: Mapping[str, int] = {}
    """The seat of each player who handed it over to another."""
    tallies: Mapping[int, Tallied] = {}
    """By seat. While there are any, they give the score, and the pieces on the table are out of date."""
    table_round: int = 0
    """While there are tallies: the round in which the table was last recorded."""

    def __post_init__(self) -> None:
        self.seats = {player.name: player.seat for player in self.players}
        self.names = Names("player", self.seats)

    def player(self, typed: str) -> P:
        return self.players[self.seats[self.names[typed]]]

    @property
    def all_seats(self) -> dict[str, int]:
        """The seat of each name, including the players who handed their seats over."""
        return {**self.former_names, **self.seats}

    @property
    def all_names(self) -> Names:
        return Names("player", self.all_seats)

    def seat_holders(self, name: str) -> list[str]:
        """The names of everyone who has held that player's seat."""
        seats = self.all_seats
        return [each for each in seats if seats[each] == seats[name]]

    def clockwise(self, first: P) -> list[P]:
        """The players clockwise from `first`, including those who have gone home."""
        return self.players[first.seat :] + self.players[: first.seat]

    @property
    def present(self) -> list[P]:
        return (
            [each for each in self.players if each.seat not in self.absent] if self.absent else self.players
        )

    @property
    def awaited_tallies(self) -> list[P]:
        """The players who lack a tally like the latest: of this round, and final if any is."""
        stages = {seat: (each.tally.round, each.tally.final) for seat, each in self.tallies.items()}
        latest = (self.round, (self.round, True) in stages.values())
        return [player for player in self.present if stages.get(player.seat) != latest]

    def left_of(self, seat: int) -> int:
        """The next seat clockwise whose player has not gone home."""
        seat = (seat + 1) % len(self.players)
        return self.left_of(seat) if seat in self.absent else seat

    def rename(self, player: P, name: str) -> None:
        """Rename the player. A subclass also updates whatever else holds the name."""
        player.name = player.holds.owner = player.track.owner = name
        self.__post_init__()

    def copy(self) -> Self:
        """Copy the state. A subclass also copies each field that a move changes in place."""
        twin = copy(self)  # `replace` would work out the names again
        twin.players = [player.copy() for player in self.players]
        return twin

    @property
    def standing_rules(self) -> R:
        """The rules without what custom rules have set for this round only."""
        rules: R = self.custom.standing_rules or self.rules
        return rules


AnyState = BaseState[Any, Any]


class Player(Struct, kw_only=True):
    """A player's holdings and score. `items` sum to `total`; `details` are the game's own."""

    name: str
    holds: dict[str, int]
    total: int
    rank: int
    items: dict[str, int]
    details: dict[str, Any]
    left: bool = False


class Option(Struct):
    """One kind of line that may come next. `data` holds what `text` says, for scripts."""

    type: str
    player: str | None
    text: str
    data: dict[str, Any] = {}


class Turn(Struct):
    """Where the game stands, and whose line the referee is waiting for."""

    phase: str
    players: list[str]
    text: str


class Standing(Struct):
    name: str
    items: dict[str, int]
    tie_breaks: dict[str, int]
    """What separates equal totals, by its name in words, in order; more is better."""
    left: bool = False
    """Whether the player went home. They rank behind all who stayed."""

    @property
    def total(self) -> int:
        return sum(self.items.values())

    @property
    def merit(self) -> tuple[int, ...]:
        return (not self.left, self.total, *self.tie_breaks.values())


def ranks(standings: list[Standing]) -> list[int]:
    """The rank of each standing. Tied players share a rank, as in 1, 1, 3."""
    merits = [standing.merit for standing in standings]
    return [1 + sum(other > merit for other in merits) for merit in merits]


def ties(standings: list[Standing]) -> list[str]:
    """For each two neighbours in the ranking with equal totals, what decided between them."""
    ordered = sorted(standings, key=lambda standing: standing.merit, reverse=True)
    return [_tie(a, b) for a, b in pairwise(ordered) if (a.total, a.left) == (b.total, b.left)]


def _tie(ahead: Standing, behind: Standing) -> str:
    level = f"{ahead.name} and {behind.name} are level on {ahead.total}"
    for what, count in ahead.tie_breaks.items():
        if count != behind.tie_breaks[what]:
            return f"{level}; {ahead.name} has more {what}, {count} to {behind.tie_breaks[what]}"
    also = f", and on {listed(ahead.tie_breaks)}" if ahead.tie_breaks else ""
    return f"{level}{also}: they share the place"
