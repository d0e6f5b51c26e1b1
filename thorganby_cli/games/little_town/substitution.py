"""Resource Substitution: paying a cost with coins for some of its resources, and buying ahead of need."""

import msgspec

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added, cannot_pay, covers, missing, read_goods, within
from thorganby_cli.engine.words import amount, amounts, listed
from thorganby_cli.games.little_town.codes import SUBSTITUTION
from thorganby_cli.games.little_town.conditions import note_payment
from thorganby_cli.games.little_town.lines import Buy
from thorganby_cli.games.little_town.ruleset import GOODS, RESOURCES, Rules
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.supply import gain


def as_field(name: str, value: object) -> str:
    """A field as it is typed in a line, for help."""
    return f'"{name}":{msgspec.json.encode(value).decode()}'


def price(rules: Rules, resources: Goods) -> int:
    return rules.substitute_coins * sum(resources.values())


def due(rules: Rules, cost: Goods, substitute: Goods) -> Goods:
    """The tokens that change hands when coins stand in for part of a cost."""
    return added(added(cost, substitute, -1), {"coins": price(rules, substitute)}) if substitute else cost


def substitution_for(rules: Rules, held: Goods, cost: Goods) -> Goods | None:
    """The least substitution that makes a cost affordable: empty if it needs none, None if none will do."""
    short = missing(held, cost)
    return None if "coins" in short or not covers(held, due(rules, cost, short)) else short


def read_resources(typed: Goods, rule: str, source: str = "") -> Goods:
    """Typed amounts that must all be of resources."""
    goods = read_goods(GOODS, typed)
    if others := [good for good in goods if good not in RESOURCES]:
        message = f"{rule} {listed(RESOURCES, 'or')}, not {listed(others, 'or')}"
        raise Refusal("bad-payment", message, source=source, goods=others)
    return goods


def read_substitute(typed: Goods, cost: Goods) -> Goods:
    substitute = read_resources(typed, "coins can stand in for")
    if not covers(cost, substitute):
        raise Refusal(
            "bad-payment",
            f"coins cannot stand in for {amounts(substitute)}: the payment is {amounts(cost)}",
            help=['"substitute" names the resources that the coins replace, not the coins'],
            substitute=substitute,
            cost=dict(cost),
        )
    return substitute


def cannot_afford(
    state: State, player: Player, cost: Goods, substitute: Goods, deed: str, source: str, key: Key
) -> Refusal:
    """The refusal of a cost, with the substitution that would have met it."""
    rules = state.rules
    keys = [key, ("substitute_coins",)] if substitute else [key]
    refusal = cannot_pay(player.holds, due(rules, cost, substitute), deed, source=source, keys=keys)
    enough = substitution_for(rules, player.holds.goods, cost)
    if enough is not None:
        refusal.data["substitute"] = enough
        coins, field = amount(price(rules, enough), "coins"), as_field("substitute", enough)
        refusal.remedies.append(
            f"if {player.name} paid {coins} for the missing {listed(enough)}, write {field}"
            if enough
            else f'{player.name} holds the whole cost: if no coins stood in, leave out "substitute"'
        )
    return refusal


def pay(
    state: State,
    player: Player,
    cost: Goods,
    substitute: Goods,
    kind: str,
    text: str,
    ctx: Context,
    subject: str = "",
) -> Goods:
    """Pay the supply as much of a cost as is held, and return the part that was paid in kind."""
    stash = player.holds
    paid = added(cost, substitute, -1) if substitute else cost
    if ctx.breaches:  # only a waiver lets a payment fall short
        paid = within(stash.goods, paid)
    ctx.transfer(kind, text, paid, stash, None, subject)
    if substitute:
        coins = within(stash.goods, {"coins": price(state.rules, substitute)})
        ctx.transfer("substitute", f"coins in place of {amounts(substitute)}", coins, stash, None, subject)
    note_payment(state, player, ctx)
    return paid


def may_buy(state: State, player: Player) -> int:
    """How many resources the player can buy now."""
    return player.holds.goods["coins"] // state.rules.substitute_coins if state.rules.buy_ahead else 0


def buy(state: State, line: Buy, ctx: Context) -> None:
    player = state.player(line.player)
    if not state.rules.buy_ahead:
        raise Refusal(
            "bad-payment",
            "under these rules, resources cannot be bought ahead of a payment",
            help=['put "substitute" on the line that pays, or pay coins in the feed line'],
            keys=["buy_ahead"],
        )
    goods = read_resources(line.goods, "coins can buy")
    cost, deed = {"coins": price(state.rules, goods)}, f"buy {amounts(goods)}"
    if sum(goods.values()) > may_buy(state, player):
        ctx.breach(cannot_pay(player.holds, cost, deed, source=SUBSTITUTION, keys=["substitute_coins"]))
    if goods:
        pay(state, player, cost, {}, "buy", f"price of {amounts(goods)}", ctx)
        gain(state, player, goods, "buy", "bought with coins", ctx)
