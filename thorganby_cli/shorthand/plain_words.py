"""Reading an entry that is written as people talk, and as the program's own sentences are.

This is tried only for an entry that the shorthand cannot read. The words are put into shorthand in each
way that they allow, and the shorthand reads each. If two such readings remain, the entry is refused.

    Ann discards a log and two grain      as typed
    discards 1 log and two grain          without the player, and with `a` as a count
    discards 1 logs & 2 grain             a *sense*: synonyms are replaced, and small words dropped
    discards 1logs 2grain                 a *wording*: the game orders the parts, and counts join goods
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, product

from thorganby_cli.custom.scoring import score_items
from thorganby_cli.engine.abbreviations import (
    MOST_WORDS_IN_A_NAME,
    NOTHING,
    by_any_word,
    is_name_or_singular,
    meanings,
    misread,
    read_player,
    signed,
    with_counts,
)
from thorganby_cli.engine.diagnostics import AmbiguousName, Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.referee.position import Position
from thorganby_cli.shorthand.ambiguity import Reading, Trial, ambiguous_entry, starts, tried
from thorganby_cli.shorthand.contract import AND, OWNERS, custom_verb
from thorganby_cli.shorthand.parsing import COUNTS, SHARED_VERBS, keyword_of
from thorganby_cli.shorthand.phrases import FREE_TEXT, Phrase, split

_ARTICLES = ("a", "an", "the")
_SMALL = (
    "again all at by does everyone everything for from her his in into its of on onto their then to up with"
)
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {
    **dict.fromkeys((*_ARTICLES, *_SMALL.split()), ""),
    **{word: str(number) for number, word in enumerate(_NUMBERS.split())},
    **dict.fromkeys(("pass", "passes", "nothing", "nobody", "none"), NOTHING),
    **dict.fromkeys(("has", "have", "holds"), "="),
    **dict.fromkeys(("and", "&"), AND),
    **dict.fromkeys(("done", "next"), "end"),
    "leaves": "leave",
}
_POINT_WORDS = ("point", "points", "pts")
_PUNCTUATION = "().,;"
_AFFIXED = re.compile(r"([-+]?[0-9]*)(.*?)(/[0-9]+)?", re.DOTALL)
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |, ?")
_SEVERAL = re.compile(rf"(\w+(?:(?:{_BETWEEN_NAMES.pattern})\w+)+):? (?:both |all |each )?(.+)")
_MOST_WORDS = 200
_MOST_DOUBTFUL = 7
"""Each word that may be either a synonym or a name doubles the number of senses."""
_MOST_TRIALS = 128


def without_a_colon_after_the_player(position: Position, text: str) -> str:
    """`Ann: house` is `Ann house`. Anywhere else, a colon starts a reason."""
    for start, word in split(text)[:MOST_WORDS_IN_A_NAME]:
        if word.endswith(":") and word != ":":
            name, rest = text[: start + len(word) - 1], text[start + len(word) :]
            is_a_player = meanings(name, position.state.names) and not keyword_of(position.game, name)
            return name + rest if is_a_player else text
    return text


def for_each_player(position: Position, text: str) -> list[str]:
    """`Ann, Bo and Cy build houses` as an entry for each. A number might be shared, so it gives none."""
    found = _SEVERAL.fullmatch(text.strip())
    names = _BETWEEN_NAMES.split(found[1]) if found else []
    if not found or not all(map(position.state.names.matches, names)):
        return []
    is_counted = any(_SYNONYMS.get(fold(word), word).isdecimal() or "/" in word for word in found[2].split())
    return [] if is_counted else [f"{name} {found[2]}" for name in names]


def plain_reading(position: Position, phrase: Phrase) -> Reading | None:
    """The one reading of the words. None if they have none that the shorthand has not tried already."""
    if not 0 < len(phrase.words) <= _MOST_WORDS or fold(phrase.words[0]) in FREE_TEXT:
        return None
    start = starts(position, _without_possessive(position, phrase.words))[0]
    already_tried = start.words if start == starts(position, phrase.words)[0] else ()
    trials = _trials(position, phrase, start)
    if start.player and not any(each.lines for each in trials) and _starts_a_sentence(position, start.player):
        trials += _trials(position, phrase, Reading(None, tuple(phrase.words)))
    best = _likeliest(position, trials)
    if len(best) == 1:
        return None if best[0].reading.words == already_tried else best[0].reading
    if not trials or trials[0].reading.words == already_tried:
        return None
    if not best and trials[0].refusal:
        raise trials[0].refusal
    raise ambiguous_entry(position, phrase, best)


def _without_possessive(position: Position, words: list[str]) -> list[str]:
    """`Ann's cart` is `Ann cart`, unless a player is really called `Ann's`."""
    first, *rest = words
    if position.state.names.matches(first):
        return words
    return [OWNERS.sub("", first) or first, *rest]


def _likeliest(position: Position, trials: list[Trial]) -> list[Trial]:
    """Of the trials that give different lines: the legal moves, or else those in phase, or else the first."""
    read: list[Trial] = []
    for trial in trials:
        if trial.lines and all(trial.lines != earlier.lines for earlier in read):
            read.append(trial)
    # That a count would agree with the referee is no reason to read it so.
    are_moves = all(type(line) in position.game.move_types for trial in read for line in trial.lines)
    legal = [trial for trial in read if are_moves and not trial.refused]
    in_phase = [trial for trial in read if trial.refused != "wrong-phase"]
    return legal or in_phase or read[:1]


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
    """Try each wording, and each meaning of an ambiguous word. If there are too many, none counts."""
    due = list(islice(_wordings(position, start), _MOST_TRIALS + 1))
    if len(due) > _MOST_TRIALS:
        return []
    trials: list[Trial] = []
    seen: set[tuple[str, ...]] = set()
    while due:
        words = due.pop(0)
        if isinstance(words, Refusal):
            trials.append(Trial(Reading(start.player, ()), [], words))
        elif words and tuple(words) not in seen:
            seen.add(tuple(words))
            trial = tried(position, phrase, Reading(start.player, tuple(words)))
            trials.append(trial)
            if not trial.lines and isinstance(trial.refusal, AmbiguousName):
                due += _with_each_meaning(position, words, trial.refusal)
        if len(trials) > _MOST_TRIALS:
            return []
    return trials


def _with_each_meaning(position: Position, words: list[str], refusal: AmbiguousName) -> Iterator[list[str]]:
    """The words with each meaning of the ambiguous one. A player or a good is never guessed in this way."""
    never_guessed = (*position.state.names, *position.game.goods(position.state.rules))
    for index, word in enumerate(words):
        before, name, after = _parts(word)
        if name == refusal.name:
            for meaning in refusal.matches:
                if meaning not in never_guessed:
                    yield [*words[:index], before + meaning + after, *words[index + 1 :]]
            return


def _parts(word: str) -> tuple[str, str, str]:
    """The count before a name, the name, and the count after it, as in `+2logs` and `farm/1`."""
    found = _AFFIXED.fullmatch(word)
    assert found
    return found[1], found[2], found[3] or ""


def _wordings(position: Position, start: Reading) -> Iterator[list[str] | Refusal]:
    """The words in shorthand, in each way that they allow; or why one of those ways makes no sense."""
    state, vocabulary = position.state, _vocabulary(position)
    goods = position.game.goods(state.rules)
    synonyms = _SYNONYMS | dict(position.game.shorthand().synonyms)
    words = _with_articles_as_counts(_whole_names(list(start.words), [*vocabulary, state.names]), goods)
    if good := _all_of_a_good(words, goods):
        yield misread(f"say how many: all {good} is not read as an amount")
        return
    for sense in _senses(words, synonyms, vocabulary, state.names):
        try:
            for form in _forms(position, start.player, sense):
                for wording in with_counts(form, [goods]):
                    yield [word for word in wording if word != AND]
        except Refusal as refusal:
            yield refusal


def _whole_names(words: list[str], vocabulary: list[Names]) -> list[str]:
    """The words without punctuation, and with each name of several words joined into one."""

    def is_a_name(text: str) -> bool:
        bare = text.rpartition(":")[0] or _parts(text)[1]
        return any(names.matches(text) for names in vocabulary) or is_name_or_singular(bare, *vocabulary)

    joined = []
    while words:
        word = words[0] if '"' in words[0] else plain(words[0]).strip(_PUNCTUATION)
        length = 1
        for count in range(1, min(len(words), MOST_WORDS_IN_A_NAME) + 1):
            text = "-".join(words[:count])
            if name := next(filter(is_a_name, (text, text.strip(_PUNCTUATION))), None):
                word, length = name, count
            if ":" in text:
                break
        if word:
            joined.append(word)
        words = words[length:]
    return joined


def _with_articles_as_counts(words: list[str], goods: Names) -> list[str]:
    """`a log` is `1 log`."""
    counted = [
        "1" if fold(word) in ("a", "an") and is_name_or_singular(following, goods) else word
        for word, following in pairwise(words)
    ]
    return [*counted, *words[-1:]]


def _all_of_a_good(words: list[str], goods: Names) -> str | None:
    """The good in `all her logs`. Without the `all`, it would be read as one log."""
    telling = [word for word in words if fold(word) == "all" or _SYNONYMS.get(fold(word)) != ""]
    named = (word for before, word in pairwise(telling) if fold(before) == "all")
    return next((word for word in named if is_name_or_singular(word, goods)), None)


def _senses(
    words: list[str], synonyms: dict[str, str], vocabulary: list[Names], players: Names
) -> Iterator[list[str]]:
    """The words with each synonym replaced. One that also begins a name is tried as that name too.

    So `to` is dropped in one sense, and left to mean tools in another.
    """
    doubtful = {
        index: fold(word)
        for index, (word, following) in enumerate(pairwise([*words, ""]))
        if fold(word) in synonyms
        and fold(word) != "the"
        and fold(following) not in _ARTICLES
        and meanings(word, *vocabulary, players)
    }

    def choices_at(index: int, kept: set[str]) -> list[str]:
        word = words[index]
        if doubtful.get(index) in kept:
            return [word]
        if fold(word) in synonyms:
            return [synonyms[fold(word)]]
        before, name, after = _parts(word)
        return [before + id_ + after for id_ in by_any_word(name, *vocabulary)] or [word]

    for kept in _subsets(list(dict.fromkeys(doubtful.values()))[:_MOST_DOUBTFUL]):
        choices = [choices_at(index, kept) for index in range(len(words))]
        for sense in islice(product(*choices), _MOST_TRIALS + 1):
            if any(sense):
                yield [word for word in sense if word]


def _subsets(words: list[str]) -> Iterator[set[str]]:
    """Every subset of the words, the empty one first."""
    for flags in product((False, True), repeat=len(words)):
        yield {word for word, is_in in zip(words, flags, strict=True) if is_in}


def _forms(position: Position, player_word: str | None, words: list[str]) -> Iterable[list[str]]:
    """Each way to put the words in the shorthand's order. A number may still stand apart from its good."""
    state = position.state
    if len(words) > 1 and fold(words[0]) in ("use", "uses") and custom_verb(state, words[1]):
        words = words[1:]
    verb, *rest = words
    shorthand = position.game.shorthand()
    if fold(verb) in COUNTS:
        return [_count_form(position, verb, rest)]
    if fold(verb) in SHARED_VERBS or custom_verb(state, verb):
        return [[verb, *signed(shorthand.plain_place(rest))]]
    player = state.player(read_player(player_word, state.names)) if player_word else None
    return shorthand.plain_forms(state, player, words)


def _count_form(position: Position, verb: str, words: list[str]) -> list[str]:
    """A checkpoint. `3 points` is the track in a game that has one, and otherwise the score."""
    if words[:1] == ["only"] or words == [NOTHING]:
        verb, words = "only", words[1:]
    words = position.game.shorthand().plain_place(words)
    if POINTS in position.game.goods(position.state.rules):
        return [verb, *(POINTS if fold(word) in _POINT_WORDS else word for word in words)]
    if words and fold(words[-1]) in (*_POINT_WORDS, "score"):
        return [verb, *words[:-1]]
    return [verb, *words]
