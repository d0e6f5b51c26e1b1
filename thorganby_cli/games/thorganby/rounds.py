"""§6, phases 8 and 9, and §11: the end of a round and of the game."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.effects import Effect
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.phases import wrong_phase
from thorganby_cli.games.thorganby.state import State
from thorganby_cli.games.thorganby.storage import overflowing, storage_full


def begin_round(state: State, ctx: Context) -> None:
    state.round += 1
    state.phase = "plan" if state.last_round else "tile"
    final = ", with no tile" if state.last_round else ""
    text = f"round {state.round} begins{final}: {state.active.name} is active"
    ctx.emit(Effect("round", text, state.active.name, "", state.round))


def end_round(state: State, line: lines.EndRound, ctx: Context) -> None:
    if state.phase != "actions":
        raise wrong_phase(state, "the round cannot end yet")
    if players := overflowing(state):
        ctx.breach(storage_full(state.rules, players))
    for player in state.players:
        player.plan, player.lost, player.new_houses = None, 0, 0
        for cart in player.carts:
            cart.steps = 0
    state.crews, state.activated, state.plans_due = {}, [], len(state.players)
    if state.round == state.last_round:
        state.finished = True
        ctx.emit(Effect("end", "the game is over"))
    else:
        state.active = state.left_of(state.active)
        begin_round(state, ctx)
