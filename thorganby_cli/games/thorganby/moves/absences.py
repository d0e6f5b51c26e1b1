"""Going on without a move that nobody saw, or without a player."""

from thorganby_cli.engine.diagnostics import Amend, Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, commit
from thorganby_cli.games.thorganby.moves.phases import has_plans, wrong_phase
from thorganby_cli.games.thorganby.moves.piles import rounds_after_the_final_tile, take_unseen
from thorganby_cli.games.thorganby.moves.rounds import end_game
from thorganby_cli.games.thorganby.moves.setup import SettleMove, end_setup_if_done
from thorganby_cli.games.thorganby.moves.tiles import TileMove, end_tile_phase, last_fault
from thorganby_cli.games.thorganby.state import Player, State


class ActiveInstead(Event):
    player: str
    round: int

    kind = "active"

    @property
    def text(self) -> str:
        return f"{self.player} is active in round {self.round} instead"


def unseen_fault(state: State, player: Player, line: lines.Unseen) -> Refusal | None:
    if state.phase == "tile":
        return last_fault(state, line.last) or TileMove.timing_fault(state, player)
    if state.phase not in ("setup", "plan"):
        return wrong_phase(state, f"{player.name} owes no more lines in this round")
    if line.last:
        message = f'"last" is only for a tile, and this line stands for a {owed(state)}'
        return Refusal("bad-line", message, help=[Amend("if so", {"last": False})], field="last")
    return (SettleMove if state.phase == "setup" else PlanMove).timing_fault(state, player)


def owed(state: State) -> str:
    return "settlement" if state.phase == "setup" else state.phase


def skip(state: State, player: Player, line: lines.Unseen, ctx: Context) -> None:
    if state.phase == "setup":
        player.settled = True
        end_setup_if_done(state, ctx)
    elif state.phase == "tile":
        take_unseen(state)
        end_tile_phase(state, line.last, ctx)
    else:
        PlanMove(player, []).apply(state, ctx)


def pass_over(state: State, player: Player, ctx: Context) -> None:
    """Stop waiting for the player. A plan that they have made stands for this round."""
    loses_this_round = player.seat == state.active_seat and not _has_begun(state)
    if state.last_round and state.rules.final_rounds == "each-player":
        order = [*state.clockwise(state.active)[1:], state.active]
        to_come = [each for each in order if each is player or each.seat not in state.absent]
        if loses_this_round or player in to_come[: state.last_round - state.round]:
            state.last_round -= 1  # drop their final turn
            if state.round > state.last_round:
                state.round = state.last_round
                end_game(state, ctx)
                return
    if loses_this_round:
        state.active_seat = state.left_of(player.seat)
        if state.round:
            ctx.emit(ActiveInstead(state.active.name, state.round))
    if state.phase in ("setup", "tile", "plan") and player.plan is None:
        state.plans_due -= 1
    if state.phase == "setup":
        end_setup_if_done(state, ctx)
    elif state.phase == "plan" and not state.plans_due:
        commit(state, ctx)


def _has_begun(state: State) -> bool:
    """Whether the round has its tile; or, after the final tile, a plan."""
    if state.phase != "plan":
        return state.phase not in ("setup", "tile")
    after_the_tile = rounds_after_the_final_tile(state.rules, len(state.present) + 1)
    return has_plans(state) or not state.last_round or state.last_round - state.round == after_the_tile
