"""The bots that `--bots` names: built in, or a programmer's own."""

import os
import random
import sys
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from thorganby_cli.analysis.simulation.bot_games import OwnBotMaker
from thorganby_cli.engine.bots import OwnBot, names_own_bot
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.referee import Referee

if TYPE_CHECKING:
    from thorganby_cli.api_bots import Bot


def bot_named(game: AnyGame, typed: str) -> str:
    if ":" not in typed and not typed.endswith(".py"):
        return chosen(Names(f"{game.title} bot", game.bots), typed)
    name = typed.strip().replace(".py:", ":")
    if not names_own_bot(name):
        raise CannotRun(
            f"{quoted(typed)} is not a bot: write module:function, for a module here or on PYTHONPATH"
        )
    _load(name)
    return name


def makers_for(bots: list[str]) -> dict[int, OwnBotMaker]:
    """Each is loaded by its name, so that another process can load it too."""
    return {seat: partial(_seated, name) for seat, name in enumerate(bots) if names_own_bot(name)}


def _seated(name: str, referee: Referee, seat: int) -> OwnBot:
    from thorganby_cli.api_bots import Seated

    random.seed(repr(referee.header.meta))  # so that a bot that uses `random` repeats its games
    # What a bot prints must not end up in the JSON.
    return _printing_to_stderr(Seated(_load(name), referee, seat))


def _printing_to_stderr(own_bot: OwnBot) -> OwnBot:
    def ask(decision: Any) -> Any:
        with redirect_stdout(sys.stderr):
            return own_bot(decision)

    return ask


def _load(name: str) -> "Bot":
    from thorganby_cli.api_bots import described

    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    module, _, function = name.partition(":")
    try:
        with redirect_stdout(sys.stderr):
            found: Bot = attrgetter(function)(import_module(module))
    except (Exception, SystemExit) as error:
        raise CannotRun(f"cannot load the bot {name}: {described(error)}") from None
    if not callable(found):
        raise CannotRun(f"cannot load the bot {name}: it is not a function")
    return found
