"""Putting a Little Town move that is written in plain words into shorthand."""

from collections.abc import Iterator
from itertools import product

from thorganby_cli.engine.abbreviations import NOTHING, SIGNS, meanings, misread, signed
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town.parts import ACTIVATE, COINS, is_square
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.shorthand.contract import AND

_USE = "use"
SYNONYMS = {
    **dict.fromkeys(("places", "put", "puts", "goes", "sends", "gathers"), "place"),
    **dict.fromkeys(("builds", "constructs"), "build"),
    **dict.fromkeys(("uses", "using"), _USE),
    **dict.fromkeys(("worker", "workers", "building", "square", "round"), ""),
}
_MARKS = {**SIGNS, COINS: f"{COINS}:"}


def plain_forms(state: State, player: Player | None, words: list[str]) -> Iterator[list[str]]:
    verb, *rest = words = [word for word in words if word != AND] or words
    if fold(verb) == "feed":
        ends = [index for index, word in enumerate(words) if fold(word) == "leaving"]
        yield words[: min(ends, default=None)]
    elif fold(verb) == "swap" and rest[:1] == ["goal"]:
        yield [verb, *rest[1:]]
    elif words == [NOTHING]:
        raise misread("a player cannot pass: each worker is placed, or builds")
    elif squares := [word for word in words if is_square(word)]:
        yield from _turns(state, words, squares[0])
    else:
        yield rest if verb == _USE else words


def _turns(state: State, words: list[str], square: str) -> Iterator[list[str]]:
    """`f5 shop` may build a Shop there, or place a worker there who uses one."""
    index, kinds = words.index(square), state.rules.building_names
    before, after = words[:index], words[index + 1 :]
    verbs = {fold(word) for word in before} & {"build", "place"}
    named = [word for word in before if fold(word) not in verbs]
    if len(named) in (1, 2) and meanings(named[0], ACTIVATE) and (named[1:] or not meanings(named[0], kinds)):
        yield from (["activate", square, *uses] for uses in _uses(state, square, after))
    elif named:
        yield ["build", *named, square, *_coins(after)]
    else:
        if after and meanings(after[0], kinds) and "place" not in verbs and not any(map(is_square, after)):
            yield ["build", after[0], square, *_coins(after[1:])]
        if "build" not in verbs:
            yield from (["place", square, *uses] for uses in _uses(state, square, after))


def _coins(words: list[str]) -> list[str]:
    return words if len(words) < 2 else signed(words, {COINS: _MARKS[COINS]})


def _uses(state: State, origin: str, words: list[str]) -> Iterator[list[str]]:
    """A building may be given by its square, by its name, or by both."""
    groups: list[list[str]] = []
    kinds = state.rules.building_names
    for before, word in zip(["", *words], words, strict=False):
        is_a_good = (
            fold(before) in _MARKS
            or before.isdecimal()
            or bool(groups and groups[-1][1:] and not kinds.matches(word))
        )
        if is_square(word) and groups and len(groups[-1]) == 1 and not is_square(groups[-1][0]):
            groups[-1] = [_confirmed(state, groups[-1][0], word)]
        elif is_square(word) or (meanings(word, kinds) and fold(word) not in _MARKS and not is_a_good):
            groups.append([word])
        elif word != _USE:
            if not groups:
                raise misread(f"{quoted(word)} is not a square or a building")
            groups[-1].append(word)
    choices = [
        [[square, *signed(rest, _MARKS)] for square in _squares_of(state, origin, first)]
        for first, *rest in groups
    ]
    return ([word for use in each for word in use] for each in product(*choices))


def _confirmed(state: State, name: str, square: str) -> str:
    site, kinds = state.sites.get(state.board.square(square)), meanings(name, state.rules.building_names)
    if not site or site.building not in (kind for _, kind in kinds):
        raise misread(f"no {state.rules.title(kinds[0][1])} stands on {square.upper()}")
    return square


def _squares_of(state: State, origin: str, word: str) -> list[str]:
    """The squares of the buildings of that name: those beside the origin, if any is."""
    if is_square(word):
        return [word]
    kinds, around = (
        [kind for _, kind in meanings(word, state.rules.building_names)],
        state.board.around[state.board.square(origin)],
    )
    squares = [square for square, site in state.sites.items() if site.building in kinds]
    if not squares:
        raise misread(f"no {state.rules.title(kinds[0])} has been built")
    return [state.board.labels[square] for square in [each for each in squares if each in around] or squares]
