"""What a bot can be made to do without, the common area or a kind of building, and which moves involve it."""

from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.games.thorganby.moves.allocation import SendingMove
from thorganby_cli.games.thorganby.moves.setup import SettleMove
from thorganby_cli.games.thorganby.moves.tiles import PlacingMove
from thorganby_cli.games.thorganby.state import COMMON, Area, Building, State


def in_drawing(state: State, tile: str) -> list[str]:
    """A blind draw chooses no building. To shun a whole pile would cost more than doing without one tile."""
    return [] if state.rules.tile_choice == "blind" else [tile]


def in_placing(tile: str, area: Area) -> list[str]:
    """A building that has been drawn must be placed, so to do without it is to keep it out of one's home."""
    return [tile if area.is_home else COMMON]


def in_working(building: Building) -> list[str]:
    return [building.kind, COMMON] if building.home is None else [building.kind]


def in_move(move: AnyGameMove) -> list[str]:
    if isinstance(move, PlacingMove):
        return in_placing(move.tile, move.area)
    if isinstance(move, SendingMove):
        return [name for building, _ in move.send for name in in_working(building)]
    if isinstance(move, SettleMove):
        return [placement.kind for placement in move.placements]
    return []
