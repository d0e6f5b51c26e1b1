"""Where to look first."""

from collections.abc import Iterator
from math import log2

from msgspec import Struct

from thorganby_cli.engine.lines import Expect, Unseen, is_pin
from thorganby_cli.scorekeeping.suggesting.guesses import seat_of
from thorganby_cli.scorekeeping.suggesting.trials import Trials

# What each circumstance adds to the rarity of a slip.
_THE_REFUSED_LINE = -1
_ANOTHER_PLAYER = 1.5
_COUNTED_SINCE = 2
_EACH_DOUBLING_OF_ROUNDS = 0.5


class Spot(Struct, frozen=True, order=True):
    """The slips of some players, in one line or just before it."""

    rarity: float
    distance: int
    index: int
    seats: tuple[int, ...]


def spots(trials: Trials) -> Iterator[Spot]:
    """Each line up to the failure, once for the player who is at fault there and once for the others."""
    assert trials.refusal
    position, failed = trials.before(trials.failure), trials.lines[trials.failure]
    everyone, seat = tuple(range(len(position.state.players))), seat_of(position, failed)
    suspects = [kind.line_type for kind in position.game.moves if trials.refusal.code in kind.may_cause]
    counted = False
    for distance, index in enumerate(range(trials.failure, -1, -1)):
        line = trials.lines[index]
        rarity = _EACH_DOUBLING_OF_ROUNDS * log2(1 + abs(trials.rounds[-1] - trials.rounds[index]))
        if not distance:
            yield Spot(0 if isinstance(line, Expect) else _THE_REFUSED_LINE, 0, index, everyone)
            continue
        if isinstance(line, Expect) and not is_pin(line) and seat in (None, seat_of(position, line)):
            counted = True
        if isinstance(line, (Unseen, *suspects)):
            yield Spot(rarity, distance, index, everyone)
            continue
        rarity += _COUNTED_SINCE * counted
        yield Spot(rarity, distance, index, everyone if seat is None else (seat,))
        if seat is not None:
            yield Spot(rarity + _ANOTHER_PLAYER, distance, index, tuple(p for p in everyone if p != seat))
