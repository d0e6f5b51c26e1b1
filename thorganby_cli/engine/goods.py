"""Arithmetic on amounts of goods."""

from collections.abc import Iterable
from typing import Any

from thorganby_cli.engine.diagnostics import Key, Refusal, Remedy
from thorganby_cli.engine.events import Goods, Stash
from thorganby_cli.engine.names import Names, refuse_repeats
from thorganby_cli.engine.words import amount, amounts, listed

POINTS = "vp"


def read_goods(names: Names, typed: Goods) -> Goods:
    """The typed amounts by id, without those that are 0."""
    goods = {names[good]: count for good, count in typed.items() if count}
    if len(goods) != len(typed):
        refuse_repeats(names, typed)
    return goods


def nonzero(goods: Goods) -> Goods:
    return {good: count for good, count in goods.items() if count}


def times(goods: Goods, factor: int) -> Goods:
    return {good: count * factor for good, count in goods.items()} if factor else {}


def added(goods: Goods, more: Goods, sign: int = 1) -> Goods:
    total = dict(goods)
    for good, count in more.items():
        total[good] = total.get(good, 0) + sign * count
    return total if all(total.values()) else nonzero(total)


def covers(held: Goods, cost: Goods) -> bool:
    return all(held.get(good, 0) >= count for good, count in cost.items())


def missing(held: Goods, cost: Goods) -> Goods:
    return {good: count - held.get(good, 0) for good, count in cost.items() if count > held.get(good, 0)}


def within(held: Goods, cost: Goods) -> Goods:
    """The part of the cost that the held goods cover."""
    if covers(held, cost):
        return cost
    return {good: min(count, held[good]) for good, count in cost.items() if held.get(good, 0) > 0}


def cannot_pay(
    stash: Stash,
    cost: Goods,
    deed: str,
    *,
    source: str,
    keys: Iterable[str | Key] = (),
    help: Iterable[Remedy] = (),
    **data: Any,
) -> Refusal:
    """The refusal for a player who lacks the goods to do `deed`."""
    short = missing(stash.goods, cost)
    held = {good: stash.goods.get(good, 0) for good in short}
    has = listed(amount(count, good) for good, count in held.items())
    where = f" on {stash.place}" if stash.place else ""
    return Refusal(
        "cannot-pay",
        f"{stash.owner} cannot {deed}: it takes {amounts(cost)}, and {stash.owner} has {has}{where}",
        source=source,
        keys=keys,
        help=help,
        size=sum(short.values()),
        player=stash.owner,
        cost=dict(cost),
        holds=held,
        missing=short,
        **data,
    )
