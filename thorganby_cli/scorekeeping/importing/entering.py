"""Entering one row of a source: the lines that it adds to the record, or its fault."""

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import SHORTHAND, AmbiguousName, Refusal, UnknownName
from thorganby_cli.engine.lines import Line, Note, PositionLine
from thorganby_cli.engine.words import quoted, shortened
from thorganby_cli.record.source import LONGEST_LINE
from thorganby_cli.referee.judge import play
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import EntryRefused, OpenQuestion, Request, lines_for
from thorganby_cli.scorekeeping.importing.sources import SOURCE_FORMAT, Row
from thorganby_cli.scorekeeping.importing.tidying import spellings
from thorganby_cli.scorekeeping.shorthand.ambiguity import reading_in_words

END_ROUND = "."
_TIMING_CODES = ("out-of-turn", "wrong-phase", "game-over")
_LONGEST_PARKED = LONGEST_LINE // 8  # in characters, of up to six bytes each in JSON


class WrongHeading(Refusal):
    """A heading names a round that the game is not in, and cannot go on to."""

    def __init__(self, heading: Row, position: Position) -> None:
        message = f"the heading is {quoted(heading.text)}, but the game is not there. {position.turn().text}"
        help = ["check the number, and look for entries that are missing above it, or that belong below it"]
        now = position.state.round
        if heading.round and heading.round > now and not position.over:
            help.append(f"if play was missed, write below it  position round {heading.round} / ...")
        super().__init__(
            "bad-line", message, help=help, source=SOURCE_FORMAT, heading=heading.round, round=now
        )


class Step(Struct, frozen=True):
    """A row, the lines that have been added for it so far, and the position after them."""

    row: Row
    position: Position
    is_copy: bool
    """Whether the source has a whole header of its own."""
    lines: tuple[Line, ...] = ()
    is_parked: bool = False
    """Whether the row was refused, and is kept only as a note."""

    def on_to(self, row: Row) -> "Step":
        """The start of the next row's step."""
        return Step(row, self.position, self.is_copy)

    def with_row(self) -> "Step | Fault":
        """The step with its row entered as it was typed."""
        if self.row.fault:
            return Fault(self, self.row.fault)
        if self.row.round is not None:
            return self._with_heading(self.row.round)
        entries = spellings(self.position, self.row)
        if not entries:
            return self
        usual, *rivals = results = [self.with_entry(entry, self.row.note) for entry in entries]
        for each in results:
            if isinstance(each, Fault) and isinstance(each.refusal, OpenQuestion):
                return each
        for rival in rivals:
            if _makes_sense(rival) and not _makes_sense(usual):
                usual = rival
            elif isinstance(usual, Step) and isinstance(rival, Step) and rival.lines != usual.lines:
                return Fault(self, self._two_readings(usual, rival), entries[0])
        return usual

    def with_entry(self, entry: str, note: str | None = None) -> "Step | Fault":
        request = Request(entry, time=self.row.time, note=note, is_copy=self.is_copy)
        try:
            lines = lines_for(self.position, request, self.row.line)
        except EntryRefused as refused:
            refusal = refused.diagnostic.refusal.with_traceback(None)
            return Fault(self, refusal, entry, refused.line, refused.accepted)
        position = self.position.copy()
        for line in lines:
            play(position, line, self.row.line)
        return replace(self, position=position, lines=(*self.lines, *lines))

    def with_row_parked(self, code: str) -> "Step":
        row = self.row
        text = f"{shortened(str(row), _LONGEST_PARKED)} (line {row.line} of the source; {code})"
        note = Note(text, parked=True, note=row.note, time=row.time)
        return replace(self, lines=(*self.lines, note), is_parked=True)

    def is_heading_of_position(self, below: Row) -> bool:
        """Whether the row is a heading whose round is reached only by a `position` in the row below."""
        if self.row.round is None or isinstance(self.with_row(), Step):
            return False
        result = self.on_to(below).with_row()
        lines = result.lines if isinstance(result, Step) else [result.line]
        return any(isinstance(line, PositionLine) and line.round == self.row.round for line in lines)

    def _with_heading(self, wanted: int) -> "Step | Fault":
        """A heading ends the round before it. The setup counts as part of round 1."""
        now = self.position.state.round
        if wanted == now or {wanted, now} == {0, 1}:
            return self
        if wanted != now + 1 or self.position.over:
            return Fault(self, WrongHeading(self.row, self.position))
        ended = self.with_entry(END_ROUND)
        if isinstance(ended, Fault):
            return Fault(self, WrongHeading(self.row, self.position)) if ended.is_mistimed else ended
        if ended.position.state.round != wanted:
            return Fault(self, WrongHeading(self.row, ended.position))
        return ended

    def _two_readings(self, *readings: "Step") -> Refusal:
        said = [reading_in_words(self.position, list(each.lines[len(self.lines) :])) for each in readings]
        message = f"{quoted(str(self.row))} can be read in 2 ways: {'; or '.join(said)}"
        if self.row.inherited:
            help = "name the player in this row"
        else:
            help = "name the player once, and type the next word in full"
        return AmbiguousName(message, name=self.row.text, matches=said, help=[help], source=SHORTHAND)


class Fault(Struct, frozen=True):
    """Why a row, or an entry made for it, was refused."""

    step: Step
    """As it was before the refusal."""
    refusal: Refusal
    entry: str = ""
    line: Line | None = None
    """The line that was refused, if the entry could be read."""
    accepted: tuple[Line, ...] = ()
    """The entry's lines before that one."""

    @property
    def is_mistimed(self) -> bool:
        return self.refusal.code in _TIMING_CODES or isinstance(self.refusal, WrongHeading)

    @property
    def is_misspelt(self) -> bool:
        """Whether the entry's words are at fault, and not what they say of a player or of the board."""
        refusal = self.refusal
        if isinstance(refusal, UnknownName):
            return refusal.source == SHORTHAND
        return not (self.line or self.is_mistimed or refusal.player or refusal.choices)


def _makes_sense(result: Step | Fault) -> bool:
    """Whether the entry could be read and came at its time, even if it broke a rule."""
    return isinstance(result, Step) or (result.line is not None and not result.is_mistimed)
