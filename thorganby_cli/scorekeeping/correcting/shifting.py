"""Giving later turns back to their players, after a missed turn sent them to the wrong ones."""

from msgspec.structs import replace

from thorganby_cli.engine.lines import Line, Unseen
from thorganby_cli.referee.judge import after, check
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import GOES_ON

OUT_OF_STEP = ("wrong-phase", "out-of-turn")


def _is_out_of_step(position: Position, line: Line) -> bool:
    refusal = check(position, line)
    return bool(refusal and refusal.code in OUT_OF_STEP)


def shifted(position: Position, line: Line) -> list[Line]:
    """For a turn that is out of step: any implied lines, and then the same turn by whoever is next."""
    shorthand = position.game.shorthand()
    if not (isinstance(line, (*shorthand.turns, Unseen)) and _is_out_of_step(position, line)):
        return []
    due = shorthand.due_before(position.state, line)
    later = after(position, due)
    match later.turn().players:
        case [name] if not _is_out_of_step(later, turn := replace(line, player=name)):
            return [*(replace(each, meta=GOES_ON) for each in due), turn]
    return []
