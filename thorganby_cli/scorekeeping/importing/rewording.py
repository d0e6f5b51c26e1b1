"""The entries that are one word away from a refused one."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from thorganby_cli.engine.abbreviations import read_player, seat_word
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.scorekeeping.completion import completions
from thorganby_cli.scorekeeping.entries import is_json
from thorganby_cli.scorekeeping.importing.drafts import RowRefused
from thorganby_cli.scorekeeping.shorthand.phrases import read_phrase

_MOST_WORDS = 12
_LONGEST_WORD = 40
_ALIKE = 0.5


def _words(refused: RowRefused) -> list[str]:
    words = [] if is_json(refused.entry) else read_phrase(refused.entry).words
    return words if len(words) <= _MOST_WORDS else []


def by_other_players(refused: RowRefused) -> Iterator[str]:
    """Unless the first word is a place, it may be a slip in the player's name."""
    first, *rest = _words(refused) or [""]
    if rest and (first.startswith("seat:") or not first[-1].isdigit()):
        names = refused.draft.position.state.names
        yield from (" ".join([seat_word(name, names), *rest]) for name in names)


def with_a_similar_word(refused: RowRefused) -> Iterator[str]:
    """With a word that completion offers in place of one that is like it, the most alike first."""
    position, words = refused.draft.position, _words(refused)
    players, found = position.turn().players, {}
    with suppress(Refusal, IndexError):
        players, words = [read_player(words[0], position.state.names)], words[1:]
    for name in players:
        player = seat_word(name, position.state.names)
        for index, typed in enumerate(words):
            for hint in completions(position, name, words[:index]):
                if (likeness := _likeness(typed, hint.typed)) >= _ALIKE:
                    found[" ".join([player, *words[:index], hint.typed, *words[index + 1 :]])] = likeness
    yield from sorted(found, key=found.__getitem__, reverse=True)


def _likeness(typed: str, word: str) -> float:
    """A name is compared as far as it was typed, and one letter more."""
    typed = fold(typed)[:_LONGEST_WORD]
    return SequenceMatcher(None, typed, word if word[-1].isdigit() else word[: len(typed) + 1]).ratio()


def with_a_word_less(refused: RowRefused) -> Iterator[str]:
    words = _words(refused)
    return (" ".join(words[:index] + words[index + 1 :]) for index in range(len(words) - 1, 1, -1))
