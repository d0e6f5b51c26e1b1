"""The journal as CSV: a row for each player in each game."""

from collections.abc import Iterator

from thorganby_cli.analysis.journal.summary import Journal
from thorganby_cli.render.csv_lines import Cell

COLUMNS = (
    *("file", "date", "title", "game", "rules", "version", "status", "rounds", "minutes", "marks"),
    *("player", "seat", "total", "rank", "winner", "rating"),
)


def journal_rows(journal: Journal) -> Iterator[tuple[Cell, ...]]:
    """Yield the rows. A record that names no players still has one."""
    for game in journal.games:
        about = (
            *(game.file, game.date, game.title, game.game, game.rules, game.version, game.status),
            *(game.rounds, game.minutes, " ".join(game.marks)),
        )
        for seat in game.players:
            won = seat.name in game.winners
            yield (*about, seat.name, seat.seat, seat.total, seat.rank, won, seat.rating)
        if not game.players:
            yield (*about, *[None] * (len(COLUMNS) - len(about)))
