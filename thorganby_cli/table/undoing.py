"""Striking out the last entry, and taking that back."""

import re

from thorganby_cli.core.diagnostics import Refusal
from thorganby_cli.core.lines import Line, is_pin
from thorganby_cli.record.document import Document
from thorganby_cli.record.syntax import void_reason
from thorganby_cli.record.writer import held
from thorganby_cli.table.entries import GOES_ON
from thorganby_cli.table.logbook import sound
from thorganby_cli.table.transcript import Transcript

# Undos are numbered, since their order in the file is not the order in which they were made.
_UNDO = re.compile(r"undo ([0-9]{1,9})")


class NothingToUndo(Exception):
    pass


def undo(path: str) -> dict[int, Line | str]:
    """Returns the lines by number: as text, if they come after an error."""
    with held(path) as record:
        document = Document(record.data)
        live = _live(document)
        if len(live) < 2:
            raise NothingToUndo("there is no entry to undo")
        entry = [live.pop()]
        read = Transcript(record.data, path).by_number()
        while len(live) > 1 and live[-1] == entry[0] - 1:
            both_pins = is_pin(read.get(live[-1])) and is_pin(read.get(entry[0]))
            if not (both_pins or _goes_on(document, live[-1])):
                break
            entry.insert(0, live.pop())
        lines = {number: read.get(number) or document.text(number) for number in entry}
        why = f"undo {max(_undone(document), default=0) + 1}"
        for number in entry:
            document.strike(number, why)
        record.write(document.to_bytes())
    return lines


def redo(path: str) -> dict[int, Line]:
    """Returns the lines by number."""
    with held(path) as record:
        document = Document(record.data)
        undone = _undone(document)
        if not undone:
            raise NothingToUndo("there is no undo to take back")
        latest = max(undone)
        if max(_live(document), default=0) > undone[latest][0]:
            raise NothingToUndo("the last undo cannot be taken back: something has been entered since")
        for number in undone[latest]:
            document.restore(number, f"undo {latest}")
        data = document.to_bytes()
        transcript = Transcript(data, path)
        sound(transcript.replay)
        record.write(data)
    return {each.number: each.line for each in transcript.lines if each.number in undone[latest]}


def _live(document: Document) -> list[int]:
    return [number for number in range(1, len(document) + 1) if document.is_live(number)]


def _fields(document: Document, number: int) -> dict[str, object]:
    try:
        return document.fields(number) or {}
    except Refusal:
        return {}


def _goes_on(document: Document, number: int) -> bool:
    return _fields(document, number).get("meta") == GOES_ON


def _undone(document: Document) -> dict[int, list[int]]:
    """The lines that each undo struck out."""
    undone: dict[int, list[int]] = {}
    for number in range(1, len(document) + 1):
        if "undo" in document.text(number) and (
            match := _UNDO.fullmatch(void_reason(_fields(document, number)) or "")
        ):
            undone.setdefault(int(match[1]), []).append(number)
    return undone
