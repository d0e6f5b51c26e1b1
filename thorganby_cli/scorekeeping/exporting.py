"""A record in canonical form: all its lines, or one position that gives the same table."""

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Exclude, Header, Line
from thorganby_cli.engine.parts import renamed
from thorganby_cli.record.trail import NOTE_ADDED, own_note, without_mark
from thorganby_cli.referee.completeness import exclusion
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.judge import Played, check
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.values import changes_between
from thorganby_cli.scorekeeping.entries import GOES_ON


class NumberedLine(Struct):
    number: int
    round: int
    line: Line


class CanonicalRecord:
    """The lines up to the first error, the header first."""

    def __init__(self, data: bytes, file: str, until: int | None = None) -> None:
        self.lines: list[NumberedLine] = []
        self.replay = Replay(data, file, until=until, watch=self._note)

    def by_number(self) -> dict[int, Line]:
        return {each.number: each.line for each in self.lines}

    def _note(self, referee: Referee, played: Played) -> None:
        line = referee.canonical()
        if line.meta:
            meta = without_mark(line.meta)
            # Without this, what a correction added to the note would pass for a player's remark.
            if own_note(line) != (line.note or ""):
                meta = {**(meta or {}), **NOTE_ADDED}
            line = replace(line, meta=None if meta == GOES_ON else meta)
        self.lines.append(NumberedLine(played.number, played.round, line))


def exported_position(referee: Referee) -> list[Line]:
    """A header with the present players, and a position line that waives each breach that still shows."""
    game, state, start = referee.game, referee.state, referee.fresh()
    names = dict(zip(start.state.names, state.names, strict=True))
    header = renamed(referee.canonical_header(), names)
    assert isinstance(header, Header)
    changes = changes_between(start.state.standing_rules, state.standing_rules)
    line, start = replace(position_line(referee.position), rules=changes or None), Referee(game, header)
    while refusal := check(start.position, line):
        if refusal.code not in waivable(game):
            raise CannotRun(f"no position line can give this table: {refusal.message}")
        line = replace(line, allow=(*line.allow, refusal.code))
    return [header, line, *([Exclude(why)] if (why := exclusion(referee)) else [])]
