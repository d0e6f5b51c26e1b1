"""Going on without a move that nobody saw."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.remedies import Amend
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.allocation import PlanMove
from thorganby_cli.games.thorganby.moves.phases import wrong_phase
from thorganby_cli.games.thorganby.moves.piles import take_unseen
from thorganby_cli.games.thorganby.moves.setup import SettleMove, end_setup_if_done
from thorganby_cli.games.thorganby.moves.tiles import TileMove, end_tile_phase, last_fault
from thorganby_cli.games.thorganby.state import Player, State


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
