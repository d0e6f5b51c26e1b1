"""Writing a table to standard output or to a file, never over a record or anything else that was typed."""

import codecs
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import SUFFIX
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.writer import overwrite
from thorganby_cli.render.csv_lines import Cell, csv_line

CsvFile = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write the CSV to FILE, in the form that Excel opens."),
]


def wants_csv(as_csv: bool, as_json: bool, target: str | None) -> bool:
    """`-o` alone means `--csv`."""
    if as_json and (as_csv or target is not None):
        raise CannotRun(f"give --json or {'--csv' if as_csv else '-o, which writes CSV'}, not both")
    return as_csv or target is not None


def write_csv(columns: Sequence[str], rows: Iterable[Iterable[Cell]], target: str | None) -> None:
    write_csv_lines(columns, map(csv_line, rows), target)


def write_csv_lines(columns: Sequence[str], rows: Iterable[str], target: str | None) -> None:
    """Write each row as it comes. A file gets a byte-order mark, without which Excel garbles accents."""
    lines = chain([csv_line(columns)], rows)
    if target is None or target == "-":
        output.prepare_for_data()
        output.show(lines)
    elif Path(target).suffix.lower() in (SUFFIX, ".xls", ".xlsx"):
        raise CannotRun(f"will not write CSV to {target}; give a name that ends in .csv")
    else:
        encoded = (f"{line}\r\n".encode() for line in lines)
        _save(target, chain([codecs.BOM_UTF8], encoded), f"{columns[0]},")


def write_json_lines(first_field: str, lines: Iterable[str], target: str | None) -> None:
    if target is None or target == "-":
        output.show(lines)
    else:
        _save(target, (f"{line}\n".encode() for line in lines), f'{{"{first_field}":')


def _save(target: str, chunks: Iterable[bytes], start: str) -> None:
    """Replace an existing file only if it is empty or has the `start` of such a table."""
    if Path(target).is_file():
        with open(target, encoding="utf-8-sig", errors="replace") as existing:
            if existing.read(len(start)) not in (start, ""):
                raise CannotRun(f"will not overwrite {target}, which is not such a table; give another name")
    overwrite(target, chunks)
    output.warn([f"Wrote {target}."])
