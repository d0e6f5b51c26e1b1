"""Writing a table to standard output or to a file."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from msgspec import DecodeError, Raw
from msgspec.json import decode
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import SUFFIX
from thorganby_cli.cli.replacing import require_replaceable
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.encoding import as_utf8
from thorganby_cli.record.writer import overwrite
from thorganby_cli.render.csv_lines import Cell, csv_line

CsvFile = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write the CSV to FILE, in the form that Excel opens."),
]


def wants_csv(as_csv: bool, as_json: bool, target: str | None) -> bool:
    """Whether the options ask for CSV, as `-o` does even without `--csv`."""
    if as_json and (as_csv or target is not None):
        raise CannotRun(f"give --json or {'--csv' if as_csv else '-o, which writes CSV'}, not both")
    return as_csv or target is not None


def write_csv(
    columns: Sequence[str], rows: Iterable[Iterable[Cell]], target: str | None, force: bool
) -> None:
    write_csv_lines(columns, map(csv_line, rows), target, force)


def write_csv_lines(columns: Sequence[str], rows: Iterable[str], target: str | None, force: bool) -> None:
    """Write each row as it comes. A file gets a byte-order mark, without which Excel garbles accents."""
    lines = chain([csv_line(columns)], rows)
    if target is None or target == "-":
        output.prepare_for_data()
        output.show(lines)
    elif Path(target).suffix.lower() in (SUFFIX, ".xls", ".xlsx"):
        raise CannotRun(f"will not write CSV to {target}; give a name that ends in .csv")
    else:
        encoded = (f"{line}\r\n".encode() for line in lines)
        headings = csv_line(columns).encode()
        chunks = chain([codecs.BOM_UTF8], encoded)
        _save(target, chunks, lambda data: as_utf8(data).partition(b"\n")[0] == headings, force)


def write_json_lines(fields: Sequence[str], lines: Iterable[str], target: str | None, force: bool) -> None:
    if target is None or target == "-":
        output.show(lines)
    else:
        _save(target, (f"{line}\n".encode() for line in lines), partial(_has_fields, fields), force)


def _has_fields(fields: Sequence[str], data: bytes) -> bool:
    try:
        return decode(as_utf8(data).partition(b"\n")[0], type=dict[str, Raw]).keys() == set(fields)
    except (DecodeError, ValueError, RecursionError):
        return False


def _save(target: str, chunks: Iterable[bytes], is_ours: Callable[[bytes], bool], force: bool) -> None:
    require_replaceable(Path(target), "a table with these columns", is_ours, force)
    overwrite(target, chunks)
    output.warn([f"Wrote {target}."])
