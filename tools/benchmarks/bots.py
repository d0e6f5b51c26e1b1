"""`make bots`: how well and how fast the bots play, over two-player games with the seats rotated.

This takes about half an hour. The environment variable BOT_GAMES sets the number of games.
"""

import os
import sys
import time
from functools import partial
from importlib import import_module

from tests.helpers import ROOT
from thorganby_cli.api_bots import Seated
from thorganby_cli.simulation.bot_games import Matchup, play
from thorganby_cli.simulation.search import DEFAULT_EFFORT
from tools.benchmarks.processes import best
from tools.benchmarks.release import RELEASE, cpu_from, unpack_release
from tools.benchmarks.table import print_table

GAME_COUNT = int(os.environ.get("BOT_GAMES", "200"))
EDITIONS = {"thorganby": "0.1-b", "little-town": "standard"}
WINS_WANTED = {"thorganby": 0.8, "little-town": 0.7}
OTHER_EFFORTS = (6, 12)
TIMED_GAMES = 40


def wins(game, bot, rival, effort=DEFAULT_EFFORT, function=None):
    """The bot's share of the wins, and the CPU seconds of a game. `function` plays for the rival."""
    won, start = 0, time.process_time()
    for number in range(GAME_COUNT):
        seats = [bot, rival] if number % 4 < 2 else [rival, bot]
        makers = {seats.index(rival): partial(Seated, function)} if function else {}
        matchup = Matchup(
            game=game, edition=EDITIONS[game], bots=seats, seed=1, effort=effort, bot_makers=makers
        )
        position = play(matchup, number).position
        assert position.status == "finished"
        winners = position.winners()
        won += sum(name.startswith(bot.capitalize()) for name in winners) / len(winners)
    return won / GAME_COUNT, (time.process_time() - start) / GAME_COUNT


def released_bot(released):
    """The release's `sensible`, as a function of today's `Game`. Its package is imported as another."""
    package = (released / "thorganby_cli").rename(released / "released_cli")
    for path in package.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"thorganby_cli", b"released_cli"))
    for name in [name for name in sys.modules if name.startswith("released_cli")]:
        del sys.modules[name]
    sys.path.insert(0, str(released))
    old = import_module("released_cli")

    def next_line(game, player):
        same = old.Game(game.record.replace('"format":2', '"format":1', 1))
        same.drawn = game.drawn
        return old.bot("sensible")(same, player)

    return next_line


def sensible_costs(game, *sources):
    """The CPU seconds that one more game between sensible bots adds to `simulate`, in each program."""
    options = "simulate", "--game", game, "--edition", EDITIONS[game], "--jobs", "1", "--games"
    runs = [cpu_from(source, *options, str(count)) for source in sources for count in (1, TIMED_GAMES + 1)]
    spent = best(5, *runs)
    return [(many - one) / TIMED_GAMES for one, many in zip(spent[::2], spent[1::2], strict=True)]


def bots(game, folder):
    if not (released := unpack_release(folder)):
        print(f"{game}: not measured against release {RELEASE}, which git cannot find here", file=sys.stderr)
        return
    now, then = sensible_costs(game, ROOT, released)
    yield f"a game between `sensible` bots / release `{RELEASE}`", now / then, "at most", 0.6
    share, _ = wins(game, "sensible", "old:released", function=released_bot(released))
    yield "wins of `sensible` against that release's", share, "at least", 0.45
    for effort in (DEFAULT_EFFORT, *OTHER_EFFORTS):
        share, seconds = wins(game, "search", "sensible", effort)
        is_default, at = effort == DEFAULT_EFFORT, f"`--effort {effort}`"
        yield (
            f"{at}: wins of `search` against `sensible`",
            share,
            "at least",
            is_default and WINS_WANTED[game],
        )
        yield (
            f"{at}: such a game / the release's `sensible` one",
            seconds / then,
            "at most",
            is_default and 60,
        )


if __name__ == "__main__":
    print_table([bots])
