"""Reading the entries of phase 7: carts, houses and discards."""

from collections.abc import Callable, Iterator

from thorganby_cli.engine.abbreviations import (
    meanings,
    misread,
    pick,
    read_amounts,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import SHORTHAND, Hint, Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import amounts, listed, quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.moves import transport
from thorganby_cli.games.thorganby.moves.production import ProduceMove
from thorganby_cli.games.thorganby.moves.storage import whereabouts
from thorganby_cli.games.thorganby.moves.transport import CART
from thorganby_cli.games.thorganby.parts import typed_hex, write_place
from thorganby_cli.games.thorganby.state import HOME, Cart, Player, State, where

ACTIONS = Names("action", ("cart", "house", "discard", "load", "unload"))
_HOME = Names("hex, or home", (HOME,))
_CART_MOVES: dict[type[Line], type[AnyGameMove]] = {
    kind.line_type: kind for kind in (transport.CartMove, transport.LoadMove, transport.UnloadMove)
}


def implied(state: State) -> list[Line]:
    return [lines.Produce()] if state.phase == "produce" else []


def homeward(state: State, players: list[Player]) -> list[Line]:
    """A step toward home for each loaded cart that can take one. A cart with two ways to go is refused."""
    steps: list[Line] = []
    for player in players:
        for cart in player.carts:
            if cart.at is not None and nonzero(cart.load.goods) and transport.steps_left(state, player, cart):
                way, *others = map(where, transport.steps_toward_home(state, cart.at))
                if others:
                    choices = [
                        Hint(f"c:{cart.number} {write_place(at)}", f"by {at}", player.name)
                        for at in (way, *others)
                    ]
                    message = (
                        f"{player.name}'s cart at {cart.where} could go by {listed([way, *others], 'or')}"
                    )
                    help = ["enter that cart's step first"]
                    raise Refusal(
                        "ambiguous-name",
                        message,
                        help=help,
                        source=SHORTHAND,
                        player=player.name,
                        choices=choices,
                    )
                steps.append(lines.Cart(player.name, way, cart.number))
    if not steps:
        raise misread("no loaded cart is away from home with a step left")
    return steps


def starts_an_action(word: str) -> bool:
    return _is_cargo(word) or bool(meanings(word.partition(":")[0], ACTIONS))


def _is_cargo(word: str) -> bool:
    return word[0] == "+" or (word[0] == "-" and len(word) > 1 and typed_hex(word) is None)


def read_actions(state: State, player: Player, words: list[str]) -> Iterator[Line]:
    """The lines of the actions. Words before a numbered cart apply to the only cart that can do them."""
    numbered = next((at for at, word in enumerate(words) if _is_cart(word) and ":" in word), len(words))
    unnumbered, rest = words[:numbered], words[numbered:]
    while unnumbered:
        cart, length = _the_cart(state, player, unnumbered, rest)
        yield from _read(state, player, unnumbered[:length], cart)
        unnumbered = unnumbered[length:]
    yield from _read(state, player, rest, 1)


def _is_cart(word: str) -> bool:
    actions = [action for _, action in meanings(word.partition(":")[0], ACTIONS)]
    return len(actions) == 1 and actions[0] in ("cart", "load", "unload")


def different_carts(carts: list[Cart]) -> list[Cart]:
    """The carts, keeping only the first of any that have the same place and load."""
    kinds: dict[object, Cart] = {}
    for cart in carts:
        kinds.setdefault((cart.at, frozenset(nonzero(cart.load.goods).items())), cart)
    return list(kinds.values())


def _the_cart(state: State, player: Player, words: list[str], rest: list[str]) -> tuple[int, int]:
    """The cart that is meant, and how many of the words are about it. A later `c` may mean another."""
    if len(player.carts) < 2 or state.phase not in ("produce", "actions") or state.finished:
        return 1, len(words)
    first = next((at for at, word in enumerate(words) if _is_cart(word) or _is_cargo(word)), None)
    if first is None:
        return 1, len(words)
    ends = [at for at, word in enumerate(words) if at > first and meanings(word, CART)]
    for length in (len(words), *reversed(ends)):
        faults = {cart: _first_fault(state, player, words[:length], cart.number) for cart in player.carts}
        able = different_carts([cart for cart, fault in faults.items() if not fault])
        if len(able) == 1:
            return able[0].number, length
        if able:
            break
    # If no cart can, choose the one that gets furthest, and let the referee refuse it.
    furthest = max(fault[0] if fault else 0 for fault in faults.values())
    meant = able or different_carts(
        [cart for cart, fault in faults.items() if fault and fault[0] == furthest]
    )
    if len(meant) == 1 or furthest < 0:
        return meant[0].number, length
    before, after = words[:first], words[first + bool(meanings(words[first], CART)) :]
    choices = [
        Hint(
            " ".join([*before, f"c:{cart.number}", *after, *rest]),
            f"cart {cart.number} (at {cart.where}, with {amounts(cart.load.goods)})",
            player.name,
        )
        for cart in meant
    ]
    message = f"{quoted(' '.join(words))} could mean {listed((each.meaning for each in choices), 'or')}"
    help = [f"say which cart, like  {choices[0].typed}"]
    if not able:
        help = [f"check the move; if the table allowed it, {help[0]}"]
        message = (
            f"no cart can do that: {'; '.join(dict.fromkeys(each[1] for each in faults.values() if each))}"
        )
    raise Refusal("ambiguous-name", message, help=help, source=SHORTHAND, player=player.name, choices=choices)


def _first_fault(state: State, player: Player, words: list[str], cart: int) -> tuple[int, str] | None:
    """If the cart cannot do what the words say: how many of its moves are legal, and why the next is not.

    The count is -1 if the words are wrong for any cart.
    """
    trial, done = state.copy(), 0
    player = trial.players[player.seat]
    if trial.phase == "produce":
        ProduceMove(trial.acting, []).apply(trial, Context())
    try:
        for line in _read(trial, player, words, cart):
            if kind := _CART_MOVES.get(type(line)):
                move = kind.resolve(trial, player, line)
                for fault in move.faults(trial):
                    return done, fault.message
                move.apply(trial, Context())
                done += 1
    except Refusal as refusal:
        return done if refusal.player else -1, refusal.message
    return None


def _read(state: State, player: Player, words: list[str], cart: int) -> Iterator[Line]:
    words, known = list(words), state.rules.good_names
    while words:
        word = words.pop(0)
        if _is_cargo(word):
            action = "load" if word[0] == "+" else "unload"
            words[:0] = [word[1:] if word[1].isdigit() else f"1{word[1:]}"] if word[1:] else []
        else:
            verb, colon, number = word.partition(":")
            action = pick(verb, ACTIONS)
            if colon and (cart := whole_number(number) or 0) < 1:
                raise misread(f"{quoted(word)} names no cart", "write c:2 for cart 2")
        if action == "house":
            yield lines.House(player.name)
        elif action == "cart":
            yield from (lines.Cart(player.name, to, cart) for to in _take_route(words))
        else:
            if action != "discard" and not _is_cargo(word) and words:
                yield from implied(state)
                words[0] = _in_full(state, player, action, cart, words)
            first = [words.pop(0)] if action == "discard" and words and meanings(words[0], known) else []
            goods = read_amounts([*first, *take_while(words, lambda each: _is_amount(each, known))], known)
            if goods:
                yield _handling(player, action, goods, cart)
            elif action == "discard":
                raise misread("say what is discarded", "like  d 2gr 1lo")
            else:
                yield from implied(state)  # what is there to load is known only after production
                yield _handling(player, action, _all_of(state, player, action, cart), cart)


def _in_full(state: State, player: Player, action: str, number: int, words: list[str]) -> str:
    """The word after `load` or `unload`. A number alone counts the only good there."""
    word, goods = words[0], state.rules.good_names
    cart = transport.cart_of(player, number)
    stash = transport.beside(state, player, cart) if action == "load" else cart.load
    there = nonzero(stash.goods) if stash else {}
    if word.isdecimal() and len(there) == 1 and not (words[1:] and meanings(words[1], goods)):
        return f"{word}:{next(iter(there))}"
    for good in goods.matches(word):
        if (count := there.get(good, 0)) > 1:
            raise misread(
                f"{quoted(word)} could mean 1, or all {count}",
                f"give the number; {action} alone takes all",
                player=player.name,
            )
    return word


def _is_amount(word: str, goods: Names) -> bool:
    """Whether the word is an amount. One that also begins an action is not; `rewordings` offers the good."""
    found = [names for names, _ in meanings(word, goods, ACTIONS)]
    return word[0].isdigit() or (bool(found) and ACTIONS not in found)


def _take_route(words: list[str]) -> list[str]:
    if not words:
        raise misread("say where the cart goes", "like  c m13  or  c home")
    if _is_cargo(words[0]):
        return []
    first = [] if typed_hex(words[0]) is not None else [pick(words.pop(0), _HOME)]
    later = take_while(words, lambda each: typed_hex(each) is not None or fold(each) == HOME)
    return first + [HOME if (hex_ := typed_hex(word)) is None else label(hex_) for word in later]


def _handling(player: Player, action: str, goods: dict[str, int], cart: int) -> Line:
    if action == "discard":
        return lines.Discard(player.name, goods)
    return (lines.Load if action == "load" else lines.Unload)(player.name, goods, cart)


def _all_of(state: State, player: Player, action: str, number: int) -> dict[str, int]:
    cart = transport.cart_of(player, number)
    stash = transport.beside(state, player, cart) if action == "load" else cart.load
    goods = nonzero(stash.goods) if stash else {}
    if stash and not goods and state.phase == "actions":
        lying = {good: None for each in player.on_hexes.values() for good in nonzero(each.goods)}
        help = whereabouts(player, stash, lying) if action == "load" else []
        raise misread(f"{player.name} has nothing to {action} at {cart.where}", *help, player=player.name)
    if action == "load" and state.rules.space_for(goods) > (room := transport.room_on(state, cart)):
        (good, _), *others = goods.items()
        if not others and (fitting := room // state.rules.goods[good].space):
            return {good: fitting}
        raise misread(
            f"the cart has room for {room}, and not for {amounts(goods)}",
            "say what is loaded, like +3lo",
            player=player.name,
        )
    return goods


def action_rewordings(state: State, words: list[str], index: int) -> list[str]:
    word = words[index]
    in_actions = index and state.phase in ("produce", "actions") and starts_an_action(words[0])
    if not in_actions or len(actions := meanings(word, ACTIONS)) != 1:
        return []
    others = []
    if [names for names, _ in meanings(word, ACTIONS, state.rules.good_names)] != [ACTIONS]:
        others = [f"1:{good}" for _, good in meanings(word, state.rules.good_names)]
    if typed_hex(words[index - 1]) is not None and meanings(word, _HOME):
        others = [HOME]
    return (
        [actions[0][1], *others] if others and not meanings(words[index - 1].partition(":")[0], CART) else []
    )


def take_while(words: list[str], fits: Callable[[str], bool]) -> list[str]:
    taken = []
    while words and fits(words[0]):
        taken.append(words.pop(0))
    return taken
