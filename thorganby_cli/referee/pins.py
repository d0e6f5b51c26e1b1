"""Pins: checkpoints that the program writes, so that a change in a result cannot pass unseen."""

from typing import Any

from thorganby_cli.engine.lines import PINNED, Exclude, Expect, Note, is_pin
from thorganby_cli.referee.checkpoints import Subject, figures
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee


def missing_pins(referee: Referee) -> list[Expect]:
    """What the record needs at its end for the whole result to be pinned."""
    position = referee.position
    pinned: set[Subject] = set()
    for _, line in reversed(referee.played):
        if not isinstance(line, Expect | Note | Exclude):
            break
        if is_pin(line):
            pinned.update(figure.subject for figure in figures(position, line))
    return [pin for pin in _pins(position) if any(f.subject not in pinned for f in figures(position, pin))]


def _pins(position: Position) -> list[Expect]:
    """One for each player, and one for the game."""
    fields: list[dict[str, Any]] = [
        {"player": player.name, "holds": player.holds, "score": player.total, "items": player.items}
        for player in position.players()
    ]
    fields.append({"status": position.status, "winners": position.winners() if position.over else None})
    return [position.game.expect_type(**each, meta={PINNED: True}) for each in fields]
