"""The options from which a header is made, with those of each game's setup, such as its board."""

import inspect
from collections.abc import Callable
from typing import Annotated, TypeVar

from typer import Option

from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named

F = TypeVar("F", bound=Callable[..., object])

GameName = Annotated[str | None, Option(metavar="G", help=f"{listed(GAMES, 'or')}.")]
Players = Annotated[str | None, Option(metavar="Ann,Bo", help="Clockwise from the first player.")]
Edition = Annotated[str | None, Option(metavar="E", help="An edition, if not the game's default.")]
RulesFile = Annotated[
    str | None, Option(metavar="FILE", help="A rules file; its changes go into the header.")
]
Title = Annotated[str | None, Option(metavar="TEXT", help="A title for the game.")]
Place = Annotated[str | None, Option(metavar="TEXT", help="Where it was played.")]


def with_setup_options(command: F) -> F:
    """Replace the command's `**setup` with an option for each setup choice of each game."""
    helps: dict[str, list[str]] = {}
    for game in map(game_named, GAMES):
        for name, help in game.setup_options.items():
            helps.setdefault(name, []).append(f"{game.title}: {help}.")
    signature = inspect.signature(command)
    parameters = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    for name, texts in helps.items():
        annotation = Annotated[str | None, Option(metavar=name[0].upper(), help=" ".join(texts))]
        command.__annotations__[name] = annotation
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return command
