"""What a game provides so that it can be drawn. A module in the game's `views` package implements each."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct, json

from thorganby_cli.engine.events import Events
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.words import amounts
from thorganby_cli.render.printing import PrintJob
from thorganby_cli.render.text import Heading, stacked, text_table
from thorganby_cli.render.timeline import Drawn, PaperFact, Piece, Timeline
from thorganby_cli.simulation.contract import Seats

T = TypeVar("T")
S_contra = TypeVar("S_contra", contravariant=True)


class TextView(Protocol[S_contra]):
    def draw(self, state: S_contra, width: int) -> list[str]:
        """Draw the whole state: the board and every player's holdings."""

    def sketch(self, state: S_contra, line: Line, width: int) -> list[str]:
        """Draw only the part of the board that the line changed, if any."""


class ScreenView(Protocol[S_contra]):
    """The parts of the prompt's screen."""

    def board(self, state: S_contra, latest: Line | None, width: int, height: int) -> list[str]:
        """Draw as much as fits, starting with the area in play. `latest` is the last line played."""

    def holdings(self, state: S_contra) -> list[list[str]]:
        """Return a row of headings, and a row for each player. The last column is text; the rest, counts."""

    def announcement(self, state: S_contra) -> list[str]:
        """Return the sentences that the scorekeeper should read aloud now, if any."""


class ReportView(Protocol[S_contra]):
    """The game's `views/templates/` holds `report.html`, which extends `layout`, and `report.css`."""

    def lasting_pieces(self, state: S_contra, drawn: Drawn) -> Iterable[Piece]:
        """Yield what is not yet `drawn` of the pieces that the game's own moves never change."""

    def pieces(self, state: S_contra) -> Iterable[Piece]:
        """Yield everything else that is to be drawn in this state."""

    def paper_facts(self, state: S_contra) -> Iterable[PaperFact]:
        """Yield what a `position` holds and the pieces do not show, and each `SecretFact` again."""

    def is_a_place(self, label: str) -> bool:
        """Whether the label of a place in a line is that of a hex or a square."""

    def spots(self, state: S_contra, more: list[tuple[str, str]]) -> Iterable[Piece]:
        """Yield something to tap for each place on the table, and for `more`, each an area and a label.

        Its macro draws a `use` in an element of the class `spot`, with `data-place="AREA/LABEL"`.
        """

    def contents(self, state: S_contra, timeline: Timeline) -> dict[str, Any]:
        """Return the template's `view` variable, given the final state.

        Its `unspoken` are the kinds of event that a second screen need not spell out.
        """


class PlayedLine(Struct, Generic[T]):
    """A line that the referee accepted. `state` is the game's own, so the next line changes it."""

    line: Line
    events: Events
    state: T


SampleGame = Callable[[Seats, str], Iterator[PlayedLine[T]]]
"""Lets bots play under the rules being printed, given each player's bot and a seed."""


class SheetsView(Protocol):
    """What fills the game's `views/templates/sheets/sheets.html`, which extends `base.html`."""

    def contents(self, job: PrintJob, play: SampleGame[Any], /) -> dict[str, Any]: ...


class PlainView:
    """The view of a game that has no drawing: a list of what `state --json` holds."""

    def __init__(self, game: AnyGameRules) -> None:
        self._game = game

    def draw(self, state: AnyState, width: int) -> list[str]:
        game = self._game
        blocks = [text_table(_rows(game.board(state)), width)]
        for player in state.players:
            rows = [
                ("holds", amounts(game.holdings(state, player.holds))),
                *_rows(game.details(state, player)),
            ]
            blocks.append([Heading(player.name), *text_table(rows, width, indent="  ")])
        return stacked(blocks)

    def sketch(self, state: AnyState, line: Line, width: int) -> list[str]:
        return []

    def board(self, state: AnyState, latest: Line | None, width: int, height: int) -> list[str]:
        return text_table(_rows(self._game.board(state)), width)[:height]

    def holdings(self, state: AnyState) -> list[list[str]]:
        return [["holds"], *([amounts(self._game.holdings(state, each.holds))] for each in state.players)]

    def announcement(self, state: AnyState) -> list[str]:
        return []


def _rows(fields: dict[str, object]) -> list[tuple[str, str]]:
    return [(name, json.encode(value).decode()) for name, value in fields.items()]
