"""`stats`: statistics of many records."""

from contextlib import closing
from typing import Annotated

from typer import Option

from thorganby_cli.analysis.playtests import FinishedGame, Playtests, SetApart, Statistics, examine
from thorganby_cli.cli import output
from thorganby_cli.cli.finder import FoundRecord, find_records
from thorganby_cli.cli.options import Jobs, Paths
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.cli.statuses import status_of
from thorganby_cli.cli.table_files import CsvFile, wants_csv, write_csv
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.views.statistics import records_text, statistics_text
from thorganby_cli.views.statistics_csv import COLUMNS, statistics_rows

StatsAsJson = Annotated[
    bool, Option("--json", help="Print one JSON object, which names every record set apart.")
]
AsCsv = Annotated[bool, Option("--csv", help="Print a table for a spreadsheet, with one figure in each row.")]


def stats(
    paths: Paths,
    as_json: StatsAsJson = False,
    as_csv: AsCsv = False,
    target: CsvFile = None,
    jobs: Jobs = None,
) -> int:
    """Sum up many games: who wins, how, and with what.

    Games are grouped by rule set and number of players, and each figure has its n and a 95% interval.
    Invalid, unfinished and duplicated records are named and left out. Irregular and generated games get
    groups of their own.

    \b
    Example:
      thorganby stats playtests/
      thorganby stats playtests/ --csv -o figures.csv
    """
    as_csv = wants_csv(as_csv, as_json, target)
    statistics = gather(paths, jobs)
    if as_json:
        output.show_json(statistics)
    elif as_csv:
        write_csv(COLUMNS, statistics_rows(statistics.groups), target)
        output.warn(records_text(statistics, output.width()) if statistics.set_apart else [])
    else:
        output.show(statistics_text(statistics, output.width()))
    return exit_status(statistics)


def gather(paths: list[str], jobs: int | None) -> Statistics:
    playtests = Playtests()
    with closing(ordered_map(_examine, find_records(paths), jobs)) as records:
        for record in records:
            playtests.add(record)
    return playtests.statistics()


def exit_status(statistics: Statistics) -> int:
    return status_of(record.reason for record in statistics.set_apart)


def _examine(found: FoundRecord) -> FinishedGame | SetApart:
    try:
        return examine(found.read(), found.path)
    except CannotRun as error:
        return SetApart(found.path, "unreadable", str(error))
