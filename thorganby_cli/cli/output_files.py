"""Writing pages and tables, without replacing a file that is not ours."""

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
from thorganby_cli.cli.runner import SUFFIX
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.reader import starts_as_a_record
from thorganby_cli.record.source import as_utf8
from thorganby_cli.record.writer import overwrite
from thorganby_cli.render.csv_lines import Cell, csv_line

_BYTES_READ = 1 << 20
_GENERATOR = b'<meta name="generator" content="thorganby">'
"""The mark by which our own pages are recognised. Each page's template has it."""
CsvFile = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write the CSV to FILE, in the form that Excel opens."),
]


def require_replaceable(path: Path, what: str, is_ours: Callable[[bytes], object], force: bool) -> None:
    """Only our own output of the same kind is replaced without `--force`, and a record never is."""
    if not path.is_file() or not (data := _start_of(path)) or is_ours(data):
        return
    if starts_as_a_record(data):
        raise CannotRun(f"will not overwrite {path}, which is a game record; give another name")
    if not force:
        why = f"which is not {what} that thorganby wrote"
        raise CannotRun(f"will not overwrite {path}, {why}; give another name, or add --force")


def _start_of(path: Path) -> bytes:
    """Enough of the file to recognise it by. The whole of it may be of any size."""
    with path.open("rb") as file:
        return file.read(_BYTES_READ)


def write_page(html: str, target: str | None, next_step: str, force: bool) -> None:
    """Write the page to `target` and print `next_step`, or write it to standard output."""
    if target is None or target == "-":
        output.show(html.splitlines())
    else:
        save_page(Path(target), html, force)
        with output.after_saving(f"{target} itself is saved"):
            output.show([f"Wrote {target}. {next_step}"])


def save_page(path: Path, html: str, force: bool = False) -> None:
    require_page_name(path, force)
    overwrite(str(path), f"{html}\n".encode("ascii"))


def require_page_name(path: Path, force: bool) -> None:
    if path.suffix.lower() == SUFFIX:
        raise CannotRun(f"will not write {path}: that is a record's name; give one that ends in .html")
    if path.suffix.lower() == ".pdf":
        raise CannotRun(f"will not write {path}: the page is HTML; name it .html, and print it to PDF")
    require_replaceable(path, "a page", _is_ours, force)


def _is_ours(page: bytes) -> bool:
    head, end_of_head, _ = page.partition(b"</head>")
    return bool(end_of_head) and _GENERATOR in head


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
