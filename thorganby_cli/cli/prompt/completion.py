"""Completion that knows the position."""

from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from thorganby_cli.cli.prompt.commands import COMMANDS
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.referee.position import Position
from thorganby_cli.render.text import visible
from thorganby_cli.scorekeeping.formatting import initial
from thorganby_cli.scorekeeping.parsing import SHARED_VERBS, read_player


def next_words(position: Position | None, words: list[str], begun: str) -> Iterator[Hint]:
    if not words and begun.startswith(".") and begun != ".":
        yield from (Hint(hint.typed.split()[0], hint.meaning) for hint in COMMANDS)
    elif position and not words:
        yield from (Hint(initial(name, position.state.names), name) for name in position.turn().players)
    elif position and not position.over and not any(word in SHARED_VERBS or "#" in word for word in words):
        try:
            player = position.state.player(read_player(words[0], position.state.names))
            yield from position.game.shorthand().completions(position.state, player, words[1:])
        except Refusal:
            return  # the entry is wrong so far, and Enter will say why


class EntryCompleter(Completer):
    def __init__(self, position: Callable[[], Position | None]) -> None:
        self._position = position

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        *words, begun = document.text_before_cursor.lower().split(" ")
        for hint in dict.fromkeys(next_words(self._position(), list(filter(None, words)), begun)):
            if hint.typed.startswith(begun):
                yield Completion(visible(hint.typed), -len(begun), display_meta=visible(hint.meaning))
