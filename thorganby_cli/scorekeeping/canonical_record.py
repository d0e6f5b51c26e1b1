"""A record's lines in canonical form."""

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.lines import Line
from thorganby_cli.record.trail import NOTE_ADDED, own_note, without_mark
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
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
