"""Playing a record again with some lines edited, to find what becomes of every later line."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from heapq import merge
from itertools import groupby
from typing import Any, cast

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from thorganby_cli.corrections.edits import LineEdit, Options, check_edits
from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.lines import PINNED, Expect, Header, Line, Note, Unseen, is_pin
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import mapped, reaiming, renamed
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import read_header, reader_for, typed_line
from thorganby_cli.record.source import data_line_numbers
from thorganby_cli.record.syntax import check_values
from thorganby_cli.record.trail import AddedNote, without_mark
from thorganby_cli.referee.diagnosis import diagnose, diagnose_in, read_waivers
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.judge import after, check
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import GOES_ON, EntryRefused, Request, as_bytes, enter, is_json

OUT_OF_STEP = ("wrong-phase", "out-of-turn")


class Write(Struct):
    """Put a line before that number; or, with no `line`, strike that line out."""

    number: int
    line: Line | None = None
    is_copy: bool = False
    """Whether the line is the one above it written again, with another name, place or waiver."""


class Effects(Struct):
    """What a correction does. Line numbers are those of the record before it."""

    writes: list[Write] = []
    referee: Referee | None = None
    """The referee of the corrected record."""
    struck: dict[int, Line | str] = {}
    """A line that comes after an error is given as text."""
    entered: list[tuple[int, Line | str]] = []
    broken: list[Diagnosis] = []
    """The errors that the corrected record would have."""
    unplayable: set[int] = set()
    """The broken lines that no waiver would let stand."""
    waived: list[Diagnosis] = []
    misaimed: list[int] = []
    """The later lines that name the old place of a piece that has moved."""
    out_of_step: list[int] = []
    """The later turns that could go to another player."""

    @property
    def waivable(self) -> list[Diagnosis]:
        return [found for found in self.broken if found.line not in self.unplayable]

    def strike(self, number: int, shown: Line | str) -> None:
        self.struck[number] = shown
        self.writes.append(Write(number))


def rejudge(
    data: bytes, old: Mapping[int, Line], edits: list[LineEdit], options: Options, renames: Mapping[str, str]
) -> Effects:
    """Play the record with these edits and new names. `old` has its canonical lines, up to any error."""
    document = Document(upgraded(data).data)
    check_edits(document, edits)
    edits_at = defaultdict(list)
    for edit in edits:
        edits_at[edit.number].append(edit)
    judging = _Rejudging(document, old, options, renames)
    effects = judging.effects
    for number, _ in groupby(merge(data_line_numbers(data), sorted(edits_at))):
        judging.take_line(number, edits_at.get(number, []))
        if effects.broken and not effects.referee:
            return effects
    if not effects.referee:
        judging.leave_out(1, Refusal("bad-header", "the record would have no header"))
    return effects


class _Rejudging:
    """Takes a record's lines in order, and gathers the `effects`."""

    def __init__(
        self, document: Document, old: Mapping[int, Line], options: Options, renames: Mapping[str, str]
    ) -> None:
        self._document, self._old, self._options = document, old, options
        self._renames = _AnySpelling(renames)
        self._aims: list[Callable[[Line], Line]] = []
        self._moved_up: list[tuple[type[Line], str]] = []
        """The type and player of each implied line that now comes before a shifted turn."""
        self.effects = Effects()

    def take_line(self, number: int, edits: list[LineEdit]) -> None:
        for edit in edits:
            if edit.action == "before":
                self._enter(edit, number)
        actions = {edit.action: edit for edit in edits}
        if "with" in actions:
            self._strike(number)
            self._enter(actions["with"], number + 1)
        elif "void" in actions:
            self._strike(number)
        elif number <= len(self._document):
            try:
                self._keep(number, allow="allow" in actions)
            except Refusal as refusal:
                self.leave_out(number, refusal)

    def leave_out(self, number: int, refusal: Refusal) -> None:
        """Note a line that cannot be played. Judging goes on without it, to find the other errors."""
        referee = self.effects.referee
        found = diagnose_in(referee.position, refusal, number) if referee else diagnose(refusal, number)
        self.effects.broken.append(found)
        self.effects.unplayable.add(number)

    def _enter(self, edit: LineEdit, before: int) -> None:
        if referee := self.effects.referee:
            old = self._old.get(edit.number) if edit.action == "with" else None
            is_placed = edit.number <= len(self._document)
            request = Request(edit.entry, time=old.time if old else None, is_placed=is_placed)
            lines = enter(referee, request, edit.number)
            if old and (aim := reaiming(old, lines[-1])):
                self._aims.append(partial(mapped, place_map=aim))
        else:
            lines = [self._enter_header(edit)]
        if edit.action == "before":
            lines[-1] = self._with_note(lines[-1], "added later")
        else:
            lines[-1] = _with_remarks(lines[-1], _remarks(self._document, edit.number))
        for line in lines:
            self.effects.writes.append(Write(before, line))
            self.effects.entered.append((edit.number, line))

    def _enter_header(self, edit: LineEdit) -> Header:
        try:
            found = read_header(as_bytes(edit.entry)) if is_json(edit.entry) else None
            if not found:
                raise Refusal("bad-header", "the header comes first, and is written as JSON")
            return self._start(*found, edit.number).canonical_header()
        except Refusal as refusal:
            raise EntryRefused(edit.entry, diagnose(refusal, edit.number)) from None

    def _start(self, game: AnyGame, header: Header, number: int) -> Referee:
        self.effects.referee = Referee(game, header, number, keep_going=True)
        return self.effects.referee

    def _keep(self, number: int, allow: bool) -> None:
        raw = self._document.raw(number)
        if referee := self.effects.referee:
            if line := reader_for(referee.game).read(raw):
                self._judge(referee, number, line, allow)
        elif found := read_header(raw):
            referee = self._start(*found, number)
            if self._renames:
                header = cast(Header, self._renamed(referee.game, referee.canonical_header()))
                self._start(referee.game, header, number)
                self._rewrite(number, header)

    def _judge(self, referee: Referee, number: int, typed: Line, allow: bool) -> None:
        effects = self.effects
        if _type_and_player(typed) in self._moved_up:
            self._moved_up.remove(_type_and_player(typed))
            self._strike(number)
            return
        *implied, line = self._to_play(referee, number, typed)
        for due in implied:
            referee.play(number, due)
            self._moved_up.append(_type_and_player(due))
            effects.writes.append(Write(number, due))
            effects.entered.append((number, due))
        known = len(referee.diagnostics)
        referee.play(number, line)
        breaches = [found for found in referee.diagnostics[known:] if found.severity == "error"]
        if breaches and is_pin(line) and not allow:  # nobody at the table saw this figure
            self._strike(number)
            return
        if breaches and (allow or self._options.allow_later):
            effects.waived += breaches
            codes = (*line.allow, *(found.code for found in breaches))
            line = self._with_note(replace(line, allow=codes), "let stand")
        elif allow:
            raise CannotRun(f"line {number} breaks no rule, so there is nothing to allow")
        else:
            effects.broken += breaches
        if line is not typed:
            waivers = read_waivers(referee.game, line.allow)
            self._rewrite(number, replace(referee.canonical(), allow=waivers, note=line.note))

    def _to_play(self, referee: Referee, number: int, line: Line) -> list[Line]:
        """The line as it is to be played, after any that must now come first."""
        if self._renames:
            old = replace(self._old.get(number, line), meta=line.meta)
            new = self._renamed(referee.game, old)
            return [line if new == old else new]
        if aimed := self._aimed(number):
            self.effects.misaimed.append(number)
            if self._options.reaim:
                line = self._with_note(replace(aimed, meta=line.meta), "re-aimed")
        if self.effects.writes and (instead := _turn_of_the_next_player(referee.position, line)):
            self.effects.out_of_step.append(number)
            if self._options.shift_turns:
                return [*instead[:-1], self._with_note(instead[-1], "turn shifted")]
        return [line]

    def _renamed(self, game: AnyGame, line: Line) -> Line:
        new = renamed(line, self._renames)
        if isinstance(new, Expect) and new.refused:
            with suppress(Refusal):  # a line that cannot be read is refused under any name
                inner = reader_for(game).from_fields(new.refused)
                if (other := self._renamed(game, inner)) != inner:
                    return replace(new, refused=to_builtins(other))
        return new

    def _aimed(self, number: int) -> Line | None:
        """The line with the new places of the pieces that have moved, or None if it names none of them."""
        if not (old := self._old.get(number)):
            return None
        line = old
        for aim in self._aims:
            line = aim(line)
        return None if line == old else line

    def _strike(self, number: int) -> None:
        self.effects.strike(number, self._old.get(number) or self._document.text(number))

    def _rewrite(self, number: int, line: Line) -> None:
        self.effects.writes += [Write(number), Write(number + 1, line, is_copy=True)]

    def _with_note(self, line: Line, label: AddedNote) -> Line:
        return replace(line, note="; ".join(filter(None, [line.note, f"{label}: {self._options.why}"])))


class _AnySpelling(dict[str, str]):
    """New names by old, in any spelling. A line after an error has its names as they were typed."""

    def get(self, typed: Any, default: Any = None) -> Any:
        return next((new for old, new in self.items() if fold(old) == fold(typed or "")), default)


def _type_and_player(line: Line) -> tuple[type[Line], str]:
    return type(line), getattr(line, "player", "")


def _is_out_of_step(position: Position, line: Line) -> bool:
    refusal = check(position, line)
    return bool(refusal and refusal.code in OUT_OF_STEP)


def _turn_of_the_next_player(position: Position, line: Line) -> list[Line]:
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


def _remarks(document: Document, number: int) -> dict[str, Any]:
    """The `note`, `time` and `meta` of a line, if they are sound. The rest of the line need not be."""
    remarks = {}
    with suppress(Refusal):
        for key, value in (document.fields(number) or {}).items():
            if (name := fold(key)) in ("note", "time", "meta"):
                with suppress(Refusal, BadValue):
                    check_values(value, bounded=False)
                    remarks[name] = getattr(typed_line({"text": "", name: value}, Note), name)
    return remarks


def _with_remarks(line: Line, old: dict[str, Any]) -> Line:
    """The line, with the old remarks that it does not give itself. Our own marks are not carried over."""
    ours = [*GOES_ON.items(), (PINNED, True)]
    kept = dict(item for item in (without_mark(old.get("meta")) or {}).items() if item not in ours)
    meta = kept | (line.meta or {})
    note = old.get("note") if line.note is None else line.note
    return replace(line, note=note, time=line.time or old.get("time"), meta=meta or None)
