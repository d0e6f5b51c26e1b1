"""The state of a game, and who may do what next, as JSON fields and as text."""

from typing import Any

from thorganby_cli.engine.state import Option
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.tallies import latest_tally
from thorganby_cli.render.text import Heading, padded, stacked, styled, wrapped
from thorganby_cli.views.custom import custom_fields, custom_in_words
from thorganby_cli.views.verdict import result_of


def turn_text(position: Position, width: int) -> list[str]:
    return styled(Heading, wrapped(position.turn().text, width))


def moves_fields(replay: Replay) -> dict[str, Any]:
    if not replay.referee:
        return {"round": 0, "turn": None, "options": []}
    position = replay.referee.position
    return {"round": position.state.round, "turn": position.turn(), "options": position.options()}


def moves_text(position: Position, width: int) -> list[str]:
    options = position.options()
    by_player: dict[str | None, list[Option]] = {}
    for option in options:
        by_player.setdefault(option.player, []).append(option)
    longest = max((len(option.type) for option in options), default=0)
    blocks = [turn_text(position, width)]
    for player, theirs in by_player.items():
        blocks.append([player or "The table"])
        for option in theirs:
            blocks[-1] += wrapped(option.text, width, f"  {padded(option.type, longest)}  ")
    return stacked(blocks)


def state_fields(replay: Replay) -> dict[str, Any]:
    result, referee = result_of(replay), replay.referee
    custom = {"custom": custom_fields(referee.state)} if referee and referee.state.rules.custom else {}
    return {
        "round": result.round,
        "turn": referee.position.turn() if referee else None,
        "board": result.board,
        "players": [{"name": p.name, "holds": p.holds, "left": p.left, **p.details} for p in result.players],
        **custom,
    }


def state_text(position: Position, width: int) -> list[str]:
    state = position.state
    if state.tallies:
        tallies = (wrapped(latest_tally(state, each), width, f"{each.name}: ") for each in state.players)
        return stacked([[line for lines in tallies for line in lines], turn_text(position, width)])
    drawing = position.game.text_view().draw(position.state, width)
    custom = [line for text in custom_in_words(position.state) for line in wrapped(text, width, hang="  ")]
    return stacked([drawing, custom, turn_text(position, width)])
