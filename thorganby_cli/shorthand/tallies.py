"""Tallies in shorthand, such as `round 6 a 3 logs, 2 houses, 5 buildings`."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, dropwhile, groupby

from thorganby_cli.engine.abbreviations import (
    NOTHING,
    by_any_word,
    choose,
    meanings,
    misread,
    pick,
    player_word,
    read_player,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Tally
from thorganby_cli.engine.names import Names, ambiguous, fold, plain
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.tallies import tally_entry
from thorganby_cli.engine.words import quoted, singulars
from thorganby_cli.referee.tallies import item_names, piece_names, tally_in_words
from thorganby_cli.shorthand.contract import Fields

ROUND, FINAL, _DIVIDER, _TOTAL = "round", "final", "/", "total"
_POINTS = ("points", "point", "pts", "pt")
_NONE = "no"
_FOR = ("for", "from")
_SMALL_WORDS = ("and", "a", "an", "the", "has", "with", "including")
_COUNT_AND_NAME = re.compile(r"([+-]?[0-9]+)[*:]?(.*)", re.DOTALL)
_MOST_WORDS_IN_A_NAME = 4

Token = int | str


def read_tallies(state: AnyState, keyword: str, words: list[str]) -> dict[str, Fields]:
    """The tallies of an entry, by player. `words` follow `round` or `final`."""
    when: Fields = {FINAL: keyword == FINAL}
    if words and words[0].isdecimal() and (keyword == ROUND or not state.names.matches(words[0])):
        when[ROUND], *words = words
    parts = [list(part) for is_divider, part in groupby(words, _DIVIDER.__eq__) if not is_divider]
    if not parts or (keyword == ROUND and ROUND not in when):
        asked = FINAL if keyword == FINAL else when.get(ROUND, state.round + 1)
        example = tally_entry(state, FINAL if keyword == FINAL else f"{ROUND} {asked}")
        help = f"like  {example};  at the prompt, .sync {asked} asks for each player's"
        raise misread("a tally gives its round or final, then a player and what they have", help)
    tallies: dict[str, Fields] = {}
    for part in parts:
        name, rest = _split_player(state, part)
        if name in tallies:
            raise misread(f"{name}'s tally is given twice")
        tallies[name] = when | read_tally(state, rest)
    return tallies


def is_tally(state: AnyState, words: list[str]) -> bool:
    """Whether a player's entry, which is no move, was meant as a tally.

    Goods alone may be a move that lacks its verb, so they count only where tallies are being kept.
    """
    try:
        _, rest = _split_player(state, words)
        tokens = list(_tokens(state, rest))
    except Refusal:
        return False
    if not tokens or fold(rest[0]) == "has" or not any(isinstance(token, int) for token in tokens):
        return False
    first, pieces, items = tokens[0], piece_names(state), item_names(state)
    if isinstance(first, str) and not (pieces.matches(first) or items.matches(first)):
        return bool(state.tallies and meanings(first, state.game.goods(state.rules)))
    has_goods = any(state.game.goods(state.rules).matches(str(token)) for token in tokens)
    marks = {*_POINTS, POINTS, *state.game.tallies().COUNTED.spellings, *(pieces if has_goods else ())}
    return bool(state.tallies) or not marks.isdisjoint(tokens)


def _split_player(state: AnyState, words: list[str]) -> tuple[str, list[str]]:
    """The player whom the words start with, whose name may be several words, and the rest."""
    whole = (n for n in range(len(words), 1, -1) if state.names.matches(" ".join(words[:n])))
    length = next(whole, 1)
    return read_player(" ".join(words[:length]), state.names), words[length:]


def read_tally(state: AnyState, words: list[str]) -> Fields:
    """One player's goods, pieces and points. A number is a count, unless the word `points` follows it."""
    if not words:
        raise misread("say what the player has", f"like  {state.game.tallies().example(state)}")
    fields: Fields = {"holds": {}, "pieces": {}, "points": {}}
    tokens = [] if words in ([NOTHING], ["nothing"]) else list(_tokens(state, words))
    while tokens:
        match tokens:
            case [str(word), int(total), *rest] if word == _TOTAL and _TOTAL not in fields:
                fields[_TOTAL], tokens = total, list(dropwhile(_POINTS.__contains__, rest))
                continue
            case [int(count), str(unit), str(joint), str(name), *rest] if unit in _POINTS and joint in _FOR:
                field, id_ = "points", pick(name, item_names(state))
            case [str(name), int(count), str(unit), *rest] if unit in _POINTS and _is_item(state, name):
                field, id_ = "points", pick(name, item_names(state))
            case [int(count), str(name), *rest] if name not in _POINTS:
                field, id_ = _counted(state, name)
            case [str(name), *rest]:
                field, id_, count = "pieces", _kind(state, name), 1
                count += fields[field].pop(id_, 0)
            case _:
                raise _counts_nothing(state, tokens[0])
        if id_ in fields[field]:
            raise misread(f"{id_} is given twice", "give one figure for all")
        fields[field][id_], tokens = count, rest
    return fields


def _tokens(state: AnyState, words: list[str]) -> Iterator[Token]:
    """The numbers and the names. A name of several words is one token, and may be in the plural."""
    known = [state.game.goods(state.rules), piece_names(state), item_names(state)]
    tokens = list(_numbers_and_words(words, known))
    while tokens:
        name, length = _leading_name(tokens, known)
        token, tokens = name or tokens[0], tokens[length:]
        if name or isinstance(token, int) or token in (*_POINTS, *_FOR, _TOTAL):
            yield token
        elif token == _NONE:
            yield 0
        elif token not in _SMALL_WORDS:
            id_, *others = by_any_word(token, *known) or [token]
            if others:
                raise ambiguous(token, [id_, *others])
            yield id_


def _numbers_and_words(words: list[str], known: list[Names]) -> Iterator[Token]:
    """`3logs,2ore` is 3, `logs`, 2 and `ore`. A known name that starts with a digit stays whole."""
    for part in chain.from_iterable(map(_parts, words)):
        word = part if part.startswith("-") else fold(part)
        found = _COUNT_AND_NAME.fullmatch(word)
        if not found or any(names.matches(word) for names in known):
            yield word
            continue
        yield whole_number(found[1]) or 0
        if found[2]:
            yield found[2]


def _leading_name(tokens: list[Token], known: list[Names]) -> tuple[str, int]:
    """The longest name that the tokens start with, and how many it takes; or else "" and 1."""
    for length in range(min(len(tokens), _MOST_WORDS_IN_A_NAME), 0, -1):
        for name in singulars("-".join(map(str, tokens[:length]))):
            if any(names.matches(name) for names in known):
                return name, length
    return "", 1


def _parts(word: str) -> list[str]:
    return [part for part in re.split("[,;=]", plain(word).removesuffix(":")) if part]


def _is_item(state: AnyState, word: str) -> bool:
    """Whether the word names a score item and no kind of piece, so that points after it must be its own."""
    kinds = state.game.tallies().kinds(state)
    return bool(meanings(word, item_names(state))) and not meanings(word, *kinds)


def _counted(state: AnyState, word: str) -> tuple[str, str]:
    """The field and the id of what follows a count. A prefix is first tried as a good, as in `3lo`."""
    goods, tallies = state.game.goods(state.rules), state.game.tallies()
    usual, kinds = [goods, tallies.COUNTED], tallies.kinds(state)
    if not meanings(word, *usual, *kinds) and (items := meanings(word, item_names(state))):
        raise misread(f"{items[0][1]} cannot be counted", f"write  N points for {items[0][1]}")
    is_usual = meanings(word, *usual) and not any(names.matches(word) for names in kinds)
    names, id_ = choose(word, *usual, *([] if is_usual else kinds))
    return "holds" if names is goods else "pieces", id_


def _kind(state: AnyState, word: str) -> str:
    """The piece that a word with no number names. Goods need one, or `logs 3 grain 2` would be misread."""
    goods, tallies = state.game.goods(state.rules), state.game.tallies()
    kinds, items = tallies.kinds(state), item_names(state)
    spelt = [
        found for found in meanings(word, *kinds, goods, tallies.COUNTED, items) if found[0].matches(word)
    ]
    for _, id_ in spelt or meanings(word, *kinds) or meanings(word, goods, tallies.COUNTED, items):
        if any(id_ in names for names in kinds):
            break
        forms = {f"N {id_}": id_ in goods or id_ in tallies.COUNTED, f"N points for {id_}": id_ in items}
        help = ",  or  ".join(form for form, applies in forms.items() if applies)
        raise misread(f"{quoted(word)} needs its number first", f"write  {help}")
    return choose(word, *kinds, goods)[1]


def _counts_nothing(state: AnyState, number: Token) -> Refusal:
    item = next(iter(item_names(state)))
    return misread(
        f"the tally does not say what the {number} is of",
        f"put each number before what it counts; for points, write  {number} points for {item}",
    )


def write_tallies(names: Names, tallies: Mapping[str, Tally]) -> list[str]:
    """The words of canonical tallies, which are taken to be of one round."""
    words: list[str] = []
    for name, tally in tallies.items():
        start = [_DIVIDER] if words else [FINAL if tally.final else ROUND, str(tally.round)]
        total = [] if tally.total is None else [_TOTAL, str(tally.total)]
        words += [*start, player_word(name, names), *tally_in_words(tally).split(), *total]
    return words
