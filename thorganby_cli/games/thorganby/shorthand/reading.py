"""From a player's words to their lines."""

import re
from collections.abc import Callable, Iterable, Iterator

from thorganby_cli.engine.abbreviations import (
    choose,
    labelled,
    meanings,
    misread,
    pick,
    read_amounts,
    read_text,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.shorthand import UNSEEN
from thorganby_cli.engine.words import amounts, quoted
from thorganby_cli.games.thorganby import hexes, lines
from thorganby_cli.games.thorganby.hexes import Hex, label, read_hex
from thorganby_cli.games.thorganby.moves import transport
from thorganby_cli.games.thorganby.moves.naming import ordered_building, planned_building
from thorganby_cli.games.thorganby.state import COMMON, HOME, Building, Phase, Player, State, Where

ACTIONS = Names("action", ("cart", "house", "discard", "load", "unload"))
DISCARD = Names("discard", ("discard",))
_SETTLE = Names("settle", ("settle",))
_HOME = Names("hex, or home", (HOME,))
_CART = Names("action", ("cart",))
_CROSS = re.compile("(?<=[0-9])[xX](?=[-+]?[0-9]+$)")
AREAS = Names("area", (COMMON,))


def _with_comma(word: str) -> str:
    """`-2x7` is the hex `-2,7`, since PowerShell takes a comma for its own."""
    return _CROSS.sub(",", word)


def as_hex(word: str) -> Hex | None:
    return hexes.as_hex(_with_comma(word))


def vocabulary(state: State) -> list[Names]:
    rules = state.rules
    return [rules.kind_names, rules.terrain_names, rules.good_names, _names(state), ACTIONS]


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    word, target = words[index], words[index].partition("/")[0]
    if (at := spot(target)) and (named := state.named.get(fold(target))):
        return [word.replace(target, place, 1) for place in (f"{at[0]}:{label(at[1])}", named.place)]
    if not index and word.lower() == "plan" and (named := state.named.get("plan")):
        return ["plan", f"plan {named.place}"] if words[1:] else ["-", named.place]
    in_actions = index and state.phase in ("produce", "actions") and _starts_an_action(words[0])
    if not in_actions or len(actions := meanings(word, ACTIONS)) != 1:
        return []
    others = []
    if [names for names, _ in meanings(word, ACTIONS, state.rules.good_names)] != [ACTIONS]:
        others = [f"1:{good}" for _, good in meanings(word, state.rules.good_names)]
    if as_hex(words[index - 1]) is not None and meanings(word, _HOME):
        others = [HOME]
    return (
        [actions[0][1], *others] if others and not meanings(words[index - 1].partition(":")[0], _CART) else []
    )


def _starts_an_action(word: str) -> bool:
    return _is_cargo(word) or bool(meanings(word.partition(":")[0], ACTIONS))


def spot(word: str) -> tuple[Where, Hex] | None:
    """`m13` is in the common area, and `hd4` at home."""
    if (hex_ := as_hex(word)) is not None:
        return "common", hex_
    if word[:1] in ("h", "H") and (hex_ := as_hex(word[1:].removeprefix(":"))) is not None:
        return "home", hex_
    return None


def _spot(word: str) -> tuple[Where, Hex]:
    return spot(word) or ("common", read_hex(word))


def implied(state: State) -> list[Line]:
    return [lines.Produce()] if state.phase == "produce" else []


def read(state: State, player: Player, words: list[str]) -> Iterable[Line]:
    """Words that belong to another phase are read as that phase's, so that the referee can say so."""
    if fold(words[0]) in UNSEEN and [*map(fold, words[1:])] in ([], ["last"]):
        return [lines.Unseen(player.name, last=bool(words[1:]))]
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
    if first.lower() in ("-", "plan") or spot(target) or meanings(read_text(target), kinds, _names(state)):
        yield "plan"
    if _starts_an_action(first):
        yield "actions"
    if meanings(first, _SETTLE) or (state.phase == "setup" and meanings(first, kinds)):
        yield "setup"


def _settle(state: State, player: Player, words: list[str]) -> list[Line]:
    if meanings(words[0], _SETTLE) and not (words[1:] and spot(words[1])):
        words = words[1:]
    buildings: list[lines.StartingBuilding] = []
    remaining = iter(words)
    for word in remaining:
        if buildings and (name := _name_given(word)) is not None:
            buildings[-1].name = name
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
    name = _name_given(rest[-1]) if rest else None
    rest = rest if name is None else rest[:-1]
    # The number of hexes tells a building from terrain, unless the word can only be the other.
    likely, other = (kinds, terrains) if len(rest) == 1 else (terrains, kinds)
    is_likely = likely.matches(first) or (meanings(first, likely) and not other.matches(first))
    names, tile = choose(first, likely) if is_likely else choose(first, likely, other)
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


def _name_given(word: str) -> str | None:
    name = labelled(word, "name", "=")
    return None if name is None else read_text(name)


def _names(state: State) -> Names:
    return Names("building's name", (building.name or "" for building in state.named.values()))


def _spelled_out(state: State, word: str) -> str:
    """A building as a record would name it, from `a:e5` or the start of a kind or a name."""
    owner, colon, hex_ = word.partition(":")
    if colon:
        return f"{HOME if fold(owner) == HOME else choose(owner, state.names, AREAS)[1]}:{_with_comma(hex_)}"
    return (
        _with_comma(word)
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
    words = words[1:] if words[0].lower() == "plan" else words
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
    cart, words, known = 1, list(words), state.rules.good_names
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
            first = [words.pop(0)] if action == "discard" and words and meanings(words[0], known) else []
            goods = read_amounts([*first, *_take_while(words, lambda each: _is_amount(each, known))], known)
            if goods:
                yield _handling(player, action, goods, cart)
            elif action == "discard":
                raise misread("say what is discarded", "like  d 2gr 1lo")
            else:
                yield from implied(state)  # what is there to load is known only after production
                yield _handling(player, action, _all_of(state, player, action, cart), cart)


def _is_amount(word: str, goods: Names) -> bool:
    """A word that begins both a good and an action is the action; `rewordings` offers the good."""
    found = [names for names, _ in meanings(word, goods, ACTIONS)]
    return word[0].isdigit() or (bool(found) and ACTIONS not in found)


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
    later = _take_while(words, lambda each: as_hex(each) is not None or fold(each) == HOME)
    return first + [HOME if (hex_ := as_hex(word)) is None else label(hex_) for word in later]


def _handling(player: Player, action: str, goods: dict[str, int], cart: int) -> Line:
    if action == "discard":
        return lines.Discard(player.name, goods)
    return (lines.Load if action == "load" else lines.Unload)(player.name, goods, cart)


def _all_of(state: State, player: Player, action: str, number: int) -> dict[str, int]:
    cart = transport.cart_of(player, number)
    stash = transport.beside(state, player, cart) if action == "load" else cart.load
    goods = nonzero(stash.goods) if stash else {}
    if stash and not goods and state.phase == "actions":
        raise misread(f"{player.name} has nothing to {action} at {cart.where}", player=player.name)
    if action == "load" and sum(goods.values()) > (room := transport.room_on(state, cart)):
        raise misread(
            f"the cart has room for {room}, and there is {amounts(goods)}",
            "say what is loaded, like +3lo",
            player=player.name,
        )
    return goods
