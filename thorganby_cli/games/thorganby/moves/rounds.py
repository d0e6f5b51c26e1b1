"""§6, phases 8 and 9, and §11: the end of a round and of the game."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.state import Option
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.moves.storage import overflow, storage_full
from thorganby_cli.games.thorganby.state import Player, State


class RoundBegun(Event):
    player: str
    amount: int
    has_tile: bool

    kind = "round"

    @property
    def text(self) -> str:
        return (
            f"round {self.amount} begins{'' if self.has_tile else ', with no tile'}: {self.player} is active"
        )


class GameOver(Event):
    kind = "end"

    @property
    def text(self) -> str:
        return "the game is over"


def begin_round(state: State, ctx: Context) -> None:
    state.round += 1
    state.phase = "plan" if state.last_round else "tile"
    ctx.emit(RoundBegun(state.active.name, state.round, has_tile=not state.last_round))
    applying.start_round(state, ctx)


def end_game(state: State, ctx: Context) -> None:
    state.finished = True
    applying.hold_sets(state, state.standing_rules, (), ctx)
    ctx.emit(GameOver())


def clear_round(state: State, is_played_out: bool = False) -> None:
    for player in state.players:
        player.last_plan = player.plan if is_played_out else None
        player.plan, player.lost, player.new_houses = None, 0, 0
        for cart in player.carts:
            cart.steps = 0
    state.crews, state.activated, state.plans_due = {}, (), len(state.players) - len(state.absent)
    state.redirects = ()


class EndRoundMove(PhaseMove[lines.EndRound]):
    line_type, phase, what = lines.EndRound, "actions", "the end of the round"
    is_owed, verb = True, "."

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
        if applying.end_round(state, ctx):
            state.last_round = state.round
        clear_round(state, is_played_out=True)
        if state.round == state.last_round:
            end_game(state, ctx)
        else:
            state.active_seat = applying.next_starter(state, state.left_of(state.active_seat))
            begin_round(state, ctx)

    def line(self) -> lines.EndRound:
        return lines.EndRound()

    @classmethod
    def sentence(cls, state: State, line: lines.EndRound) -> str:
        return "end the round"

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        return (replace(option, player=None) for option in super().options(state, player))
