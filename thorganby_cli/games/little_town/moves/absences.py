"""Going on without a move that nobody saw, or without a player."""

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Unseen
from thorganby_cli.games.little_town.moves.round_end import FeedMove, end_round_if_fed
from thorganby_cli.games.little_town.moves.turns import end_turn, turn_fault, turns_taken
from thorganby_cli.games.little_town.state import Player, State


def unseen_fault(state: State, player: Player, line: Unseen) -> Refusal | None:
    return turn_fault(state, player) if state.phase == "workers" else FeedMove.timing_fault(state, player)


def owed(state: State) -> str:
    return "worker" if state.phase == "workers" else "meal"


def skip(state: State, player: Player, line: Unseen, ctx: Context) -> None:
    if state.phase == "workers":
        player.just_met = ()
        end_turn(state, player, ctx)
    else:
        player.fed = True
        end_round_if_fed(state, ctx)


def pass_over(state: State, player: Player, ctx: Context) -> None:
    """Stop waiting for the player. Their placed workers stay until the round ends, and are not fed."""
    player.workers = int(state.next_seat == player.seat)  # just one, for the turn that they give up
    if state.start_seat == player.seat == state.next_seat and not turns_taken(state):
        state.start_seat = state.left_of(player.seat)  # who starts this round instead
    if state.next_seat == player.seat:
        end_turn(state, player, ctx)
    elif state.next_seat is None:
        end_round_if_fed(state, ctx)
