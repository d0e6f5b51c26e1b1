"""Each game's table as text. A drawing is a module named after its game, with a `draw` and a `sketch`."""

from typing import Any, Protocol, cast

from thorganby_cli.engine.lines import Line
from thorganby_cli.games import module_for


class _Drawing(Protocol):
    def draw(self, state: Any, width: int) -> list[str]: ...
    def sketch(self, state: Any, line: Line, width: int) -> list[str]: ...


def _drawing(game_id: str) -> _Drawing:
    return cast(_Drawing, module_for(game_id, __name__))


def draw(game_id: str, state: Any, width: int) -> list[str]:
    return _drawing(game_id).draw(state, width)


def sketch(game_id: str, state: Any, line: Line, width: int) -> list[str]:
    """Just the part of the board that the line changed."""
    return _drawing(game_id).sketch(state, line, width)
