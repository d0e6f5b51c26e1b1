"""`report`: a page to send to the group."""

import os
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import Force, Jobs, Paths, Pool, ShowSecrets
from thorganby_cli.cli.output_files import write_page
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import STANDARD_INPUT, read_file

Target = Annotated[
    str, Option("--output", "-o", metavar="FILE.html", help="The page to write, or - for standard output.")
]
Follow = Annotated[bool, Option("--follow", help="Keep a public page of the table up to date, until Ctrl-C.")]

_NEXT_STEP = "It needs no other file: open it in a browser, or mail it."
_WITH_SECRETS = "Open it in a browser. It shows any secrets, so keep it from the players until the game ends."


def report(
    paths: Paths,
    target: Target,
    jobs: Jobs = None,
    secrets: ShowSecrets = None,
    follow: Follow = False,
    pool: Pool = True,
    force: Force = False,
) -> int:
    """Make a page to send: one game move by move, or a journal of many.

    One record gives its board, ledger, scores and notes. A folder, or several records, give the `journal`,
    each game's replay, and `stats --pool` as charts. The page is one HTML file that works offline.

    \b
    Example:
      thorganby report game.jsonl -o game.html
      thorganby report game.jsonl -o table.html --follow
      thorganby report playtests/ -o playtests.html
    """
    is_one_game = len(paths) == 1 and not os.path.isdir(paths[0])
    if follow:
        if not is_one_game or STANDARD_INPUT in (paths[0], target):
            raise CannotRun("--follow needs one record's file, and a file for the page")
        if secrets:
            raise CannotRun("--follow is for the whole table, and shows no secrets: leave out --secrets")
        from thorganby_cli.cli.commands.report.following import Follower

        Follower(paths[0], target, force).run()
    next_step = _WITH_SECRETS if secrets else _NEXT_STEP
    if is_one_game:
        return _report_game(paths[0], target, next_step, secrets, force)
    from thorganby_cli.cli.commands.report.folder import report_folder

    return report_folder(paths, target, next_step, jobs, secrets=secrets, pool=pool, force=force)


def _report_game(file: str, target: str, next_step: str, secrets: bool | None, force: bool) -> int:
    # Imported here so that --help does not load jinja2.
    from thorganby_cli.report.game_page import game_page

    replay, html = game_page(read_file(file), file, secrets)
    if html:
        write_page(html, target, next_step, force)
    status = print_diagnostics(replay)
    if not html:
        output.complain("no page was written: the error comes before there is a game to show")
    return status
