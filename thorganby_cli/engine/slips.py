"""The ways in which a scorekeeper gets a line wrong. `fix --suggest` tries each of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic

from msgspec import Struct

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove, S


class SlipKind(Struct, frozen=True):
    why: str
    """The reason that its correction leaves in the record."""
    rarity: float
    """Our estimate of how seldom it happens. It only ranks the suggestions: each 1 more is half as likely."""


ENTERED_TWICE = SlipKind("entered twice", 0)
PART_LEFT_OUT = SlipKind("a part was left out", 1)
OFF_BY_ONE = SlipKind("off by one", 1)
OFF_BY_TWO = SlipKind("off by two", 1.5)
NEIGHBOUR = SlipKind("one place off", 2)
WRONG_PLAYER = SlipKind("the wrong player", 2)
LEFT_OUT = SlipKind("left out", 2)
FILLED_IN = SlipKind("filled in", 0)
MIXED_UP = SlipKind("mixed up with another", 3)
PART_TOO_MANY = SlipKind("a part did not happen", 3)
NEVER_PLAYED = SlipKind("it did not happen", 5)
ANOTHER_MOVE = SlipKind("it was another move", 6)
MISCOUNTED = SlipKind("the count was wrong", 100)


class Slip(Struct, gc=False):
    """A guess at what happened: `line`, in place of what the record says. None means no line at all."""

    kind: SlipKind
    line: Line | None
    text: str
    """What happened, in words."""


class Slips(Generic[S]):
    """What is particular to one game's slips. The search adds those that need no knowledge of a game."""

    optional: ClassVar[Mapping[type[Line], float]] = {}
    """The moves that nobody has to make, each with what it adds to the rarity of a line left out."""
    suspects: ClassVar[Mapping[str, tuple[type[Line], ...]]] = {}
    """For the code of a refusal, the types of line that may have caused it, however long before."""

    def in_line(self, state: S, line: Line) -> Iterator[Slip]:
        """The slips that could have given this line, from the state before it. They need not be legal.

        The line is canonical, unless it is the refused one and names something that does not exist.
        """
        return iter(())

    def likeliest_first(self, moves: list[AnyGameMove], later: Iterable[Line]) -> Iterable[AnyGameMove]:
        """The candidates for a move that was left out, with those first that the `later` lines point to."""
        return moves


def other_amounts(goods: Goods, choices: Iterable[str]) -> Iterator[tuple[SlipKind, Goods]]:
    """The amounts with one or two more or less of a good, with one good for another, or without a good."""
    goods = nonzero(goods)
    for good in goods:
        yield OFF_BY_ONE, added(goods, {good: -1})
        yield OFF_BY_TWO, added(goods, {good: 2})
        if goods[good] > 2:
            yield OFF_BY_TWO, added(goods, {good: -2})
        if goods[good] > 1:
            yield PART_TOO_MANY, added(goods, {good: -goods[good]})
    for good in choices:
        yield OFF_BY_ONE, added(goods, {good: 1})
        for other in goods:
            for count in sorted({1, goods[other]}) if other != good else ():
                yield MIXED_UP, added(goods, {other: -count, good: count})


def spliced(parts: Iterable[Any], index: int, *new: Any) -> list[Any]:
    """The parts, with the new ones in place of the one at `index`."""
    parts = list(parts)
    return [*parts[:index], *new, *parts[index + 1 :]]
