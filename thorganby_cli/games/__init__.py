"""The games. Each is a package whose `game` module has a `GAME`."""

from functools import cache
from importlib import import_module

from thorganby_cli.engine.names import Names
from thorganby_cli.games.definition import AnyGame, GameDefinition

GAMES = Names("game", [])
_PACKAGES: dict[str, str] = {}


def register(id_: str, package: str) -> None:
    """Register a game. Its package is imported only when asked for, so a command loads just one game."""
    GAMES.add(id_)
    _PACKAGES[id_] = package


register("thorganby", "thorganby_cli.games.thorganby")
register("little-town", "thorganby_cli.games.little_town")
DEFAULT_GAME = "thorganby"
"""The game of a command that is given no --game."""


@cache
def game_named(id_: str) -> AnyGame:
    game = import_module(f"{_PACKAGES[id_]}.game").GAME
    assert isinstance(game, GameDefinition)
    return game
