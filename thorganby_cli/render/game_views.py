"""What a game provides so that it can be drawn. A module of the game's `views` package is each of these."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from thorganby_cli.engine.lines import Line
from thorganby_cli.render.print_job import PrintJob
from thorganby_cli.render.timeline import Piece, Timeline

S_contra = TypeVar("S_contra", contravariant=True)


class TextView(Protocol[S_contra]):
    def draw(self, state: S_contra, width: int) -> list[str]:
        """The whole table."""

    def sketch(self, state: S_contra, line: Line, width: int) -> list[str]:
        """Just the part of the board that the line changed; nothing if it changed none."""


class ReportView(Protocol[S_contra]):
    """Its template is the game's `views/templates/report.html`, which extends `game.html`."""

    def pieces(self, state: S_contra) -> Iterable[Piece]:
        """All that is on the table now."""

    def contents(self, state: S_contra, timeline: Timeline) -> dict[str, Any]:
        """What else the template needs, at the end of the game."""


class SheetsView(Protocol):
    """Its template is the game's `views/templates/sheets/sheets.html`, which extends `base.html`."""

    def contents(self, job: PrintJob) -> dict[str, Any]: ...
