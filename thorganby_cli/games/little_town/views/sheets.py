"""Aids for a boxed copy of Little Town: what goes on their pages."""

from typing import Any

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.games.little_town.board import COLUMNS, TERRAINS, board_of
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.descriptions import effect_in_words, yields_in_words
from thorganby_cli.games.little_town.ruleset import Rules
from thorganby_cli.render.printing import PrintJob
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.values import edition

_MOST_BOARDS = 12
_WIDTH, _HEIGHT = 171, 220  # millimetres, inside the frame
_LARGEST_SQUARE = 17


class BoardPage(Struct):
    """As many rows of a board as fit on a page. A square is its label and its terrain, if any."""

    board: str
    size: float
    first_row: int
    rows: list[list[tuple[str, str]]]


def contents(job: PrintJob, _play: object) -> dict[str, Any]:
    rules: Rules = job.rules
    names = [job.state.side] if job.state else job.first(rules.boards, "boards", _MOST_BOARDS)
    boards = [rules.boards[name] for name in names]
    return {
        "board_pages": [page for name in names for page in _board_pages(name, rules.boards[name])],
        "letters": COLUMNS[: max((len(rows[0]) for rows in boards), default=0)],
        "numbers": range(1, max(map(len, boards), default=0) + 1),
        "yields": yields_in_words(),
        "effects": {id_: effect_in_words(rules.buildings[id_]) for id_ in rules.buildings},
        "effect_keys": {id_: _effect_keys(job, id_) for id_ in rules.buildings},
        "goals": {id_: wording(rules, id_) for id_ in rules.goals},
    }


def _effect_keys(job: PrintJob, building: str) -> list[Key]:
    """The keys that describe the building's effect, in these rules or in the edition."""
    keys = [("buildings", building, part) for part in ("takes", "makes", "special", "amount")]
    before = edition(job.game, job.edition)
    return [key for key in keys if value_at(job.rules, key) or value_at(before, key)]


def _board_pages(name: str, printed: list[str]) -> list[BoardPage]:
    board = board_of(tuple(printed))
    squares = [(label, TERRAINS.get(on, "")) for label, on in zip(board.labels, board.terrain, strict=True)]
    rows = [squares[start : start + board.width] for start in range(0, len(squares), board.width)]
    size = min(_LARGEST_SQUARE, _WIDTH / board.width)
    fit = int(_HEIGHT / size)
    return [BoardPage(name, size, top + 1, rows[top : top + fit]) for top in range(0, len(rows), fit)]
