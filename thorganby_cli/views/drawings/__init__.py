"""Each game's table as text. A drawing is a module named after its game, with a `draw(state, width)`."""

from importlib import import_module
from typing import Any


def draw(game_id: str, state: Any, width: int) -> list[str]:
    lines: list[str] = import_module(f"{__name__}.{game_id.replace('-', '_')}").draw(state, width)
    return lines
