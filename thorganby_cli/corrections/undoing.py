"""Undo and redo, of entries and corrections alike. The record alone says what each will do."""

from array import array
from collections.abc import Iterator, Mapping

from msgspec import Struct

from thorganby_cli.corrections.edits import Options
from thorganby_cli.corrections.listing import adjoin, goes_on
from thorganby_cli.corrections.operations import CannotUndo, Correction, read_mendable, revert
from thorganby_cli.engine.lines import Line, is_pin
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import data_line_numbers
from thorganby_cli.record.trail import (
    Mark,
    Trail,
    Undo,
    layout_digest,
    undo_reason,
    undone_entries,
)
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.scorekeeping.logbook import sound_header

_ENTERED_SINCE = "the last undo cannot be taken back: something has been entered since"


class EntryStep(Struct):
    """The record after an entry was struck out or restored."""

    data: bytes
    lines: Mapping[int, Line | str]
    """The entry's lines, by number. A line that comes after an error is given as text."""
    is_restored: bool


class RestoredCorrection(Struct):
    """The record after a correction was redone."""

    data: bytes
    mark: Mark


Step = EntryStep | Correction | RestoredCorrection


def undo(data: bytes, file: str) -> Step:
    """Take back the latest entry or correction."""
    trail = Trail(data)
    number = max([*undone_entries(data), *trail.undos], default=0) + 1
    if not trail.just_made:
        return _strike_entry(data, file, trail, number)
    correction = revert(data, file, Options(), undo_number=number)
    if correction.effects.broken:
        raise CannotUndo("the correction cannot be taken back by itself: `thorganby fix --revert` says why")
    return correction


def redo(data: bytes, file: str) -> Step:
    """Take back the latest undo, which leaves the record as it was before that."""
    replay = read_mendable(data, file).replay
    trail, entries = Trail(data), undone_entries(data)
    latest = max([*entries, *trail.undos], default=0)
    if (mark := trail.undos.get(latest)) and mark.undo:
        return _restore_correction(data, trail, mark, mark.undo)
    sound_header(replay)
    if latest not in entries:
        raise CannotUndo("there is no undo to take back")
    return _restore_entry(data, file, entries[latest])


def _strike_entry(data: bytes, file: str, trail: Trail, undo_number: int) -> EntryStep:
    record = CanonicalRecord(data, file)
    header_number = sound_header(record.replay).header_number
    document, read = Document(data), record.by_number()
    entry: list[int] = []
    for number in _live_from_the_end(data, header_number):
        if entry:
            both_pins = is_pin(read.get(number)) and is_pin(read.get(entry[0]))
            if not (adjoin(trail, number, entry[0]) and (both_pins or goes_on(document, number))):
                break
        entry.insert(0, number)
    if not entry:
        raise CannotUndo("there is no entry to undo")
    lines = {number: read.get(number) or document.text(number) for number in entry}
    for number in entry:
        document.strike(number, undo_reason(undo_number))
    return EntryStep(document.to_bytes(), lines, is_restored=False)


def _restore_entry(data: bytes, file: str, numbers: list[int]) -> EntryStep:
    if any(_live_from_the_end(data, numbers[0])):
        raise CannotUndo(_ENTERED_SINCE)
    document = Document(data)
    for number in numbers:
        document.restore(number)
    record = CanonicalRecord(data := document.to_bytes(), file)
    if not record.replay.ok:
        raise CannotUndo("the record would have this error, so the entry is not restored", record.replay)
    lines = {each.number: each.line for each in record.lines if each.number in numbers}
    return EntryStep(data, lines, is_restored=True)


def _restore_correction(data: bytes, trail: Trail, mark: Mark, undo: Undo) -> RestoredCorrection:
    """Reverse the revert that has this mark. The only lines removed are its own note and copies."""
    document, struck = Document(data), trail.struck_by(mark)
    if layout_digest(data) != undo.layout or not struck:
        raise CannotUndo(f"{_ENTERED_SINCE}, or the record has been edited")
    if not all(number <= len(document) and document.is_live(number) for number in undo.restored):
        raise CannotUndo("the last undo cannot be taken back: its mark has been edited")
    *struck, note = struck
    document.remove(note)
    for number in struck:
        document.restore(number)
        if mark.renames and number < len(document):
            document.remove(number + 1)
    # The whole mark goes on the correction's first line, unless that is an added line, which still has it.
    correction = undo.mark
    first = correction.in_brief() if trail.marks.get(correction.number) == correction else correction
    for index, number in enumerate(undo.restored):
        document.strike(number, correction.why, correction.in_brief() if index else first)
    return RestoredCorrection(document.to_bytes(), correction)


def _live_from_the_end(data: bytes, after: int) -> Iterator[int]:
    numbers, document = reversed(array("I", data_line_numbers(data))), Document(upgraded(data).data)
    return (number for number in numbers if number > after and document.is_live(number))
