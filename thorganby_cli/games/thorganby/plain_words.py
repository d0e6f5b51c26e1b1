"""Putting a Thorganby move that is written in plain words into shorthand."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from thorganby_cli.engine.abbreviations import NOTHING, is_name_or_singular, meanings, misread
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
    **dict.fromkeys(
        ("lay", "lays", "places", "put", "puts", "build", "builds", "built", "plays", "draws"), PLACE
    ),
    **dict.fromkeys(("send", "sends", "plans", "works", "staffs"), "plan"),
    **dict.fromkeys(("starts", "start", "settles"), "settle"),
    **dict.fromkeys(("move", "moves", "goes", "back", "tile", "area", "storage", "settler", "settlers"), ""),
    **dict.fromkeys(("round", "buildings", "as", "before"), ""),
    **dict.fromkeys(("picks", "collects"), "load"),
    "houses": "house",
    "drops": "unload",
}
_AREAS = (HOME, COMMON)
_AT_HOME = {HOME, "h"}
_IN_COMMON = {COMMON, "c"}
_ORDINALS = ("first", "second", "third")
_CARGO = ("load", "unload")
_VERBS = (PLACE, "settle", "plan", "redirect")


def plain_forms(state: State, player: Player | None, words: list[str]) -> Iterator[list[str]]:
    if player is None and [*map(fold, words)] == ["cart", HOME]:  # all carts home
        yield ["homeward"]
        return
    words = _without_asides(state, words)
    if not words:
        return
    if words == [NOTHING] and state.phase in ("produce", "actions"):
        raise misread(
            "a player who does nothing after production needs no entry", "to end the round, enter ."
        )
    verb, rest = (fold(words[0]), words[1:]) if fold(words[0]) in _VERBS else ("", words)
    if verb == PLACE and rest and state.game.shorthand().verbs.matches(rest[0]):  # as in `builds a house`
        yield rest
    elif verb in ("", PLACE, "plan") and _are_actions(state, rest):
        yield _actions(state, rest)
    elif player and (verb in ("plan", "redirect") or (not verb and _is_a_plan(state, rest))):
        yield from ([verb or "plan", *each] for each in _plans(state, player, rest))
    else:
        if state.phase == "setup":
            rest = _with_a_name_for_each_hex(state, rest)
        yield [*filter(None, [verb]), *_with_area_on_hex(rest)]
        if verb == PLACE and _may_be_at_home(state, rest):
            yield [verb, *_with_area_on_hex([*rest, HOME])]


def plain_place(words: list[str]) -> list[str]:
    def is_a_place(word: str) -> bool:
        return typed_hex(word) is not None or fold(word).partition(":")[0] == "cart"

    words = _numbered_carts([word for word in words if fold(word) not in _AREAS])
    return [f"at:{word}" if is_a_place(word) else word for word in words]


def _without_asides(state: State, words: list[str]) -> list[str]:
    """The words without `brings` before a cart or `keeps 1 at home`.

    `second cart` becomes `cart:2`, and `both farms` two farms.
    """
    kept: list[str] = []
    for index, word in enumerate(words):
        previous = fold(words[index - 1]) if index else ""
        rest = words[index + 1 :]
        if fold(word) in ("stays", "keeps") and state.phase == "plan" and not _name_a_workplace(state, rest):
            return kept or [NOTHING]
        leads_to_a_cart = fold(word) in (*_ORDINALS, "takes", "brings") and rest and fold(rest[0]) == "cart"
        if fold(word) == "both" and rest and meanings(rest[0], state.rules.kind_names):
            kept += [rest[0], AND]
        elif fold(word) == "cart" and previous in _ORDINALS:
            kept.append(f"cart:{_ORDINALS.index(previous) + 1}")
        elif fold(word) != "first" and not leads_to_a_cart:
            kept.append(word)
    return kept


def _name_a_workplace(state: State, words: list[str]) -> bool:
    names = (word for word in words if not word.isdecimal())
    return any(spot(name) or meanings(name, state.rules.kind_names) for name in names)


def _first_name(words: list[str]) -> str:
    """The first word that is not a number."""
    return next((word for word in words if not word.isdecimal()), "")


def _are_actions(state: State, words: list[str]) -> bool:
    first = _first_name(words)
    if first in ("", NOTHING) or meanings(first, state.rules.kind_names, state.rules.terrain_names):
        return False
    discards_the_tile = fold(first) == "discard" and state.phase == "tile"
    return starts_an_action(first) and not discards_the_tile


def _may_be_at_home(state: State, words: list[str]) -> bool:
    """Whether the words place a building tile without saying in which area."""
    says_where = any(fold(word) in _AT_HOME | _IN_COMMON for word in words[1:])
    is_a_building = bool(meanings(_first_name(words), state.rules.kind_names))
    return state.phase == "tile" and is_a_building and not says_where


def _is_a_plan(state: State, words: list[str]) -> bool:
    if meanings(words[0], state.rules.terrain_names):
        return False
    return state.phase == "plan" or words[0].isdecimal() or fold(words[0]) in (NOTHING, SAME)


def _with_a_name_for_each_hex(state: State, words: list[str]) -> list[str]:
    """`sheds d4 and e4` is `shed d4 shed e4`, unless a shed covers several hexes."""
    named: list[str] = []
    for before, word in pairwise(["", *words]):
        if word == AND:
            continue
        if before == AND and spot(word) and named[1:] and spot(named[-1]):
            kinds = meanings(named[-2], state.rules.kind_names)
            if kinds and all(state.rules.buildings[kind].size == 1 for _, kind in kinds):
                named.append(named[-2])
        named.append(word)
    return named


def _with_area_on_hex(words: list[str]) -> list[str]:
    """A tile's words, with `h` before its first hex if it is said to be at home."""
    areas: set[str] = set()
    if any(map(spot, words)):
        areas = {fold(word) for word in words} & (_AT_HOME | _IN_COMMON)
    if areas & _AT_HOME and areas & _IN_COMMON:
        raise misread("a tile lies in one area")
    # A first word of one letter may be short for a tile, so it stays.
    words = [
        word
        for index, word in enumerate(words)
        if word != NOTHING and (fold(word) not in areas or (not index and len(word) == 1))
    ]
    first = next((index for index, word in enumerate(words) if typed_hex(word) is not None), None)
    if first is not None and areas & _AT_HOME:
        words[first] = f"h{words[first]}"
    return words


class _Allocation(Struct):
    """One part of a plan: a kind or a name, a hex, or both."""

    name: str = ""
    at: str = ""
    area: str = ""
    settlers: str = ""


def _plans(state: State, player: Player, words: list[str]) -> Iterator[list[str]]:
    """Read the plan as `2 farm 1 shed`, and as `farm 2 shed 1`. Neither may leave a number over."""
    parts = [list(part) for is_and, part in groupby(words, AND.__eq__) if not is_and]
    has_numbers = any(word.isdecimal() for word in words)
    orders = [True, False] if has_numbers else [True]
    for number_first in orders:
        allocations = [each for part in parts for each in _allocations(part, number_first)]
        if all(each.name or each.at for each in allocations):
            yield _plan_words(state, player, allocations)


def _allocations(words: list[str], number_first: bool) -> list[_Allocation]:
    """Share the words out among allocations. A number starts one if `number_first`, or else ends one."""
    found = [_Allocation()]
    for word, following in pairwise([*words, ""]):
        last, field = found[-1], _field_of(word)
        is_named = bool(last.name or last.at)
        # In `farm common sawmill` the area is the sawmill's; in `farm common m13`, the farm's.
        is_of_the_next = following and not following.isdecimal() and (last.at or not spot(following))
        starts_another = {
            "settlers": last.settlers or (number_first and is_named),
            "area": last.area or (is_named and is_of_the_next),
            "at": last.at,
            "name": is_named,
        }
        if starts_another[field] or (last.settlers and not number_first):
            found.append(_Allocation())
        setattr(found[-1], field, word)
    return found


def _field_of(word: str) -> str:
    """The field of an `_Allocation` that the word fills."""
    if word.isdecimal():
        return "settlers"
    if fold(word) in _AREAS:
        return "area"
    return "at" if spot(word.partition("/")[0]) or ":" in word else "name"


def _plan_words(state: State, player: Player, allocations: list[_Allocation]) -> list[str]:
    words = []
    for number, each in enumerate(allocations):
        area, kinds = fold(each.area), [kind for _, kind in meanings(each.name, state.rules.kind_names)]
        word = f"{area}:{each.at}" if area and typed_hex(each.at) is not None else each.at or each.name
        if each.at and kinds:
            building = read_workplace(state, player, word.partition("/")[0])
            if building.kind not in kinds:
                raise misread(
                    f"{building.place} has {with_article(building.kind)}, and no {kinds[0]}",
                    'if they are two buildings, put "and" between them',
                )
        elif each.at and each.name:  # the name is no building's, so it is a word of its own, such as `same`
            words.append(each.name)
        elif kinds:
            places = _places_of(state, player, kinds, area)
            alike = [index for index, other in enumerate(allocations) if other == each]
            if len(places) == len(alike):  # all of them are meant, so the order is the only choice
                word = places[alike.index(number)]
        words.append(f"{word}/{each.settlers}" if each.settlers else word)
    return words or [NOTHING]


def _places_of(state: State, player: Player, kinds: list[str], area: str) -> list[str]:
    """Where the player can work a building of those kinds. If an area is named, it must have one."""
    places = [
        building.place
        for building in workplaces(state, player)
        if building.kind in kinds and area in ("", COMMON if building.home is None else HOME)
    ]
    if area and not places:
        raise misread(f"there is no {kinds[0]} {'at home' if area == HOME else 'in the common area'}")
    return places


def _numbered_carts(words: list[str], *goods: Names) -> list[str]:
    """`cart 2` is `cart:2`, unless the 2 counts one of the `goods` after it."""
    joined: list[str] = []
    for word, following in pairwise([*words, ""]):
        follows_cart = joined and [action for _, action in meanings(joined[-1], ACTIONS)] == ["cart"]
        if follows_cart and word.isdecimal() and not is_name_or_singular(following, *goods):
            word = f"{joined.pop()}:{word}"
        joined.append(word)
    return joined


def _actions(state: State, words: list[str]) -> list[str]:
    """The actions after production. A cart with no route belongs to the `load` or `unload` beside it."""
    words = [word for word in words if fold(word) not in (COMMON, PLACE)]
    words = _numbered_carts(words, state.rules.good_names)
    if words[0].isdecimal() and len(words[0]) == 1 and fold(words[1]) == "house":  # `2 houses`
        words = ["house"] * int(words[0]) + words[2:]
    actions: list[str] = []
    while words:
        word = words.pop(0)
        following = fold(words[0]) if words else ""
        verb, colon, cart = fold(word).partition(":")
        said = [fold(each) for each in actions if each != AND]
        if verb == "unload" and said[-1:] == [HOME] and not following[:1].isdigit():
            continue  # a cart that comes home is unloaded by itself
        verbs = [index for index, each in enumerate(actions) if ACTIONS.matches(each.partition(":")[0])]
        if verb != "cart" or _starts_a_route(following):
            actions.append(word)
        elif verbs and fold(actions[verbs[-1]]) in _CARGO:  # `load 2 logs onto cart 2`
            actions[verbs[-1]] += colon + cart
        elif following in _CARGO:  # `cart 2 loads 2 logs`
            words[0] += colon + cart
        else:
            actions.append(word)
    return actions


def _starts_a_route(word: str) -> bool:
    return word in _AT_HOME or typed_hex(word) is not None or word[:1] in ("+", "-")
