"""Entering the rows of a source one by one, and going on past a row that is refused.

No move is made up: a refused row is parked as a note, a move that is owed becomes `unseen`, and a round that
cannot end is ended by a position.
"""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import read_player, seat_word
from thorganby_cli.engine.diagnostics import SHORTHAND, AmbiguousName, Refusal, UnknownName
from thorganby_cli.engine.lines import Expect, Line, Note, PositionLine, Unseen
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted, shortened
from thorganby_cli.importing.sources import SOURCE_FORMAT, Row
from thorganby_cli.importing.tidying import spellings
from thorganby_cli.record.reader import as_json
from thorganby_cli.record.source import LONGEST_LINE
from thorganby_cli.referee.judge import play
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import EntryRefused, OpenQuestion, Request, lines_for
from thorganby_cli.shorthand.ambiguity import reading_in_words
from thorganby_cli.shorthand.parsing import COUNTS, keyword_of
from thorganby_cli.shorthand.phrases import read_phrase
from thorganby_cli.shorthand.tallies import FINAL, ROUND, is_tally

END_ROUND = "."
_TIMING_CODES = ("out-of-turn", "wrong-phase", "game-over")
_LONGEST_PARKED = LONGEST_LINE // 8  # in characters, of up to six bytes each in JSON
_MOST_MISSING_LINES = 30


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
        if not any(map(_makes_sense, results)) and self._is_tally(entries[0]):
            return self.with_entry(f"{self.row.heading} {entries[0]}", self.row.note)
        for each in results:
            if isinstance(each, Fault) and isinstance(each.refusal, OpenQuestion):
                return each
        for rival in rivals:
            if _makes_sense(rival) and not _makes_sense(usual):
                usual = rival
            elif isinstance(usual, Step) and isinstance(rival, Step) and rival.lines != usual.lines:
                return Fault(self, self._two_readings(usual, rival), entries[0])
        return usual

    def _is_tally(self, entry: str) -> bool:
        has_tallies = self.row.heading and self.position.game.position_type
        return bool(has_tallies) and is_tally(self.position.state, read_phrase(entry).words)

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
        """Whether the row is a heading whose round is reached only by a `position` or a tally below it."""
        if self.row.round is None or isinstance(self.with_row(), Step):
            return False
        step = self.on_to(below)
        if any(map(step._is_tally, spellings(self.position, below))):
            return True
        result = step.with_row()
        lines = result.lines if isinstance(result, Step) else [result.line]
        return any(isinstance(line, PositionLine) and line.round == self.row.round for line in lines)

    def _with_heading(self, wanted: int) -> "Step | Fault":
        """A heading ends the round before it. The setup counts as part of round 1."""
        now = self.position.state.round
        if wanted == now or {wanted, now} == {0, 1} or (wanted > now and self.position.state.tallies):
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


def pass_over(fault: Fault, above: Step | None, below: Row | None) -> Step:
    """The likeliest step for a refused row that leaves the row below it in its turn."""
    row = fault.step.row
    is_repeat = above and not above.is_parked and fold(str(above.row)) == fold(str(row))
    if is_repeat or _is_checkpoint(fault) or _is_among_tallies(fault):
        return fault.step.with_row_parked(fault.refusal.code)
    steps = []
    for step in _possible_steps(fault):
        following = below and step.on_to(below).with_row()
        if not (isinstance(following, Fault) and following.is_mistimed):
            return step
        steps.append(step)
    return steps[0]


def _possible_steps(fault: Fault) -> Iterator[Step]:
    """The likeliest is first. There is at least one."""
    if fault.is_mistimed or _ends_the_round(fault):
        yield from _after_missing_lines(fault)
    else:
        # After a round whose end was left out, an entry may be misread, and so not seem to be early.
        ended = fault.step.with_entry(END_ROUND)
        if isinstance(ended, Step) and isinstance(entered := ended.with_row(), Step):
            yield entered
    yield from _parked_steps(fault)


def _after_missing_lines(fault: Fault) -> Iterator[Step]:
    """The row after as many stand-ins as bring it to its turn, up to the end of this round."""
    step, ends_the_round = fault.step, _ends_the_round(fault)
    for _ in range(_MOST_MISSING_LINES):
        if not (filled := next(_stand_ins(step), None)):
            return
        step, result = filled, filled.with_row()
        if isinstance(result, Step):
            yield result
            return
        if not (result.is_mistimed or ends_the_round):
            yield from _parked_steps(result)
            return
        if step.position.over or step.position.state.round != fault.step.position.state.round:
            if ends_the_round:
                yield step.with_row_parked(fault.refusal.code)
            return


def _parked_steps(fault: Fault) -> Iterator[Step]:
    """The row as a note: alone, or with a stand-in for a line that it may have been meant as."""
    parked = fault.step.with_row_parked(fault.refusal.code)
    stand_ins = list(_stand_ins(parked))
    yield from (step for step in stand_ins if _was_meant_as(fault, step))
    yield parked
    yield from stand_ins


def _stand_ins(step: Step) -> Iterator[Step]:
    """The step with an unseen move of each player who owes one, or else with the round ended."""
    shorthand = step.position.game.shorthand()
    if shorthand.implied(step.position.state):
        implied = step.with_entry(shorthand.implied_entry.typed)
        step = implied if isinstance(implied, Step) else step
    position = step.position
    unseen = [f"{seat_word(name, position.state.names)} unseen" for name in position.turn().players]
    if steps := [each for each in map(step.with_entry, unseen) if isinstance(each, Step)]:
        yield from steps
    elif not position.over:
        # A waiver would say that the table broke a rule, so a position ends a round that cannot end.
        fields = {"type": "position", "why": "the round could not be ended as it was written down"}
        next_round, finished = fields | {"round": position.state.round + 1}, fields | {"finished": True}
        for entry in (END_ROUND, as_json(next_round), as_json(finished)):
            if isinstance(ended := step.with_entry(entry), Step):
                yield ended
                return


def _was_meant_as(fault: Fault, stand_in: Step) -> bool:
    """Whether the refused row was probably meant as the line that the stand-in's step ends with."""
    position, unseen = fault.step.position, stand_in.lines[-1]
    if not isinstance(unseen, Unseen):
        return (fault.step.row.round or 0) > position.state.round
    if fault.is_mistimed or _player_of(fault) not in (None, unseen.player):
        return False
    turns = position.game.shorthand().turns
    if fault.line is None or isinstance(fault.line, turns):
        return True
    # A player who owes a turn may make other moves first.
    player = position.state.player(unseen.player)
    return all(
        kind.timing_fault(position.state, player) for kind in position.open_moves() if kind.line_type in turns
    )


def _player_of(fault: Fault) -> str | None:
    """The player whom the entry names, if any."""
    with suppress(Refusal):
        word = getattr(fault.line, "player", None) or fault.entry.partition(" ")[0]
        return read_player(word, fault.step.position.state.names)
    return None


def _is_checkpoint(fault: Fault) -> bool:
    """Whether the entry is a checkpoint, even one that cannot be read."""
    return isinstance(fault.line, Expect) or any(word in COUNTS for word in fault.entry.lower().split()[:2])


def _is_among_tallies(fault: Fault) -> bool:
    """Whether the entry is a tally or follows one, so that it stands for no move."""
    position = fault.step.position
    return bool(position.state.tallies) or keyword_of(position.game, fault.entry.partition(" ")[0]) in (
        ROUND,
        FINAL,
    )


def _ends_the_round(fault: Fault) -> bool:
    return keyword_of(fault.step.position.game, fault.entry) == END_ROUND
