"""`sheets`: printable pages."""

from typing import Annotated

from typer import Argument, Exit, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import Force, Sets, assignments
from thorganby_cli.cli.output_files import write_page
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.games import DEFAULT_GAME, GAMES
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.printing import PrintJob
from thorganby_cli.render.text import Caution
from thorganby_cli.rules_files.loading import rule_set

PAPERS = Names("paper", ["a4", "letter"])


def sheets(
    record: Annotated[
        str | None, Argument(metavar="[RECORD]", help="Use this record's rules, players and boards.")
    ] = None,
    game: Annotated[
        str | None, Option(metavar="G", help=f"{' or '.join(GAMES)}; by default {DEFAULT_GAME}.")
    ] = None,
    edition: Annotated[str | None, Option(metavar="E", help="An edition of that game.")] = None,
    rules: Annotated[str | None, Option(metavar="FILE", help="A rules file.")] = None,
    sets: Sets = None,
    target: Annotated[
        str | None, Option("--output", "-o", metavar="FILE.html", help="Write here, not to standard output.")
    ] = None,
    force: Force = False,
    paper: Annotated[
        str | None, Option(metavar="a4|letter", help="Fix the paper size. The pages fit either.")
    ] = None,
) -> None:
    """Make printable components and a player aid, as one HTML file.

    An unpublished game gets a playable prototype, and a published one a coordinate frame for its board.
    They are labelled with the names that a record uses.

    \b
    Example:
      thorganby sheets --rules mine.toml -o prototype.html
    """
    from thorganby_cli.sheets.pages import sheets_html

    paper = None if paper is None else chosen(PAPERS, paper)
    if record is None:
        found = rule_set(
            DEFAULT_GAME if game is None and rules is None else game, edition, rules, assignments(sets)
        )
        job = PrintJob(found.game, found.edition, found.rules)
    elif (game, edition, rules) != (None, None, None) or sets:
        raise CannotRun("a record has rules of its own: leave out --game, --edition, --rules and --set")
    else:
        job = _job_of(record)
    write_page(sheets_html(job, paper), target, "Open it in a browser, and print it at 100%.", force)
    output.warn([Caution(f"thorganby: warning: {text}") for text in job.omissions])


def _job_of(record: str) -> PrintJob:
    """Take the rules from a record. Refuse one with an error, since a change of rules may follow it."""
    if record.lower().endswith(".toml"):
        raise CannotRun(f"{record} is not a record: give a rules file as --rules {record}")
    replay = Replay(read_file(record), record)
    if replay.referee and replay.ok:
        referee = replay.referee
        return PrintJob(referee.game, referee.edition, referee.declared_rules(), referee.state)
    raise Exit(print_diagnostics(replay))
