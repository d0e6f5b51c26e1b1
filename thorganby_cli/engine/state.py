"""What the state of every game has."""

from typing import Generic, TypeVar

from thorganby_cli.engine.effects import Stash
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import BaseRules


class BasePlayer:
    def __init__(self, name: str, seat: int) -> None:
        self.name = name
        self.seat = seat
        self.holds = Stash(name)
        self.track = self.holds
        """Where points from an `adjust` go."""


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P", bound=BasePlayer)


class BaseState(Generic[R, P]):
    def __init__(self, rules: R, players: list[P]) -> None:
        self.rules = rules
        self.players = players
        self.names = Names("player", (player.name for player in players))
        self._by_name = {player.name: player for player in players}
        self.round = 0
        self.finished = False

    def player(self, typed: str) -> P:
        return self._by_name[self.names[typed]]

    def clockwise(self, first: P) -> list[P]:
        return self.players[first.seat :] + self.players[: first.seat]

    def left_of(self, player: P) -> P:
        return self.players[(player.seat + 1) % len(self.players)]
