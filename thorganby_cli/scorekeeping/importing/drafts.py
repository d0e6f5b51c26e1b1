"""A draft: the game as one reading of the source has it. After a fault there are several."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import read_player
from thorganby_cli.engine.diagnostics import SHORTHAND, Refusal
from thorganby_cli.engine.lines import Expect, Line, Note, PositionLine
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted, shortened
from thorganby_cli.record.source import LONGEST_LINE
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import Attempt, OpenQuestion, Request
from thorganby_cli.scorekeeping.importing.doubts import Doubts, is_of_timing
from thorganby_cli.scorekeeping.importing.sources import Row, misplaced
from thorganby_cli.scorekeeping.importing.tidying import spellings
from thorganby_cli.scorekeeping.shorthand.ambiguity import reading_in_words
from thorganby_cli.scorekeeping.shorthand.parsing import COUNTS

END_ROUND = "."
_LONGEST_PARKED = LONGEST_LINE // 8  # in characters, of up to six bytes each in JSON


class Step(Struct, frozen=True):
    """What a row added to a draft."""

    row: Row
    lines: list[Line]
    before: "Step | None"
    is_parked: bool = False


class RowRefused(Exception):
    def __init__(
        self, draft: "Draft", row: Row, entry: str, refusal: Refusal, line: Line | None = None
    ) -> None:
        super().__init__(refusal.message)
        self.draft, self.row, self.entry, self.refusal = draft, row, entry, refusal
        self.line = line
        """The line that was refused, if the entry could be read."""

    @property
    def is_of_timing(self) -> bool:
        return is_of_timing(self.refusal)

    @property
    def makes_sense(self) -> bool:
        return self.line is not None and not self.is_of_timing

    @property
    def is_a_count(self) -> bool:
        """Whether it is a checkpoint, even one that cannot be read."""
        return isinstance(self.line, Expect) or any(word in COUNTS for word in self.entry.lower().split()[:2])

    @property
    def named_player(self) -> str | None:
        with suppress(Refusal):
            return read_player(self.entry.partition(" ")[0], self.draft.position.state.names)
        return None

    @property
    def players(self) -> frozenset[str]:
        """Those whom it may concern."""
        names, line = self.draft.position.state.names, self.line
        name = self.refusal.data.get("player") or (
            getattr(line, "player", None) if line else self.named_player
        )
        return frozenset(names.matches(name or "") or names)

    @property
    def is_explained(self) -> bool:
        """Whether an earlier fault may be all that is wrong."""
        draft = self.draft
        return not self.is_a_repeat and draft.doubts.explain(self.refusal, draft.position, self.players)

    @property
    def is_a_repeat(self) -> bool:
        last = self.draft.last
        return bool(last and last.row.line != self.row.line and fold(str(last.row)) == fold(str(self.row)))


class Draft(Struct, frozen=True):
    """It never changes, so drafts share their past. They also share a referee, who keeps nothing for them."""

    referee: Referee
    position: Position
    last: Step | None = None
    accepted: Row | None = None
    """The latest row that was taken as it was typed."""
    doubts: Doubts = Doubts()
    guesses: int = 0
    """How much was made up in order to go on. The draft with the least is believed."""
    for_the_record: bool = False
    """Whether it will be written, and so may hold no move that is made up."""
    is_copy: bool = False
    """Whether the source has a whole header of its own."""
    misnumbered: int = 0
    """How far the headings are ahead of the game."""

    def steps(self) -> list[Step]:
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.before
        return steps[::-1]

    def lines_since(self, earlier: "Draft") -> list[Line]:
        lines: list[Line] = []
        step = self.last
        while step and step is not earlier.last:
            lines[:0], step = step.lines, step.before
        return lines

    def played(self) -> Iterator[tuple[int, Line]]:
        """Each line, with the number of its row in the source."""
        return ((step.row.line, line) for step in self.steps() for line in step.lines)

    def entered(self, row: Row, request: Request) -> "Draft":
        attempt = Attempt(self.position.copy(), replace(request, is_copy=self.is_copy), row.line, step=0)
        try:
            lines = attempt.run()
        except Refusal as refusal:
            raise RowRefused(self, row, request.text, refusal.with_traceback(None), attempt.line) from None
        step = Step(row, lines, self.last)
        return replace(self, position=attempt.position, last=step, doubts=self.doubts.after(lines[-1]))

    def tried(self, row: Row, entry: str, is_the_row: bool = False) -> "Draft | RowRefused":
        try:
            return self.entered(row, Request(entry, time=row.time, note=row.note if is_the_row else None))
        except RowRefused as refused:
            return refused

    def passed_over(self, row: Row) -> "Draft":
        return replace(self, last=Step(row, [], self.last))

    def parked(self, row: Row, code: str) -> "Draft":
        text = f"{shortened(str(row), _LONGEST_PARKED)} (line {row.line} of the source; {code})"
        note = Note(text, parked=True, note=row.note, time=row.time)
        return replace(self, last=Step(row, [note], self.last, is_parked=True))

    def after(self, row: Row) -> "Draft":
        """The draft with the row as it was typed. Raises `RowRefused`."""
        return replace(self._after(row), accepted=row)

    def _after(self, row: Row) -> "Draft":
        if row.fault:
            raise RowRefused(self, row, "", row.fault)
        if row.round is not None:
            return self._in_round(row, row.round - self.misnumbered)
        entries = spellings(self.position, row)
        if not entries:
            return self
        usual, *rivals = (self.tried(row, entry, is_the_row=True) for entry in entries)
        for each in (usual, *rivals):
            if isinstance(each, RowRefused) and isinstance(each.refusal, OpenQuestion):
                raise each
        for rival in rivals:
            if isinstance(usual, RowRefused):
                if not usual.makes_sense and (isinstance(rival, Draft) or rival.makes_sense):
                    usual = rival
            elif isinstance(rival, Draft) and rival.new_lines != usual.new_lines:
                raise RowRefused(self, row, entries[0], _two_readings(self.position, row, usual, rival))
        if isinstance(usual, RowRefused):
            raise usual
        return usual

    def needs_position(self, heading: Row, below: Row) -> bool:
        """Whether the game gets to a heading's round only by the `position` below it."""
        if heading.round is None:
            return False
        with suppress(RowRefused):
            self.after(heading)
            return False
        try:
            lines = self.after(below).lines_since(self)
        except RowRefused as refused:
            lines = [refused.line] if refused.line else []
        return any(isinstance(line, PositionLine) and line.round == heading.round for line in lines)

    @property
    def new_lines(self) -> list[Line]:
        return self.last.lines if self.last else []

    def _in_round(self, row: Row, wanted: int) -> "Draft":
        """A heading ends the round before it. The setup counts as part of round 1."""
        now = self.position.state.round
        if wanted == now or (now + wanted == 1 and (wanted or not self.last)):
            return self
        if wanted == now + 1 and not self.position.over:
            try:
                ended = self.entered(row, Request(END_ROUND))
            except RowRefused as refused:
                if not refused.is_of_timing:
                    raise
            else:
                if ended.position.state.round == wanted:
                    return ended
                raise RowRefused(self, row, "", _wrong_round(row, ended.position))
        raise RowRefused(self, row, "", _wrong_round(row, self.position))


def _wrong_round(row: Row, position: Position) -> Refusal:
    turn, is_ahead = position.turn(), (row.round or 0) > position.state.round and not position.over
    return misplaced(
        f"the heading is {quoted(row.text)}, but the game is not there. {turn.text}",
        "check the number, and look for entries that are missing above it, or that belong below it",
        *([f"if play was missed, write below it  position round {row.round} / ..."] if is_ahead else []),
        heading=row.round,
        round=position.state.round,
    )


def _two_readings(position: Position, row: Row, *readings: Draft) -> Refusal:
    said = [reading_in_words(position, each.new_lines) for each in readings]
    message = f"{quoted(str(row))} can be read in 2 ways: {'; or '.join(said)}"
    help = [
        "name the player in this row"
        if row.inherited
        else "name the player once, and type the next word in full"
    ]
    return Refusal("ambiguous-name", message, help=help, source=SHORTHAND, name=row.text, matches=said)
