"""The corrections: editing lines, stating a rule, renaming a player, and reverting any of those."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.corrections.edits import LineEdit, Options, read_renames
from thorganby_cli.corrections.rejudging import Effects, Write, rejudge
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line, Note
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.state import Player
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import as_json, name_fault, reader_for
from thorganby_cli.record.trail import (
    EarlierResult,
    Mark,
    Total,
    Trail,
    Undo,
    digest,
    layout_digest,
    undone_entries,
    with_mark,
)
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.format_1 import as_stored, upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.assignments import Assignment, assigned, explained
from thorganby_cli.rulesets.values import as_changes, edition, merged
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.scorekeeping.logbook import InvalidRecord, can_be_mended, now, sound_header

AS_PLAYED = "the rules that the table plays by"
"""The reason for a correction that only states rules."""


class CannotUndo(Exception):
    """There is nothing to undo, redo or revert, or doing so would give the record the error in `replay`."""

    def __init__(self, message: str, replay: Replay | None = None) -> None:
        super().__init__(message)
        self.replay = replay


class Correction(Struct):
    """A correction that has been worked out. Its `data` is to be saved only if no line is broken."""

    data: bytes
    options: Options
    mark: Mark
    effects: Effects
    replay: Replay
    """The record as it was judged before."""
    reverts: Mark | None
    renumbers: bool
    """Whether later lines get new numbers."""

    @property
    def before(self) -> list[Player]:
        return self.replay.referee.position.players() if self.replay.referee and self.replay.ok else []

    @property
    def after(self) -> list[Player]:
        return self.effects.referee.position.players() if self.effects.referee else []

    @property
    def needs_reaiming(self) -> bool:
        return bool(self.effects.misaimed) and not self.options.reaim

    @property
    def needs_shifting(self) -> bool:
        return bool(self.effects.out_of_step) and not self.options.shift_turns and not self.reverts


def correct(data: bytes, file: str, edits: list[LineEdit], options: Options) -> Correction:
    old = read_mendable(data, file)
    return _correction(old.replay, data, rejudge(data, old.by_number(), edits, options, {}), options)


def rules_edit(data: bytes, file: str, assignments: Sequence[Assignment]) -> LineEdit:
    """The edit that gives the header these rules, even one that has the edition's own value."""
    referee = sound_header(Replay(data, file))
    game, header = referee.game, referee.canonical_header()
    try:
        rules, keys = assigned(game, referee.first_rules, assignments)
    except Refusal as refusal:
        raise explained(assignments, refusal) from None
    earlier = merged(game, edition(game, referee.edition), header.rules or {})[1]
    header = replace(header, rules=as_changes(rules, [*earlier, *keys]))
    return LineEdit(referee.header_number, "with", as_json(header))


def rename(data: bytes, file: str, pairs: list[str], why: str) -> Correction:
    """Correct names, given as `OLD=NEW`. Each line that has one is struck out and written again."""
    old, options = CanonicalRecord(data, file), Options(why)
    names = read_renames(pairs, sound_header(old.replay).state.all_names)
    data = _without_redo(data)  # an undone entry would come back with the old names
    return _correction(old.replay, data, _renaming(old, data, names, options), options, names)


def revert(data: bytes, file: str, options: Options, undo_number: int = 0) -> Correction:
    """Take back the latest correction. With an `undo_number`, store what a redo will need."""
    trail = Trail(data)
    if not (latest := trail.latest):
        raise CannotUndo("there is no correction to take back")
    old = read_mendable(data, file)
    options = replace(options, why=options.why or f"reverted: {latest.why}")
    names = {new: was for was, new in latest.renames.items()}
    restored, document = [] if names else trail.struck_by(latest), Document(data)
    for number in restored:
        document.restore(number)
    data, added = document.to_bytes(), trail.added_by(latest)
    live = [number for number in added if document.is_live(number)]
    # An undone entry may rely on the correction. After an undo, a redo restores the correction first.
    if not undo_number and (names or live != added):
        data = _without_redo(data)
    if names:  # renamed back, because the entries made since have the new names too
        effects = _renaming(old, data, names, options)
    else:
        effects = _reversion(old, data, live, restored, options, judges=not latest.mends)
    undo = Undo(undo_number, latest, restored) if undo_number else None
    return _correction(old.replay, data, effects, options, names, latest, undo)


def read_mendable(data: bytes, file: str) -> CanonicalRecord:
    """Read a record that may have an error, even in its header. Refuse any other file."""
    record = CanonicalRecord(data, file)
    if not can_be_mended(record.replay):
        raise InvalidRecord(record.replay)
    return record


def _renaming(old: CanonicalRecord, data: bytes, names: dict[str, str], options: Options) -> Effects:
    referee = sound_header(old.replay)
    known = referee.state.all_names
    for was, new in names.items():
        others = [names.get(name, name) for name in known if name != was]
        if fault := name_fault(referee.game, new, others, "bad-header"):
            if any(fold(new) == fold(other) for other in known if other not in names):
                fault.remedies.append(f"to swap the two, also rename {new}={was}")
            raise EntryRefused(f"{was}={new}", diagnose_in(referee.position, fault, referee.header_number))
    return rejudge(data, old.by_number(), [], options, names)


def _reversion(
    old: CanonicalRecord, data: bytes, added: list[int], restored: list[int], options: Options, judges: bool
) -> Effects:
    """The effects of striking out the `added` lines of a record in which the `restored` ones count again."""
    document, lines = Document(upgraded(data).data), old.by_number()
    if judges:
        effects = rejudge(data, lines, [LineEdit(number, "void") for number in added], options, {})
    else:  # the correction mended an error, which is meant to come back
        effects = Effects()
        for number in added:
            effects.strike(number, lines.get(number) or document.text(number))
    effects.entered += [(number, _line_or_text(effects.referee, document, number)) for number in restored]
    return effects


def _line_or_text(referee: Referee | None, document: Document, number: int) -> Line | str:
    with suppress(Refusal):
        if referee and (line := reader_for(referee.game).read(document.raw(number))):
            return line
    return document.text(number)


def _without_redo(data: bytes) -> bytes:
    """The record, with no undone entry that a redo could restore."""
    document = Document(data)
    for numbers in undone_entries(data).values():
        for number in numbers:
            document.restore(number)
            document.strike(number, "undone, before a correction")
    return document.to_bytes()


def _correction(
    old: Replay,
    data: bytes,
    effects: Effects,
    options: Options,
    renames: dict[str, str] | None = None,
    reverts: Mark | None = None,
    undo: Undo | None = None,
) -> Correction:
    """Apply the effects to `data`, with the marks that say when and why."""
    number = Trail(old.data).next_number
    mark = Mark(number, now(), reverts.number if reverts else 0, options.why, renames=renames or {})
    if not (reverts and reverts.amends):  # taking an amendment back is not one more
        mark = _with_history(mark, old, effects.referee)
    writes = effects.writes
    if reverts:  # the restored lines lose their marks, so a struck-out note keeps what those said
        document = Document(data)
        document.append(Note(f"correction {reverts.number}, made at {reverts.time}: {reverts.why}"))
        data, writes = document.to_bytes(), [*writes, Write(len(document) + 1)]
    draft = _apply(data, writes, mark)
    mark = replace(mark, digest=digest(draft), undo=undo and replace(undo, layout=layout_digest(draft)))
    renumbers = len(Document(draft)) > len(Document(data))
    return Correction(_apply(data, writes, mark), options, mark, effects, old, reverts, renumbers)


def _with_history(mark: Mark, old: Replay, new: Referee | None) -> Mark:
    """The mark, with whether the correction mends an error or amends a result."""
    if old.referee and old.referee.position.over:
        position = old.referee.position
        totals = [Total(standing.name, standing.total) for standing in position.standings()]
        return replace(mark, mends=not old.ok, amends=True, before=EarlierResult(totals, position.winners()))
    # A record with an error has no result, but may hold the end of its game.
    return replace(mark, mends=not old.ok, amends=not old.ok and bool(new and new.position.over))


def _apply(data: bytes, writes: list[Write], mark: Mark) -> bytes:
    document, why = Document(data), mark.why
    # The copies of a rename or a revert are never struck out by their mark, so they keep any earlier one.
    marks_copies = not (mark.renames or mark.reverts)
    for write in writes:
        if write.line is None:
            document.strike(write.number, why, mark)
        elif write.is_copy and not marks_copies:
            document.insert(write.number, as_stored(data, write.line))
        else:
            document.insert(write.number, with_mark(as_stored(data, write.line), mark))
        mark = mark.in_brief()
    return document.to_bytes()
