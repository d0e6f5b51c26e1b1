"""Giving later turns back to their players, after a missed turn sent them to the wrong ones."""

from contextlib import suppress

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Line, PlayerLine, Unseen
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import GOES_ON

OUT_OF_STEP = ("wrong-phase", "out-of-turn")


def _is_out_of_step(referee: Referee, line: Line) -> bool:
    refusal = referee.check(line)
    return bool(refusal and refusal.code in OUT_OF_STEP)


def shifted(referee: Referee, line: Line) -> list[Line]:
    """For a turn that is out of step: any implied lines, and then the same turn by whoever is next."""
    if not isinstance(line, PlayerLine) or not _is_out_of_step(referee, line):
        return []
    with referee.trial(), suppress(CannotRun):  # a game without shorthand names every turn
        shorthand, first = referee.game.shorthand(), []
        if not isinstance(line, (*shorthand.turns, Unseen)):
            return []
        for due in shorthand.due_before(referee.state, line):
            referee.play(0, due)
            first.append(replace(due, meta=GOES_ON))
        match referee.position.turn().players:
            case [name] if not _is_out_of_step(referee, turn := replace(line, player=name)):
                return [*first, turn]
    return []
