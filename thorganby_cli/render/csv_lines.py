"""Rows as lines of CSV, in which users' text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from thorganby_cli.render.text import visible

Cell = str | float | None
"""`None` is an empty cell, and a `bool` is `true` or `false`."""

# Where the list separator is a semicolon, a spreadsheet starts a cell after each one, in quotes or not.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def csv_line(row: Iterable[Cell]) -> str:
    """The row as a line of CSV, without a line end."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(map(_escaped, row))
    return text.getvalue()


def _escaped(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return _FORMULA.sub(r"\1'", visible(cell)) if isinstance(cell, str) else cell
