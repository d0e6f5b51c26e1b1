"""`unseen` and `leave`: play goes on without a move, or without a player."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import SHORTHAND, Diagnosis, Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.lines import Leave, Line, PositionLine, Unseen
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.remedies import Worded
from thorganby_cli.engine.state import AnyState, BasePlayer
from thorganby_cli.engine.words import listed
from thorganby_cli.record.header import name_fault
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import SharedMove

_FAULTS_OF_FORM = ("bad-encoding", "bad-json", "bad-header", "bad-line", "bad-rules", "too-large", "required")
_MOST_LINES = 6


class UnseenMove(SharedMove[Unseen]):
    player: BasePlayer

    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Unseen) -> Self:
        return cls(line, GameMove.actor(position.state, line))

    def faults(self, position: Position) -> Iterator[Refusal]:
        if fault := position.game.absences().unseen_fault(position.state, self.player, self.typed):
            yield fault

    def apply(self, position: Position, ctx: Context) -> None:
        absences, name = position.game.absences(), self.player.name
        owed = absences.owed(position.state)
        ctx.emit(Effect("unseen", f"nobody saw {name}'s {owed}", name, owed))
        absences.skip(position.state, self.player, self.typed, ctx)
        position.partial = True

    def line(self) -> Unseen:
        return replace(self.typed, player=self.player.name)


class LeaveMove(SharedMove[Leave]):
    """`resolve` gives its line both names as they are to be spelt."""

    player: BasePlayer

    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Leave) -> Self:
        player: BasePlayer = GameMove.actor(position.state, line)
        return cls(replace(line, player=player.name, to=line.to and line.to.strip()), player)

    def faults(self, position: Position) -> Iterator[Refusal]:
        game, state, name = position.game, position.state, self.player.name
        if self.typed.to is not None:
            if fault := name_fault(game, self.typed.to, state.names, "bad-line"):
                yield fault
            return
        game.absences()  # it refuses in a game that cannot pass over a seat
        if len(state.present) == 1:
            help = ["to end the game here, enter stop"]
            yield Refusal("has-left", f"{name} is the only player in the game", help=help, player=name)

    def apply(self, position: Position, ctx: Context) -> None:
        state, player, name = position.state, self.player, self.player.name
        if successor := self.typed.to:
            state.former_names = {**state.former_names, name: player.seat}
            state.rename(player, successor)
            ctx.emit(Effect("take-over", f"{successor} takes over {name}'s seat", successor))
            return
        state.absent |= {player.seat}
        alone = (
            ""
            if state.present[1:]
            else f"; {state.present[0].name} plays on alone, unless the game is stopped"
        )
        ctx.emit(Effect("leave", f"{name} leaves the game, and cannot win{alone}", name))
        position.game.absences().pass_over(state, player, ctx)
        position.irregular = True


def name_successor(error: Diagnosis, state: AnyState) -> None:
    """If the error is that nobody has a former player's name, say who has their seat."""
    if error.code == "unknown-name":
        for name in Names("player", state.former_names).matches(error.data.get("name", "")):
            successor = state.players[state.former_names[name]].name
            error.remedies = [f"{successor} has taken over {name}'s seat"]


def open_gaps(played: list[tuple[int, Line]]) -> list[int]:
    """The numbers of the `unseen` lines since the last `position`."""
    gaps: list[int] = []
    for number, line in reversed(played):
        if isinstance(line, PositionLine):
            break
        if isinstance(line, Unseen):
            gaps.append(number)
    return gaps[::-1]


def blame_gaps(error: Diagnosis, played: list[tuple[int, Line]]) -> None:
    """If a move that nobody saw may explain the error, say so first."""
    mistyped = error.citation.source == SHORTHAND or error.data.get("kind") == "player"
    if mistyped or error.code in _FAULTS_OF_FORM or not (gaps := open_gaps(played)):
        return
    moves, them = ("moves at lines", "them") if gaps[1:] else ("move at line", "it")
    cause = f"a likely cause is the unseen {moves} {listed(gaps, most=_MOST_LINES)}"
    advice = f"{cause}: fill {them} in with fix --with, or say how the table stands with .sync at the prompt"
    error.remedies = [Worded(f"{advice} (a position line)", advice), *error.remedies]
    error.data = {**error.data, "unseen": gaps}
