"""§9: carts, and goods in the common area."""

from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Stash
from thorganby_cli.engine.goods import nonzero, read_goods
from thorganby_cli.engine.names import fold, plain
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import STEPS, Hex, as_hex, label
from thorganby_cli.games.thorganby.phases import acting
from thorganby_cli.games.thorganby.state import COMMON, HOME, Cart, Player, State, where
from thorganby_cli.games.thorganby.storage import payable

_SOURCE = "Thorganby section 9, Common area goods"


def on_the_edge(state: State, hex_: Hex) -> bool:
    """Whether a common hex is one step from home."""
    terrain = state.common.terrain
    return any(hex_ + step not in terrain for step in STEPS)


def is_one_step(state: State, start: Hex | None, end: Hex | None) -> bool:
    if start is not None and end is not None:
        return end - start in STEPS
    hex_ = end if start is None else start
    return hex_ is not None and on_the_edge(state, hex_)


def destinations(state: State, start: Hex | None) -> list[Hex | None]:
    terrain = state.common.terrain
    near = list(terrain) if start is None else [start + step for step in STEPS if start + step in terrain]
    return [end for end in (*near, None) if is_one_step(state, start, end)]


def may_move(state: State, player: Player) -> bool:
    return state.rules.carts_move == "every-round" or player is state.active


def steps_left(state: State, player: Player, cart: Cart) -> int:
    return max(state.rules.carts.speed - cart.steps, 0) if may_move(state, player) else 0


def room_on(state: State, cart: Cart) -> int:
    return max(state.rules.carts.capacity - sum(cart.load.goods.values()), 0)


def beside(state: State, player: Player, cart: Cart) -> Stash | None:
    """The goods from which the cart loads and to which it unloads, if it may do so where it is."""
    if cart.at is not None:
        return player.pile(cart.at)
    return player.holds if state.rules.common_inputs == "hex-only" else None


def cart_of(player: Player, number: int) -> Cart:
    if not 1 <= number <= len(player.carts):
        message = f"{player.name} has {plural(len(player.carts), 'cart')}, so there is no cart {number}"
        raise Refusal("unknown-name", message, keys=["carts.count"], help=["carts count from 1"], kind="cart")
    return player.carts[number - 1]


def _common_hex(typed: str) -> Hex | None:
    area, colon, spot = plain(typed).partition(":")
    return as_hex(spot if colon and fold(area) == COMMON else typed)


def _no_such_place(typed: str, otherwise: str) -> Refusal:
    message = f"the common area has no hex {quoted(typed)}"
    help = [f"write one of its hexes, such as M13, or {otherwise}"]
    return Refusal("unknown-name", message, help=help, name=typed, kind="place")


def read_destination(typed: str) -> Hex | None:
    hex_ = _common_hex(typed)
    if hex_ is None and fold(typed) != HOME:
        raise _no_such_place(typed, '"home"')
    return hex_


def stash_at(state: State, player: Player, typed: str) -> Stash:
    """The player's goods on a cart or a common hex."""
    word, colon, number = plain(typed).partition(":")
    if fold(word) == "cart":
        return cart_of(player, (whole_number(number) or 0) if colon else 1).load
    hex_ = _common_hex(typed)
    if hex_ is None or hex_ not in state.common.terrain:
        raise _no_such_place(typed, '"cart"; leave out "at" for storage')
    return player.pile(hex_)


def _name(player: Player, cart: Cart) -> str:
    return f"{player.name}'s cart" if len(player.carts) == 1 else f"{player.name}'s cart {cart.number}"


def move_cart(state: State, line: lines.Cart, ctx: Context) -> None:
    player = acting(state, line.player, "actions", "a cart")
    cart, end = cart_of(player, line.cart), read_destination(line.to)
    if end is not None and end not in state.common.terrain:
        message = f"{label(end)} in the common area has no terrain"
        help, ruling = _in_reach(state, cart), "carts travel only over terrain"
        raise Refusal("no-terrain", message, help=help, source=_SOURCE, ruling=ruling, at=label(end))
    start = cart.where
    if not steps_left(state, player, cart):
        ctx.breach(_no_step_left(state, player, cart))
    if not is_one_step(state, cart.at, end):
        ctx.breach(_out_of_range(state, player, cart, end))
    cart.at = end
    cart.steps += 1
    ctx.emit(
        Effect(
            "cart", f"{_name(player, cart)} goes from {start} to {cart.where}", player.name, "", 1, cart.where
        )
    )
    if end is None:
        ctx.transfer("deliver", "carted home", nonzero(cart.load.goods), cart.load, player.holds)


def _in_reach(state: State, cart: Cart) -> list[str]:
    reach = [where(end) for end in destinations(state, cart.at)]
    return [f"from {cart.where} it can reach {listed(reach, 'or', most=12) or 'nothing yet'}"]


def _out_of_range(state: State, player: Player, cart: Cart, end: Hex | None) -> Refusal:
    # One hex at a time is the rulebook's; only the way to and from home is our ruling.
    message, source = f"{_name(player, cart)} is at {cart.where}", _SOURCE
    if end == cart.at:
        message += " already"
    else:
        message += f", which is not one step from {where(end)}"
        if None in (cart.at, end):
            message += f": {where(end if cart.at is None else cart.at)} has terrain on every side"
            source = ""
    help = _in_reach(state, cart)
    return Refusal("cart-range", message, help=help, source=source, at=cart.where, to=where(end))


def _no_step_left(state: State, player: Player, cart: Cart) -> Refusal:
    if not may_move(state, player):
        message = f"only the active player's carts move, and that is {state.active.name}, not {player.name}"
    else:
        message = f"{_name(player, cart)} has taken its {plural(state.rules.carts.speed, 'step')} this round"
    return Refusal("cart-moved", message, player=player.name, steps=cart.steps, speed=state.rules.carts.speed)


def _loading(state: State, line: lines.Load | lines.Unload) -> tuple[Player, Cart, Stash]:
    player = acting(state, line.player, "actions", "loading or unloading")
    cart = cart_of(player, line.cart)
    ground = beside(state, player, cart)
    if ground is None:
        raise Refusal(
            "cart-at-home", f"{_name(player, cart)} is at home, where nothing is loaded or unloaded"
        )
    return player, cart, ground


def load(state: State, line: lines.Load, ctx: Context) -> None:
    player, cart, ground = _loading(state, line)
    goods = payable(player, ground, read_goods(state.rules.good_names, line.goods), "load that", ctx)
    count, room, capacity = sum(goods.values()), room_on(state, cart), state.rules.carts.capacity
    if count > room:
        message = f"{_name(player, cart)} carries up to {capacity} and has room for {room}, not {count}"
        ctx.breach(
            Refusal("cart-full", message, player=player.name, loads=count, room=room, capacity=capacity)
        )
    ctx.transfer("load", f"loaded at {cart.where}", goods, ground, cart.load)


def unload(state: State, line: lines.Unload, ctx: Context) -> None:
    player, cart, ground = _loading(state, line)
    goods = payable(player, cart.load, read_goods(state.rules.good_names, line.goods), "unload that", ctx)
    ctx.transfer("unload", f"unloaded at {cart.where}", goods, cart.load, ground)
    if cart.at is not None:
        player.piled_at[cart.at] = ctx.line
