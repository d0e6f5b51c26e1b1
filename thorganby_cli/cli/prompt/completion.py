"""Help with typing: completion that knows the position, and a history that knows the record."""

from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import suppress
from itertools import groupby

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History

from thorganby_cli.cli.prompt.commands import COMMANDS
from thorganby_cli.engine.abbreviations import read_player
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.knowledge import secret_lines
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import visible
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.shorthand.completion import completions
from thorganby_cli.shorthand.formatting import entries, initial
from thorganby_cli.shorthand.parsing import SHARED_VERBS
from thorganby_cli.views.lookup import known_names

_LINES_OF_HISTORY = 40
"""Writing a line as shorthand costs many times more than playing it, so the history is of the latest only."""


def next_words(referee: Referee | None, words: list[str], begun: str) -> list[Hint]:
    if not words and begun.startswith(".") and begun != ".":
        return [Hint(f".{command.name}", command.meaning) for command in COMMANDS]
    if referee and words in (["?"], ["help"], [".help"]):
        names = known_names(referee.position).items()
        return [Hint(name, kind) for name, kind in names if kind not in ("key", "code") or "." in begun]
    if not referee or referee.position.over or any(word in SHARED_VERBS or "#" in word for word in words):
        return []
    if not words:
        return [Hint(initial(referee.position, name), name) for name in referee.position.turn().players]
    with suppress(Refusal):  # if the entry is wrong so far, Enter will say why
        return completions(referee.position, read_player(words[0], referee.state.names), words[1:])
    return []


def past_entries(path: str, secrets: bool | None = None) -> list[str]:
    """History comes from the record, so it needs no file. It leaves out the entries that hold a secret."""
    canonical_record = CanonicalRecord(read_file(path), path)
    if not (referee := canonical_record.replay.referee):
        return []
    hidden, lines = secret_lines(canonical_record.replay, secrets), canonical_record.lines[1:]
    earlier, texts = referee.fresh(), list[str]()
    start = min(
        [at for at, each in enumerate(lines) if each.number not in hidden][-_LINES_OF_HISTORY:], default=0
    )
    for each in lines[:start]:
        earlier.play(each.number, each.line)
    for is_hidden, run in groupby(lines[start:], lambda each: each.number in hidden):
        written = list(entries(earlier.position, [each.line for each in run]))
        texts += [] if is_hidden else written
    return texts


class EntryHistory(History):
    """What the up arrow brings back. Unlike the library's own, it can forget an entry."""

    def __init__(self, texts: list[str]) -> None:
        super().__init__()
        self._texts = texts

    async def load(self) -> AsyncGenerator[str, None]:
        for text in self.load_history_strings():
            yield text

    def load_history_strings(self) -> list[str]:
        return self._texts[::-1]

    def get_strings(self) -> list[str]:
        return self._texts[:]

    def store_string(self, string: str) -> None:
        self._texts.append(string)

    def forget(self, entry: str) -> None:
        """Forget the entry, and any paste that it was a line of."""
        self._texts = [text for text in self._texts if entry not in map(str.strip, text.splitlines())]


class EntryCompleter(Completer):
    def __init__(self, referee: Callable[[], Referee | None]) -> None:
        self._referee = referee

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *words, begun = document.text_before_cursor.lower().split(" ")
        for hint in dict.fromkeys(next_words(self._referee(), list(filter(None, words)), begun)):
            if hint.typed.startswith(begun):
                yield Completion(visible(hint.typed), -len(begun), display_meta=visible(hint.meaning))
