"""`schema`: the record format, for other programs."""

import json
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.engine.names import chosen
from thorganby_cli.games import DEFAULT_GAME, GAMES, game_named
from thorganby_cli.views.schema import rules_schema_of, schema_of


def schema(
    game: Annotated[str | None, Option(metavar="NAME", help=f"Only for {' or '.join(GAMES)}.")] = None,
    rules: Annotated[
        bool, Option("--rules-file", help=f"Describe a rules file; without --game, one for {DEFAULT_GAME}.")
    ] = False,
) -> None:
    """Print the JSON Schema of a record's lines, or of a rules file.

    It describes one line, spelled as export writes it. The referee reads looser spellings too.

    \b
    Example:
      thorganby schema --game little-town > line.schema.json
    """
    games = [game_named(id_) for id_ in (GAMES if game is None else [chosen(GAMES, game)])]
    found = rules_schema_of(games[0] if game else game_named(DEFAULT_GAME)) if rules else schema_of(games)
    output.show(json.dumps(found, indent=2).splitlines())
