"""From the bytes of a text or a spreadsheet to its rows: entries, and the headings of rounds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import BadText, Refusal
from thorganby_cli.engine.lines import Note
from thorganby_cli.engine.names import plain
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.reader import as_json
from thorganby_cli.record.saved_files import WORKBOOKS, Spreadsheet, SpreadsheetRow, read_spreadsheet, spoiled
from thorganby_cli.record.source import numbered_lines, with_cause
from thorganby_cli.record.syntax import read_object
from thorganby_cli.scorekeeping.entries import is_json

COLUMNS = ("round", "player", "entry")
"""The headings of a spreadsheet, and of the printed scoresheet."""
SOURCE_FORMAT = "the format of an import"
"""What a refusal cites if the source is laid out wrongly."""
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_TIME = "time"

_ORNAMENT = r"[-\s#*_=~:.,\u2022\[\]()]*+"
_ROUND = r"(?:(?:round|rd)[-\s.:#]*+([0-9]{1,6})(?:\s*+(?:of|/)\s*+[0-9]++)?+|set-?\s?up)"
_HEADING = re.compile(rf"{_ORNAMENT}(?:(?:end of|after)\s++)?+{_ROUND}{_ORNAMENT}", re.IGNORECASE)
_FINAL_HEADING = re.compile(
    rf"{_ORNAMENT}(?:final(?:\s++(?:scores?|tally|tallies|table))?+|end of (?:the )?game){_ORNAMENT}",
    re.IGNORECASE,
)
_HEADING_BEFORE_ENTRY = re.compile(r"\s*+(round\s*+[0-9]++)\s*+:\s++(.+)", re.IGNORECASE)
_ROUND_CELL = re.compile(r"r?([0-9]{1,6})(?:[.,]0*)?", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_RULE = re.compile(r"[-_=*~#]{3,}|(?:```|~~~)\w*")
_DOCUMENTS = (rb"{\rtf", b"%PDF-", b"<!DOCTYPE ", b"<!doctype ", b"<html", b"<?xml ")
_DITTO = ('"', "''", "\u201c", "\u201d", "\u3003")


class Row(Struct, frozen=True, kw_only=True):
    """An entry as it was typed, the heading of a round, or a fault in a spreadsheet's cells."""

    line: int
    text: str
    round: int | None = None
    """The round that a heading names. Setup is round 0."""
    player: str = ""
    """The player in a spreadsheet's column."""
    inherited: bool = False
    """Whether the player's cell is blank, and `player` comes from a row above."""
    fault: Refusal | None = None
    note: str | None = None
    time: str | None = None
    heading: str = ""
    """The heading above the row, as a tally starts: `round 6` or `final`."""

    def __str__(self) -> str:
        return f"{self.player} {self.text}" if self.player and not self.inherited else self.text


def layout_refusal(message: str, *help: str, **data: Any) -> Refusal:
    return Refusal("bad-line", message, help=help, source=SOURCE_FORMAT, **data)


def read_rows(data: bytes, name: str) -> Iterator[Row]:
    """The rows, each with its `heading`. The heading of the final score is no row of its own."""
    heading = ""
    for row in _rows(data, name):
        if _FINAL_HEADING.fullmatch(plain(row.text)) and not (row.player or row.fault):
            heading = "final"
        elif row.round is not None:
            heading = f"round {row.round}" if row.round else ""
            yield row
        else:
            yield replace(row, heading=heading)


def _rows(data: bytes, name: str) -> Iterator[Row]:
    """A source is a spreadsheet if its name says so, or if it has the headings of one. `data` is UTF-8."""
    is_named_as_spreadsheet = name.lower().endswith((".csv", ".tsv", *WORKBOOKS))
    if spreadsheet := read_spreadsheet(data, COLUMNS, 2) or (
        is_named_as_spreadsheet and read_spreadsheet(data, ["entry"], 1)
    ):
        yield from _spreadsheet_rows(spreadsheet)
    elif is_named_as_spreadsheet:
        raise BadText(1, _no_columns())
    elif data.startswith(_DOCUMENTS):
        raise BadText(1, with_cause(layout_refusal("the file is not plain text"), data[:20]))
    else:
        for number, raw in numbered_lines(data):
            if not raw.isspace():
                yield from _text_rows(number, raw.decode())


def _no_columns() -> Refusal:
    return layout_refusal(
        'the spreadsheet has no column with the heading "entry"',
        f"above the first entry, put a row with the headings {listed(COLUMNS)}",
    )


def _text_rows(number: int, text: str) -> Iterator[Row]:
    with suppress(Refusal):
        if is_json(text) and read_object(text) is None:  # struck out
            return
    # A phone's notes may hold Unicode's own line separator.
    for part in [text] if is_json(text) else text.splitlines():
        if both := _HEADING_BEFORE_ENTRY.fullmatch(part):
            yield Row(line=number, text=both[1], round=_heading_round(both[1]))
            part = both[2]
        if (bare := plain(part)) and not _RULE.fullmatch(part.replace("\u2014", "--").strip()):
            # A formula's error, pasted from a spreadsheet, would pass for a note.
            fault = _cell_fault(bare, "") if bare.startswith("#") else None
            yield Row(line=number, text=part.strip(), round=_heading_round(bare), fault=fault)


def _heading_round(text: str) -> int | None:
    found = _HEADING.fullmatch(text)
    return int(found[1] or 0) if found else None


def _spreadsheet_rows(spreadsheet: Spreadsheet) -> Iterator[Row]:
    headings = spreadsheet.headings.cells
    if "entry" not in headings:
        raise BadText(spreadsheet.headings.line, _no_columns())
    if twice := [name for name in (*COLUMNS, _TIME) if headings.count(name) > 1]:
        message = f"two columns have the heading {quoted(twice[0])}"
        raise BadText(spreadsheet.headings.line, layout_refusal(message, "join them into one column"))
    for row in spreadsheet.above:
        yield from _text_rows(row.line, ", ".join(filter(None, row.cells)))
    beside = headings.index("entry") + 1
    round_, player, heading, time = None, "", None, None
    for row in spreadsheet.rows:
        _refuse_other_columns(spreadsheet, row, beside)
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(headings, row.cells, strict=False))
        when, who, entry = ("" if cells[name] in _DITTO else cells[name] for name in COLUMNS)
        player, entry = who or player, entry.removeprefix("'")  # typed to keep an entry from being a formula
        if _FINAL_HEADING.fullmatch(plain(when)):
            round_, heading = None, Row(line=row.line, text=when)
        elif when:
            found = _ROUND_CELL.fullmatch(plain(when))
            if (given := int(found[1]) if found else _heading_round(plain(when))) is None:
                yield Row(line=row.line, text=when, fault=layout_refusal(f"{quoted(when)} is not a round"))
            elif given != round_:
                round_, heading = given, Row(line=row.line, text=f"Round {given}", round=given)
        stray = "".join(row.cells[beside : beside + 1]) if not any(headings[beside : beside + 1]) else ""
        if heading and entry:  # a round that is numbered in advance may never be played
            yield heading
            heading = None
        note = "; ".join(
            cell for name, cell in zip(headings, row.cells, strict=False) if cell and name in _NOTES
        )
        time = cells.get(_TIME) or time  # a time beside no entry goes to the next entry
        each = Row(line=row.line, text=entry, player=player, inherited=not who, time=time)
        texts = [(line, text.strip()) for line, text in enumerate(entry.split("\n"), row.line) if plain(text)]
        rows = [
            replace(each, line=line, text=text, round=_heading_round(plain(text))) for line, text in texts
        ]
        if fault := _cell_fault(entry, stray):
            rows = [replace(each, text=f"{entry} {stray}".strip(), fault=fault)]
        elif who and not (entry or note):  # it may be a move, in the wrong column
            rows = [each]
        if note and rows and rows[-1].round is None:
            rows[-1] = replace(rows[-1], note=note)
        elif note:
            rows.append(Row(line=row.line, text=as_json(Note(note, who or None)), time=time))
        time = None if any(each.round is None for each in rows) else time
        yield from rows


def _refuse_other_columns(spreadsheet: Spreadsheet, row: SpreadsheetRow, beside: int) -> None:
    """Nothing that was typed may be dropped. A stray cell `beside` the entry is a fault of that entry."""
    for index, (heading, cell) in enumerate(zip_longest(spreadsheet.headings.cells, row.cells, fillvalue="")):
        if (
            not cell
            or heading in (*COLUMNS, *_NOTES, _TIME)
            or heading.startswith("#")
            or (index, heading) == (beside, "")
        ):
            continue
        column = (
            f"the column {quoted(spreadsheet.typed_headings[index])}"
            if heading
            else f"column {index + 1}, with no heading,"
        )
        refusal = layout_refusal(
            f"{column} holds {quoted(cell)}; only {listed([*COLUMNS, 'notes', _TIME])} are read",
            'move what it holds into the entry, or call it "notes"',
            "to leave it out, start its heading with #",
            column=spreadsheet.typed_headings[index] if heading else None,
        )
        raise BadText(row.line, refusal)


def _cell_fault(entry: str, stray: str) -> Refusal | None:
    if stray:
        return layout_refusal(
            f"{quoted(stray)} is beside the entry, in a column with no heading",
            "if it is part of the entry, put it in the same cell; if not, give its column a heading",
        )
    if _NUMBER.fullmatch(entry):
        message = (
            f"the cell holds only {quoted(entry)}: the spreadsheet may have taken it for a formula or a date"
        )
    else:
        message = spoiled(entry)
    if message:
        return layout_refusal(
            message, "type the entry again after an apostrophe, or first format the column as text"
        )
    return None
