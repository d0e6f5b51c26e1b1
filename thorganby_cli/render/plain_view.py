"""The text view and the screen of a game that does not draw itself."""

from msgspec import json

from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.words import amounts
from thorganby_cli.render.text import Heading, stacked, text_table


class PlainView:
    """It lists what `state --json` holds."""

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
