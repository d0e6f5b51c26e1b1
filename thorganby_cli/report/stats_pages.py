"""The pages of a folder's statistics, and of `simulate --vary`."""

import gzip
from base64 import b64encode
from itertools import groupby
from pathlib import PurePath

from msgspec import Struct

from thorganby_cli.games import game_named
from thorganby_cli.journal import words as journal_words
from thorganby_cli.journal.summary import Journal
from thorganby_cli.report.game_page import inlined_in
from thorganby_cli.report.page import TEMPLATES, Inlined, page_html
from thorganby_cli.report.score_chart import Scale, scale_for
from thorganby_cli.simulation import text as variation
from thorganby_cli.simulation.series import Simulation
from thorganby_cli.stats import text as stats_text
from thorganby_cli.stats import words as stats_words
from thorganby_cli.stats.groups import Figure, Group, Legend, Section
from thorganby_cli.stats.observation import WINS
from thorganby_cli.stats.playtests import Statistics

MOST_GAMES = 30
"""The latest games that the page shows unfolded, each with its replay."""
_MOST_CHARTS = 24


class Chart(Struct):
    label: str
    legend: Legend
    figures: list[Figure]
    scale: Scale
    ticks: list[tuple[float, str]]
    """Each tick's position, in percent, and its label."""
    mark: float | None
    """The position of the reference line: an even share of the wins, or 0."""
    one_n: bool
    """Whether all figures have the same n."""


def charts(group: Group, section: Section) -> list[Chart]:
    """Return a chart for each measure that applied in at least one game."""
    measured = groupby((figure for figure in section.figures if figure.n), lambda figure: figure.measure)
    return [_chart(group, section.legend[measure], list(figures)) for measure, figures in measured]


def _chart(group: Group, legend: Legend, figures: list[Figure]) -> Chart:
    first = figures[0]
    values = [
        value
        for f in figures
        for value in (f.value, *(f.values if f.is_few else (f.low, f.high)))
        if value is not None
    ]
    if first.kind == "mean":
        scale = scale_for(values, parts=3)
        labels = [f"{tick:,.10g}" for tick in scale.ticks]
    else:
        scale = scale_for([1, *values], parts=2)
        labels = [f"{tick:.0%}" for tick in scale.ticks]
    mark = 1 / group.players if first.measure == WINS.id else 0 if scale.ticks[0] < 0 else None
    return Chart(
        label=first.label,
        legend=legend,
        figures=figures,
        scale=scale,
        ticks=list(zip(map(scale.place, scale.ticks), labels, strict=True)),
        mark=None if mark is None else scale.place(mark),
        one_n=all(figure.n == first.n for figure in figures),
    )


def absent(section: Section) -> list[str]:
    """The subjects and measures that have no row in any chart."""
    names = {figure.subject or figure.label: False for figure in section.figures}
    names |= {figure.subject or figure.label: True for figure in section.figures if figure.n}
    return [name for name, seen in names.items() if not seen]


def folder_html(journal: Journal, statistics: Statistics, replays: dict[str, str]) -> str:
    """The page of a folder. `replays` has the page of each game, by its file."""
    version_of = {version.identity.id: version for version in journal.versions}
    totals = [seat.total for game in journal.games for seat in game.players if seat.total is not None]
    replayed = dict.fromkeys(game.game for game in journal.games if game.game and game.file in replays)
    return page_html(
        TEMPLATES / "folder.html",
        Inlined.of(
            [TEMPLATES / "journal.css", TEMPLATES / "statistics.css"],
            [TEMPLATES / "replays.js"] if replays else [],
        ),
        framed=[inlined_in("game", game_named(id_)) for id_ in replayed],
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
        stats_words=stats_words,
        stats_text=stats_text,
        charts=charts,
        absent=absent,
    )


def _packed(html: str) -> str:
    """The page, compressed to about a tenth so that the folder's page is small enough to mail."""
    return b64encode(gzip.compress(html.encode(), mtime=0)).decode()


def variation_html(simulation: Simulation) -> str:
    section = variation.moving_most(simulation, _MOST_CHARTS)
    return page_html(
        TEMPLATES / "variation.html",
        Inlined.of([TEMPLATES / "statistics.css"], []),
        simulation=simulation,
        cautions=[*variation.shortfalls(simulation), *variation.cautions(simulation)],
        heading=section.title,
        charts=charts(simulation.groups[0], section) if simulation.groups else [],
        variation=variation,
        stats_words=stats_words,
    )
