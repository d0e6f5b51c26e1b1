"""Place a Worker."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.effects import Effect
from thorganby_cli.games.little_town.codes import PLACING
from thorganby_cli.games.little_town.conditions import note_worker
from thorganby_cli.games.little_town.lines import Place
from thorganby_cli.games.little_town.squares import read_free_square
from thorganby_cli.games.little_town.state import State
from thorganby_cli.games.little_town.supply import gain
from thorganby_cli.games.little_town.turns import end_turn, start_turn
from thorganby_cli.games.little_town.use_order import use_in_order


def place(state: State, line: Place, ctx: Context) -> None:
    player = start_turn(state, line.player, ctx)
    square = read_free_square(state, line.at, PLACING)
    label = state.board.labels[square]
    state.workers[square] = player.seat
    ctx.emit(Effect("place", f"{player.name} places a worker on {label}", player.name, "", 0, label))
    gathered = gain(state, player, state.board.yields[square], "gather", f"terrain around {label}", ctx)
    visits = use_in_order(state, player, square, line.use, ctx) if line.use else []
    note_worker(state, player, gathered, visits, ctx)
    end_turn(state, player, ctx)
