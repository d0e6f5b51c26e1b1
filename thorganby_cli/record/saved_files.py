"""Reading the files that people save: text, CSV and workbooks."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import BadText, Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.source import (
    LARGEST_RECORD,
    LONGEST_LINE,
    decoded,
    numbered_lines,
    oversize,
    oversize_line,
    with_cause,
)

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
CELL_BREAK = "\u2028"
"""Stands for a line break in a workbook's cell, so that line numbers in the CSV equal row numbers."""
_LARGEST_UNPACKED = 4 * LARGEST_RECORD
_MOST_CELLS = 2_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^<>/]*><(?!/)')
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE = 100
_AS_TEXT = re.compile(r"""'([\s"]*[-=+@\uff0d\uff1d\uff0b\uff20].*|[\d\s.,:/-]+)|="([^"]*)\"""", re.DOTALL)
# As Excel and LibreOffice write them in English, German, French, Spanish, Italian, Dutch and Portuguese.
_ERROR = re.compile(
    r"#[\u00bf\u00a1]?(?:NAME|NOM|NOMBRE|NOME|NAAM|VALUE|WERT|VALEUR|VALOR|VALORE|WAARDE|REF|BEZUG|RIF|VERW"
    r"|NUM|N[\u00daU]M|ZAHL|GETAL|NULL|NUL|NULO|LEEG|SPILL|CALC|(?:DIV|DEEL)/0)[?!]"
    r"|#N/?[ABDV]|#{3,}|(?:Err|Fehler) ?:\d{3}"
)
_MONTH = "(?:Jan|Feb|Mar|Mrz|M\u00e4r|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez)"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ T][\d:]+)?|\d{{1,2}}-(?i:{_MONTH})|{_MONTH}-\d\d"
)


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


def as_text_or_csv(data: bytes, name: str, headings: Sequence[str], tab: str = "") -> bytes:
    """Like `as_text`, but a workbook gives one tab as CSV.

    That is the one called `tab`, or else the one with the first of the `headings` that any has.
    """
    if not name.lower().endswith(WORKBOOKS):
        return as_text(data)
    tabs = _tabs(data)
    having = (
        [each for each, rows in tabs.items() if any(fold(cell) == heading for row in rows for cell in row)]
        for heading in headings
    )
    meant = [each for each in tabs if fold(each) == tab] or next(filter(None, having), list(tabs)[:1])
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
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(each.file_size for each in archive.infolist()) > _LARGEST_UNPACKED:
            raise _too_large(f"unpacks to more than {_LARGEST_UNPACKED >> 20} MiB", _LARGEST_UNPACKED)
        if any(_span(archive.read(each)) > _MOST_CELLS for each in archive.infolist()):
            raise _too_many_cells()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs, cells = {}, 0
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (cells := cells + (sheet.total_height + 1) * (sheet.total_width + 1)) > _MOST_CELLS:
                raise _too_many_cells()
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            tabs[name] = [[*map(_cell_text, row)] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        if "Cell limit exceeded" in str(error):  # the library's own limit, which is far above ours
            raise _too_many_cells() from None
        help = ["take off any password, and save it again as .xlsx, .ods or CSV"]
        raise BadText(
            1, Refusal("bad-encoding", f"the workbook cannot be read: {error}", help=help)
        ) from None
    return tabs


def _span(xml: bytes) -> int:
    """The cells from A1 to the furthest filled one, in a sheet of an .xlsx file.

    The library gives each of them memory before it can be asked, which for one stray cell can be gigabytes.
    """
    columns, rows = {b""}, 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters))
    return rows * sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last)))


def _too_large(problem: str, limit: int) -> BadText:
    help = ["copy the table into a new workbook, or save it as CSV"]
    return BadText(1, Refusal("too-large", f"the workbook {problem}", help=help, limit=limit))


def _too_many_cells() -> BadText:
    return _too_large(f"spans more than {_MOST_CELLS:,} cells", _MOST_CELLS)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, time | datetime):
        return cell.isoformat(timespec="seconds" if cell.second else "minutes")
    text = str(getattr(cell, "value", cell))  # an error has its text as `value`
    return CELL_BREAK.join(text.splitlines())


class SpreadsheetRow(Struct, frozen=True):
    """A row that is not empty."""

    line: int
    """The line of the file on which it starts."""
    cells: list[str]
    number: int
    """The row number that a spreadsheet shows. It differs from `line` after a cell of several lines."""


class Spreadsheet(Struct):
    """The rows of a spreadsheet, split at its row of headings."""

    above: list[SpreadsheetRow]
    """The rows above the headings, such as a title."""
    headings: SpreadsheetRow
    """The row of headings, each passed through `fold`."""
    typed_headings: list[str]
    rows: Iterator[SpreadsheetRow]
    """The rows below, each with at least a cell for every heading. A stray quote raises `BadText`."""


def read_spreadsheet(data: bytes, wanted: Collection[str], least: int) -> Spreadsheet | None:
    """Read CSV in UTF-8. The headings are the first row with `least` or more of the `wanted` names."""
    text = data.decode()
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))

    def start(separator: str) -> tuple[int, int]:
        """With this separator, how many wanted names the row of headings has, and its line."""
        for row in islice(_rows(text[:LONGEST_LINE], separator, strict=False), _MOST_ROWS_ABOVE):
            if (found := len({*map(fold, row.cells)}.intersection(wanted))) >= least:
                return found, row.line
        return 0, 0

    separator = max(_SEPARATORS, key=lambda each: start(each)[0])
    if not (first := start(separator)[1]):
        return None
    above, rows = [], _rows(text, separator, strict=True)
    while (row := next(rows)).line < first:
        if not fold(row.cells[0]).startswith("sep="):  # Excel's line that names the separator
            above.append(row)
    headings = [*map(fold, row.cells)]
    body = (replace(each, cells=each.cells + [""] * (len(headings) - len(each.cells))) for each in rows)
    # A spreadsheet of several pages repeats its headings.
    return Spreadsheet(
        above, replace(row, cells=headings), row.cells, (r for r in body if [*map(fold, r.cells)] != headings)
    )


def _rows(text: str, separator: str, strict: bool) -> Iterator[SpreadsheetRow]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := [*map(_content, cells)]):
                yield SpreadsheetRow(line, cells, number)
            line = reader.line_num + 1
    except csv.Error:
        message = "a cell starts with a double quote, and does not end with one"
        help = ['close the quotes at the end of the cell; inside it, write "" for a quote']
        raise BadText(line, Refusal("bad-line", message, help=help, source="the CSV format")) from None


def _content(cell: str) -> str:
    """The cell without the marks that keep a spreadsheet from taking text for a formula."""
    cell = cell.strip().replace(CELL_BREAK, "\n")
    marked = _AS_TEXT.fullmatch(cell)
    return (marked[1] or marked[2] or "").strip() if marked else cell


def spoiled(cell: str) -> str:
    """A message if a spreadsheet has turned what was typed into a formula or a date, or else ""."""
    if _ERROR.fullmatch(cell) or cell.startswith(("=+", "=-")):
        return f"the spreadsheet took the cell for a formula, and saved {quoted(cell)}"
    if _DATE.fullmatch(cell):
        return f"the spreadsheet took the cell for a date, and saved {quoted(cell)}"
    return ""
