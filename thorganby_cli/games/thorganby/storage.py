"""§9: village storage."""

from collections.abc import Iterable

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.effects import Goods, Stash
from thorganby_cli.engine.goods import cannot_pay, covers, missing, read_goods, within
from thorganby_cli.engine.words import amount, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.phases import acting
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Player, State

_MOST_HINTS = 4


def spaces(rules: Rules, player: Player) -> int:
    return rules.storage.spaces + rules.storage.per_house * player.houses


def stored(player: Player) -> int:
    return sum(player.holds.goods.values())


def overflow(rules: Rules, player: Player) -> int:
    """The goods that do not fit; 0 when storage is just full, and less when there is room."""
    return stored(player) - spaces(rules, player)


def is_full(rules: Rules, player: Player) -> bool:
    return overflow(rules, player) >= 0


def overflowing(state: State) -> list[Player]:
    """The players who must discard before the round can end."""
    return [player for player in state.players if overflow(state.rules, player) > 0]


def storage_full(rules: Rules, players: list[Player]) -> Refusal:
    message = "; ".join(
        f"{p.name} has {stored(p)} goods in {plural(spaces(rules, p), 'space')}" for p in players
    )
    excess = {player.name: overflow(rules, player) for player in players}
    help = [f"{name} must first discard {plural(count, 'good')}" for name, count in excess.items()]
    return Refusal("storage-full", message, help=help, excess=excess)


def payable(
    player: Player,
    stash: Stash,
    cost: Goods,
    deed: str,
    ctx: Context,
    source: str = "",
    keys: Iterable[Key] = (),
) -> Goods:
    """What the player really hands over: the cost, or what is there if the table let that stand."""
    if covers(stash.goods, cost):
        return cost
    help = _whereabouts(player, stash, missing(stash.goods, cost))[:_MOST_HINTS]
    ctx.breach(cannot_pay(stash, cost, deed, source=source, keys=keys, help=help))
    return within(stash.goods, cost)


def _whereabouts(player: Player, asked: Stash, short: Goods) -> list[str]:
    since = {hex_: f", put there at line {line}" for hex_, line in player.piled_at.items()}
    places = [(pile, f"on {pile.place}{since.get(hex_, '')}") for hex_, pile in player.piles.items()]
    places += [(cart.load, f"on cart {cart.number}, at {cart.where}") for cart in player.carts]
    return [
        f"{player.name} has {amount(stash.goods[good], good)} {where}"
        for stash, where in [*places, (player.holds, "in storage")]
        for good in short
        if stash is not asked and stash.goods.get(good)
    ]


def discard(state: State, line: lines.Discard, ctx: Context) -> None:
    player, rules = acting(state, line.player, "actions", "a discard"), state.rules
    goods = payable(player, player.holds, read_goods(rules.good_names, line.goods), "discard that", ctx)
    count, excess = sum(goods.values()), max(overflow(rules, player), 0)
    if count > excess:
        message = (
            f"{player.name} discards {count}, but with {plural(stored(player), 'good')} in "
            f"{plural(spaces(rules, player), 'space')} has {excess or 'none'} too many"
        )
        ctx.breach(Refusal("needless-discard", message, player=player.name, discards=count, excess=excess))
    ctx.transfer("discard", "discarded from storage", goods, player.holds, None)
