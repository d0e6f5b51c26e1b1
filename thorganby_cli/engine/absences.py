"""What a game must know to go on without a move, or without a player."""

from typing import Any, Protocol, TypeVar

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context

S = TypeVar("S", contravariant=True)
P = TypeVar("P", contravariant=True)


class Absences(Protocol[S, P]):
    def unseen_fault(self, state: S, player: P, line: Any) -> Refusal | None:
        """Why the player owes no line now."""

    def owed(self, state: S) -> str:
        """What an `unseen` line stands for now, such as "plan"."""

    def skip(self, state: S, player: P, line: Any, ctx: Context) -> None:
        """Move play on, as the line that the player owes would."""

    def pass_over(self, state: S, player: P, ctx: Context) -> None:
        """Stop waiting for a player whose seat has just been added to `state.absent`."""
