"""The report of many games: the journal, the statistics, and a replay of each game inside the page."""

import gzip
from base64 import b64encode
from pathlib import PurePath

from thorganby_cli.analysis.journal.summary import Journal
from thorganby_cli.analysis.statistics.playtests import Statistics
from thorganby_cli.games import game_named
from thorganby_cli.views.journal import words as journal_words
from thorganby_cli.views.report.charts import absent, charts
from thorganby_cli.views.report.page import TEMPLATES, page_html
from thorganby_cli.views.report.scale import scale_for
from thorganby_cli.views.statistics import figures as figure_words
from thorganby_cli.views.statistics import text as words
from thorganby_cli.views.statistics.highlights import highlights

MOST_GAMES = 30
"""The latest games that the page shows unfolded, each with its replay."""


def folder_html(journal: Journal, statistics: Statistics, replays: dict[str, str]) -> str:
    """`replays` has the page of a game by its file."""
    version_of = {version.identity.id: version for version in journal.versions}
    totals = [seat.total for game in journal.games for seat in game.players if seat.total is not None]
    return page_html(
        TEMPLATES / "folder.html",
        [TEMPLATES / "journal.css", TEMPLATES / "statistics.css"],
        [TEMPLATES / "replays.js"] if replays else [],
        framed=replays.values(),
        journal=journal,
        games=journal_words.games_by_file(journal),
        most_games=MOST_GAMES,
        scores=scale_for(totals, parts=10),
        replays={file: (number, _packed(html)) for number, (file, html) in enumerate(replays.items(), 1)},
        statistics=statistics,
        groups=[group for id_ in version_of for group in statistics.groups if group.rules.id == id_],
        version_of=version_of,
        name_of=lambda file: PurePath(file).name,
        title_of=lambda game: game_named(game).title,
        journal_words=journal_words,
        figure_words=figure_words,
        words=words,
        highlights=highlights,
        charts=charts,
        absent=absent,
    )


def _packed(html: str) -> str:
    """A replay shrinks to about a tenth, which keeps the page small enough to mail."""
    return b64encode(gzip.compress(html.encode(), mtime=0)).decode()
