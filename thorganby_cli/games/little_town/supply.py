"""Components: taking goods from the supply, which may be limited to what is in the box."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.effects import Effect, Goods
from thorganby_cli.engine.goods import POINTS, missing, within
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.little_town.conditions import note_gain
from thorganby_cli.games.little_town.ruleset import TOKENS
from thorganby_cli.games.little_town.state import Player, State


def in_supply(state: State) -> Goods:
    """What a limited supply has left. Starting coins and adjustments can overdraw it."""
    stock, players = state.rules.stock, state.players
    return {good: max(0, stock.get(good, 0) - sum([p.holds.goods[good] for p in players])) for good in TOKENS}


def gain(
    state: State, player: Player, goods: Goods, kind: str, text: str, ctx: Context, subject: str = ""
) -> Goods:
    """Give the player goods from the supply, and return what they got."""
    if state.rules.supply == "limited":
        left = {**in_supply(state), POINTS: goods.get(POINTS, 0)}
        if short := missing(left, goods):
            words = f"the supply runs out: {player.name} goes without {amounts(short)}"
            ctx.emit(Effect("shortage", words, player.name, subject, sum(short.values())))
            goods = within(left, goods)
    ctx.transfer(kind, text, goods, None, player.holds, subject)
    note_gain(state, player, ctx)
    return goods
