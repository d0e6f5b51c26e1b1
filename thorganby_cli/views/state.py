"""The current state of a game, as JSON fields and as text."""

from typing import Any

from thorganby_cli.referee.position import Position
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import stacked
from thorganby_cli.views.moves import turn_text
from thorganby_cli.views.result import result_of


def state_fields(replay: Replay) -> dict[str, Any]:
    result = result_of(replay)
    return {
        "round": result.round,
        "turn": replay.referee.position.turn() if replay.referee else None,
        "board": result.board,
        "players": [{"name": p.name, "holds": p.holds, "left": p.left, **p.details} for p in result.players],
    }


def state_text(position: Position, width: int) -> list[str]:
    return stacked([position.game.text_view().draw(position.state, width), turn_text(position, width)])
