"""Components: taking goods from the supply, which may be limited to what is in the box."""

from thorganby_cli.engine.events import Context, Event, Goods, Reason
from thorganby_cli.engine.goods import POINTS, missing, within
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.little_town.conditions import note_gain
from thorganby_cli.games.little_town.ruleset import TOKENS
from thorganby_cli.games.little_town.state import Player, State


class Shortage(Event):
    player: str
    subject: str
    goods: Goods

    kind = "shortage"

    @property
    def amount(self) -> int:
        return sum(self.goods.values())

    @property
    def text(self) -> str:
        return f"the supply runs out: {self.player} goes without {amounts(self.goods)}"


def supply_left(state: State) -> Goods | None:
    """What a limited supply has left. Starting coins and adjustments can overdraw it."""
    return _stock_left(state) if state.rules.supply == "limited" else None


def _stock_left(state: State) -> Goods:
    stock, players = state.rules.stock, state.players
    return {good: stock.get(good, 0) - sum(p.holds.goods[good] for p in players) for good in TOKENS}


def in_supply(state: State) -> Goods | None:
    """The tokens that lie in a limited supply."""
    return (supply := supply_left(state)) and {good: max(count, 0) for good, count in supply.items()}


def available(supply: Goods | None, goods: Goods) -> Goods:
    """As much of the goods as the supply can give. Points never run out."""
    return goods if supply is None else within({**supply, POINTS: goods.get(POINTS, 0)}, goods)


def receive(
    state: State,
    player: Player,
    due: Goods,
    got: Goods,
    reason: Reason,
    ctx: Context,
    subject: str = "",
    detail: str = "",
) -> None:
    """The player takes what they `got` from the supply, which may be less than was `due`."""
    if got != due and (short := missing(got, due)):
        ctx.emit(Shortage(player.name, subject, short))
    ctx.transfer(reason, got, None, player.holds, subject, (detail,))
    note_gain(state, player, ctx)
