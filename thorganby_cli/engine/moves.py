"""A move is resolved once, judged without changing anything, and then applied."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.state import BaseState, P

T = TypeVar("T")
S = TypeVar("S", bound=BaseState[Any, Any])
L = TypeVar("L", bound=Line)


class Move(Struct, Generic[T, L], eq=False, gc=False):
    """A line with its names resolved. It is valid only for the state in which it was resolved."""

    line_type: ClassVar[type[Line]]
    after_the_end: ClassVar[bool] = False
    """Whether it is still legal once the game is over."""

    def faults(self, state: T, /) -> Iterable[Refusal]:
        """Each rule that the move breaks. The next is asked for only if the table let this one stand."""
        return ()

    def advise(self, state: T, refusal: Refusal) -> None:
        """Add to a fault the remedies that are slow to find. Listing the legal moves skips this."""

    def apply(self, state: T, ctx: Context, /) -> None:
        """Change the state. It cannot refuse: a player who lacks goods pays what they have."""
        raise NotImplementedError

    def line(self) -> L:
        """The canonical line."""
        raise NotImplementedError

    def is_legal(self, state: T) -> bool:
        for _ in self.faults(state):
            return False
        return True


class GameMove(Move[S, L], Generic[S, P, L]):
    """One type of move in one game's rulebook."""

    player: P

    @classmethod
    def actor(cls, state: S, line: Any) -> P:
        """Whose move a line is. Override it for a type of line that names no player."""
        seat = state.seats.get(line.player)  # most names are spelt exactly, and this is quicker
        player: P = state.player(line.player) if seat is None else state.players[seat]
        if state.absent and player.seat in state.absent:
            raise Refusal("has-left", f"{player.name} has left the game", player=player.name)
        return player

    @classmethod
    def may_follow_the_end(cls, state: S) -> bool:
        return cls.after_the_end

    @classmethod
    def advise_after_the_end(cls, refusal: Refusal) -> None:
        """Add to `game-over` the reason, if other rules would let this type of move follow the end."""

    @classmethod
    def timing_fault(cls, state: S, player: P) -> Refusal | None:
        """Why the player cannot make any move of this type now. It outranks every other fault."""
        return None

    @classmethod
    def resolve(cls, state: S, player: P, line: L) -> Self:
        """Raises a `Refusal` for a name that means nothing here."""
        raise NotImplementedError

    @classmethod
    def candidates(cls, state: S, player: P) -> Iterable[Self]:
        """Moves in their shortest form, among which is every legal one."""
        raise NotImplementedError

    def extensions(self, state: S) -> Iterable[Self]:
        """This move with one more part, such as a good, in every way that may be legal."""
        return ()

    @classmethod
    def legal(cls, state: S, player: P) -> Iterator[Self]:
        if cls.timing_fault(state, player) is None:
            yield from legal_among(state, cls.candidates(state, player))


M = TypeVar("M", bound=Move[Any, Any])
AnyMove = Move[Any, Any]
AnyGameMove = GameMove[Any, Any, Any]


def legal_among(state: object, moves: Iterable[M]) -> Iterator[M]:
    return (move for move in moves if move.is_legal(state))
