"""`stats`: statistics of many records."""

from functools import partial
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import Force, Jobs, Paths, Pool
from thorganby_cli.cli.output_files import CsvFile, wants_csv, write_csv
from thorganby_cli.cli.runner import Runner
from thorganby_cli.cli.statuses import status_of
from thorganby_cli.stats.copies import copies_among
from thorganby_cli.stats.playtests import Examined, Playtests, SetApart, Statistics, examine
from thorganby_cli.stats.text import COLUMNS, records_text, statistics_rows, statistics_text

StatsAsJson = Annotated[
    bool, Option("--json", help="Print one JSON object, which names every record set apart.")
]
AsCsv = Annotated[bool, Option("--csv", help="Print a table for a spreadsheet, with one figure in each row.")]


def stats(
    paths: Paths,
    as_json: StatsAsJson = False,
    as_csv: AsCsv = False,
    target: CsvFile = None,
    force: Force = False,
    jobs: Jobs = None,
    pool: Pool = False,
) -> int:
    """Sum up many games: who wins, how, and with what.

    Games are grouped by rule set and number of players, and the answers come first. Below 20 games a figure
    has its values, and from there on a 95% interval. Invalid, excluded, incomplete and unfinished records
    are named and left out, and so are copies. Irregular and generated games get groups of their own.

    \b
    Example:
      thorganby stats playtests/ --pool
      thorganby stats playtests/ --csv -o figures.csv
    """
    as_csv = wants_csv(as_csv, as_json, target)
    statistics = gather(Runner(paths, jobs, reusable=True), pool, secrets=True if as_json else None)
    if as_json:
        output.show_json(statistics)
    elif as_csv:
        write_csv(COLUMNS, statistics_rows(statistics.groups), target, force)
        output.warn(records_text(statistics, output.width()) if statistics.set_apart else [])
    else:
        output.show(statistics_text(statistics, output.width()))
    return exit_status(statistics)


def gather(runner: Runner, pool: bool, secrets: bool | None) -> Statistics:
    """Add up the games as they are read. If some turn out to be copies, do it again without those."""

    def add_up(playtests: Playtests) -> Playtests:
        with runner.run(partial(examine, secrets=secrets), _unreadable) as results:
            for examined in results:
                playtests.add(examined)
        return playtests

    playtests = add_up(Playtests(pool, {}))
    if copies := copies_among(playtests.fingerprints):
        playtests = add_up(Playtests(pool, copies))
    return playtests.statistics()


def exit_status(statistics: Statistics) -> int:
    return status_of(record.reason for record in statistics.set_apart)


def _unreadable(file: str, problem: str) -> Examined:
    return Examined(file, SetApart(file, "unreadable", problem))
