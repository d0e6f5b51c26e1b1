"""The words of shorthand: any unique prefix is a name, and `3lo` is 3 logs."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import SHORTHAND, Refusal, UnknownName
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.names import Names, ambiguous, fold, nearest, plain, suggest
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.words import listed, quoted, singulars

_AMOUNT = re.compile(r"([+-]?)([0-9]*)[*:]?(.*)", re.DOTALL)
_AS_COMMAS = dict.fromkeys(map(ord, ";\u060c\u061b\u3001\ufe50\ufe51\uff0c\uff1b\uff64"), ",")
_BARE = re.compile(r'[^\s"\[\]{}#!:][^\s"\[\]{}]*(?<![:,])')
_NUMBER = re.compile(r"[-+]?[0-9]{1,7}")
_COUNTED = re.compile(r"(?![A-Za-z]{1,2}[0-9]+$)[0-9]*[^\W\d][^:/]*")
"""A word that is not a number, a place or a label."""
_SHORTEST_MENDED = 4
_SHORTEST_INNER = 3
MOST_WORDS_IN_A_NAME = 8
SIGNS = {
    **dict.fromkeys(("pays", "paying", "gives", "giving", "loses"), "-"),
    **dict.fromkeys(("gains", "gaining", "takes", "taking", "gets", "getting"), "+"),
}
NOTHING = "-"
"""The word for an empty plan, meal or list, or for a secret."""
KEYWORDS = {
    "end": ".",
    "end-round": ".",
    "expect": "=",
    "note": "note",
    "stop": "stop",
    "exclude": "exclude",
    "rules": "rules",
    "position": "position",
    "round": "round",
    "final": "final",
}
"""The words that start an entry for the whole table in every game, each with its canonical spelling."""
PLAYER_VERBS = {"expect": ("=", "==", "expect", "only"), "adjust": ("adj", "adjust"), "leave": ("leave",)}
"""By type of line, the verbs that may follow a player's name in every game."""
UNSEEN = ("unseen", "?")
"""The words for a move that nobody saw."""


def misread(message: str, *help: str, **data: Any) -> Refusal:
    return Refusal("bad-line", message, help=help, source=SHORTHAND, **data)


def meanings(word: str, *vocabularies: Names) -> list[tuple[Names, str]]:
    """What the word can stand for: the names that it spells out, or else those that it begins."""
    if exact := [(names, id_) for names in vocabularies for id_ in names.matches(word)]:
        return exact
    start = fold(word)
    return [
        (names, id_)
        for names in vocabularies
        for id_ in dict.fromkeys(
            id_
            for spelling, ids in names.spellings.items()
            if start and spelling.startswith(start)
            for id_ in ids
        )
    ]


def is_name_or_singular(word: str, *vocabularies: Names) -> bool:
    """Whether the word spells out a name, or its singular: `logs` or `log`."""
    return any(names.matches(word) or names.matches(f"{word}s") for names in vocabularies)


def by_any_word(word: str, *vocabularies: Names) -> list[str]:
    """What a word that begins no name may still mean: `farms` is a farm, and `shed` a logging shed."""
    if meanings(word, *vocabularies) or len(word) < _SHORTEST_INNER:
        return []
    spellings = singulars(fold(word))
    if whole := [id_ for each in spellings for names in vocabularies for id_ in names.matches(each)]:
        return list(dict.fromkeys(whole))
    found = (
        id_
        for names in vocabularies
        for spelling, ids in names.spellings.items()
        if f"-{fold(word)}" in spelling or any(spelling.endswith(f"-{each}") for each in spellings)
        for id_ in ids
    )
    return list(dict.fromkeys(found))


def with_counts(words: list[str], counted: Sequence[Names] = ()) -> list[list[str]]:
    """The words with each number joined to the name after it; or to the one before it, if that is `counted`.

    Where both are possible, as in `logs 2 grain`, both are given.
    """
    number_first = _joined_counts(words)
    name_first = _joined_counts(words[::-1])[::-1]
    names = (word.lstrip("+-0123456789:") for word in name_first if word not in words)
    if (
        name_first == number_first
        or _has_a_lone_number(name_first)
        or not all(meanings(name, *counted) for name in names)
    ):
        return [number_first]
    return [name_first] if _has_a_lone_number(number_first) else [number_first, name_first]


def _has_a_lone_number(words: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, words))


def _joined_counts(words: list[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        if joined and _NUMBER.fullmatch(joined[-1]) and _COUNTED.fullmatch(word):
            word = f"{joined.pop()}{':' if word[0].isdigit() else ''}{word}"
        joined.append(word)
    return joined


def signed(words: list[str], marks: Mapping[str, str] = SIGNS) -> list[str]:
    """`paying 2 logs and ore` is `-2logs -ore`: each amount gets the mark of the verb before it."""
    marked, mark = [], ""
    for word in _joined_counts(words):
        if fold(word) in marks:
            mark = marks[fold(word)]
        else:
            marked.append(mark + word if word[0].isalnum() else word)
    return marked


def is_abbreviation(word: str, *vocabularies: Names) -> bool:
    """Whether the word begins a name without spelling one out."""
    return not any(names.matches(word) for names in vocabularies) and bool(meanings(word, *vocabularies))


def labelled(word: str, label: str, mark: str) -> str | None:
    """The value of `label:VALUE`, or of its short form with a mark, such as `@VALUE`."""
    if word.startswith(mark):
        return word[len(mark) :]
    before, colon, value = word.partition(":")
    return value if colon and value and fold(before) == label else None


def split_list(text: str) -> list[str]:
    """The parts between commas or semicolons, in any script."""
    return [part.strip() for part in text.translate(_AS_COMMAS).split(",") if part.strip()]


def join_names(words: list[str], names: Names) -> list[str]:
    """The words, with each two that spell out one name joined."""
    joined: list[str] = []
    for word in words:
        if joined and names.matches(f"{joined[-1]} {word}"):
            word = f"{joined.pop()} {word}"
        joined.append(word)
    return joined


def choose(word: str, *vocabularies: Names) -> tuple[Names, str]:
    found = meanings(word, *vocabularies)
    if len(found) > 1:
        refusal = ambiguous(word, [id_ for _, id_ in found])
        refusal.remedies, refusal.source = ["type more of the word"], SHORTHAND
        raise refusal
    if not found:
        message = f"{quoted(word)} is not a known {listed((names.kind for names in vocabularies), 'or')}"
        ids = [id_ for names in vocabularies for id_ in names]
        # Compare a misspelt abbreviation with the names cut to the same length.
        starts = {id_[: len(word)]: id_ for id_ in reversed(ids) if len(word) >= _SHORTEST_MENDED}
        near = nearest(word, ids) or starts.get(nearest(word, starts, 0.75) or "")
        help = suggest(near or word, ids)
        raise UnknownName(message, help=help, source=SHORTHAND, name=word)
    return found[0]


def pick(word: str, names: Names) -> str:
    return choose(word, names)[1]


def seat_named(word: str, names: Names) -> str | None:
    """The player of `seat:2`."""
    seat = labelled(word, "seat", "@") or ""
    return (
        list(names)[int(seat) - 1] if re.fullmatch("[1-9][0-9]?", seat) and int(seat) <= len(names) else None
    )


def seat_word(name: str, names: Names) -> str:
    """A word for the player that cannot be read as anything else."""
    return f"seat:{list(names).index(name) + 1}"


def read_player(word: str, names: Names) -> str:
    """The player whom the word names, by a unique prefix or by seat."""
    return seat_named(word, names) or pick(read_text(word), names)


def shortest(id_: str, *vocabularies: Names) -> str:
    """The shortest word that means only `id_`."""
    whole = fold(id_)
    for length in range(1, len(whole)):
        if [found for _, found in meanings(whole[:length], *vocabularies)] == [id_]:
            return whole[:length]
    return whole


def example_amount(count: int, names: Names) -> str:
    """An amount of the first of these goods, to show how one is typed."""
    return f"{count}{fold(next(iter(names), 'good'))[:2]}"


def read_amounts(words: Iterable[str], names: Names) -> Goods:
    """Read amounts of goods: `3lo gr` is 3 logs and 1 grain."""
    goods: Goods = {}
    for word in words:
        match = _AMOUNT.fullmatch(plain(word))
        if not match or not match[3]:
            raise misread(
                f"{quoted(word)} is not an amount",
                f"write the number and the good as one word, like {example_amount(3, names)}",
            )
        good = pick(match[3], names)
        if good in goods:
            raise misread(f"{good} is given twice", "add the two together")
        goods[good] = whole_number(match[1] + (match[2] or "1")) or 0
    return goods


def write_amounts(goods: Goods, names: Names, sign: str = "", ones: bool = False) -> list[str]:
    """The amounts as words. The 1 of `1lo` is left out, unless `ones` is set."""
    words = []
    for good, count in goods.items():
        word = shortest(good, names)
        number = f"{count}:" if word[0].isdigit() else str(count) if ones or count != 1 else ""
        words.append(f"{sign if count >= 0 else ''}{number}{word}")
    return words


def spelled_amounts(goods: Goods) -> list[str]:
    """The amounts with their goods spelt in full, as in `2fish 1wheat`."""
    return [
        f"{count}{':' if good[0].isdigit() else ''}{fold(good)}" for good, count in goods.items() if count
    ]


def read_text(word: str) -> str:
    """Free text, as it stands or in double quotes."""
    try:
        text = json.loads(word) if word.startswith('"') else word
        return str(text.encode().decode())
    except ValueError:
        return word


def write_text(text: str) -> str:
    """The text as one word."""
    return text if _BARE.fullmatch(text) and text.isprintable() else in_quotes(text)


def in_quotes(text: str) -> str:
    """The text as a JSON string, with escapes if printing would otherwise change a character."""
    return json.dumps(text, ensure_ascii=not text.isprintable())


def read_count(words: list[str]) -> int:
    if len(words) != 1 or (count := whole_number(words[0])) is None or count < 0:
        raise misread("give one whole number")
    return count


def player_word(name: str, names: Names) -> str:
    return fold(name) if fold(name).replace("-", "").isalnum() else seat_word(name, names)


def name_word(id_: str, *among: Names, meaning: str = "") -> Word:
    return Word(fold(id_), meaning, name=id_, among=among)


def amount_words(
    goods: Goods, names: Names, sign: str = "", ones: bool = False, meaning: str = ""
) -> list[Word]:
    goods = nonzero(goods)
    spellings = zip(spelled_amounts(goods), write_amounts(goods, names, sign, ones), strict=True)
    return [Word(sign + full, meaning, short) for full, short in spellings]


def shortest_words(words: Iterable[Word]) -> list[str]:
    """The shortest spelling of each word that is needed."""

    def spelling(word: Word) -> str:
        if word.short is not None:
            return word.short
        return shortest(word.name, *word.among) if word.among else word.text

    return [part for text in map(spelling, words) if text for part in text.split(" ")]


def spells(typed: str, word: Word) -> bool:
    """Whether the typed word may be this one. A place or a number must be typed whole."""
    if typed in (word.text, word.short) or (word.text.startswith(typed) and not word.text[-1].isdigit()):
        return True
    return any(id_ == word.name for _, id_ in meanings(typed, *word.among))


def following(words: list[Word], typed: list[str]) -> list[Word] | None:
    """The word that follows the typed ones, in a list that is empty if none does.

    Returns None if even the first word differs from what was typed.
    """
    if typed and words and words[0].short == "" and not spells(typed[0], words[0]):
        return following(words[1:], typed) or []
    matched = [spells(text, word) for text, word in zip(typed, words, strict=False)]
    if matched and not matched[0]:
        return None
    return words[len(typed) : len(typed) + 1] if all(matched) else []
