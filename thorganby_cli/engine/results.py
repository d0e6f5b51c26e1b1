"""What a game says of a position: the players, the score, and who may do what."""

from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct

from thorganby_cli.engine.words import listed

Status = Literal["finished", "unfinished", "stopped", "invalid"]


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
    """1, 1, 3 for a shared win."""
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
