"""Striking out the last entry, and taking that back."""

import re
from array import array
from collections.abc import Iterator

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line, is_pin
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import data_line_numbers, data_lines
from thorganby_cli.record.syntax import void_reason
from thorganby_cli.record.writer import locked_record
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


def undo(path: str) -> dict[int, Line | str]:
    """Returns the lines by number: as text, if they come after an error."""
    with locked_record(path) as record:
        canonical_record = CanonicalRecord(record.data, path)
        header_number = _referee(canonical_record.replay).header_number
        document, read = Document(record.data), canonical_record.by_number()
        entry: list[int] = []
        for number in _live_from_the_end(record.data, document, header_number):
            if entry:
                both_pins = is_pin(read.get(number)) and is_pin(read.get(entry[0]))
                if number != entry[0] - 1 or not (both_pins or _goes_on(document, number)):
                    break
            entry.insert(0, number)
        if not entry:
            raise NothingToUndo("there is no entry to undo")
        lines = {number: read.get(number) or document.text(number) for number in entry}
        why = f"undo {max(_undone(record.data, document), default=0) + 1}"
        for number in entry:
            document.strike(number, why)
        record.write(document.to_bytes())
    return lines


def redo(path: str) -> dict[int, Line]:
    """Returns the lines by number."""
    with locked_record(path) as record:
        _referee(Replay(record.data, path))
        document = Document(record.data)
        undone = _undone(record.data, document)
        if not undone:
            raise NothingToUndo("there is no undo to take back")
        latest = max(undone)
        if any(_live_from_the_end(record.data, document, undone[latest][0])):
            raise NothingToUndo("the last undo cannot be taken back: something has been entered since")
        for number in undone[latest]:
            document.restore(number, f"undo {latest}")
        data = document.to_bytes()
        canonical_record = CanonicalRecord(data, path)
        if not canonical_record.replay.ok:
            raise WouldBeInvalid(canonical_record.replay)
        record.write(data)
    return {each.number: each.line for each in canonical_record.lines if each.number in undone[latest]}


def _referee(replay: Replay) -> Referee:
    """A later error is no obstacle. But without a sound header, the file may be anything."""
    if replay.referee is None:
        raise InvalidRecord(replay)
    return replay.referee


def _live_from_the_end(data: bytes, document: Document, after: int) -> Iterator[int]:
    numbers = reversed(array("I", data_line_numbers(data)))
    return (number for number in numbers if number > after and document.is_live(number))


def _fields(document: Document, number: int) -> dict[str, object]:
    try:
        return document.fields(number) or {}
    except Refusal:
        return {}


def _goes_on(document: Document, number: int) -> bool:
    return _fields(document, number).get("meta") == GOES_ON


def _undone(data: bytes, document: Document) -> dict[int, list[int]]:
    """The lines that each undo struck out."""
    undone: dict[int, list[int]] = {}
    for number, raw in data_lines(data):
        if b"undo" in raw and (match := _UNDO.fullmatch(void_reason(_fields(document, number)) or "")):
            undone.setdefault(int(match[1]), []).append(number)
    return undone
