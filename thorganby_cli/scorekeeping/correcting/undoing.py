"""Striking out the last entry, and taking that back."""

import re
from array import array
from collections.abc import Iterator, Mapping

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line, is_pin
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import data_line_numbers, data_lines
from thorganby_cli.record.syntax import void_reason
from thorganby_cli.record.trail import Trail, without_mark
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.entries import GOES_ON
from thorganby_cli.scorekeeping.logbook import InvalidRecord

# Undos are numbered, since their order in the file is not the order in which they were made.
_UNDO = re.compile(r"undo ([0-9]{1,9})")


class NothingToUndo(Exception):
    pass


class WouldBeInvalid(InvalidRecord):
    """The record would have an error after the redo."""


ShownLines = Mapping[int, Line | str]
"""By number. A line that comes after an error is given as text."""


def undone(data: bytes, file: str) -> tuple[bytes, ShownLines]:
    canonical_record = CanonicalRecord(data, file)
    header_number = sound_header(canonical_record.replay).header_number
    document, read, renamed = Document(data), canonical_record.by_number(), Trail(data).renamed
    entry: list[int] = []
    for number in _live_from_the_end(data, header_number):
        if entry:
            both_pins = is_pin(read.get(number)) and is_pin(read.get(entry[0]))
            adjoins = renamed.issuperset(range(number + 1, entry[0]))
            if not (adjoins and (both_pins or _goes_on(document, number))):
                break
        entry.insert(0, number)
    if not entry:
        raise NothingToUndo("there is no entry to undo")
    lines = {number: read.get(number) or document.text(number) for number in entry}
    why = f"undo {max(_undos(data, document), default=0) + 1}"
    for number in entry:
        document.strike(number, why)
    return document.to_bytes(), lines


def redone(data: bytes, file: str) -> tuple[bytes, ShownLines]:
    sound_header(Replay(data, file))
    document = Document(data)
    if not (undos := _undos(data, document)):
        raise NothingToUndo("there is no undo to take back")
    latest = undos[max(undos)]
    if any(_live_from_the_end(data, latest[0])):
        raise NothingToUndo("the last undo cannot be taken back: something has been entered since")
    for number in latest:
        document.restore(number)
    canonical_record = CanonicalRecord(data := document.to_bytes(), file)
    if not canonical_record.replay.ok:
        raise WouldBeInvalid(canonical_record.replay)
    return data, {each.number: each.line for each in canonical_record.lines if each.number in latest}


def without_redo(data: bytes) -> bytes:
    """The record, with no undo that can be taken back."""
    document = Document(data)
    for numbers in _undos(data, document).values():
        for number in numbers:
            document.restore(number)
            document.strike(number, "undone, before a correction")
    return document.to_bytes()


def sound_header(replay: Replay) -> Referee:
    """A later error is no obstacle. But without a sound header, the file may be anything."""
    if replay.referee is None:
        raise InvalidRecord(replay)
    return replay.referee


def _live_from_the_end(data: bytes, after: int) -> Iterator[int]:
    numbers, document = reversed(array("I", data_line_numbers(data))), Document(upgraded(data).data)
    return (number for number in numbers if number > after and document.is_live(number))


def _fields(document: Document, number: int) -> dict[str, object]:
    try:
        return document.fields(number) or {}
    except Refusal:
        return {}


def _goes_on(document: Document, number: int) -> bool:
    meta = _fields(document, number).get("meta")
    return isinstance(meta, dict) and without_mark(meta) == GOES_ON


def _undos(data: bytes, document: Document) -> dict[int, list[int]]:
    """The lines that each undo struck out."""
    undos: dict[int, list[int]] = {}
    for number, raw in data_lines(data):
        if b"undo" in raw and (match := _UNDO.fullmatch(void_reason(_fields(document, number)) or "")):
            undos.setdefault(int(match[1]), []).append(number)
    return undos
