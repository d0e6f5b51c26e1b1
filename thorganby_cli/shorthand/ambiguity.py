"""Finding every way in which an entry can be read, so that shorthand never guesses.

The usual reading takes the first word for a player. A rival reading makes the entry ambiguous if it is
plausible, and the less of it was typed, the more it must fit the position: `b d4` is Bo's worker, unless
one building that begins with b could really be built there now.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain, islice, product

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.scoring import score_items
from thorganby_cli.engine.abbreviations import (
    MOST_WORDS_IN_A_NAME,
    example_amount,
    is_abbreviation,
    meanings,
    read_text,
    seat_named,
)
from thorganby_cli.engine.diagnostics import SHORTHAND, AmbiguousName, Hint, Refusal
from thorganby_cli.engine.lines import Adjust, Expect, Line, PlayerLine, type_of
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import amounts, listed, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.judge import check, play
from thorganby_cli.referee.position import Position
from thorganby_cli.shorthand.parsing import keyword_of, read_lines
from thorganby_cli.shorthand.phrases import FREE_TEXT, Phrase, write_phrase

_MOST_WORDINGS = 16
_AFFIXES = re.compile(r"((?:[a-z]+:|[-+$])?[0-9]*\*?)?(.*?)([/:].*)?", re.DOTALL | re.IGNORECASE)
_KEYWORD_ALONE = {"note": "note:", "stop": "stop :", "exclude": "exclude :"}
"""Spellings of keywords that cannot be mistaken for a player's name."""


class Typed(IntEnum):
    """How much of a reading's doubtful word was typed."""

    LETTER = 0
    PREFIX = 1
    WHOLE = 2


class Reading(Struct, frozen=True):
    player: str | None
    """The word that names the player, if one does."""
    words: tuple[str, ...]
    typed: Typed = Typed.WHOLE
    stands_alone: bool = True
    """Whether the reading is taken if the usual one makes no sense.

    If not, the entry is more likely a typo.
    """

    def lines(self, position: Position, phrase: Phrase) -> Iterable[Line]:
        phrase.words = list(self.words)
        return read_lines(position, self.player, phrase)


class Trial(Struct):
    reading: Reading
    lines: list[Line]
    """The reading's lines, up to the first that is refused. Empty if the reading makes no sense."""
    refusal: Refusal | None = None
    """Why the referee, or the shorthand, refused the reading."""

    @property
    def refused(self) -> str:
        return self.refusal.code if self.refusal else ""

    @property
    def is_plausible(self) -> bool:
        excusable = ("", "cannot-pay") if self.reading.typed is Typed.PREFIX else ("",)
        return self.reading.typed is Typed.WHOLE or self.refused in excusable


def the_reading(position: Position, phrase: Phrase) -> Reading:
    """The only reading of an entry. An entry with several is refused, and the refusal lists them."""
    usual, *rivals = _readings(position, phrase.words)
    trials = [trial for rival in rivals if (trial := tried(position, phrase, rival)).lines]
    if not trials:
        return usual
    found = [trial for trial in trials if trial.is_plausible]
    if (first := tried(position, phrase, usual)).lines:
        found.insert(0, first)
    elif first.refused == "ambiguous-name" and all(each.reading.player == usual.player for each in trials):
        return usual  # its own refusal lists the meanings of the ambiguous word
    elif not found:
        found = [trial for trial in trials if trial.reading.stands_alone] or [first]
    found = [each for n, each in enumerate(found) if all(each.lines != old.lines for old in found[:n])]
    if len(found) == 1 and found[0].reading.stands_alone:
        return found[0].reading
    raise ambiguous_entry(position, phrase, found)


def _readings(position: Position, words: list[str]) -> Iterator[Reading]:
    """Every reading of the words, the usual one first."""
    for start in starts(position, words):
        if start.player is None and (not words or fold(words[0]) in FREE_TEXT):
            yield start
            continue
        for wording in islice(_wordings(position, list(start.words)), _MOST_WORDINGS):
            reworded = tuple(chain.from_iterable(part for part, _ in wording))
            yield replace(start, words=reworded, typed=min([start.typed, *(typed for _, typed in wording)]))


def starts(position: Position, words: list[str]) -> list[Reading]:
    """Each way to divide the words into a player and a move."""
    names, vocabulary = position.state.names, position.game.shorthand().vocabulary(position.state)
    if words and seat_named(words[0], names):
        return [Reading(words[0], tuple(words[1:]))]
    if not words or not (players := meanings(read_text(words[0]), names)):
        return [Reading(None, tuple(words))]
    lengths = range(1, min(len(words), MOST_WORDS_IN_A_NAME) + 1)
    spans = {n: " ".join(map(read_text, words[:n])) for n in lengths}
    whole = [n for n, name in spans.items() if names.matches(name)]
    usual = max(whole, default=1)
    found = [Reading(spans.pop(usual), tuple(words[usual:]))]
    for n, name in spans.items():
        if n > usual:
            longer = [name] if names.matches(name) else _word_by_word(name, names)
            found += [Reading(each, tuple(words[n:]), Typed.LETTER) for each in longer]
        elif (typed := _how_much(words[n], vocabulary)) is Typed.WHOLE or n in whole:
            found.append(Reading(name, tuple(words[n:]), typed, stands_alone=False))
    spelled, keyword = _words_in_name(words, vocabulary), keyword_of(position.game, words[0])
    typed = Typed.WHOLE if spelled or keyword else _how_much(words[0], vocabulary)
    if typed is Typed.WHOLE or not whole:  # a name typed as it is displayed is that name
        outranks = spelled > usual or bool(keyword and not words[1:])
        alone = outranks or (typed is Typed.WHOLE and not whole and len(players) == 1)
        is_name = spelled or keyword or typed is not Typed.WHOLE
        found.append(Reading(None, tuple(words), typed if is_name else Typed.LETTER, alone))
    return found


def _word_by_word(typed: str, names: Names) -> list[str]:
    """The names whose words begin with the typed words, as `Chris G` does for Christopher Green."""
    begun = fold(typed).split("-")
    return [
        name
        for name in names
        if len(parts := fold(name).split("-")) >= len(begun) and all(map(str.startswith, parts, begun))
    ]


def _how_much(word: str, vocabulary: list[Names]) -> Typed:
    if not is_abbreviation(word, *vocabulary):
        return Typed.WHOLE
    return Typed.LETTER if len(word) == 1 else Typed.PREFIX


def _name_in(word: str) -> str:
    """The name within a word: `iron ore`, from `+2iron ore` or `iron ore/1`."""
    match = _AFFIXES.fullmatch(word)
    return match[2] if match else word


def _words_in_name(words: list[str], vocabulary: list[Names]) -> int:
    """The length, in words, of the longest name that the words start with."""
    if words[0] in ("+", "-"):  # alone, a sign is a word of its own, as in `+ cart home`
        return 0
    lengths = range(1, min(len(words), MOST_WORDS_IN_A_NAME) + 1)
    texts = {n: " ".join(words[:n]) for n in lengths}
    return max(
        (
            n
            for n, text in texts.items()
            if any(v.matches(text) or v.matches(_name_in(text)) for v in vocabulary)
        ),
        default=0,
    )


Wording = tuple[list[str], Typed]


def _wordings(position: Position, words: list[str]) -> Iterator[tuple[Wording, ...]]:
    """The words with each name of several words joined into one, and each doubtful word in every sense."""
    state, shorthand = position.state, position.game.shorthand()
    vocabulary = [*shorthand.vocabulary(state), score_items(state)]
    if words and keyword_of(position.game, words[0]):
        vocabulary.append(state.names)
    choices: list[list[Wording]] = []
    first_words = {spelling.partition("-")[0] for names in vocabulary for spelling in names.spellings}
    index = 0
    while index < len(words):
        ahead = words[index : index + MOST_WORDS_IN_A_NAME]
        spellings = (fold(ahead[0]), fold(_name_in(ahead[0])))
        if all(each.partition("-")[0] not in first_words for each in spellings):
            ahead = ahead[:1]  # the usual case: no name of several words starts here
        part = ahead[: _words_in_name(ahead, vocabulary)] if ahead[1:] else ahead
        if len(part) > 1:
            apart = all(_words_in_name([word], vocabulary) for word in part)
            choices.append([(["-".join(part)], Typed.WHOLE), *([(part, Typed.WHOLE)] if apart else [])])
        elif senses := shorthand.rewordings(state, words, index):
            part, typed = ahead[:1], Typed.LETTER if len(ahead[0]) == 1 else Typed.WHOLE
            choices.append([(sense.split(), typed if n else Typed.WHOLE) for n, sense in enumerate(senses)])
        elif ahead[1:] and meanings(_name_in(joined := "-".join(ahead[:2])), *vocabulary):
            part = ahead[:2]
            choices.append([(part, Typed.WHOLE), ([joined], Typed.PREFIX)])
        else:
            choices.append([(part := ahead[:1], Typed.WHOLE)])
        index += len(part)
    return product(*choices)


def tried(position: Position, phrase: Phrase, reading: Reading) -> Trial:
    shorthand, trial, position = position.game.shorthand(), Trial(reading, []), position.copy()
    try:
        for line in reading.lines(position, replace(phrase)):
            trial.lines.append(line)
            for each in [*shorthand.due_before(position.state, line), line]:
                if refusal := check(position, each):
                    return replace(trial, refusal=refusal)
                play(position, each)
    except Refusal as refusal:
        return Trial(reading, [], refusal)
    return trial


def ambiguous_entry(position: Position, phrase: Phrase, trials: list[Trial]) -> Refusal:
    text = " ".join(phrase.words)
    said = [reading_in_words(position, trial.lines) for trial in trials]
    if len(trials) == 1:
        message = f"{quoted(text)} starts like a player's name, and may also mean: {said[0]}"
    else:
        message = f"{quoted(text)} can be read in {len(trials)} ways: {'; or '.join(said)}"
    choices = [
        _hint(position.game, trial, phrase, meaning) for trial, meaning in zip(trials, said, strict=True)
    ]
    amount = example_amount(1, position.game.goods(position.state.rules))
    help = [f"type more of each word; seat:1 names the first player, and {amount} an amount"]
    return AmbiguousName(message, help=help, source=SHORTHAND, name=text, matches=said, choices=choices)


def _hint(game: AnyGame, trial: Trial, phrase: Phrase, meaning: str) -> Hint:
    first, *rest = trial.reading.words
    if trial.reading.player is None and (mark := keyword_of(game, first)):
        return Hint(write_phrase(replace(phrase, words=[_KEYWORD_ALONE.get(mark, mark), *rest])), meaning)
    return Hint(
        write_phrase(replace(phrase, words=[first, *rest])), meaning, getattr(trial.lines[-1], "player", "")
    )


def reading_in_words(position: Position, lines: list[Line]) -> str:
    last, shorthand = lines[-1], position.game.shorthand()
    if type(last) not in position.game.move_types or not isinstance(last, PlayerLine):
        if isinstance(last, Adjust | Expect) and last.player:
            deed, goods = (
                ("counts", last.holds) if isinstance(last, Expect) else ("is adjusted by", last.change)
            )
            return f"{last.player} {deed} {amounts(goods)}"
        return f"a line of type {type_of(last)}"
    own = [line for line in lines if line is last or isinstance(line, shorthand.after_implied)]
    sentences = (position.game.move_types[type(line)].sentence(position.state, line) for line in own)
    return f"{last.player} {listed(sentences, 'and then')}"
