"""What the benchmarks read: generated games of each kind, and of chess."""

from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random

import chess.pgn
from msgspec.structs import replace

from tests.helpers import numbered, record
from thorganby_cli.engine.lines import Note
from thorganby_cli.games import game_named
from thorganby_cli.record.reader import as_json
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

DIFFERENT_GAMES = 50
PLIES = 80  # about the length of a game between people


def matchup(game, bot):
    return Matchup(game=game, edition=game_named(game).editions[0], bots=[bot] * 3, seed=1)


@cache
def _games(game):
    return [play(matchup(game, "sensible"), number) for number in range(DIFFERENT_GAMES)]


def write_records(game, folder, count):
    """Returns the number of moves in them all."""
    referees = _games(game)
    records = [record_of(referee) for referee in referees]
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:05}.jsonl").write_bytes(records[number % DIFFERENT_GAMES])
    return sum(len(referees[number % DIFFERENT_GAMES].played) for number in range(count))


def write_evenings(game, folder, count):
    """Different games as the prompt would keep them: a time on every line, and each player's feedback."""
    folder.mkdir()
    for number in range(count):
        referee, start = play(matchup(game, "sensible"), number), datetime(2026, 1, 1, 19, tzinfo=UTC)
        notes = [Note("A sample remark.", name, ("pace",), 3) for name in referee.state.names]
        lines = [
            replace(line, time=(start + timedelta(days=number, seconds=20 * n)).isoformat())
            for n, line in enumerate([*(line for _, line in numbered(referee.played)), *notes])
        ]
        (folder / f"{number:05}.jsonl").write_bytes(record(*map(as_json, [referee.header, *lines])))


def playout(dice, plies=PLIES):
    board = chess.Board()
    while len(board.move_stack) < plies and (moves := list(board.legal_moves)):
        board.push(dice.choice(moves))
    return board


def write_pgn(path, count):
    """Returns the number of moves in it."""
    boards = [playout(Random(seed)) for seed in range(DIFFERENT_GAMES)]
    games = [f"{chess.pgn.Game.from_board(board)}\n\n" for board in boards]
    path.write_text("".join(games[number % DIFFERENT_GAMES] for number in range(count)))
    return sum(len(boards[number % DIFFERENT_GAMES].move_stack) for number in range(count))


def long_record(game, rounds):
    """A game whose rounds are all alike, so that its cost should follow its length."""
    header = {"type": "game", "format": 2, "game": game, "players": ["Ann", "Bo"]}
    return record(*(_thorganby if game == "thorganby" else _little_town)(header, rounds))


def _thorganby(header, rounds):
    yield header | {"edition": "0.1-a", "rules": {"eras": [], "storage": {"spaces": 1_000_000}}}
    farms = [{"building": "farm", "at": at} for at in ("D5", "E5")]
    yield from ({"type": "settle", "player": name, "buildings": farms} for name in header["players"])
    for column in range(0, rounds, 2):
        tile = {"area": "common", "at": [f"{column + q},{r}" for q in (0, 1) for r in (0, 1)]}
        farm = {"area": "common", "at": f"{column},0", "building": "farm"}
        for first in (
            {"type": "terrain", "player": "Ann", "terrain": "field"} | tile,
            {"type": "build", "player": "Bo"} | farm,
        ):
            yield first
            for name in header["players"]:
                yield {"type": "plan", "player": name, "send": [{"to": "home:D5", "settlers": 2}]}
            yield {"type": "produce"}
            yield {"type": "expect", "player": "Ann", "score": 2}
            yield {"type": "end-round"}


def _little_town(header, rounds):
    rules = {"rounds": rounds, "may_starve": True}
    yield header | {"edition": "standard", "board": "A", "market": "first-game", "rules": rules}
    for _ in range(rounds):
        for turn, at in enumerate("B2 C2 D2 E2 F2 G2 H2 B3 C3 D3".split()):  # noqa: SIM905
            yield {"type": "place", "player": header["players"][turn % 2], "at": at}
        yield from ({"type": "feed", "player": name} for name in header["players"])
