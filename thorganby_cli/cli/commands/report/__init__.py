"""`report`: a page to send to the group."""

import os
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.html_files import write_page
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import Jobs, Paths, Pool, Public
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import STANDARD_INPUT, read_file

Target = Annotated[
    str, Option("--output", "-o", metavar="FILE.html", help="The page to write, or - for standard output.")
]
Follow = Annotated[bool, Option("--follow", help="Keep a public page of the table up to date, until Ctrl-C.")]

_NEXT_STEP = "It needs no other file: open it in a browser, or mail it."


def report(
    paths: Paths,
    target: Target,
    jobs: Jobs = None,
    public: Public = False,
    follow: Follow = False,
    pool: Pool = True,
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
        from thorganby_cli.cli.commands.report.following import Follower

        Follower(paths[0], target).run()
    if is_one_game:
        return _report_game(paths[0], target, public)
    from thorganby_cli.cli.commands.report.folder import report_folder

    return report_folder(paths, target, _NEXT_STEP, jobs, public=public, pool=pool)


def _report_game(file: str, target: str, public: bool) -> int:
    # Imported here so that --help does not load jinja2.
    from thorganby_cli.views.report.game_page import game_page

    replay, html = game_page(read_file(file), file, public)
    if html:
        write_page(html, target, _NEXT_STEP)
    status = print_diagnostics(replay)
    if not html:
        output.complain("no page was written: the error comes before there is a game to show")
    return status
