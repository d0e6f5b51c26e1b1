"""Reading an entry that is written as people talk, and as the program's own sentences are.

This is tried only for an entry that the shorthand cannot read. The words are put into shorthand in each
way that they allow, and the shorthand reads each. If two such readings remain, the entry is refused.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, islice, product

from thorganby_cli.custom.applying import score_items
from thorganby_cli.engine.abbreviations import (
    NOTHING,
    by_any_word,
    meanings,
    read_player,
    signed,
    with_counts,
)
from thorganby_cli.engine.diagnostics import AmbiguousName, Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.referee.position import Position
from thorganby_cli.shorthand.ambiguity import Reading, Trial, ambiguous_entry, starts, tried
from thorganby_cli.shorthand.contract import AND, custom_verb
from thorganby_cli.shorthand.parsing import COUNTS, SHARED_VERBS, keyword_of
from thorganby_cli.shorthand.phrases import FREE_TEXT, Phrase, split

_ARTICLES = ("a", "an", "the")
_SMALL = "all at by everything for from her his in into its of on onto their then to with"
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {
    **dict.fromkeys((*_ARTICLES, *_SMALL.split()), ""),
    **{word: str(number) for number, word in enumerate(_NUMBERS.split())},
    **dict.fromkeys(("pass", "passes", "nothing", "nobody", "none"), NOTHING),
    **dict.fromkeys(("has", "have", "holds"), "="),
    **dict.fromkeys(("and", "&"), AND),
    "leaves": "leave",
}
_SCORE = ("point", "points", "pts", "score")
_PUNCTUATION = "().,;"
_AFFIXED = re.compile(r"([-+]?[0-9]*)(.*?)(/[0-9]+)?", re.DOTALL)
_MOST_WORDS, _MOST_WORDS_IN_A_NAME, _MOST_DOUBTFUL, _MOST_TRIALS = 200, 8, 7, 128


def without_a_colon_after_the_player(position: Position, text: str) -> str:
    """`Ann: house` is `Ann house`. Anywhere else, a colon starts a reason."""
    for start, word in split(text)[:_MOST_WORDS_IN_A_NAME]:
        if word.endswith(":") and word != ":":
            name, rest = text[: start + len(word) - 1], text[start + len(word) :]
            is_a_player = meanings(name, position.state.names) and not keyword_of(position.game, name)
            return name + rest if is_a_player else text
    return text


def plain_reading(position: Position, phrase: Phrase) -> Reading | None:
    """The one reading of the words. None if they have none that the shorthand has not tried already."""
    if not 0 < len(phrase.words) <= _MOST_WORDS or fold(phrase.words[0]) in FREE_TEXT:
        return None
    usual = starts(position, phrase.words)[0]
    trials = _trials(position, phrase, usual)
    if usual.player and not any(each.lines for each in trials) and _starts_a_sentence(position, usual.player):
        trials += _trials(position, phrase, Reading(None, tuple(phrase.words)))
    read = [each for n, each in enumerate(trials) if each.lines and each.lines not in _lines(trials[:n])]
    # That a count would agree with the referee is no reason to read it so.
    are_moves = all(type(line) in position.game.move_types for lines in _lines(read) for line in lines)
    legal = [each for each in read if are_moves and not each.refused]
    timely = [each for each in read if each.refused != "wrong-phase"]
    found = legal or timely or read[:1]
    if len(found) == 1:
        return None if found[0].reading.words == usual.words else found[0].reading
    if not trials or trials[0].reading.words == usual.words:
        return None
    raise (None if found else trials[0].refusal) or ambiguous_entry(position, phrase, found)


def _lines(trials: list[Trial]) -> list[list[Line]]:
    return [each.lines for each in trials]


def _starts_a_sentence(position: Position, word: str) -> bool:
    """Whether a word that begins a player's name is also a whole word of the game."""
    is_a_word = fold(word) in _SYNONYMS or any(names.matches(word) for names in _vocabulary(position))
    return (
        len(word) > 1
        and not position.state.names.matches(word)
        and (is_a_word or bool(keyword_of(position.game, word)))
    )


def _vocabulary(position: Position) -> list[Names]:
    state = position.state
    return [
        *position.game.shorthand().vocabulary(state),
        position.game.goods(state.rules),
        score_items(state),
    ]


def _trials(position: Position, phrase: Phrase, start: Reading) -> list[Trial]:
    """Try each wording. Where a word could mean several things, try each of those too."""
    due, trials, seen = list(islice(_wordings(position, start), _MOST_TRIALS + 1)), [], set()
    if len(due) > _MOST_TRIALS:
        return []
    while due:
        words = due.pop(0)
        if isinstance(words, Refusal):
            trials.append(Trial(Reading(start.player, ()), [], words))
        elif words and tuple(words) not in seen:
            seen.add(tuple(words))
            trials.append(trial := tried(position, phrase, Reading(start.player, tuple(words))))
            if not trial.lines and isinstance(trial.refusal, AmbiguousName):
                due += _with_each_meaning(position, words, trial.refusal)
        if len(trials) > _MOST_TRIALS:
            return []
    return trials


def _with_each_meaning(position: Position, words: list[str], refusal: AmbiguousName) -> Iterator[list[str]]:
    """The words with each meaning of the first ambiguous one. A player or a good is never chosen so."""
    for index, word in enumerate(words):
        before, name, after = _parts(word)
        if name == refusal.name:
            for meaning in refusal.data["matches"]:
                if meaning not in (*position.state.names, *position.game.goods(position.state.rules)):
                    yield [*words[:index], before + meaning + after, *words[index + 1 :]]
            return


def _parts(word: str) -> tuple[str, str, str]:
    """`+2`, `logs` and nothing, from `+2logs`; or nothing, `farm` and `/1`."""
    found = _AFFIXED.fullmatch(word)
    assert found
    return found[1], found[2], found[3] or ""


def _wordings(position: Position, start: Reading) -> Iterator[list[str] | Refusal]:
    """The words in shorthand, in each way that they allow; or why one of those ways makes no sense."""
    state, shorthand, vocabulary = position.state, position.game.shorthand(), _vocabulary(position)
    synonyms = _SYNONYMS | dict(shorthand.synonyms)
    words = _whole_names(list(start.words), [*vocabulary, state.names])
    goods = position.game.goods(state.rules)
    for index, word in enumerate(words[1:]):
        if fold(words[index]) in ("a", "an") and (goods.matches(word) or goods.matches(f"{word}s")):
            words[index] = "1"
    for wording in _senses(words, synonyms, vocabulary, state.names) if words else ():
        try:
            if wording[1:] and fold(wording[0]) in ("use", "uses") and custom_verb(state, wording[1]):
                del wording[0]
            if not wording:
                continue
            if fold(wording[0]) in SHARED_VERBS or custom_verb(state, wording[0]):
                forms: Iterable[list[str]] = [_shared_form(position, wording)]
            else:
                player = state.player(read_player(start.player, state.names)) if start.player else None
                forms = shorthand.plain_forms(state, player, wording)
            for form in forms:
                yield from ([word for word in each if word != AND] for each in with_counts(form))
        except Refusal as refusal:
            yield refusal


def _whole_names(words: list[str], vocabulary: list[Names]) -> list[str]:
    """The words without punctuation, and with each name of several words joined into one."""

    def is_a_name(text: str) -> bool:
        name = text.rpartition(":")[0] or _parts(text)[1]
        return any(names.matches(each) for names in vocabulary for each in (text, name, f"{name}s"))

    joined = []
    while words:
        length, word = 1, words[0] if '"' in words[0] else plain(words[0]).strip(_PUNCTUATION)
        for count in range(1, min(len(words), _MOST_WORDS_IN_A_NAME) + 1):
            text = "-".join(words[:count])
            if name := next(filter(is_a_name, (text, text.strip(_PUNCTUATION))), None):
                length, word = count, name
            if ":" in text:
                break
        joined += [word] if word else []
        words = words[length:]
    return joined


def _senses(
    words: list[str], synonyms: dict[str, str], vocabulary: list[Names], players: Names
) -> Iterator[list[str]]:
    """The words with each synonym replaced. One that also begins a name is tried as that name too."""
    folded = [*map(fold, words)]
    before_an_article = [each in _ARTICLES for each in (*folded, "")[1:]]
    may_stay = [
        word in synonyms and word != "the" and not is_before and bool(meanings(word, *vocabulary, players))
        for word, is_before in zip(folded, before_an_article, strict=True)
    ]
    doubtful = list(dict.fromkeys(compress(folded, may_stay)))
    for choice in product((False, True), repeat=len(doubtful[:_MOST_DOUBTFUL])):
        kept = set(compress(doubtful, choice))
        senses = (
            [word]
            if stays and name in kept
            else [synonyms[name]]
            if name in synonyms
            else _names_for(word, vocabulary)
            for word, name, stays in zip(words, folded, may_stay, strict=True)
        )
        yield from ([word for word in each if word] for each in islice(product(*senses), _MOST_TRIALS + 1))


def _names_for(word: str, vocabulary: list[Names]) -> list[str]:
    before, name, after = _parts(word)
    return [before + each + after for each in by_any_word(name, *vocabulary)] or [word]


def _shared_form(position: Position, words: list[str]) -> list[str]:
    """A count, an adjustment or a custom rule."""
    verb, *rest = words
    if fold(verb) not in COUNTS:
        return [verb, *signed(position.game.shorthand().plain_place(rest))]
    if rest[:1] == ["only"] or rest == [NOTHING]:
        verb, rest = "only", rest[1:]
    rest = position.game.shorthand().plain_place(rest)
    if POINTS in position.game.goods(position.state.rules):  # the game has a track
        return [verb, *(POINTS if fold(word) in _SCORE[:-1] else word for word in rest)]
    return [verb, *(rest[:-1] if rest and fold(rest[-1]) in _SCORE else rest)]
