"""Resource Substitution: paying a cost with coins for some of its resources, and buying ahead of need."""

from collections.abc import Callable, Iterator
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Amend, Key, Refusal, Worded
from thorganby_cli.engine.events import Context, Goods, Reason, Stash
from thorganby_cli.engine.goods import added, cannot_pay, covers, missing, read_goods, within
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.codes import SUBSTITUTION
from thorganby_cli.games.little_town.conditions import note_payment
from thorganby_cli.games.little_town.lines import Buy
from thorganby_cli.games.little_town.moves.supply import available, receive, supply_left
from thorganby_cli.games.little_town.ruleset import GOODS, RESOURCES, Rules
from thorganby_cli.games.little_town.state import Player, State

IN_PLACE_OF = Reason("substitute", "coins in place of {}")
_PRICE = Reason("buy", "price of {}")
_BOUGHT = Reason("buy", "bought with coins")


def price(rules: Rules, resources: Goods) -> int:
    return rules.substitute_coins * sum(resources.values())


def due(rules: Rules, cost: Goods, substitute: Goods) -> Goods:
    """The tokens that change hands when coins stand in for part of a cost."""
    return added(added(cost, substitute, -1), {"coins": price(rules, substitute)}) if substitute else cost


def substitution_for(rules: Rules, held: Goods, cost: Goods) -> Goods | None:
    """The least substitution that makes a cost affordable: empty if it needs none, None if none will do."""
    short = missing(held, cost)
    return None if "coins" in short or not covers(held, due(rules, cost, short)) else short


def resources_fault(goods: Goods, rule: str, source: str = "") -> Refusal | None:
    """For amounts that must all be of resources."""
    if not (others := [good for good in goods if good not in RESOURCES]):
        return None
    message = f"{rule} {listed(RESOURCES, 'or')}, not {listed(others, 'or')}"
    return Refusal("bad-payment", message, source=source, goods=others)


def substitute_fault(substitute: Goods, cost: Goods) -> Refusal | None:
    if (fault := resources_fault(substitute, "coins can stand in for")) or covers(cost, substitute):
        return fault
    return Refusal(
        "bad-payment",
        f"coins cannot stand in for {amounts(substitute)}: the payment is {amounts(cost)}",
        help=["name the resources that the coins replace, not the coins"],
        substitute=substitute,
        cost=dict(cost),
    )


def cannot_afford(
    rules: Rules,
    stash: Stash,
    cost: Goods,
    substitute: Goods,
    deed: str,
    source: str,
    key: Key,
    fields_with: Callable[[Goods], dict[str, Any]],
) -> Refusal:
    """The refusal of a cost. `fields_with` gives the line's fields with another substitution."""
    keys = [key, ("substitute_coins",)] if substitute else [key]
    refusal = cannot_pay(stash, due(rules, cost, substitute), deed, source=source, keys=keys)
    if (enough := substitution_for(rules, stash.goods, cost)) is not None:
        refusal.data["substitute"] = enough
        coins = amount(price(rules, enough), "coins")
        when = f"paid {coins} for the missing {listed(enough)}" if enough else "paid the whole cost in kind"
        refusal.remedies.append(Amend(f"if {stash.owner} {when}", fields_with(enough)))
    return refusal


class Payment(Struct, gc=False):
    """What a player really pays for a cost: all of it, unless a waiver let them pay less."""

    is_whole: bool
    in_kind: Goods
    substitute: Goods
    coins: int = 0
    """The coins that stand in for `substitute`."""

    @classmethod
    def of(cls, rules: Rules, held: Goods, cost: Goods, substitute: Goods) -> Self:
        if not substitute and covers(held, cost):
            return cls(True, cost, substitute)
        in_kind = within(held, added(cost, substitute, -1))
        coins = min(price(rules, substitute), held["coins"] - in_kind.get("coins", 0))
        return cls(covers(held, due(rules, cost, substitute)), in_kind, substitute, coins)

    def make(
        self, state: State, player: Player, reason: Reason, ctx: Context, subject: str = "", detail: str = ""
    ) -> None:
        ctx.transfer(reason, self.in_kind, player.holds, None, subject, (detail,))
        if self.coins:
            replaced = amounts(self.substitute)
            ctx.transfer(IN_PLACE_OF, {"coins": self.coins}, player.holds, None, subject, (replaced,))
        note_payment(state, player, ctx)


class BuyMove(GameMove[State, Player, Buy]):
    goods: Goods

    line_type, short_verb, rarity = Buy, "b", 2

    @classmethod
    def resolve(cls, state: State, player: Player, line: Buy) -> Self:
        return cls(player, read_goods(GOODS, line.goods))

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return cls(player, {}).extensions(state)

    def extensions(self, state: State) -> list[Self]:
        return [replace(self, goods=added(self.goods, {good: 1})) for good in RESOURCES]

    def faults(self, state: State) -> Iterator[Refusal]:
        if not state.rules.buy_ahead:
            message = "under these rules, resources cannot be bought ahead of a payment"
            help = Worded(
                'put "substitute" on the line that pays, or pay coins in the feed line',
                "add coins:wo, for instance, to the entry that pays",
            )
            yield Refusal("bad-payment", message, help=[help], keys=["buy_ahead"])
        if fault := resources_fault(self.goods, "coins can buy"):
            yield fault
        if not covers(self.player.holds.goods, cost := {"coins": price(state.rules, self.goods)}):
            deed = f"buy {amounts(self.goods)}"
            yield cannot_pay(self.player.holds, cost, deed, source=SUBSTITUTION, keys=["substitute_coins"])

    def apply(self, state: State, ctx: Context) -> None:
        player, goods = self.player, self.goods
        if goods:
            payment = Payment.of(state.rules, player.holds.goods, {"coins": price(state.rules, goods)}, {})
            payment.make(state, player, _PRICE, ctx, detail=amounts(goods))
            receive(state, player, goods, available(supply_left(state), goods), _BOUGHT, ctx)

    def line(self) -> Buy:
        return Buy(self.player.name, self.goods)

    @classmethod
    def sentence(cls, state: State, line: Buy) -> str:
        return f"buys {amounts(line.goods)}"

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if any(cls.legal(state, player)):
            each = state.rules.substitute_coins
            most = player.holds.goods["coins"] // each
            text = f"buy up to {plural(most, 'resource')}, at {amount(each, 'coins')} each"
            yield cls.option(player, text, most=most, price=each)
