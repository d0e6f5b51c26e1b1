"""Putting a Thorganby move that is written in plain words into shorthand."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from thorganby_cli.engine.abbreviations import NOTHING, meanings, misread
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import with_article
from thorganby_cli.games.thorganby.action_shorthand import ACTIONS, starts_an_action
from thorganby_cli.games.thorganby.moves.allocation import SAME, workplaces
from thorganby_cli.games.thorganby.moves.naming import read_workplace
from thorganby_cli.games.thorganby.parts import spot, typed_hex
from thorganby_cli.games.thorganby.state import COMMON, HOME, Player, State
from thorganby_cli.shorthand.contract import AND

PLACE = "place"
SYNONYMS = {
    **dict.fromkeys(("lay", "lays", "places", "put", "puts", "build", "builds", "plays", "draws"), PLACE),
    **dict.fromkeys(("send", "sends", "plans", "works", "staffs"), "plan"),
    **dict.fromkeys(("starts", "start", "settles"), "settle"),
    **dict.fromkeys(("move", "moves", "goes", "back", "tile", "area", "storage", "settler", "settlers"), ""),
    **dict.fromkeys(("round", "buildings", "first", "as", "before"), ""),
}
_AREAS = (HOME, COMMON)
_CARGO = ("load", "unload")
_VERBS = (PLACE, "settle", "plan", "redirect")


def plain_forms(state: State, player: Player | None, words: list[str]) -> Iterator[list[str]]:
    verb, rest = (fold(words[0]), words[1:]) if fold(words[0]) in _VERBS else ("", words)
    if verb == PLACE and rest and state.game.shorthand().verbs.matches(rest[0]):
        yield rest
        return
    first = next((word for word in rest if not word.isdecimal()), "")
    is_a_piece = bool(meanings(first, state.rules.kind_names, state.rules.terrain_names))
    is_an_action = not is_a_piece and first not in ("", NOTHING) and starts_an_action(first)
    if words == [NOTHING] and state.phase in ("produce", "actions"):
        raise misread(
            "a player who does nothing after production needs no entry", "to end the round, enter ."
        )
    if verb in ("", PLACE, "plan") and is_an_action and (fold(first) != "discard" or state.phase != "tile"):
        yield _actions(state, rest)
    elif player and (verb in ("plan", "redirect") or (not verb and _is_a_plan(state, rest))):
        yield from ([verb or "plan", *each] for each in _plans(state, player, rest))
    else:
        yield [*filter(None, [verb]), *_with_area_on_hex(rest)]


def plain_place(words: list[str]) -> list[str]:
    words = _numbered_carts([word for word in words if fold(word) not in _AREAS], ())
    is_a_place = [typed_hex(word) is not None or fold(word).partition(":")[0] == "cart" for word in words]
    return [f"at:{word}" if is_place else word for word, is_place in zip(words, is_a_place, strict=True)]


def _is_a_plan(state: State, words: list[str]) -> bool:
    if meanings(words[0], state.rules.terrain_names):
        return False
    return state.phase == "plan" or words[0].isdecimal() or fold(words[0]) in (NOTHING, SAME)


def _with_area_on_hex(words: list[str]) -> list[str]:
    """A tile's words, with `h` before its first hex if it is said to be at home."""
    areas = (
        {fold(word) for word in words if fold(word) in (*_AREAS, "h", "c")}
        if any(map(spot, words))
        else set()
    )
    if areas & {HOME, "h"} and areas & {COMMON, "c"}:
        raise misread("a tile lies in one area")
    words = [
        word
        for index, word in enumerate(words)
        if word != NOTHING and (fold(word) not in areas or (not index and len(word) == 1))
    ]
    first = next((index for index, word in enumerate(words) if typed_hex(word) is not None), None)
    if first is not None and areas & {HOME, "h"}:
        words[first] = f"h{words[first]}"
    return words


class _Allocation(Struct):
    """One part of a plan: a kind or a name, a hex, or both."""

    name: str = ""
    at: str = ""
    area: str = ""
    settlers: str = ""


def _plans(state: State, player: Player, words: list[str]) -> Iterator[list[str]]:
    """A number goes with the building after it; or, if none starts the plan, with the one before it."""
    for sign in (1, -1) if any(word.isdecimal() for word in words) else (1,):
        parts = [list(part) for is_and, part in groupby(words, AND.__eq__) if not is_and]
        groups = [_allocations(part, sign) for part in parts]
        if all(each.name or each.at for group in groups for each in group):
            yield _plan_words(state, player, [each for group in groups for each in group])


def _allocations(words: list[str], sign: int) -> list[_Allocation]:
    """With a `sign` of 1 a number starts an allocation, and with -1 it ends one."""
    found = [_Allocation()]
    for index, word in enumerate(words):
        last, is_place = found[-1], bool(spot(word.partition("/")[0])) or ":" in word
        field = (
            "settlers"
            if word.isdecimal()
            else "area"
            if fold(word) in _AREAS
            else "at"
            if is_place
            else "name"
        )
        is_named = bool(last.name or last.at)
        is_before_more = words[index + 1 :] and not words[index + 1].isdecimal()
        starts_another = {
            "settlers": bool(last.settlers) or (sign > 0 and is_named),
            "area": bool(
                last.area or (is_named and is_before_more and (last.at or not spot(words[index + 1])))
            ),
            "at": bool(last.at),
            "name": is_named,
        }
        if starts_another[field] or (sign < 0 and last.settlers):
            found.append(_Allocation())
        setattr(found[-1], field, word)
    return found


def _plan_words(state: State, player: Player, allocations: list[_Allocation]) -> list[str]:
    words = []
    for number, each in enumerate(allocations):
        area, kinds = fold(each.area), [kind for _, kind in meanings(each.name, state.rules.kind_names)]
        word = f"{area}:{each.at}" if area and typed_hex(each.at) is not None else each.at or each.name
        if each.at and kinds:
            building = read_workplace(state, player, word.partition("/")[0])
            if building.kind not in kinds:
                raise misread(f"{building.place} has {with_article(building.kind)}, and no {kinds[0]}")
        elif each.at and each.name:
            words.append(each.name)
        elif kinds:
            fitting = [
                building.place
                for building in workplaces(state, player)
                if building.kind in kinds and area in ("", COMMON if building.home is None else HOME)
            ]
            alike = [index for index, other in enumerate(allocations) if other == each]
            if len(fitting) == len(alike):  # all of them are meant, so the order is the only choice
                word = fitting[alike.index(number)]
            elif area and not fitting:
                raise misread(f"there is no {kinds[0]} {'at home' if area == HOME else 'in the common area'}")
        words.append(f"{word}/{each.settlers}" if each.settlers else word)
    return words or [NOTHING]


def _numbered_carts(words: list[str], goods: tuple[Names, ...]) -> list[str]:
    """`cart 2` is `cart:2`, unless the 2 counts the goods after it."""
    joined: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        is_cart = bool(joined) and [action for _, action in meanings(joined[-1], ACTIONS)] == ["cart"]
        if (
            is_cart
            and word.isdecimal()
            and not any(names.matches(following) or names.matches(f"{following}s") for names in goods)
        ):
            word = f"{joined.pop()}:{word}"
        joined.append(word)
    return joined


def _actions(state: State, words: list[str]) -> list[str]:
    """In `load 2 logs onto cart 2`, the cart belongs to the verb before it."""
    words = _numbered_carts([word for word in words if fold(word) != COMMON], (state.rules.good_names,))
    if words[0].isdecimal() and len(words[0]) == 1 and fold(words[1]) == "house":
        words = ["house"] * int(words[0]) + words[2:]
    actions: list[str] = []
    while words:
        word = words.pop(0)
        following = fold(words[0]) if words else ""
        verb, colon, number = fold(word).partition(":")
        has_a_route = (
            following in (HOME, "h") or typed_hex(following) is not None or following[:1] in ("+", "-")
        )
        verbs = [index for index, each in enumerate(actions) if ACTIONS.matches(each.partition(":")[0])]
        if verb != "cart" or has_a_route:
            actions.append(word)
        elif verbs and fold(actions[verbs[-1]]) in _CARGO:
            actions[verbs[-1]] += colon + number
        elif following in _CARGO:
            words[0] += colon + number
        else:
            actions.append(word)
    return actions
