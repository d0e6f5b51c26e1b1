"""The table as it stands."""

from typing import Any

from thorganby_cli.referee.position import Position
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.drawings import draw
from thorganby_cli.views.results import result_of
from thorganby_cli.views.text import Heading, stacked, styled, wrapped


def state_fields(replay: Replay) -> dict[str, Any]:
    result = result_of(replay)
    return {
        "round": result.round,
        "turn": replay.referee.position.turn() if replay.referee else None,
        "board": result.board,
        "players": [{"name": p.name, "holds": p.holds, **p.details} for p in result.players],
    }


def state_text(position: Position, width: int) -> list[str]:
    return stacked([draw(position.game.id, position.state, width), turn_text(position, width)])


def turn_text(position: Position, width: int) -> list[str]:
    return styled(Heading, wrapped(position.turn().text, width))
