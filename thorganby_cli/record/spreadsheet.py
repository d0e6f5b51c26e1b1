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
    """The row number that a spreadsheet shows. It differs from `line` after a cell of several lines."""


class Sheet(Struct):
    """The rows of a spreadsheet, split at its row of headings."""

    above: list[SheetRow]
    """The rows above the headings, such as a title."""
    headings: SheetRow
    """The row of headings, each passed through `fold`."""
    typed_headings: list[str]
    rows: Iterator[SheetRow]
    """The rows below, each with at least a cell for every heading. A stray quote raises `BadText`."""


def read_sheet(data: bytes, wanted: Collection[str], least: int) -> Sheet | None:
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
