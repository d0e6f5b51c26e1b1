"""`unseen` and `leave`: play goes on without a move, or without a player."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.lines import Leave, Unseen
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.record.header import name_fault
from thorganby_cli.referee.position import Irregularity, Position
from thorganby_cli.referee.shared_moves import SharedMove


class NotSeen(Event):
    player: str
    subject: str

    kind = "unseen"

    @property
    def text(self) -> str:
        return f"nobody saw {self.player}'s {self.subject}"


class TakenOver(Event):
    player: str
    former: str

    kind = "take-over"

    @property
    def text(self) -> str:
        return f"{self.player} takes over {self.former}'s seat"


class Left(Event):
    """`alone` is the one player who remains, if there is only one."""

    player: str
    alone: str

    kind = "leave"

    @property
    def text(self) -> str:
        rest = f"; {self.alone} plays on alone, unless the game is stopped" if self.alone else ""
        return f"{self.player} leaves the game, and cannot win{rest}"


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
        ctx.emit(NotSeen(name, owed))
        absences.skip(position.state, self.player, self.typed, ctx)
        position.partial = True
        position.unseen += (ctx.line,)

    def line(self) -> Unseen:
        return replace(self.typed, player=self.player.name)


class LeaveMove(SharedMove[Leave]):
    """A player goes home, or hands their seat over. `typed` has both names as they are to be spelt."""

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
            ctx.emit(TakenOver(successor, name))
            return
        state.absent |= {player.seat}
        ctx.emit(Left(name, alone="" if state.present[1:] else state.present[0].name))
        position.game.absences().pass_over(state, player, ctx)
        position.irregularities += (Irregularity(ctx.line, "leave", (name,)),)
