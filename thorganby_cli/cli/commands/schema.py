"""`schema`: the record format, for other programs."""

import json
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.engine.names import chosen
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.views.schema import schema_of


def schema(
    game: Annotated[str | None, Option(metavar="NAME", help=f"Only for {' or '.join(GAMES)}.")] = None,
) -> None:
    """Print the JSON Schema of a record's lines.

    It describes one line, spelled as export writes it. The referee reads looser spellings too.

    \b
    Example:
      thorganby schema --game little-town > line.schema.json
    """
    games = [game_named(id_) for id_ in (GAMES if game is None else [chosen(GAMES, game)])]
    output.show(json.dumps(schema_of(games), indent=2).splitlines())
