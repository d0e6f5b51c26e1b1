"""What a game provides so that bots can play it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import Any, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove

S = TypeVar("S")
T = TypeVar("T")

Seats = Mapping[str, str]
"""The name of each player's bot, clockwise from the first player."""


class Decision(Struct, frozen=True):
    """What a programmer's bot is asked for."""

    what: str
    """As in "it was asked for ..."."""
    allows: Callable[[Any], bool] = lambda move: True
    """Which of its own legal moves answer it."""
    passes: type[Line] | None = None
    """If the bot may pass: the type of the line that comes next, which counts as a pass too."""
    drawn: str | None = None
    """The tile that it has drawn."""


OwnBot = Callable[[Decision], AnyGameMove | None]
"""A programmer's own bot, in its seat. Its move belongs to a copy of the game; None is a pass."""


class BotFailed(Exception):
    """A programmer's bot cannot go on. The message says why, and becomes that of a `stop` line."""

    def __init__(self, player: str, how: str) -> None:
        super().__init__(f"the bot of {player} {how}".encode(errors="replace").decode())


class Dealer(ABC, Generic[S]):
    """Runs one game: it shuffles, keeps the secrets, and asks each bot for its choices."""

    @abstractmethod
    def setup(self) -> dict[str, Any]:
        """The game's own fields of the header. Raises `CannotRun` if the rules cannot be set up."""

    @abstractmethod
    def lines(self, state: S, own_bots: Mapping[int, OwnBot], drawn: str | None = None) -> Iterator[Line]:
        """The rest of the game. Each line is played on `state` before the next is asked for.

        `own_bots` are by seat. `drawn` is a tile that has been drawn already, and is the next to be placed.
        Where the rules leave no legal move, it yields a `Stop` that says why, and
        the caller must stop.
        """

    @abstractmethod
    def next_line(self, state: S, seat: int, drawn: str | None) -> Line | None:
        """What the built-in bot in that seat would play now, if anything."""


def names_own_bot(name: object) -> bool:
    """Whether it names a programmer's bot, as `module:function`."""
    return isinstance(name, str) and bool(re.fullmatch(r"[\w.-]+:[\w.]+", name))


def shuffled(random: Random, things: Iterable[T]) -> list[T]:
    mixed = list(things)
    random.shuffle(mixed)
    return mixed


def random_choice(random: Random, things: Iterable[T]) -> T | None:
    """One of the things; None if there are none."""
    every = list(things)
    return random.choice(every) if every else None
