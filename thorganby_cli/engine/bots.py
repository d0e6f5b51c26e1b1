"""What a game provides so that bots can play it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any, Generic, Literal, TypeVar

from thorganby_cli.engine.lines import Line

S = TypeVar("S")
T = TypeVar("T")

BotKind = Literal["sensible", "random"]
Seats = Mapping[str, BotKind]
"""The bot of each player, by name, clockwise from the first."""


class Dealer(ABC, Generic[S]):
    """Runs one game: it shuffles, keeps the secrets, and asks each bot for its choices."""

    @abstractmethod
    def setup(self) -> dict[str, Any]:
        """The game's own fields of the header. Raises `CannotRun` if the rules cannot be set up."""

    @abstractmethod
    def lines(self, state: S) -> Iterator[Line]:
        """The lines of the game, each of which is played on `state` before the next is asked for.

        Where the rules leave no legal move, it yields a `Stop` that says why, and the caller must stop.
        """


def shuffled(random: Random, things: Iterable[T]) -> list[T]:
    mixed = list(things)
    random.shuffle(mixed)
    return mixed


def random_choice(random: Random, things: Iterable[T]) -> T | None:
    """One of the things; None if there are none."""
    every = list(things)
    return random.choice(every) if every else None
