"""Putting a Little Town move that is written in plain words into shorthand."""

from collections.abc import Iterator
from itertools import pairwise, product, takewhile

from thorganby_cli.engine.abbreviations import NOTHING, SIGNS, meanings, misread, signed
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town.moves.squares import usable_neighbours
from thorganby_cli.games.little_town.parts import ACTIVATE, COINS, is_square
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.shorthand.contract import AND, OWNERS

_USE, _EVERY, _FOR = "use", "everything", "for"
SYNONYMS = {
    **dict.fromkeys(("places", "put", "puts", "goes", "sends", "gathers"), "place"),
    **dict.fromkeys(("builds", "built", "constructs"), "build"),
    **dict.fromkeys(("all", _EVERY), _EVERY),
    _FOR: _FOR,
    **dict.fromkeys(("uses", "using", "rents", "renting"), _USE),
    **dict.fromkeys(("worker", "workers", "building", "square", "round"), ""),
}
_MARKS = {**SIGNS, COINS: f"{COINS}:"}


def plain_forms(state: State, player: Player | None, words: list[str]) -> Iterator[list[str]]:
    words = _without_asides(state, words) or words
    # Only after a square do these say something: which buildings are used, and what is traded.
    first = next((index for index, word in enumerate(words) if is_square(word)), len(words))
    words = [word for word in words[:first] if word not in (_EVERY, _FOR)] + words[first:] or words
    verb, *rest = words
    if player is None and [*map(fold, words)] == ["feed"] and state.next_seat is None:
        yield ["end"]
    elif [*map(fold, words[:2])] == ["goal", "goal"]:  # as in `declares the goal six coins`
        yield rest
    elif fold(verb) == "feed":
        yield list(takewhile(lambda word: fold(word) != "leaving", words))
    elif fold(verb) == "swap" and rest[:1] == ["goal"]:
        yield [verb, *rest[1:]]
    elif words == [NOTHING]:
        raise misread("a player cannot pass: each worker is placed, or builds")
    elif square := next(filter(is_square, words), None):
        yield from _turns(state, words, square)
    else:
        yield rest if verb == _USE else words


def _without_asides(state: State, words: list[str]) -> list[str]:
    """The words without `and`, and without the owner in `Bo's shop` or `pays Bo`: rent needs no word."""
    asides = {index for index, word in enumerate(words) if word in (AND, "+")}
    for index, (before, word) in enumerate(pairwise(words), 1):
        if not state.names.matches(OWNERS.sub("", word)):
            continue
        if fold(before) == "pays":
            asides |= {index - 1, index}
        elif OWNERS.search(word):
            asides.add(index)
    return [word for index, word in enumerate(words) if index not in asides]


def _turns(state: State, words: list[str], square: str) -> Iterator[list[str]]:
    """`f5 shop` may build a Shop there, or place a worker there who uses one."""
    index, kinds = words.index(square), state.rules.building_names
    before, after = words[:index], words[index + 1 :]
    verbs = {fold(word) for word in before} & {"build", "place"}
    named = [word for word in before if fold(word) not in verbs]
    if _says_activate(state, named):
        yield from (["activate", square, *uses] for uses in _uses(state, square, after))
    elif named:
        yield ["build", *named, square, *_coins(after)]
    else:
        if after and meanings(after[0], kinds) and "place" not in verbs and not any(map(is_square, after)):
            yield ["build", after[0], square, *_coins(after[1:])]
        if "build" not in verbs:
            yield from (["place", square, *uses] for uses in _uses(state, square, after))


def _says_activate(state: State, words: list[str]) -> bool:
    """Whether the words before a square are `activate` and perhaps a building. One word may be a building."""
    match words:
        case [verb]:
            return bool(meanings(verb, ACTIVATE)) and not meanings(verb, state.rules.building_names)
        case [verb, _]:
            return bool(meanings(verb, ACTIVATE))
    return False


def _coins(words: list[str]) -> list[str]:
    """`coins 1 stone` is `coins:1stone`."""
    words = [word for word in words if word not in (_USE, _FOR)]
    return words if len(words) < 2 else signed(words, {COINS: _MARKS[COINS]})


def _trade(words: list[str]) -> list[str]:
    """`2 wood for 2 fish` is `gives 2 wood takes 2 fish`."""
    if words.count(_FOR) == 1 and not any(fold(word) in _MARKS for word in words):
        return ["gives", *("takes" if word == _FOR else word for word in words)]
    return [word for word in words if word != _FOR]


def _uses(state: State, origin: str, words: list[str]) -> Iterator[list[str]]:
    """Each way to read the buildings that a worker uses, each as its square and then its goods."""
    first, *rest = [word for word in words if word != _USE] or [""]
    if first == _EVERY:
        yield _all_beside(state, origin, rest)
        return
    groups = _by_building(state, words)
    if groups is None:
        yield words  # the shorthand says what is wrong
        return
    choices = [
        [[square, *signed(_trade(goods), _MARKS)] for square in _squares_of(state, origin, building)]
        for building, *goods in groups
    ]
    for uses in product(*choices):
        yield [word for use in uses for word in use]


def _all_beside(state: State, origin: str, words: list[str]) -> list[str]:
    """The squares of the buildings that can be used from the origin. The words may be like `but barn`."""
    if words and (fold(words[0]) not in ("but", "except") or not words[1:]):
        raise misread("all can only be followed by but, and the buildings to leave out")
    near = [state.board.labels[site.square] for site in usable_neighbours(state, state.board.square(origin))]
    for word in words[1:]:
        left_out = (
            [each.upper() for each in _squares_of(state, origin, word)]
            if is_square(word) or _kinds(state, word)
            else []
        )
        if not set(left_out) & set(near):
            raise misread(f"{quoted(word)} is not a building that can be used from {origin.upper()}")
        near = [square for square in near if square not in left_out]
    return near


def _by_building(state: State, words: list[str]) -> list[list[str]] | None:
    """The words in groups that each start with a building, or None if they start with something else.

    A building may be given by its square, by its name, or by both.
    """
    groups: list[list[str]] = []
    kinds = state.rules.building_names
    for before, word in pairwise(["", *words]):
        current = groups[-1] if groups else []
        # `wheat` begins a Wheat Field, but among goods it is the good.
        is_a_good = (
            fold(before) in _MARKS or before.isdecimal() or (len(current) > 1 and not kinds.matches(word))
        )
        if is_square(word) and len(current) == 1 and not is_square(current[0]):
            groups[-1] = [_confirmed(state, current[0], word)]
        elif is_square(word) or (meanings(word, kinds) and fold(word) not in _MARKS and not is_a_good):
            groups.append([word])
        elif word != _USE:
            if not groups:
                return None
            current.append(word)
    return groups


def _kinds(state: State, word: str) -> list[str]:
    return [kind for _, kind in meanings(word, state.rules.building_names)]


def _confirmed(state: State, name: str, square: str) -> str:
    """The square, provided that a building of that name stands on it."""
    site, kinds = state.sites.get(state.board.square(square)), _kinds(state, name)
    if not site or site.building not in kinds:
        raise misread(f"no {state.rules.title(kinds[0])} stands on {square.upper()}")
    return square


def _squares_of(state: State, origin: str, word: str) -> list[str]:
    """The squares of the buildings of that name: those beside the origin, if any is."""
    if is_square(word):
        return [word]
    kinds, around = _kinds(state, word), state.board.around[state.board.square(origin)]
    squares = [square for square, site in state.sites.items() if site.building in kinds]
    if not squares:
        raise misread(f"no {state.rules.title(kinds[0])} has been built")
    near = [square for square in squares if square in around]
    return [state.board.labels[square] for square in near or squares]
