"""§6, phases 8 and 9, and §11: the end of a round and of the game."""

from typing import Self

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.moves.storage import overflow, storage_full
from thorganby_cli.games.thorganby.state import Player, State


def begin_round(state: State, ctx: Context) -> None:
    state.round += 1
    state.phase = "plan" if state.last_round else "tile"
    if ctx.wants_effects:
        final = ", with no tile" if state.last_round else ""
        text = f"round {state.round} begins{final}: {state.active.name} is active"
        ctx.emit(Effect("round", text, state.active.name, "", state.round))


def end_game(state: State, ctx: Context) -> None:
    state.finished = True
    ctx.emit(Effect("end", "the game is over"))


def clear_round(state: State) -> None:
    for player in state.players:
        player.plan, player.lost, player.new_houses = None, 0, 0
        for cart in player.carts:
            cart.steps = 0
    state.crews, state.activated, state.plans_due = {}, (), len(state.players) - len(state.absent)
    state.redirects = ()


class EndRoundMove(PhaseMove[lines.EndRound]):
    line_type, phase, what = lines.EndRound, "actions", "the end of the round"

    @classmethod
    def actor(cls, state: State, line: lines.EndRound) -> Player:
        return state.active

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.EndRound) -> Self:
        return cls(player)

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player)] if player is state.acting else []

    def faults(self, state: State) -> list[Refusal]:
        players = [p for p in state.players if overflow(state.rules, p) > 0 and p.seat not in state.absent]
        return [storage_full(state.rules, players)] if players else []

    def apply(self, state: State, ctx: Context) -> None:
        clear_round(state)
        if state.round == state.last_round:
            end_game(state, ctx)
        else:
            state.active_seat = state.left_of(state.active_seat)
            begin_round(state, ctx)

    def line(self) -> lines.EndRound:
        return lines.EndRound()
