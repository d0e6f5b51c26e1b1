"""What a game must know to go on past a gap: a `position`, an unseen move or a player who has left."""

from collections.abc import Iterator
from typing import Any, Protocol, TypeVar

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Goods, Reason, Stash
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import PositionLine
from thorganby_cli.engine.state import BaseState

S = TypeVar("S", contravariant=True)
V = TypeVar("V")

_SOURCE = "the record format, positions"
_COUNTED = Reason("position", "the table's count")

Facts = dict[tuple[str, str], str | list[str]]
"""By player (empty for the whole table) and subject: a value in words, or a list of pieces."""
P = TypeVar("P", contravariant=True)


class SecretSubject(str):
    """Marks one of a position's facts as secret, so that a change to it is a secret event."""


class Positions(Protocol[S]):
    def completed(self, state: S, line: Any) -> PositionLine:
        """The line with the pieces that the rules fix filled in. Other players' parts stay as they are."""

    def arrange(self, state: S, line: Any, ctx: Context) -> Iterator[Refusal]:
        """Change the state to what the line says, and yield each fault. What stood before is not judged."""

    def describe(self, state: S) -> PositionLine:
        """The line that gives this state, with ids throughout and every field that applies."""

    def facts(self, state: S) -> Facts:
        """The state's facts other than goods, so that the ledger can say what a position changed."""


def given(value: V | None, otherwise: V) -> V:
    return otherwise if value is None else value


def seat_after(state: BaseState[Any, Any], seat: int, rounds: int) -> int:
    """The seat that has a marker after it has passed on for that many rounds, or back if negative."""
    for _ in range(rounds and (rounds - 1) % len(state.present) + 1):
        seat = state.left_of(seat)
    return seat


def restock(stash: Stash, goods: Goods, ctx: Context) -> None:
    """Make these all the goods in the stash."""
    ctx.transfer(_COUNTED, added(goods, stash.goods, -1), None, stash)


def impossible(field: str, message: str, *help: str) -> Refusal:
    """The refusal for fields that contradict each other, where no move has a code for that."""
    return Refusal("bad-line", message, help=help, source=_SOURCE, field=field)


class Contradiction(Refusal):
    """A field that disagrees with the rest of its position. `actual` is the value that the rest implies."""

    def __init__(self, code: str, message: str, /, *, field: str, actual: object, **more: Any) -> None:
        super().__init__(code, message, field=field, actual=actual, **more)
        self.field, self.actual = field, actual


def contradicted(field: str, player: str | None, actual: object, message: str) -> Refusal:
    help = [f"leave {field} out, or check the rest of the position"]
    return Contradiction(
        "bad-line", message, help=help, source=_SOURCE, field=field, player=player, actual=actual
    )


class Absences(Protocol[S, P]):
    def unseen_fault(self, state: S, player: P, line: Any) -> Refusal | None:
        """Why the player owes no line now."""

    def owed(self, state: S) -> str:
        """What an `unseen` line stands for now, such as "plan"."""

    def skip(self, state: S, player: P, line: Any, ctx: Context) -> None:
        """Move play on, as the line that the player owes would."""

    def pass_over(self, state: S, player: P, ctx: Context) -> None:
        """Stop waiting for a player whose seat has just been added to `state.absent`."""
