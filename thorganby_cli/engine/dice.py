"""Chance, for bots and their dealers."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from thorganby_cli.engine.effects import Goods

T = TypeVar("T")


class Dice:
    """Built on `random()` alone: it is quick, and the only part that Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self.roll = Random(seed).random

    def between(self, least: int, most: int) -> int:
        return least + int(self.roll() * (most - least + 1))

    def pick(self, things: Sequence[T]) -> T:
        return things[int(self.roll() * len(things))]

    def shuffled(self, things: Iterable[T]) -> list[T]:
        mixed = list(things)
        if len(mixed) > 1:
            roll = self.roll
            mixed.sort(key=lambda _: roll())
        return mixed

    def draw(self, bag: Goods) -> str:
        """One thing out of a bag that is not empty, given as counts."""
        return next(iter(self.handful(bag, 1)))

    def handful(self, bag: Goods, count: int) -> Goods:
        """`count` things out of a bag that holds at least as many, in a time that does not grow with it."""
        taken, rest = {}, sum(bag.values())
        for thing, held in bag.items():
            if not count:
                break
            if held:
                # Its fair share, rounded up or down by chance.
                share = min(int(count * held / rest + self.roll()), held, count)
                rest -= held
                if share := max(share, count - rest):
                    taken[thing] = share
                    count -= share
        return taken
