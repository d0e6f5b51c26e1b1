"""`unseen`: play goes on without a move."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.lines import Line, Unseen, type_of
from thorganby_cli.engine.remedies import Worded
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import SharedMove

_FAULTS_OF_FORM = ("bad-encoding", "bad-json", "bad-header", "bad-line", "bad-rules", "too-large", "required")
_MOST_LINES = 6


class UnseenMove(SharedMove[Unseen]):
    player: BasePlayer

    after_the_end = False

    @classmethod
    def resolve(cls, position: Position, line: Unseen) -> Self:
        return cls(line, position.state.player(line.player))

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


def open_gaps(played: list[tuple[int, Line]]) -> list[int]:
    """The numbers of the `unseen` lines since the last `position`."""
    gaps: list[int] = []
    for number, line in reversed(played):
        if type_of(line) == "position":
            break
        if isinstance(line, Unseen):
            gaps.append(number)
    return gaps[::-1]


def blame_gaps(error: Diagnosis, played: list[tuple[int, Line]]) -> None:
    """If a move that nobody saw may explain the error, say so first."""
    if error.code in _FAULTS_OF_FORM or error.data.get("kind") == "player" or not (gaps := open_gaps(played)):
        return
    moves, them = ("moves at lines", "them") if gaps[1:] else ("move at line", "it")
    cause = f"a likely cause is the unseen {moves} {listed(gaps, most=_MOST_LINES)}"
    advice = f"{cause}: fill {them} in with fix --with, or say how the table stands with .sync at the prompt"
    error.remedies = [Worded(f"{advice} (a position line)", advice), *error.remedies]
    error.data = {**error.data, "unseen": gaps}
