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
from thorganby_cli.record.saved_files import CELL_BREAK
from thorganby_cli.record.source import LONGEST_LINE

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
    typed_headings: list[str]
    rows: Iterator[SheetRow]
    """Each has a cell for every heading, and may have more. It raises `BadText` at a stray quote."""


def read_sheet(data: bytes, wanted: Collection[str], least: int) -> Sheet | None:
    """In UTF-8 text, the table under the first row, if any, with `least` or more of the wanted headings."""
    text = data.decode()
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
    return Sheet(
        above, replace(row, cells=headings), row.cells, (r for r in body if [*map(fold, r.cells)] != headings)
    )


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
    cell = cell.strip().replace(CELL_BREAK, "\n")
    marked = _AS_TEXT.fullmatch(cell)
    return (marked[1] or marked[2] or "").strip() if marked else cell


def spoiled(cell: str) -> str:
    """If a spreadsheet has made something else of what was typed in the cell, a message that says so."""
    if _ERROR.fullmatch(cell) or cell.startswith(("=+", "=-")):
        return f"the spreadsheet took the cell for a formula, and saved {quoted(cell)}"
    if _DATE.fullmatch(cell):
        return f"the spreadsheet took the cell for a date, and saved {quoted(cell)}"
    return ""
