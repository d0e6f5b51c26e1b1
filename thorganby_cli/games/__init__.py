"""The games. Each is a package whose `game` module has a `GAME`."""

from functools import cache
from importlib import import_module
from types import ModuleType

from thorganby_cli.engine.game import AnyGame
from thorganby_cli.engine.names import Names

GAMES = Names("game", ["thorganby", "little-town"])


def python_name(id_: str) -> str:
    """What a game's package, its drawings and their templates are called."""
    return id_.replace("-", "_")


def module_for(id_: str, package: str) -> ModuleType:
    """The package's module for that game. It is imported only now, so that a command pays for one game."""
    return import_module(f"{package}.{python_name(id_)}")


@cache
def game_named(id_: str) -> AnyGame:
    game: AnyGame = import_module(f"{__name__}.{python_name(id_)}.game").GAME
    return game
