"""Building Effects: using a building, with its rent. A worker and a Residence do it the same way."""

from msgspec import json, to_builtins

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods
from thorganby_cli.engine.goods import added, cannot_pay, covers, within
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.little_town.codes import EFFECTS, PLACING
from thorganby_cli.games.little_town.conditions import Visit, note_gain, note_payment, note_use
from thorganby_cli.games.little_town.lines import Use
from thorganby_cli.games.little_town.squares import contents, read_square, usable_neighbours
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.games.little_town.substitution import (
    cannot_afford,
    due,
    pay,
    read_resources,
    read_substitute,
)
from thorganby_cli.games.little_town.supply import gain

_AS_PRINTED = Use("")


def square_named(entry: str | Use) -> str:
    return entry if isinstance(entry, str) else entry.at


def rent_for(state: State, player: Player, site: Site) -> int:
    return 0 if site.seat == player.seat else state.rules.rent


def read_site(state: State, origin: int, typed: str, visits: list[Visit], ctx: Context) -> Site:
    """The building on the square named, if it can be used from `origin` after those visits."""
    square = read_square(state, typed)
    site, labels = state.sites.get(square), state.board.labels
    if site is None or site.building not in state.rules.usable_buildings:
        why = "it has no effect for a worker" if site else "there is no building to use"
        message = f"{labels[square]} {contents(state, square)}: {why}"
        raise _with_neighbours(state, origin, Refusal("not-usable", message, at=labels[square]))
    if square not in state.board.around[origin]:
        message = f"the {state.describe(site)} is not next to {labels[origin]}"
        ctx.breach(_with_neighbours(state, origin, Refusal("not-adjacent", message, at=labels[square])))
    for visit in visits:
        if visit[0] == square:
            ctx.breach(Refusal("used-twice", f"the {state.describe(site)} is used twice", at=labels[square]))
            break
    return site


def _with_neighbours(state: State, origin: int, refusal: Refusal) -> Refusal:
    sites, labels = usable_neighbours(state, origin), state.board.labels
    usable = listed(f"the {state.describe(site)}" for site in sites) or "no building"
    refusal.remedies = [
        f"{usable} can be used from {labels[origin]}; terrain is collected without being named"
    ]
    refusal.data["usable"] = [labels[site.square] for site in sites]
    return refusal


def use_building(state: State, player: Player, site: Site, entry: str | Use, ctx: Context) -> Visit:
    """Rent first, then what the building takes, then what it gives."""
    id_, building, what = site.building, state.building(site), state.describe(site)
    choice = _AS_PRINTED if isinstance(entry, str) else entry
    cost, gives = building.takes, building.makes
    if building.special == "trade" or choice.give or choice.take:
        give, take = _read_trade(state, site, choice)
        cost, gives = added(cost, give), added(gives, take)
    substitute = read_substitute(choice.substitute, cost) if choice.substitute else {}
    label = state.board.labels[site.square]
    ctx.emit(Effect("use", f"{player.name} uses the {what}", player.name, id_, 0, label))
    if rent := rent_for(state, player, site):
        _pay_rent(state, player, site, what, rent, ctx)
    paid: Goods = {}
    if cost:
        if not covers(player.holds.goods, due(state.rules, cost, substitute)):
            key = ("buildings", id_, "takes" if building.takes else "amount")
            deed = f"use the {what}{' after paying its rent' if rent else ''}"
            refusal = cannot_afford(state, player, cost, substitute, deed, EFFECTS, key)
            refusal.data["at"] = label
            if refusal.data.get("substitute"):
                mended = {**to_builtins(choice), "at": label, "substitute": refusal.data["substitute"]}
                entry_json = json.encode({name: value for name, value in mended.items() if value}).decode()
                refusal.remedies[-1] = (
                    refusal.help[-1] + f' in its entry of "use", which is then {entry_json}'
                )
            ctx.breach(refusal)
        paid = pay(state, player, cost, substitute, "use", f"paid to the {what}", ctx, id_)
        note_use(state, player, building, ctx)
    return site.square, paid, gain(state, player, gives, "use", f"from the {what}", ctx, id_)


def _pay_rent(state: State, player: Player, site: Site, what: str, rent: int, ctx: Context) -> None:
    owner, coins = state.players[site.seat], {"coins": rent}
    if player.holds.goods["coins"] < rent:
        deed = f"pay the rent for {owner.name}'s {what}"
        refusal = cannot_pay(player.holds, coins, deed, source=PLACING, keys=["rent"])
        refusal.data["at"] = state.board.labels[site.square]
        if "coins" in state.building(site).makes:
            refusal.remedies.append(
                "by our ruling rent comes before the effect, so a building cannot fund its own"
            )
        ctx.breach(refusal)
        coins = within(player.holds.goods, coins)
    ctx.transfer("rent", f"rent for the {what}", coins, player.holds, owner.holds, site.building)
    note_payment(state, player, ctx)
    note_gain(state, owner, ctx)


def _read_trade(state: State, site: Site, choice: Use) -> tuple[Goods, Goods]:
    building, what = state.building(site), state.describe(site)
    give = read_resources(choice.give, "a trade gives", EFFECTS)
    take = read_resources(choice.take, "a trade takes", EFFECTS)
    size = building.trade_size
    if sum(give.values()) == sum(take.values()) == size:
        return give, take
    if not size:
        help = ['leave out "give" and "take"']
        raise Refusal("bad-payment", f"the {what} does not trade", source=EFFECTS, help=help)
    label = state.board.labels[site.square]
    raise Refusal(
        "bad-payment",
        f"the {what} trades {plural(size, 'resource')} for {size}, not {amounts(give)} for {amounts(take)}",
        source=EFFECTS,
        keys=[("buildings", site.building, "amount")],
        help=[f'write the entry like {{"at":"{label}","give":{{"fish":{size}}},"take":{{"wood":{size}}}}}'],
        give=give,
        take=take,
        amount=size,
    )
