"""`explain`: what an error code means."""

from typing import Annotated

from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.views.explain import explanation_text, explanations, index_text


def explain(
    code: Annotated[
        str | None, Argument(metavar="[CODE]", help="An error code. Without one, all are listed.")
    ] = None,
    game: Annotated[str | None, Option(metavar="NAME", help=f"Only for {' or '.join(GAMES)}.")] = None,
    as_json: AsJson = False,
) -> None:
    """Explain an error code: its rule, its source, and how to fix it.

    \b
    Example:
      thorganby explain cannot-pay --game thorganby
    """
    games = [game_named(id_) for id_ in (GAMES if game is None else [chosen(GAMES, game)])]
    found = explanations(games)
    if code is not None:
        kind = "code" if game is None else f"{games[0].title} code"
        code = chosen(Names(kind, (each.code for each in found)), code)
        found = [each for each in found if each.code == code]
    if as_json:
        output.show_json({"codes": found})
    else:
        output.show((index_text if code is None else explanation_text)(found, output.width()))
