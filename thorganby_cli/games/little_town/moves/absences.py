"""Going on without a move that nobody saw."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Unseen
from thorganby_cli.games.little_town.moves.round_end import FeedMove, end_round_if_fed
from thorganby_cli.games.little_town.moves.turns import end_turn, turn_fault
from thorganby_cli.games.little_town.state import Player, State


def unseen_fault(state: State, player: Player, line: Unseen) -> Refusal | None:
    return turn_fault(state, player) if state.phase == "workers" else FeedMove.timing_fault(state, player)


def owed(state: State) -> str:
    return "worker" if state.phase == "workers" else "meal"


def skip(state: State, player: Player, line: Unseen, ctx: Context) -> None:
    if state.phase == "workers":
        end_turn(state, player, ctx)
    else:
        player.fed = True
        end_round_if_fed(state, ctx)
