"""Files as people save them: notes, rules files and spreadsheets. Each becomes UTF-8 text."""

import csv
import io
import zipfile
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, time
from typing import Any

from thorganby_cli.engine.diagnostics import BadText, Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.damage import with_cause
from thorganby_cli.record.source import LARGEST_RECORD, decoded, numbered_lines, oversize, oversize_line

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
CELL_BREAK = "\u2028"
"""Stands for a line break in a workbook's cell, so that line numbers in the CSV equal row numbers."""
_LARGEST_UNPACKED = 4 * LARGEST_RECORD
_MOST_CELLS = 2_000_000


def as_text(data: bytes) -> bytes:
    """A text file as UTF-8, whether it was saved as UTF-8, UTF-16 or Windows' ANSI."""
    if past_limit := oversize_line(data):
        raise BadText(past_limit, oversize())
    # UTF-8 comes first, since the library mistakes a short text with a rare sign, such as a minus, for ANSI.
    with suppress(UnicodeDecodeError):
        return _require_lines_of_text(data.decode("utf-8-sig").encode())
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return _require_lines_of_text(data if text is None else str(text).encode())


def _require_lines_of_text(data: bytes) -> bytes:
    """Refuse a line that is too long or is not text, with its cause."""
    for number, raw in numbered_lines(data):
        try:
            if raw != b"\n":
                decoded(raw)
        except Refusal as refusal:
            raise BadText(number, with_cause(refusal, data[:8])) from None
    return data


def as_text_or_csv(data: bytes, name: str, headings: Collection[str], tab: str = "") -> bytes:
    """Like `as_text`, but a workbook gives one tab as CSV: the one called `tab`, or with these headings."""
    if not name.lower().endswith(WORKBOOKS):
        return as_text(data)
    tabs = _tabs(data)
    having = [
        each for each, rows in tabs.items() if any(fold(cell) in headings for row in rows for cell in row)
    ]
    meant = [each for each in tabs if fold(each) == tab] or having or list(tabs)[:1]
    if len(meant) > 1:
        mend = f"call the right one {quoted(tab)}" if tab else "save the right one as a file of its own"
        message = f"the workbook has several sheets that could be meant: {listed(map(quoted, meant))}"
        raise BadText(1, Refusal("ambiguous-name", message, help=[mend], matches=meant))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(tabs[meant[0]] if meant else [])
    return _require_lines_of_text(text.getvalue().encode())


def _tabs(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST_UNPACKED:
            raise _too_large(f"unpacks to more than {_LARGEST_UNPACKED >> 20} MiB", _LARGEST_UNPACKED)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs, cells = {}, 0
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (cells := cells + (sheet.total_height + 1) * (sheet.total_width + 1)) > _MOST_CELLS:
                raise _too_large(f"spans more than {_MOST_CELLS:,} cells", _MOST_CELLS)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            tabs[name] = [[*map(_cell_text, row)] for row in rows]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        help = ["take off any password, and save it again as .xlsx, .ods or CSV"]
        raise BadText(
            1, Refusal("bad-encoding", f"the workbook cannot be read: {error}", help=help)
        ) from None
    return tabs


def _too_large(problem: str, limit: int) -> BadText:
    help = ["copy the table into a new workbook, or save it as CSV"]
    return BadText(1, Refusal("too-large", f"the workbook {problem}", help=help, limit=limit))


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, time | datetime):
        return cell.isoformat(timespec="seconds" if cell.second else "minutes")
    text = str(getattr(cell, "value", cell))  # an error has its text as `value`
    return CELL_BREAK.join(text.splitlines())
