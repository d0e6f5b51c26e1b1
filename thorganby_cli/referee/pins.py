"""Pins: checkpoints that the program writes, so that a change in a result cannot pass unseen."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.engine.lines import PINNED, Expect, is_move, is_pin
from thorganby_cli.referee.checkpoints import BOARD, Subject, figures
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee


def missing_pins(referee: Referee) -> list[Expect]:
    """The pins that the record needs at its end for the whole result to be pinned."""
    position = referee.position
    pinned: set[Subject] = set()
    for line in (each.line for each in reversed(referee.played)):
        if is_move(line):
            break
        if is_pin(line):
            pinned.update(_subjects(position, line))
    return [pin for pin in _pins(position) if not pinned.issuperset(_subjects(position, pin))]


def _subjects(position: Position, pin: Expect) -> Iterator[Subject]:
    """What the pin states. Its board counts as one subject, so that even an empty board must be pinned."""
    yield from (figure.subject for figure in figures(position, pin) if figure.subject.field != BOARD)
    if pin.board is not None:
        yield Subject(BOARD, position.state.names[pin.player] if pin.player else "")


def _pins(position: Position) -> list[Expect]:
    """The pins of the position: one for each player, and one for the game."""
    game, state = position.game, position.state
    fields: list[dict[str, Any]] = [
        {"player": player.name, "holds": player.holds, "score": player.total, "items": player.items}
        for player in position.players()
    ]
    fields.append({"status": position.status, "winners": position.winners() if position.over else None})
    return [
        game.expect_type(**each, board=game.pieces(state, owner), meta={PINNED: True})
        for each, owner in zip(fields, [*state.players, None], strict=True)
    ]
