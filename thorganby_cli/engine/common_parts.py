"""The parts that a move of any game can have: a name, a player, a number and amounts of goods."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from thorganby_cli.engine.abbreviations import (
    amount_words,
    name_word,
    pick,
    player_word,
    read_amounts,
    read_count,
    read_player,
)
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, nonzero
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.parts import (
    MIXED_UP,
    OFF_BY_ONE,
    OFF_BY_TWO,
    PART_TOO_MANY,
    Part,
    PlayerName,
    SlipKind,
    Word,
)
from thorganby_cli.engine.words import amounts

NamesIn = Callable[[Any], Names]
"""A function that gives the names in use in a state."""


class NamePart(Part):
    def __init__(self, names: NamesIn) -> None:
        self.names = names

    def alternatives(self, state: Any, line: Any, value: Any) -> Iterator[tuple[SlipKind, str]]:
        return ((MIXED_UP, name) for name in self.names(state))

    def vocabulary(self, state: Any) -> list[Names]:
        return [self.names(state)]

    def read(self, state: Any, words: list[str]) -> str:
        return pick(words.pop(0), self.names(state))

    def words(self, state: Any, value: Any) -> list[Word]:
        return [name_word(value, self.names(state))]


class PlayerPart(PlayerName):
    """Another player whom a move concerns."""

    def alternatives(self, state: Any, line: Any, value: Any) -> Iterator[tuple[SlipKind, str]]:
        return ((MIXED_UP, name) for name in state.names)

    def read(self, state: Any, words: list[str]) -> str:
        return read_player(words.pop(0), state.names)

    def words(self, state: Any, value: Any) -> list[Word]:
        return [Word(player_word(value, state.names), value)]


class NumberPart(Part):
    """A count of at least 1."""

    def alternatives(self, state: Any, line: Any, value: Any) -> list[tuple[SlipKind, int]]:
        return [(OFF_BY_ONE, count) for count in (value + 1, value - 1) if count]

    def read(self, state: Any, words: list[str]) -> int:
        return read_count([words.pop(0)])

    def words(self, state: Any, value: Any) -> list[Word]:
        return [Word(str(value))]


class GoodsPart(Part):
    """Amounts of the goods in `names`. In shorthand they take all the remaining words."""

    def __init__(self, names: NamesIn, may_be_empty: bool = False) -> None:
        self.names, self.may_be_empty = names, may_be_empty

    def alternatives(self, state: Any, line: Any, value: Any) -> Iterator[tuple[SlipKind, Goods]]:
        others = _other_amounts(nonzero(value), self.names(state))
        return ((kind, goods) for kind, goods in others if goods or self.may_be_empty)

    def in_words(self, value: Any) -> str:
        return amounts(value)

    def vocabulary(self, state: Any) -> list[Names]:
        return [self.names(state)]

    def read(self, state: Any, words: list[str]) -> Goods:
        goods = read_amounts(words, self.names(state))
        words.clear()
        return goods

    def words(self, state: Any, value: Any) -> list[Word]:
        return amount_words(value, self.names(state))


def _other_amounts(goods: Goods, choices: Iterable[str]) -> Iterator[tuple[SlipKind, Goods]]:
    """The amounts with one or two more or less of a good, with one good for another, or without a good."""
    for good in goods:
        yield OFF_BY_ONE, added(goods, {good: -1})
        yield OFF_BY_TWO, added(goods, {good: 2})
        if goods[good] > 2:
            yield OFF_BY_TWO, added(goods, {good: -2})
        if goods[good] > 1:
            yield PART_TOO_MANY, added(goods, {good: -goods[good]})
    for good in choices:
        yield OFF_BY_ONE, added(goods, {good: 1})
        for other in (each for each in goods if each != good):
            for count in sorted({1, goods[other]}):
                yield MIXED_UP, added(goods, {other: -count, good: count})
