"""The itemised score."""

from typing import Any

from msgspec.structs import asdict

from thorganby_cli.engine.state import Player, ties
from thorganby_cli.engine.words import duration, listed, plural
from thorganby_cli.referee.playing_time import PlayingTime, playing_time
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import (
    Caution,
    Faint,
    Heading,
    clipped,
    side_by_side,
    stacked,
    styled,
    text_table,
    wrapped,
)
from thorganby_cli.rulesets.origins import rests_on_our_numbers
from thorganby_cli.views.custom import item_titles
from thorganby_cli.views.verdict import amendment_fields
from thorganby_cli.views.verdict_text import who_won

_SHORTEST_NAME = 6


def score_fields(replay: Replay) -> dict[str, Any]:
    if not replay.referee:
        empty: dict[str, Any] = {
            key: [] for key in ("players", "winners", "ties", "amendments", "round_minutes")
        }
        return {"provisional": True, **empty, "minutes": None}
    position = replay.referee.position
    players = [
        {
            "name": p.name,
            "total": p.total,
            "rank": p.rank,
            "left": p.left,
            "items": p.items,
            "notes": position.score_notes(seat),
        }
        for p, seat in zip(position.players(), position.state.players, strict=True)
    ]
    return {
        "provisional": not (replay.ok and position.over),
        "players": players,
        "winners": replay.winners,
        "ties": ties(position.standings()),
        "amendments": amendment_fields(replay),
        **asdict(playing_time(replay.referee)),
    }


def score_page(replay: Replay, position: Position, width: int) -> list[str]:
    """Format a record's score, with a caution if it depends on provisional numbers."""
    caution = our_numbers(replay.referee) if replay.referee else ""
    after = [*wrapped(caution, width), "`rules show` lists them."] if caution else []
    times = _time_text(playing_time(replay.referee), width) if replay.referee else []
    return stacked([score_text(position, width, replay.ok) + styled(Caution, after), times])


def _time_text(time: PlayingTime, width: int) -> list[str]:
    if time.minutes is None:
        return []
    cells = [(str(each.round or "setup"), f"{each.minutes:.1f}") for each in time.round_minutes]
    columns = [[Faint(round.rjust(5)), minutes.rjust(5)] for round, minutes in cells]
    title = f"Playing time: {duration(time.minutes)}, without long pauses. Minutes in each round:"
    return [*wrapped(title, width), *side_by_side(columns, width, gap=0)]


def score_text(position: Position, width: int, ok: bool = True) -> list[str]:
    """Format each player's breakdown, the score table and the outcome. Unless `ok`, nobody has won."""
    players = position.players()
    titles = {item: clipped(title, width // 3) for item, title in item_titles(position.state).items()}
    breakdowns = [
        _breakdown(player, position.score_notes(seat), titles, width)
        for player, seat in zip(players, position.state.players, strict=True)
    ]
    return stacked([*breakdowns, _score_table(players, titles, width), _closing(position, width, ok)])


def _breakdown(player: Player, notes: dict[str, list[str]], titles: dict[str, str], width: int) -> list[str]:
    rows = []
    for item, points in player.items.items():
        if points or notes.get(item):
            first, *rest = notes.get(item) or [""]
            rows += [(titles.get(item, item), str(points), first), *(("", "", note) for note in rest)]
    heading = Heading(f"{player.name}: {plural(player.total, 'point')}")
    return [heading, *text_table(rows, width, right=[1], indent="  ")]


def _score_table(players: list[Player], titles: dict[str, str], width: int) -> list[str]:
    items = {item: titles.get(item, item) for item in players[0].items}
    room = max((width - max(map(len, items.values()))) // len(players) - 2, _SHORTEST_NAME)
    rows = [
        ["", *(clipped(player.name, room) for player in players)],
        *([title, *(str(player.items[item]) for player in players)] for item, title in items.items()),
        ["total", *(str(player.total) for player in players)],
        ["rank", *(str(player.rank) for player in players)],
    ]
    names, *body, total, rank = text_table(rows, width, right=range(1, len(players) + 1))
    return [Heading(names), *body, "-" * len(total), Heading(total), rank]


def _closing(position: Position, width: int, ok: bool) -> list[str]:
    lines = [line for tie in ties(position.standings()) for line in wrapped(f"{tie}.", width, "Tie: ")]
    if gone := [standing.name for standing in position.standings() if standing.left]:
        lines += wrapped(f"{listed(gone)} left the game, and {'rank' if gone[1:] else 'ranks'} last.", width)
    return lines + styled(Heading if position.over and ok else Caution, wrapped(outcome(position, ok), width))


def our_numbers(referee: Referee) -> str:
    """Return a caution if the result depends on numbers that the rulebook does not give."""
    if not rests_on_our_numbers(referee.game, referee.edition, referee.state.rules):
        return ""
    return f"This rests on provisional numbers: this program's, not {referee.game.author}."


def marks(position: Position) -> str:
    """What follows a score that needs care, such as " (irregular)"."""
    found = [mark for mark in ("irregular", "partial") if getattr(position, mark)]
    return f" ({', '.join(found)})" if found else ""


def outcome(position: Position, ok: bool) -> str:
    """Who won, or who leads."""
    best = [player for player in position.players() if player.rank == 1]
    names, points = [player.name for player in best], plural(best[0].total, "point")
    if position.over and ok:
        return f"{position.turn().text}. {who_won(names)} with {points}{marks(position)}."
    why = "if the game ended now" if ok else "until the error is mended"
    lead = "leads" if len(best) == 1 else "lead"
    return f"Provisional, {why}: {listed(names)} {lead} with {points}{marks(position)}."
