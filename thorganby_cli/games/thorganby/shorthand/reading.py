"""From a player's words to their lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from thorganby_cli.core.abbreviations import choose, meanings, misread, pick, read_amounts, read_text
from thorganby_cli.core.goods import nonzero
from thorganby_cli.core.lines import Line
from thorganby_cli.core.names import Names, fold
from thorganby_cli.core.shapes import whole_number
from thorganby_cli.core.words import amounts, quoted
from thorganby_cli.games.thorganby import lines, transport
from thorganby_cli.games.thorganby.hexes import Hex, as_hex, label, read_hex
from thorganby_cli.games.thorganby.naming import ordered_building, planned_building
from thorganby_cli.games.thorganby.state import COMMON, HOME, Building, Phase, Player, State

ACTIONS = Names("action", ("cart", "house", "discard", "load", "unload"))
DISCARD = Names("discard", ("discard",))
_SETTLE = Names("settle", ("settle",))
_HOME = Names("hex, or home", (HOME,))
AREAS = Names("area", (COMMON,))

Area = Literal["common", "home"]


def spot(word: str) -> tuple[Area, Hex] | None:
    """`m13` is in the common area, and `hd4` at home."""
    if (hex_ := as_hex(word)) is not None:
        return "common", hex_
    if word[:1] in ("h", "H") and (hex_ := as_hex(word[1:].removeprefix(":"))) is not None:
        return "home", hex_
    return None


def _spot(word: str) -> tuple[Area, Hex]:
    return spot(word) or ("common", read_hex(word))


def unchosen(state: State) -> list[Line]:
    return [lines.Produce()] if state.phase == "produce" else []


def read(state: State, player: Player, words: list[str]) -> Iterable[Line]:
    """Words that belong to another phase are read as that phase's, so that the referee can say so."""
    due: Phase = "actions" if state.phase == "produce" else state.phase
    fitting = list(_phases_for(state, words))
    readers = {"setup": _settle, "tile": _tile, "plan": _plan, "actions": _actions}
    return readers[fitting[0] if fitting and due not in fitting else due](state, player, words)


def _phases_for(state: State, words: list[str]) -> Iterator[Phase]:
    """The phases in which an entry could start with this word."""
    first, terrains, kinds = words[0], state.rules.terrain_names, state.rules.kind_names
    target = first.partition("/")[0]
    if (words[1:] or state.phase == "tile") and meanings(first, terrains, kinds, DISCARD):
        yield "tile"
    if first in ("-", "plan") or spot(target) or meanings(read_text(target), kinds, _names(state)):
        yield "plan"
    if _is_cargo(first) or meanings(first.partition(":")[0], ACTIONS):
        yield "actions"
    if meanings(first, _SETTLE) or (state.phase == "setup" and meanings(first, kinds)):
        yield "setup"


def _settle(state: State, player: Player, words: list[str]) -> list[Line]:
    if meanings(words[0], _SETTLE) and not (words[1:] and spot(words[1])):
        words = words[1:]
    buildings: list[lines.StartingBuilding] = []
    remaining = iter(words)
    for word in remaining:
        if word.startswith("=") and buildings:
            buildings[-1].name = read_text(word[1:])
            continue
        kind = pick(word, state.rules.kind_names)
        if (at := next(remaining, None)) is None:
            raise misread(f"the {kind} needs a hex")
        buildings.append(lines.StartingBuilding(kind, label(_spot(at)[1])))
    return [lines.Settle(player.name, buildings)]


def _tile(state: State, player: Player, words: list[str]) -> list[Line]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    last = len(words) > 1 and fold(words[-1]) == "last"
    first, *rest = words[:-1] if last else words
    if len(rest) == 1 and meanings(first, DISCARD) and not spot(rest[0]):
        return [lines.DiscardTile(player.name, choose(rest[0], terrains, kinds)[1], last)]
    name = read_text(rest.pop()[1:]) if rest and rest[-1].startswith("=") else None
    # The number of hexes tells a building from terrain, unless the word can only be the other.
    likely, other = (kinds, terrains) if len(rest) == 1 else (terrains, kinds)
    names, tile = choose(first, likely) if meanings(first, likely) else choose(first, likely, other)
    spots = [_spot(word) for word in rest]
    if not spots or (names is kinds and len(spots) > 1):
        raise misread(f"the {tile} needs {'one hex' if names is kinds else 'its four hexes'}")
    area, at = spots[0][0], [label(hex_) for _, hex_ in spots]
    if any(each == HOME != area for each, _ in spots):
        raise misread("a tile lies in one area", "for a tile at home, put h before its first hex")
    if names is kinds:
        return [lines.Build(player.name, tile, area, at[0], name, last)]
    if name is not None:
        raise misread("only a building has a name")
    return [lines.Terrain(player.name, tile, area, at, last)]


def _names(state: State) -> Names:
    return Names("building's name", (building.name or "" for building in state.named.values()))


def _spelled_out(state: State, word: str) -> str:
    """A building as a record would name it, from `a:e5` or the start of a kind or a name."""
    owner, colon, hex_ = word.partition(":")
    if colon:
        return word if fold(owner) == HOME else f"{choose(owner, state.names, AREAS)[1]}:{hex_}"
    return (
        word
        if as_hex(word) is not None
        else choose(read_text(word), state.rules.kind_names, _names(state))[1]
    )


def _target(state: State, player: Player, word: str) -> Building:
    match spot(word):
        case ("home", int(hex_)):
            return planned_building(state, player, f"{HOME}:{label(hex_)}")
        case (_, int(hex_)) if hex_ in state.common.buildings:
            return state.common.buildings[hex_]
    return planned_building(state, player, _spelled_out(state, word))


def _plan(state: State, player: Player, words: list[str]) -> list[Line]:
    words = words[1:] if words[0] == "plan" else words
    send = []
    for word in [] if words == ["-"] else words:
        name, slash, count = word.rpartition("/")
        settlers = whole_number(count) if slash else None
        if settlers is None and (word.isdecimal() or spot(name)):
            raise misread(f"{quoted(word)} is not a building and its settlers", "write hd4/1 to send just 1")
        building = _target(state, player, word if settlers is None else name)
        needs = state.rules.buildings[building.kind].settlers
        send.append(lines.Allocation(building.place, needs if settlers is None else settlers))
    return [lines.Plan(player.name, send)]


def read_order(state: State, words: list[str]) -> Line:
    return lines.Produce([ordered_building(state, _spelled_out(state, word)).place for word in words])


def _is_cargo(word: str) -> bool:
    return word[0] == "+" or (word[0] == "-" and len(word) > 1 and as_hex(word) is None)


def _actions(state: State, player: Player, words: list[str]) -> Iterator[Line]:
    cart, words = 1, list(words)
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
            goods = read_amounts(_take_while(words, lambda each: each[0].isdigit()), state.rules.good_names)
            if goods:
                yield _handling(player, action, goods, cart)
            elif action == "discard":
                raise misread("say what is discarded", "like  d 2gr 1lo")
            else:
                yield from unchosen(state)  # what is there to load is known only after production
                yield _handling(player, action, _all_of(state, player, action, cart), cart)


def _take_while(words: list[str], fits: Callable[[str], bool]) -> list[str]:
    taken = []
    while words and fits(words[0]):
        taken.append(words.pop(0))
    return taken


def _take_route(words: list[str]) -> list[str]:
    if not words:
        raise misread("say where the cart goes", "like  c m13  or  c home")
    if _is_cargo(words[0]):
        return []
    first = [] if as_hex(words[0]) is not None else [pick(words.pop(0), _HOME)]
    return first + [
        label(read_hex(word)) for word in _take_while(words, lambda each: as_hex(each) is not None)
    ]


def _handling(player: Player, action: str, goods: dict[str, int], cart: int) -> Line:
    if action == "discard":
        return lines.Discard(player.name, goods)
    return (lines.Load if action == "load" else lines.Unload)(player.name, goods, cart)


def _all_of(state: State, player: Player, action: str, number: int) -> dict[str, int]:
    cart = transport.cart_of(player, number)
    stash = transport.beside(state, player, cart) if action == "load" else cart.load
    goods = nonzero(stash.goods) if stash else {}
    if stash and not goods and state.phase == "actions":
        raise misread(f"{player.name} has nothing to {action} at {cart.where}")
    if action == "load" and sum(goods.values()) > (room := transport.room_on(state, cart)):
        raise misread(
            f"the cart has room for {room}, and there is {amounts(goods)}", "say what is loaded, like +3lo"
        )
    return goods
