"""`sample`: a record to try the program on."""

from pathlib import Path
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import chosen
from thorganby_cli.games import DEFAULT_GAME, GAMES, game_named

_PACKAGE = Path(__file__).parents[2]


def sample(
    game: Annotated[str, Option(metavar="NAME", help=f"The game: {' or '.join(GAMES)}.")] = DEFAULT_GAME,
) -> None:
    """Print a short made-up game, with comments, to try commands on.

    \b
    Example:
      thorganby sample --game little-town > game.jsonl
      thorganby sample | thorganby score -
    """
    game = chosen(GAMES, game)
    path = _PACKAGE / "samples" / f"{game}.jsonl"
    if not path.exists():  # only a wheel has that copy: this is a checkout
        path = _PACKAGE.parent / "records" / game / "tutorial.jsonl"
    if not path.exists():
        raise CannotRun(f"{game_named(game).title} has no sample yet")
    output.show(path.read_text(encoding="utf-8").splitlines())
