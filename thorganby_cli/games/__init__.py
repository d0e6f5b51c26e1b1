"""The games. Each is a package whose `game` module has a `GAME`."""

from functools import cache
from importlib import import_module

from thorganby_cli.core.game import AnyGame
from thorganby_cli.core.names import Names

GAMES = Names("game", ["thorganby", "little-town"])


@cache
def game_named(id_: str) -> AnyGame:
    """The game with that id. It is imported only now, so that a command pays for one game."""
    game: AnyGame = import_module(f"{__name__}.{id_.replace('-', '_')}.game").GAME
    return game
