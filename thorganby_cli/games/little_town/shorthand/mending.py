"""Lines as they should have been: after a refusal, and after a building has moved."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thorganby_cli.core.diagnostics import Refusal
from thorganby_cli.core.lines import Line
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.building_effects import square_named
from thorganby_cli.games.little_town.state import State


def mended(state: State, line: Line, refusal: Refusal) -> Line | None:
    data = refusal.data
    match line:
        case _ if refusal.code not in ("cannot-pay", "must-feed"):
            return None
        case lines.Build() if "substitute" in data:
            return replace(line, substitute=data["substitute"])
        case lines.Feed() if "pay" in data:
            return replace(line, pay=data["pay"])
        case lines.Place() | lines.Activate() if "order" in data:
            by_square = {square_named(use): use for use in line.use}
            return replace(line, use=tuple(by_square.get(square, square) for square in data["order"]))
        case lines.Place() | lines.Activate() if "substitute" in data:
            uses = [lines.Use(use) if isinstance(use, str) else use for use in line.use]
            uses = [
                replace(use, substitute=data["substitute"]) if use.at == data["at"] else use for use in uses
            ]
            return replace(line, use=tuple(use.at if use == lines.Use(use.at) else use for use in uses))
    return None


def aim(old: Line, new: Line) -> Callable[[Line], Line] | None:
    moved = isinstance(old, lines.Build) and isinstance(new, lines.Build) and {old.at: new.at}
    return partial(_aimed, moved) if moved else None


def _aimed(moved: dict[str, str], line: Line) -> Line:
    if not isinstance(line, lines.Place | lines.Activate):
        return line
    uses = tuple(
        moved.get(use, use) if isinstance(use, str) else replace(use, at=moved.get(use.at, use.at))
        for use in line.use
    )
    return replace(
        line, use=uses, at=moved.get(line.at, line.at) if isinstance(line, lines.Activate) else line.at
    )
