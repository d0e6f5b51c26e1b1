"""Reading CSV as people and spreadsheets save it: any usual separator, and anything above the headings."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import BadText, Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.damage import with_cause
from thorganby_cli.record.encoding import decode
from thorganby_cli.record.source import LONGEST_LINE, decoded, numbered_lines, oversize, oversize_line

_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE = 100
_AS_TEXT = re.compile(r"""'(.+)|="([^"]*)\"""", re.DOTALL)
_ERROR = re.compile(r"#[\u00bf\u00a1]?[^\W\da-z]{3,}(?:/0)?[?!]|#N/?[ADV]|#{3,}|(?:Err|Fehler) ?:\d{3}")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?:[ T][\d:]+)?|\d{1,2}-[^\W\d]{3}|[^\W\d]{3}-\d\d")


class SheetRow(Struct, frozen=True):
    """A row that is not empty."""

    line: int
    """The line of the file on which it starts."""
    cells: list[str]
    number: int
    """As a spreadsheet shows it. A cell may have several lines."""


class Sheet(Struct):
    above: list[SheetRow]
    """Titles and the like."""
    headings: SheetRow
    """Folded, as names are."""
    rows: Iterator[SheetRow]
    """Each has a cell for every heading, and may have more. It raises `BadText` at a stray quote."""


def require_text(data: bytes) -> None:
    """Raise `BadText` unless the file is text, and within the limits of a record."""
    if past_limit := oversize_line(data):
        raise BadText(past_limit, oversize())
    for number, raw in numbered_lines(data):
        try:
            if raw != b"\n":
                decoded(raw)
        except Refusal as refusal:
            refusal = with_cause(refusal, data[:8])
            if refusal.code == "bad-encoding" and (not refusal.remedies or data.startswith(b"PK")):
                refusal.remedies = ['save it again as UTF-8 text; in a spreadsheet, as "CSV UTF-8"']
            raise BadText(number, refusal) from None


def read_sheet(data: bytes, wanted: Collection[str], least: int) -> Sheet | None:
    """The table under the first row that has at least `least` of the wanted headings, if any row has."""
    text = decode(data)[0]
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))

    def start(separator: str) -> tuple[int, int]:
        """How many wanted headings that row has, and its line."""
        for row in islice(_rows(text[:LONGEST_LINE], separator, strict=False), _MOST_ROWS_ABOVE):
            if (found := len({*map(fold, row.cells)}.intersection(wanted))) >= least:
                return found, row.line
        return 0, 0

    separator = max(_SEPARATORS, key=lambda each: start(each)[0])
    if not (first := start(separator)[1]):
        return None
    above, rows = [], _rows(text, separator, strict=True)
    while (row := next(rows)).line < first:
        above += [] if fold(row.cells[0]).startswith("sep=") else [row]  # Excel's line for the separator
    headings = [*map(fold, row.cells)]
    body = (replace(each, cells=each.cells + [""] * (len(headings) - len(each.cells))) for each in rows)
    # A sheet of several pages repeats its headings.
    return Sheet(above, replace(row, cells=headings), (r for r in body if [*map(fold, r.cells)] != headings))


def _rows(text: str, separator: str, strict: bool) -> Iterator[SheetRow]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := [*map(_content, cells)]):
                yield SheetRow(line, cells, number)
            line = reader.line_num + 1
    except csv.Error:
        message = "a cell starts with a double quote, and does not end with one"
        help = ['close the quotes at the end of the cell; inside it, write "" for a quote']
        raise BadText(line, Refusal("bad-line", message, help=help, source="the CSV format")) from None


def _content(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a formula."""
    marked = _AS_TEXT.fullmatch(cell := cell.strip())
    return (marked[1] or marked[2]).strip() if marked else cell


def spoiled(cell: str) -> str:
    """If a spreadsheet has made something else of what was typed in the cell, a message that says so."""
    if _ERROR.fullmatch(cell) or cell.startswith(("=+", "=-")):
        return f"the spreadsheet took the cell for a formula, and saved {quoted(cell)}"
    if _DATE.fullmatch(cell):
        return f"the spreadsheet took the cell for a date, and saved {quoted(cell)}"
    return ""
