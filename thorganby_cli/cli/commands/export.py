"""`export`: a record's canonical lines, or its shorthand; or many records as a table."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, cast

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import Force, Jobs, UpToLine, many_paths
from thorganby_cli.cli.output_files import write_csv_lines, write_json_lines
from thorganby_cli.cli.runner import SMALL_BATCH, Printout, Runner
from thorganby_cli.cli.statuses import status_of
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.record.source import read_file
from thorganby_cli.record.trail import with_amendments
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.csv_lines import csv_line
from thorganby_cli.scorekeeping.exporting import CanonicalRecord, exported_position
from thorganby_cli.shorthand.formatting import entries
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.public import as_shown, public_record
from thorganby_cli.views.tables import TABLES, RecordRows
from thorganby_cli.views.verdict import unreadable


def export(
    paths: Annotated[
        list[str],
        many_paths("PATH...", "A record, or - for standard input. With --table, records and folders."),
    ],
    shorthand: Annotated[
        bool, Option("--shorthand", help="Print the header, then the shortest entries for `log`.")
    ] = False,
    position: Annotated[
        bool, Option("--position", help="Print the header, then one line that says how the table stands.")
    ] = False,
    line: UpToLine = None,
    table: Annotated[
        str | None,
        Option(
            metavar="moves|changes|scores", help="Print CSV with a row for each, from any number of records."
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the table as JSON Lines.")] = False,
    target: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write the table to FILE; as CSV, it opens in Excel."),
    ] = None,
    public: Annotated[bool, Option("--public", help="Leave out hands and unrevealed plans.")] = False,
    force: Force = False,
    jobs: Jobs = None,
) -> int:
    """Print a record's canonical lines, or many records as a table.

    Canonical lines have ids throughout, and no comments or void lines among them.
    A record with an error is printed up to that line. A table leaves that record out, and goes on.

    \b
    Example:
      thorganby export game.jsonl --shorthand | thorganby log copy.jsonl
      thorganby export game.jsonl --position --line 40
      thorganby export playtests/ --table scores -o scores.csv
    """
    if table is None:
        if len(paths) > 1 or as_json or target is not None or jobs:
            raise CannotRun("several records, --json, -o and --jobs need --table moves, changes or scores")
        return _export_record(paths[0], shorthand, position, line, public)
    if shorthand or position or line:
        raise CannotRun("--table cannot go with --shorthand, --position or --line")
    return _export_table(
        TABLES[chosen(Names("table", TABLES), table)], Runner(paths, jobs), as_json, target, force, public
    )


def _export_record(file: str, shorthand: bool, position: bool, line: int | None, public: bool) -> int:
    canonical = CanonicalRecord(read_file(file), file, line)
    replay = as_shown(canonical.replay, secrets=not public)
    if public:
        canonical = CanonicalRecord(public_record(canonical.replay), file)
    referee, lines = canonical.replay.referee, [each.line for each in canonical.lines]
    if referee:
        lines = exported_position(referee) if position else lines
        lines[0] = with_amendments(cast(Header, lines[0]), replay.amendments)
    if shorthand and referee:
        output.prepare_for_data()
        output.show_json(lines[0])
        output.show(entries(Referee(referee.game, cast(Header, lines[0])).position, lines[1:]))
    else:
        output.show(map(output.json_line, lines))
    return print_diagnostics(replay)


def _export_table(
    table: type[RecordRows], runner: Runner, as_json: bool, target: str | None, force: bool, public: bool
) -> int:
    """Write each record's rows as soon as it has been read, so that memory does not grow."""
    columns, width = None if as_json else table.columns(), output.width()
    job = partial(_rows, table=table, columns=columns, width=width, public=public)
    outcomes = set()

    def lines(results: Iterator[Printout[str]]) -> Iterator[str]:
        for exported in results:
            outcomes.add(exported.outcome)
            output.warn(exported.stderr)
            yield from exported.stdout

    with runner.run(job, partial(_unreadable, width=width), batch=SMALL_BATCH) as results:
        if columns:
            write_csv_lines(columns, lines(results), target, force)
        else:
            write_json_lines(table.keys(), lines(results), target, force)
    return status_of(outcomes)


def _rows(
    data: bytes, file: str, table: type[RecordRows], columns: list[str] | None, width: int, public: bool
) -> Printout[str]:
    """One record's rows, as CSV with these `columns`, or else as JSON."""
    watcher = table()
    replay = Replay(data, file, watch=None if public else watcher.watch)
    if public and replay.ok:
        replay = Replay(public_record(replay), file, watch=watcher.watch)
    elif public:
        replay = as_shown(replay, secrets=False)
    if not (replay.referee and replay.ok):
        errors = diagnostics_text(file, replay.data, replay.errors, width)
        return Printout("invalid", stderr=[*errors, f"{file}: left out of the table"])
    rows = watcher.rows(replay, replay.referee)
    lines = [csv_line(table.cells(row, columns)) if columns else output.json_line(row) for row in rows]
    return Printout("exported", lines)


def _unreadable(file: str, problem: str, width: int) -> Printout[str]:
    errors = diagnostics_text(file, b"", unreadable(file, problem).diagnostics, width)
    return Printout("unreadable", stderr=errors)
