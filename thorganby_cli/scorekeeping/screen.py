"""The prompt's screen: the board, the players, and what the last entry did, fitted to a terminal."""

from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.tallies import latest_tally
from thorganby_cli.render.text import Faint, Heading, clipped, display_width, padded, paragraphs, wrapped
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.views.score import marks

_LONGEST_NAME = 12
_LEAST_BOARD = 7
"""The rows that are kept for the board, even if that leaves no room for examples."""
_USUAL_NEWS = 3
"""Rows that are kept for the news, so that the board seldom changes its size from one entry to the next."""
_LEAST_TEXT = 20
_HANG = "   "


def screen_text(referee: Referee, news: News, width: int, height: int) -> list[str]:
    """The screen, in exactly `height` lines. The news is at the bottom, nearest to the prompt."""
    players = _players(referee, width, height // 2 - 1)
    room = height - len(players)
    said = _cut(paragraphs(news.main, width, hang=_HANG), max(room, _USUAL_NEWS))
    examples = _fitting(news.examples, width, room - _LEAST_BOARD - len(said))
    latest = referee.latest.line if referee.played else None
    rows = room - max(len(said + examples), _USUAL_NEWS)
    is_drawn = rows > 1 and not referee.state.tallies
    board = referee.game.screen_view().board(referee.state, latest, width, rows) if is_drawn else []
    said += _fitting(news.asides, width, room - len(board + said + examples)) + examples
    spare = room - len(board) - len(said)
    gap = [""] if spare > 1 else []
    lines = [*board, *gap, *players, *[""] * (spare - len(gap)), *said]
    return [type(line)(clipped(line, width)) for line in lines[len(lines) - max(height, 0) :]]


def _fitting(texts: list[str], width: int, rows: int) -> list[str]:
    """As many whole paragraphs as fit."""
    lines: list[str] = []
    for text in texts:
        if len(more := lines + paragraphs([text], width, hang=_HANG)) > rows:
            break
        lines = more
    return lines


def _cut(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], Faint("   (scroll up for the rest)")]


def _players(referee: Referee, width: int, most: int) -> list[str]:
    """A row for each player, marked if it is their turn. Long rows wrap, up to `most` lines."""
    position = referee.position
    announced = as_announced(position)
    standings, awaited = announced.standings(), position.turn().players
    names = [
        ("> " if each.name in awaited else "  ")
        + clipped(each.name, _LONGEST_NAME, ".")
        + (" (left)" if each.left else "")
        for each in standings
    ]
    scores = ["score", *(str(each.total) for each in standings)]
    held = referee.game.screen_view().holdings(announced.state)
    if position.state.tallies:
        held = [["tally"], *([latest_tally(position.state, player)] for player in position.state.players)]
    rows = [[name, score, *row] for name, score, row in zip(["", *names], scores, held, strict=True)]
    rows[0][-1] = (rows[0][-1] + marks(position)).strip()
    *widths, text = (max(map(display_width, column)) for column in zip(*rows, strict=True))
    gap = "  " if sum(widths) + 2 * len(widths) + text <= width else " "
    single: list[str] = []
    lines: list[str] = []
    for *cells, last in rows:
        lead = "".join(padded(cell, widths[n], right=n > 0) + gap for n, cell in enumerate(cells))
        hang = None if width - display_width(lead) >= _LEAST_TEXT else "     "
        single.append(whole := (lead + last).rstrip())
        lines += [whole] if display_width(whole) <= width else wrapped(last, width, lead, hang)
    head, *body = lines if len(lines) <= most else single
    return [Heading(head), *body]
