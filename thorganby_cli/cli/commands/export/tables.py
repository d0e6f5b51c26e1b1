"""`export --table`: the rows of many records, written as each record is read."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from msgspec import Struct

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import FoundRecord, find_records
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.cli.table_files import write_csv_lines, write_json_lines
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.csv_lines import csv_line
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.public import as_shown, public_record
from thorganby_cli.views.tables import TABLES, Table
from thorganby_cli.views.verdict import unreadable

_BATCH = 4  # a record's rows are many times its size


class _Exported(Struct):
    """One record's rows, or why it has none, formatted in the worker process that read it."""

    lines: list[str] = []
    status: int = 0
    errors: list[str] = []


def export_table(
    name: str,
    paths: list[str],
    as_json: bool,
    target: str | None,
    force: bool,
    jobs: int | None,
    public: bool,
) -> int:
    table = TABLES[chosen(Names("table", TABLES), name)]
    columns = None if as_json else table.columns()
    work = partial(_export, table=table, columns=columns, width=output.width(), public=public)
    statuses = {0}

    def lines(records: Iterator[_Exported]) -> Iterator[str]:
        for record in records:
            statuses.add(record.status)
            output.warn(record.errors)
            yield from record.lines

    with closing(ordered_map(work, find_records(paths), jobs, _BATCH)) as records:
        if columns:
            write_csv_lines(columns, lines(records), target, force)
        else:
            write_json_lines(table.keys(), lines(records), target, force)
    return max(statuses)


def _export(
    found: FoundRecord, table: type[Table], columns: list[str] | None, width: int, public: bool
) -> _Exported:
    """Without `columns`, the lines are JSON."""
    watcher = table()
    try:
        replay = Replay(found.read(), found.path, watch=None if public else watcher.watch)
    except CannotRun as error:
        errors = unreadable(found.path, str(error)).diagnostics
        return _Exported(status=CANNOT_RUN, errors=diagnostics_text(found.path, b"", errors, width))
    if public and replay.ok:
        replay = Replay(public_record(replay), found.path, watch=watcher.watch)
    elif public:
        replay = as_shown(replay, secrets=False)
    if not (replay.referee and replay.ok):
        said = diagnostics_text(found.path, replay.data, replay.errors, width)
        return _Exported(status=RECORD_ERROR, errors=[*said, f"{found.path}: left out of the table"])
    rows = watcher.rows(replay, replay.referee)
    return _Exported(
        [csv_line(table.cells(row, columns)) if columns else output.json_line(row) for row in rows]
    )
