"""The choices that a Little Town player has to make."""

from abc import ABC, abstractmethod
from random import Random

from thorganby_cli.engine.events import Goods
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.substitution import BuyMove
from thorganby_cli.games.little_town.state import Player, State


class Bot(ABC):
    """Of the hands, it may read only `player.known`, its own."""

    def __init__(self, state: State, player: Player, random: Random) -> None:
        self.state, self.player, self.random = state, player, random

    @abstractmethod
    def goal_to_swap(self) -> str | None: ...

    def purchase(self) -> BuyMove | None:
        """What to buy before its turn."""
        return None

    @abstractmethod
    def turn(self) -> PlaceMove | BuildMove | None:
        """None if no square is free."""

    @abstractmethod
    def residence(self, move: ActivateMove) -> ActivateMove:
        """The move, with the buildings that it chooses to use."""

    @abstractmethod
    def meal(self) -> Goods: ...
