"""Lines as they should have been: after a refusal, and after a building has moved."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.building_effects import square_named
from thorganby_cli.games.little_town.shorthand.meals import describe_meal
from thorganby_cli.games.little_town.state import State

_WITH_COINS = "with coins for what is missing"


def tip(diagnostic: Diagnosis) -> str:
    if diagnostic.code != "bad-payment" or "give" not in diagnostic.data:
        return ""
    return "after the building's square, say what is given and what is taken, like -2fi +wo +st"


def mended(state: State, line: Line, refusal: Refusal) -> tuple[Line, str] | None:
    data = refusal.data
    match line:
        case _ if refusal.code not in ("cannot-pay", "must-feed"):
            return None
        case lines.Build() if "substitute" in data:
            return replace(line, substitute=data["substitute"]), _WITH_COINS
        case lines.Feed() if "pay" in data:
            return replace(line, pay=data["pay"]), describe_meal(state, data["pay"])
        case lines.Place() | lines.Activate() if "order" in data:
            by_square = {square_named(use): use for use in line.use}
            use = tuple(by_square.get(square, square) for square in data["order"])
            return replace(line, use=use), "uses them in an order that can be paid for"
        case lines.Place() | lines.Activate() if "substitute" in data:
            use = tuple(_substituted(each, data["at"], data["substitute"]) for each in line.use)
            return replace(line, use=use), _WITH_COINS
    return None


def _substituted(use: str | lines.Use, at: str, substitute: Goods) -> str | lines.Use:
    if square_named(use) != at:
        return use
    return replace(lines.Use(use) if isinstance(use, str) else use, substitute=substitute)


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
