"""Making the report of many records."""

from functools import partial

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.journal import read_journal
from thorganby_cli.cli.commands.stats import exit_status, gather
from thorganby_cli.cli.output_files import write_page
from thorganby_cli.cli.runner import SMALL_BATCH, Runner
from thorganby_cli.journal.summary import Journal
from thorganby_cli.report.game_page import game_page
from thorganby_cli.report.stats_pages import MOST_GAMES, folder_html
from thorganby_cli.stats.groups import measures_of
from thorganby_cli.stats.playtests import Statistics
from thorganby_cli.stats.text import records_text

_PUBLIC_REASONS = ("invalid", "unreadable", "duplicate", "date")


def report_folder(
    paths: list[str],
    target: str,
    next_step: str,
    jobs: int | None,
    *,
    secrets: bool | None,
    pool: bool,
    force: bool,
) -> int:
    runner = Runner(paths, jobs, reusable=True)
    statistics = gather(runner, pool, secrets)
    if statistics.set_apart:
        output.warn(records_text(statistics, output.width()))
    if sum(record.reason == "unreadable" for record in statistics.set_apart) == statistics.records:
        output.complain("no page was written: no record could be read")
        return exit_status(statistics)
    journal = read_journal(runner, secrets)
    if secrets is False:
        _drop_secrets(journal, statistics)
    latest = [game.file for game in journal.games[-MOST_GAMES:]]
    with runner.run(partial(_page, secrets=secrets), _no_page, only=latest, batch=SMALL_BATCH) as results:
        pages = dict(results)
    replays = {file: page for file in latest if (page := pages[file])}
    write_page(folder_html(journal, statistics, replays), target, next_step, force)
    return exit_status(statistics)


def _drop_secrets(journal: Journal, statistics: Statistics) -> None:
    """A note or a reason may give a secret away, so a public page has neither."""
    journal.feedback.clear()
    for game in journal.games:
        game.reasons = {key: why for key, why in game.reasons.items() if key in _PUBLIC_REASONS}
    for record in statistics.set_apart:
        if record.reason == "excluded":
            record.detail = ""
    for group in statistics.groups:
        secret = {measure.id for measure in measures_of(group.game) if measure.secret}
        for section in group.sections:
            section.figures = [figure for figure in section.figures if figure.measure not in secret]


def _page(data: bytes, file: str, secrets: bool | None) -> tuple[str, str | None]:
    return file, game_page(data, file, secrets)[1]


def _no_page(file: str, problem: str) -> tuple[str, str | None]:
    return file, None  # the journal already gives the problem
