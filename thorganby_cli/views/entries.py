"""What a scorekeeper is told after an entry: what followed from it, or why it was refused."""

import re
from collections.abc import Iterable

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.remedies import for_shorthand
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Caution, styled, text_table, wrapped
from thorganby_cli.scorekeeping.entries import EntryRefused, is_json
from thorganby_cli.scorekeeping.offers import alternatives
from thorganby_cli.views.diagnostics import diagnostic_text
from thorganby_cli.views.ledger import entry_for
from thorganby_cli.views.ledger_text import entry_text

_INDENT = " " * 9
_JSON_FIELD = re.compile(r'"[a-z]+":')


class Echo:
    """Give `watch` to whatever plays an entry, then ask for the `text`."""

    def __init__(self, width: int, board: bool = True) -> None:
        self._width, self._draws = width, board
        self._blocks: dict[int, list[str]] = {}  # by line, since a line may be played again with a waiver
        self._board: list[str] = []

    def watch(self, referee: Referee, number: int, line: Line) -> None:
        shorthand, state = referee.game.shorthand(), referee.state
        block = entry_text(entry_for(referee, number, line, state.round), self._width)
        for remark in shorthand.remarks(state, line):
            block += styled(Caution, wrapped(remark, self._width, f"{_INDENT}? "))
        self._blocks[number] = block
        if self._draws:
            self._board = referee.game.text_view().sketch(state, line, self._width) or self._board

    @property
    def board_rows(self) -> int:
        return len(self._board)

    def text(self) -> list[str]:
        """The board comes first, so that what followed is nearest to the next prompt."""
        return [*self._board, *(line for block in self._blocks.values() for line in block)]


def hints_text(hints: Iterable[Hint], width: int) -> list[str]:
    rows = [[hint.typed, hint.meaning] for hint in hints]
    return text_table(rows, width, indent="   ") if rows else []


def can_be_balanced(diagnostic: Diagnosis) -> bool:
    """Whether an `adjust` could make the checkpoint agree: it must be of a player."""
    return diagnostic.code == "mismatch" and bool(diagnostic.data.get("player"))


def refusal_text(file: str, refused: EntryRefused, referee: Referee | None, width: int) -> list[str]:
    """The diagnostic, without the help that only makes sense to someone typing JSON."""
    found = refused.diagnostic
    if not is_json(refused.entry):
        help = [text for text in map(for_shorthand, found.remedies) if text and '{"type"' not in text]
        tip = referee.game.shorthand().tip(found) if referee else ""
        if tip or (referee and alternatives(referee, refused)):
            help = [text for text in help if not _JSON_FIELD.search(text)]  # they say it in shorthand
        found = found.with_remedies(*help, *([tip] if tip else []))
    return diagnostic_text(file, found, refused.entry, width)


def for_the_prompt(error: list[str], width: int) -> list[str]:
    """No editor reads the prompt, so an error's first line may wrap at a word."""
    return [*styled(Bad, wrapped(error[0], width, hang="   ")), *error[1:]]
