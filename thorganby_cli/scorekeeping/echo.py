"""What a scorekeeper is told after an entry: what followed, why it was refused, and the screen's news."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from thorganby_cli.custom.applying import RuleHolds, RuleUsed, read_out
from thorganby_cli.engine.diagnostics import Diagnosis, Hint, in_shorthand
from thorganby_cli.referee.checkpoints import BOARD, Mismatch
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Caution, Faint, styled, text_table, wrapped
from thorganby_cli.scorekeeping.entries import EntryRefused, is_json
from thorganby_cli.views.diagnostics import diagnostic_text
from thorganby_cli.views.ledger import LedgerEntry, ledger_entry, net_changes
from thorganby_cli.views.ledger_text import entry_text
from thorganby_cli.views.sentences import sentence_of

_INDENT = " " * 9


class Echo:
    """Collects what follows from an entry. Give `watch` to whatever plays it, then ask for the `text`."""

    def __init__(self, width: int, board: bool = True) -> None:
        self._width, self._draws = width, board
        self._lines: list[str] = []
        self._board: list[str] = []
        self.entries: list[LedgerEntry] = []

    def watch(self, referee: Referee, played: Played) -> None:
        shorthand, state, line = referee.game.shorthand(), referee.state, played.line
        self.entries.append(entry := ledger_entry(referee))
        block = entry_text(entry, self._width)
        for remark in shorthand.remarks(state, line):
            block += styled(Caution, wrapped(remark, self._width, f"{_INDENT}? "))
        self._lines += block
        if self._draws:
            self._board = referee.game.text_view().sketch(state, line, self._width) or self._board

    @property
    def board_rows(self) -> int:
        return len(self._board)

    def text(self) -> list[str]:
        """The text to show. The board comes first, so that the events are nearest to the next prompt."""
        return [*self._board, *self._lines]


def hints_text(hints: Iterable[Hint], width: int) -> list[str]:
    rows = [[hint.typed, hint.meaning] for hint in hints]
    return text_table(rows, width, indent="   ") if rows else []


def can_be_balanced(diagnostic: Diagnosis) -> bool:
    """Whether an `adjust` could make the checkpoint agree: it must be of a player's counts."""
    found = diagnostic.refusal
    return (
        isinstance(found, Mismatch)
        and bool(found.player)
        and all(each.subject.field != BOARD for each in found.wrong)
    )


def _with_shorthand_help(found: Diagnosis) -> Diagnosis:
    return found.with_remedies(*in_shorthand(found.remedies))


def refusal_text(file: str, refused: EntryRefused, width: int) -> list[str]:
    """The diagnostic, with its advice in the form in which the entry was given."""
    found = refused.diagnostic
    return diagnostic_text(
        file, found if is_json(refused.entry) else _with_shorthand_help(found), refused.entry, width
    )


def at_the_prompt(file: str, found: Diagnosis, source: str, width: int) -> list[str]:
    """A diagnostic for the prompt. No editor parses it there, so its first line may wrap."""
    first, *rest = diagnostic_text(file, _with_shorthand_help(found), source, width)
    return [*styled(Bad, wrapped(first, width, hang="   ")), *rest]


class News(Struct):
    """What the screen says under the players, in paragraphs."""

    main: list[str] = []
    asides: list[str] = []
    """Paragraphs that are shown only if there is room left over."""
    examples: list[str] = []
    """Example entries for a newcomer. The board makes room for them, as far as it can."""


def entry_news(referee: Referee, entries: Sequence[LedgerEntry]) -> News:
    """The news of the entry just made: its lines, each player's net gains and losses, and other events."""
    lines = [each.line for each in referee.played[-len(entries) :]]
    remarks = [remark for line in lines for remark in referee.game.shorthand().remarks(referee.state, line)]
    cautions = [*(found.message for entry in entries for found in entry.diagnostics), *dict.fromkeys(remarks)]
    nets = "; ".join(f"{name} {', '.join(parts)}" for name, parts in net_changes(entries).items())
    asides: list[str] = [
        Faint(f"   {event.text}")
        for entry, line in reversed([*zip(entries, lines, strict=True)])
        for event in entry.events
        if not event.changes
        and event.kind not in (RuleUsed.kind, RuleHolds.kind)
        and not (event.player == entry.player and type(line) in referee.game.move_types)
    ]
    by_rules = [f"   {text}" for each in referee.played[-len(entries) :] for text in read_out(each.events)]
    parts = [
        line if entry.player and type(line) in referee.game.move_types else entry.text
        for entry, line in zip(entries, lines, strict=True)
    ]
    main = [sentence_of(referee.state, parts), *by_rules, *([f"   {nets}"] if nets else [])]
    return News([*main, *(Caution(f"   {text}") for text in cautions)], asides)
