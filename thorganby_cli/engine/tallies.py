"""What a game must know to score a tally: a player's goods and pieces, counted without their places."""

from collections.abc import Iterator
from typing import Any, Protocol, TypeVar

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Tally
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.state import AnyState, TallyScore

S = TypeVar("S", contravariant=True)
P = TypeVar("P", contravariant=True)

SOURCE = "the record format, tallies"


class Tallies(Protocol[S, P]):
    """Each tally that is passed to these has ids throughout."""

    COUNTED: Names
    """The sorts of piece that can be given by their number alone, such as buildings."""

    def example(self, state: S) -> str:
        """A tally as it is typed, after its player."""

    def kinds(self, state: S) -> list[Names]:
        """The pieces that can be named."""

    def scored_by_place(self, state: S) -> list[str]:
        """The kinds whose points depend on where they stand, and so can be given like a score item's."""

    def last_round(self, state: S) -> int | None:
        """The round after which the game ends, if the rules fix it."""

    def score(self, state: S, player: P, tally: Tally) -> TallyScore:
        """The game's own items of the score. Raises a refusal if the tally does not settle one."""

    def faults(self, state: S, player: P, tally: Tally) -> Iterator[Refusal]:
        """The rules that the tally breaks."""

    def standing(self, player: P) -> dict[str, int]:
        """How many of each sort of piece that never leaves the table the player has there."""

    def sets_out(self, line: Any, player: str) -> bool:
        """Whether a position gives all the goods and buildings of the player, as it spells them."""


def unsettled(player: str, message: str, *help: str) -> Refusal:
    """The refusal for a tally that does not decide the score."""
    return Refusal("bad-line", message, help=help, source=SOURCE, player=player, field="tally")


def left_out(player: str, item: str) -> Refusal:
    return unsettled(
        player, f"the tally does not give {player}'s {item}", f"add  N {item},  or  N points for {item}"
    )


def tally_entry(state: AnyState, start: str) -> str:
    """An example of a whole entry. `start` is `final`, or `round` and its number."""
    return f"{start} {state.present[0].name} {state.game.tallies().example(state)}"


def not_set_out(state: AnyState) -> Refusal:
    return Refusal(
        "wrong-phase",
        "after a tally, the table has to be set out with .sync before a move is logged",
        help=[
            "away from the prompt, give a position with the round, and each player's goods and buildings",
            f"for another tally, write  {tally_entry(state, f'round {state.round + 1}')},  "
            "or start it with  final",
        ],
        source=SOURCE,
    )
