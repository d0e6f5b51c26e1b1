"""The journal as CSV: a row for each player in each game."""

from collections.abc import Iterator

from thorganby_cli.analysis.journal.summary import Journal
from thorganby_cli.render.csv_lines import Cell

COLUMNS = (
    *("file", "date", "title", "game", "rules", "version", "status", "rounds", "minutes", "marks"),
    *("player", "seat", "total", "rank", "winner", "rating"),
)


def journal_rows(journal: Journal) -> Iterator[tuple[Cell, ...]]:
    """A record that names no players still has one row."""
    for g in journal.games:
        about = (
            g.file,
            g.date,
            g.title,
            g.game,
            g.rules,
            g.version,
            g.status,
            g.rounds,
            g.minutes,
            " ".join(g.marks),
        )
        for seat in g.players:
            yield (*about, seat.name, seat.seat, seat.total, seat.rank, seat.name in g.winners, seat.rating)
        if not g.players:
            yield (*about, *[None] * (len(COLUMNS) - len(about)))
