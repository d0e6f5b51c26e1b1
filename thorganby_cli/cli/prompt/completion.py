"""Help with typing: completion that knows the position, and a history that knows the record."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from thorganby_cli.cli.prompt.commands import COMMANDS
from thorganby_cli.engine.abbreviations import read_player
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import visible
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.offers import completions
from thorganby_cli.scorekeeping.plans import Unrevealed
from thorganby_cli.scorekeeping.shorthand.formatting import entries, initial
from thorganby_cli.scorekeeping.shorthand.parsing import SHARED_VERBS

_LINES_OF_HISTORY = 40
"""Writing a line as shorthand costs many times more than playing it, so the history is of the latest only."""


def next_words(referee: Referee | None, words: list[str], begun: str) -> list[Hint]:
    if not words and begun.startswith(".") and begun != ".":
        return [Hint(hint.typed.split()[0], hint.meaning) for hint in COMMANDS]
    if not referee or referee.position.over or any(word in SHARED_VERBS or "#" in word for word in words):
        return []
    if not words:
        return [Hint(initial(referee.position, name), name) for name in referee.position.turn().players]
    with suppress(Refusal):  # if the entry is wrong so far, Enter will say why
        return completions(referee, read_player(words[0], referee.state.names), words[1:])
    return []


def past_entries(path: str) -> list[str]:
    """History comes from the record, so it needs no file. It stops before plans that are not yet revealed."""
    canonical_record = CanonicalRecord(read_file(path), path)
    if not (referee := canonical_record.replay.referee):
        return []
    hidden = Unrevealed(referee).numbers
    lines = list(takewhile(lambda each: each.number not in hidden, canonical_record.lines[1:]))
    earlier = referee.fresh()
    for each in lines[:-_LINES_OF_HISTORY]:
        earlier.play(each.number, each.line)
    return list(entries(earlier, [each.line for each in lines[-_LINES_OF_HISTORY:]]))


class EntryCompleter(Completer):
    def __init__(self, referee: Callable[[], Referee | None]) -> None:
        self._referee = referee

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *words, begun = document.text_before_cursor.lower().split(" ")
        for hint in dict.fromkeys(next_words(self._referee(), list(filter(None, words)), begun)):
            if hint.typed.startswith(begun):
                yield Completion(visible(hint.typed), -len(begun), display_meta=visible(hint.meaning))
