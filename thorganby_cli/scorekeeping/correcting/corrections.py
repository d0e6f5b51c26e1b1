"""Correcting earlier lines: working out all that a change does, before anything is written."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from heapq import merge
from itertools import groupby
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.bad_values import BadValue
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.lines import PINNED, Line, Note, is_pin
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import mapped, reaiming
from thorganby_cli.engine.results import Player
from thorganby_cli.record.document import Document
from thorganby_cli.record.header import read_header
from thorganby_cli.record.reader import as_json, reader_for, typed_line
from thorganby_cli.record.source import data_line_numbers
from thorganby_cli.record.syntax import check_values
from thorganby_cli.record.trail import AddedNote, Mark, Trail, without_mark
from thorganby_cli.referee.diagnosis import diagnose, diagnose_in, read_waivers
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.assignments import Assignment, assigned, explained
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import as_changes, merged
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.correcting.marking import Edit, edited, with_history
from thorganby_cli.scorekeeping.correcting.shifting import shifted
from thorganby_cli.scorekeeping.entries import GOES_ON, EntryRefused, Request, as_bytes, enter, is_json
from thorganby_cli.scorekeeping.logbook import InvalidRecord, can_be_mended, now

Action = Literal["with", "before", "void", "allow"]
AS_PLAYED = "the rules that the table plays by"
"""The reason for a correction that only states rules."""


class LineEdit(Struct, frozen=True):
    """Replace a line `with` an entry, put one `before` it, `void` it, or `allow` what it breaks."""

    number: int
    action: Action
    entry: str = ""


class Broken(Struct):
    """A line that is illegal after the change."""

    diagnostic: Diagnosis
    can_be_waived: bool


def check_line(document: Document, number: int, action: Action) -> None:
    """Refuse a line that the action cannot be applied to."""
    if not 1 <= number <= len(document) + (action == "before"):
        raise CannotRun(f"there is no line {number}: the record ends at line {len(document)}")
    if action != "before" and not document.is_live(number):
        raise CannotRun(f"line {number} is blank, a comment or already struck out")


class Correction:
    """What the changes would do to a record. Line numbers are those of the record as it is.

    The old lines stay, struck out. With `allow_later`, each later breach that can be waived is; with
    `reaim`, later lines follow a piece that has moved; with `shift_turns`, each later turn that is out of
    step goes to whoever is next.
    """

    renames: Mapping[str, str] = {}

    def __init__(
        self,
        data: bytes,
        file: str,
        changes: list[LineEdit],
        why: str,
        *,
        allow_later: bool = False,
        reaim: bool = False,
        shift_turns: bool = False,
        reverts: Mark | None = None,
    ) -> None:
        self._why, self._allow_later, self.reaimed = why, allow_later, reaim
        self.shifted = shift_turns
        canonical_record = CanonicalRecord(data, file)
        if not can_be_mended(canonical_record.replay):
            raise InvalidRecord(canonical_record.replay)
        mark = Mark((trail := Trail(data)).next_number, now(), reverts.number if reverts else 0, why)
        self.reverts = reverts
        data, changes = self._prepared(data, trail, changes)
        self._document = Document(upgraded(data).data)
        self._old = canonical_record.by_number()
        self._referee: Referee | None = None
        self._aims: list[Callable[[Line], Line]] = []
        self._edits: list[Edit] = []
        self._moved_up: list[tuple[type[Line], str]] = []
        """The type and player of each implied line that now comes before a shifted turn."""

        self.struck: dict[int, Line | str] = {}
        """A line that comes after an error is given as text."""
        self.entered: list[tuple[int, Line | str]] = []
        self.broken: list[Broken] = []
        self.waived: list[Diagnosis] = []
        self.misaimed: list[int] = []
        """The later lines that name the old place of a piece that has moved."""
        self.out_of_step: list[int] = []
        """The later turns that could go to another player."""
        self.replay = canonical_record.replay
        """The record as it was judged before the change."""
        self.before = _players(canonical_record.replay.referee if canonical_record.replay.ok else None)

        self._walk(data, changes)
        self.after = _players(self._referee)
        if not (reverts and reverts.amends):  # taking an amendment back is not one more
            mark = with_history(mark, canonical_record.replay, self._referee)
        self.amends = mark.amends
        self.data = edited(data, self._edits, replace(mark, renames=dict(self.renames)), reverts)
        self.renumbers = len(Document(self.data)) > len(self._document) + bool(reverts)

    def _prepared(self, data: bytes, trail: Trail, changes: list[LineEdit]) -> tuple[bytes, list[LineEdit]]:
        """The record and the changes to work from. Each line keeps its number."""
        return data, changes

    def _walk(self, data: bytes, changes: list[LineEdit]) -> None:
        self._check(changes)
        by_number: dict[int, list[LineEdit]] = {}
        for change in changes:
            by_number.setdefault(change.number, []).append(change)
        for number, _ in groupby(merge(data_line_numbers(data), sorted(by_number))):
            here = {change.action: change for change in by_number.get(number, ())}
            for change in by_number.get(number, ()):
                if change.action == "before":
                    self._enter(change, number)
            if "with" in here or "void" in here:
                self._strike(number)
                if "with" in here:
                    self._enter(here["with"], number + 1)
            elif number <= len(self._document):
                self._keep(number, "allow" in here)
            if self.broken and self._referee is None:
                return
        if self._referee is None:
            self._cannot_read(Refusal("bad-header", "the record would have no header"), 1)

    def _check(self, changes: list[LineEdit]) -> None:
        replaced = set()
        for change in changes:
            check_line(self._document, change.number, change.action)
            if change.action != "before":
                if change.number in replaced:
                    raise CannotRun(f"line {change.number} is changed twice")
                replaced.add(change.number)

    def _enter(self, change: LineEdit, before: int) -> None:
        if self._referee is None:
            lines = [self._enter_header(change)]
        else:
            old = self._old.get(change.number) if change.action == "with" else None
            is_placed = change.number <= len(self._document)
            request = Request(change.entry, time=old.time if old else None, is_placed=is_placed)
            lines = enter(self._referee, request, change.number)
            if old and (aim := reaiming(old, lines[-1])):
                self._aims.append(partial(mapped, place_map=aim))
        if change.action == "before":
            lines[-1] = self._noted(lines[-1], "added later")
        else:
            lines[-1] = _with_remarks(lines[-1], _remarks(self._document, change.number))
        for line in lines:
            self._edits.append(Edit(before, line))
            self.entered.append((change.number, line))

    def _enter_header(self, change: LineEdit) -> Line:
        try:
            if not is_json(change.entry) or not (
                referee := self._start(as_bytes(change.entry), change.number)
            ):
                raise Refusal("bad-header", "the header comes first, and is written as JSON")
        except Refusal as refusal:
            raise EntryRefused(change.entry, diagnose(refusal, change.number)) from None
        return referee.canonical_header()

    def _start(self, raw: bytes, number: int) -> Referee | None:
        if found := read_header(raw):
            self._referee = Referee(*found, number, keep_going=True)
        return self._referee

    def _keep(self, number: int, allow: bool) -> None:
        """Judge an untouched line again. One that cannot be played is left out, to find the rest."""
        try:
            if self._referee is None:
                self._keep_header(number)
            elif line := reader_for(self._referee.game).read(self._document.raw(number)):
                self._judge(self._referee, number, line, allow)
        except Refusal as refusal:
            self._cannot_read(refusal, number)

    def _keep_header(self, number: int) -> None:
        self._start(self._document.raw(number), number)

    def _cannot_read(self, refusal: Refusal, number: int) -> None:
        found = (
            diagnose_in(self._referee.position, refusal, number)
            if self._referee
            else diagnose(refusal, number)
        )
        self.broken.append(Broken(found, can_be_waived=False))

    def _judge(self, referee: Referee, number: int, typed: Line, allow: bool) -> None:
        if (key := (type(typed), getattr(typed, "player", ""))) in self._moved_up:
            self._moved_up.remove(key)
            self._strike(number)
            return
        *implied, line = self._reworked(referee, number, typed)
        for due in implied:
            referee.play(number, due)
            self._moved_up.append((type(due), getattr(due, "player", "")))
            self._edits.append(Edit(number, due))
            self.entered.append((number, due))
        known = len(referee.diagnostics)
        referee.play(number, line)
        breaches = [found for found in referee.diagnostics[known:] if found.severity == "error"]
        if breaches and is_pin(line) and not allow:  # nobody at the table saw this figure
            self._strike(number)
            return
        if breaches and (allow or self._allow_later):
            self.waived += breaches
            line = self._noted(
                replace(line, allow=(*line.allow, *(found.code for found in breaches))), "let stand"
            )
        elif allow:
            raise CannotRun(f"line {number} breaks no rule, so there is nothing to allow")
        else:
            self.broken += [Broken(found, can_be_waived=True) for found in breaches]
        if line is not typed:
            waivers = read_waivers(referee.game, line.allow)
            self._replace(number, replace(referee.canonical(), allow=waivers, note=line.note))

    def _reworked(self, referee: Referee, number: int, line: Line) -> list[Line]:
        """The line as it is to be played, after any that must now come first."""
        if (aimed := self._aimed(number)) is not None:
            self.misaimed.append(number)
            line = self._noted(aimed, "re-aimed") if self.reaimed else line
        if self._edits and (instead := shifted(referee.position, line)):
            self.out_of_step.append(number)
            if self.shifted:
                return [*instead[:-1], self._noted(instead[-1], "turn shifted")]
        return [line]

    def _strike(self, number: int) -> None:
        self.struck[number] = self._old.get(number) or self._document.text(number)
        self._edits.append(Edit(number))

    def _replace(self, number: int, line: Line) -> None:
        # A rename and a revert never strike their copies out again, so those keep any earlier mark.
        self._edits += [Edit(number), Edit(number + 1, line, not (self.renames or self.reverts))]

    def _aimed(self, number: int) -> Line | None:
        old = line = self._old.get(number)
        for aim in self._aims:
            line = line and aim(line)
        return None if line == old else line

    def _noted(self, line: Line, what: AddedNote) -> Line:
        return replace(line, note="; ".join(filter(None, [line.note, f"{what}: {self._why}"])))


def rules_stated(data: bytes, file: str, assignments: Sequence[Assignment]) -> list[LineEdit]:
    """The change that gives the header these rules. It keeps a key that has the edition's own value."""
    replay = Replay(data, file)
    if not (referee := replay.referee):
        raise InvalidRecord(replay)
    game, header = referee.game, referee.canonical_header()
    try:
        rules, keys = assigned(game, referee.first_rules, assignments)
    except Refusal as refusal:
        raise explained(assignments, refusal) from None
    earlier = merged(game, edition(game, referee.edition), header.rules or {})[1]
    header = replace(header, rules=as_changes(rules, [*earlier, *keys]))
    return [LineEdit(referee.header_number, "with", as_json(header))]


def _remarks(document: Document, number: int) -> dict[str, Any]:
    """The `note`, `time` and `meta` of a line, if they are sound. The rest of it need not be."""
    remarks = {}
    with suppress(Refusal):
        for key, value in (document.fields(number) or {}).items():
            if (name := fold(key)) in ("note", "time", "meta"):
                with suppress(Refusal, BadValue):
                    check_values(value, bounded=False)
                    remarks[name] = getattr(typed_line({"text": "", name: value}, Note), name)
    return remarks


def _with_remarks(line: Line, old: dict[str, Any]) -> Line:
    """The line, with what it does not give itself. Our own marks were true only of the old line."""
    ours = [*GOES_ON.items(), (PINNED, True)]
    meta = dict(item for item in (without_mark(old.get("meta")) or {}).items() if item not in ours) | (
        line.meta or {}
    )
    note = old.get("note") if line.note is None else line.note
    return replace(line, note=note, time=line.time or old.get("time"), meta=meta or None)


def _players(referee: Referee | None) -> list[Player]:
    return referee.position.players() if referee else []
