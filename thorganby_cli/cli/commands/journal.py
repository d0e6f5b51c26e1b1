"""`journal`: who played what and when, and what they said."""

from functools import partial
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import Force, Jobs, Paths, ShowSecrets
from thorganby_cli.cli.output_files import CsvFile, wants_csv, write_csv
from thorganby_cli.cli.runner import Runner
from thorganby_cli.cli.statuses import status_of
from thorganby_cli.journal.games import read_game, unreadable
from thorganby_cli.journal.summary import Journal, journal_of
from thorganby_cli.journal.text import COLUMNS, journal_rows, journal_text, problems_text

JournalAsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
AsCsv = Annotated[bool, Option("--csv", help="Print a table with a row for each player in each game.")]


def journal(
    paths: Paths,
    as_json: JournalAsJson = False,
    as_csv: AsCsv = False,
    target: CsvFile = None,
    force: Force = False,
    secrets: ShowSecrets = None,
    jobs: Jobs = None,
) -> int:
    """Read your playtests: games, people, versions, remarks.

    Each record is a row, oldest first: who played and won, under which rules, and how long it took. Then
    come what changed between the versions of the rules, each person's results, and every note by its tag.
    A bad record is listed with its error, and does not stop the rest.

    \b
    Example:
      thorganby journal playtests/
      thorganby journal playtests/ --csv -o results.csv
    """
    as_csv = wants_csv(as_csv, as_json, target)
    found = read_journal(Runner(paths, jobs), True if as_json and secrets is None else secrets)
    if as_json:
        output.show_json(found)
    elif as_csv:
        write_csv(COLUMNS, journal_rows(found), target, force)
        output.warn(problems_text(found, output.width()))
    else:
        output.show(journal_text(found, output.width()))
    return status_of(game.status for game in found.games)


def read_journal(runner: Runner, secrets: bool | None) -> Journal:
    with runner.run(partial(read_game, secrets=secrets), unreadable) as summaries:
        return journal_of(list(summaries))
