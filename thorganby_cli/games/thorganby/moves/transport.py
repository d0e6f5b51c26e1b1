"""§9: carts, and goods in the common area."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from typing import Any, ClassVar, Generic, Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.engine.abbreviations import amount_words, shortest_words
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import Refusal, UnknownName
from thorganby_cli.engine.events import Context, Event, Goods, Reason, Stash
from thorganby_cli.engine.goods import nonzero, read_goods, within
from thorganby_cli.engine.lines import LARGEST_NUMBER, type_of
from thorganby_cli.engine.moves import MOST_LISTED, L
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, listed, plural, quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.custom_rules import CartStep, cart_occasion
from thorganby_cli.games.thorganby.hexes import STEPS, Hex, as_hex, label
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.moves.storage import bulk, payment_fault, space_keys, with_one_more
from thorganby_cli.games.thorganby.parts import hex_word
from thorganby_cli.games.thorganby.state import COMMON, HOME, Cart, Player, State, where

_SOURCE = "Thorganby section 9, Common area goods"
CART = Names("action", ("cart",))
_DELIVERED = Reason("deliver", "carted home")
_LOADED = Reason("load", "{}loaded at {}")
_UNLOADED = Reason("unload", "{}unloaded at {}")


class CartMoved(Event):
    player: str
    cart: str
    start: Hex | None
    end: Hex | None

    kind = "cart"
    amount = 1

    @property
    def place(self) -> str:
        return where(self.end)

    @property
    def text(self) -> str:
        return f"{self.player}'s {self.cart} goes from {where(self.start)} to {self.place}"


def on_the_edge(state: State, hex_: Hex) -> bool:
    """Whether a common hex is one step from home."""
    return any(hex_ + step not in state.common.terrain for step in STEPS)


def is_one_step(state: State, start: Hex | None, end: Hex | None) -> bool:
    if start is not None and end is not None:
        return end - start in STEPS
    hex_ = end if start is None else start
    return hex_ is not None and on_the_edge(state, hex_)


def destinations(state: State, start: Hex | None) -> list[Hex | None]:
    terrain = state.common.terrain
    near = list(terrain) if start is None else [start + step for step in STEPS if start + step in terrain]
    return [end for end in (*near, None) if is_one_step(state, start, end)]


def steps_toward_home(state: State, start: Hex) -> list[Hex | None]:
    """The first step of each shortest way home."""
    reached: set[Hex | None] = {None}
    while not (steps := [end for end in destinations(state, start) if end in reached]):
        reached |= {end for each in reached for end in destinations(state, each)}
    return steps


def may_move(state: State, player: Player) -> bool:
    return state.rules.carts_move == "every-round" or player.seat == state.active_seat


def steps_left(state: State, player: Player, cart: Cart) -> int:
    return max(state.rules.carts.speed - cart.steps, 0) if may_move(state, player) else 0


def room_on(state: State, cart: Cart) -> int:
    return max(state.rules.carts.capacity - state.rules.space_for(cart.load.goods), 0)


def beside(state: State, player: Player, cart: Cart) -> Stash | None:
    """The goods from which the cart loads and to which it unloads, if it may do so where it is."""
    if cart.at is not None:
        return player.on_hex(cart.at)
    return player.holds if state.rules.common_inputs == "hex-only" else None


def cart_of(player: Player, number: int) -> Cart:
    if not 1 <= number <= len(player.carts):
        message = f"{player.name} has {plural(len(player.carts), 'cart')}, so there is no cart {number}"
        raise Refusal("unknown-name", message, keys=["carts.count"], help=["carts count from 1"], kind="cart")
    return player.carts[number - 1]


@lru_cache(maxsize=1024)
def _common_hex(typed: str) -> Hex | None:
    area, colon, spot = plain(typed).partition(":")
    return as_hex(spot if colon and fold(area) == COMMON else typed)


def _no_such_place(typed: str, otherwise: str) -> Refusal:
    message = f"the common area has no hex {quoted(typed)}"
    help = [f"write one of its hexes, such as M13, or {otherwise}"]
    return UnknownName(message, help=help, name=typed, kind="place")


def read_destination(typed: str) -> Hex | None:
    hex_ = _common_hex(typed)
    if hex_ is None and fold(typed) != HOME:
        raise _no_such_place(typed, "home")
    return hex_


def stash_at(state: State, player: Player, typed: str) -> Stash:
    """The player's goods on a cart or a common hex."""
    word, colon, number = plain(typed).partition(":")
    if fold(word) == "cart":
        return cart_of(player, (whole_number(number) or 0) if colon else 1).load
    hex_ = _common_hex(typed)
    if hex_ is None or hex_ not in state.common.terrain:
        raise _no_such_place(typed, "cart; for storage, name no place")
    return player.on_hex(hex_)


def _which(player: Player, cart: Cart) -> str:
    return f"cart {cart.number}" if player.carts[1:] else "cart"


def _name(player: Player, cart: Cart) -> str:
    return f"{player.name}'s {_which(player, cart)}"


def _cart_word(player: Player, cart: Cart) -> Word:
    number = f":{cart.number}" if player.carts[1:] else ""
    return Word(f"cart{number}", f"at {cart.where}", f"c{number}", "cart", (CART,))


def keep_stash(state: State, player: Player, stash: Stash) -> None:
    if (hex_ := as_hex(stash.place)) is not None:
        player.on_hexes[hex_] = stash


class CartMove(PhaseMove[lines.Cart]):
    cart: Cart
    end: Hex | None

    line_type, phase, what = lines.Cart, "actions", "a cart"

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Cart) -> Self:
        return cls(player, cart_of(player, line.cart), read_destination(line.to))

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player, cart, end) for cart in player.carts for end in destinations(state, cart.at)]

    def faults(self, state: State) -> Iterator[Refusal]:
        player, cart, end = self.player, self.cart, self.end
        if end is not None and end not in state.common.terrain:
            message = f"{label(end)} in the common area has no terrain"
            help, ruling = _in_reach(state, cart), "carts travel only over terrain"
            yield Refusal("no-terrain", message, help=help, source=_SOURCE, ruling=ruling, at=label(end))
        if not steps_left(state, player, cart):
            yield _no_step_left(state, player, cart)
        if not is_one_step(state, cart.at, end):
            yield _out_of_range(state, player, cart, end)
        if state.rules.custom:
            occasion = partial(cart_occasion, state, player, end, CartStep(cart.load.goods, cart.steps + 1))
            yield from applying.forbidding(state, "cart", player, occasion)

    def apply(self, state: State, ctx: Context) -> None:
        player, cart, end = self.player, self.cart, self.end
        ctx.emit(CartMoved(player.name, _which(player, cart), cart.at, end))
        cart.at = end
        cart.steps += 1
        load = nonzero(cart.load.goods)
        if end is None:
            ctx.transfer(_DELIVERED, load, cart.load, player.holds)
        if state.rules.custom:
            occasion = partial(cart_occasion, state, player, end, CartStep(load, cart.steps))
            applying.happen(state, "cart", ctx, [player], occasion)

    def line(self) -> lines.Cart:
        return lines.Cart(self.player.name, where(self.end), self.cart.number)

    @classmethod
    def sentence(cls, state: State, line: lines.Cart) -> str:
        return f"moves {f'cart {line.cart}' if state.rules.carts.count > 1 else 'the cart'} to {line.to}"

    def words(self, state: State) -> list[Word]:
        if self.end is None:
            return [_cart_word(self.player, self.cart), Word(HOME, short="h")]
        lying = amounts(self.player.on_hex(self.end).goods, "")
        return [_cart_word(self.player, self.cart), Word(hex_word(COMMON, self.end), lying)]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for cart, moves in groupby(cls.legal(state, player), lambda move: move.cart):
            reach = [where(move.end) for move in moves]
            text = f"cart {cart.number} at {cart.where}: step to {listed(reach, 'or', MOST_LISTED)}"
            yield cls.option(player, text, cart=cart.number, steps=steps_left(state, player, cart), to=reach)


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


class CargoMove(PhaseMove[L], Generic[L]):
    """Goods go between a cart and the `ground` beside it, which is None where a cart may not load."""

    cart: Cart
    ground: Stash | None
    goods: Goods

    phase, what = "actions", "loading or unloading"
    sign: ClassVar[str]
    """The sign that starts the move's amounts in shorthand."""

    @classmethod
    def resolve(cls, state: State, player: Player, line: Any) -> Self:
        cart = cart_of(player, line.cart)
        return cls(player, cart, beside(state, player, cart), read_goods(state.rules.good_names, line.goods))

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        for cart in player.carts:
            yield from cls(player, cart, beside(state, player, cart), {}).extensions(state)

    @property
    def source(self) -> Stash | None:
        raise NotImplementedError

    def extensions(self, state: State) -> list[Self]:
        return (
            [replace(self, goods=goods) for goods in with_one_more(self.goods, self.source)]
            if self.source
            else []
        )

    @property
    def _details(self) -> tuple[str, str]:
        return f"cart {self.cart.number} " if self.player.carts[1:] else "", self.cart.where

    def _source_fault(self, deed: str) -> Refusal | None:
        if self.ground and self.source:
            return payment_fault(self.player, self.source, self.goods, deed)
        message = f"{_name(self.player, self.cart)} is at home, where nothing is loaded or unloaded"
        return Refusal("cart-at-home", message)

    @classmethod
    def sentence(cls, state: State, line: Any) -> str:
        which = f" {'onto' if cls.line_type is lines.Load else 'from'} cart {line.cart}"
        return f"{type_of(line)}s {amounts(line.goods)}{which if state.rules.carts.count > 1 else ''}"

    def words(self, state: State) -> list[Word]:
        deed, cart = (
            type_of(self.line_type),
            [_cart_word(self.player, self.cart)] if self.player.carts[1:] else [],
        )
        words = amount_words(self.goods, state.rules.good_names, ones=True, meaning=f"{deed} it")
        short = self.sign + " ".join(shortest_words(words))
        if not words or (
            self.ground and self.source is self.ground and self.goods == nonzero(self.ground.goods)
        ):
            return [*cart, Word(self.sign, f"{deed} all: {amounts(self.goods)}", short)]
        first = words[0]
        return [*cart, Word(self.sign + first.text, first.meaning, f"{self.sign}{first.short}"), *words[1:]]

    @classmethod
    def usual(cls, state: State, player: Player) -> Iterator[list[Self]]:
        """All the goods, or one of each if they do not all fit."""
        for cart in player.carts:
            empty = cls(player, cart, beside(state, player, cart), {})
            if empty.source and (goods := nonzero(empty.source.goods)):
                whole = replace(empty, goods=goods)
                if max(goods.values()) <= LARGEST_NUMBER and whole.is_legal(state):
                    yield [whole]
                else:
                    yield from ([move] for move in empty.extensions(state))

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        for cart, (move, *_) in groupby(cls.legal(state, player), lambda move: move.cart):
            goods, room = nonzero(move.source.goods if move.source else {}), room_on(state, cart)
            text = f"cart {cart.number} at {cart.where}: {amounts(goods)}"
            if cls.line_type is lines.Load:
                text += f" to hand; room for {bulk(state.rules, room) if state.rules.odd_sizes else room}"
            yield cls.option(player, text, cart=cart.number, room=room, goods=goods)


class LoadMove(CargoMove[lines.Load]):
    line_type, sign = lines.Load, "+"

    @property
    def source(self) -> Stash | None:
        return self.ground

    def faults(self, state: State) -> Iterator[Refusal]:
        if fault := self._source_fault("load that"):
            yield fault
        count, room = state.rules.space_for(self._loaded()), room_on(state, self.cart)
        if count > room:
            name, capacity = self.player.name, state.rules.carts.capacity
            which = _name(self.player, self.cart)
            message = f"{which} carries up to {capacity} and has room for {room}, not {count}"
            keys = [("carts", "capacity"), *space_keys(state.rules, self.goods)]
            yield Refusal(
                "cart-full", message, keys=keys, player=name, loads=count, room=room, capacity=capacity
            )

    def _loaded(self) -> Goods:
        return within(self.ground.goods, self.goods) if self.ground else {}

    def apply(self, state: State, ctx: Context) -> None:
        ctx.transfer(_LOADED, self._loaded(), self.ground, self.cart.load, details=self._details)

    def line(self) -> lines.Load:
        return lines.Load(self.player.name, self.goods, self.cart.number)


class UnloadMove(CargoMove[lines.Unload]):
    line_type, sign, rarity = lines.Unload, "-", 2

    @property
    def source(self) -> Stash:
        return self.cart.load

    def faults(self, state: State) -> Iterator[Refusal]:
        if fault := self._source_fault("unload that"):
            yield fault

    def apply(self, state: State, ctx: Context) -> None:
        player, cart = self.player, self.cart
        ctx.transfer(
            _UNLOADED, within(cart.load.goods, self.goods), cart.load, self.ground, details=self._details
        )
        if cart.at is not None and self.ground:
            player.on_hexes[cart.at], player.put_at[cart.at] = self.ground, ctx.line

    def line(self) -> lines.Unload:
        return lines.Unload(self.player.name, self.goods, self.cart.number)
