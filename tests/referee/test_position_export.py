"""A game that is cut at any line, and carried on from its exported position, goes as the whole does."""

import json
from random import Random

import pytest

from tests.any_position import check_any_position, edited_position, tables
from tests.driver import referee_of
from tests.helpers import RECORDS, numbered, run
from tests.playouts import random_header
from tests.random_games import random_game
from thorganby_cli import Game
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.games import GAMES
from thorganby_cli.record.reader import encode, reader_for
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.exporting import exported_position

SEEDS, CUTS = range(12), 3
every_game = pytest.mark.parametrize("game", GAMES)


def outcome(referee):
    position = referee.position
    scores = [(p.name, p.holds, p.items, p.rank) for p in position.players()]
    notes = [referee.game.score_notes(referee.state, player) for player in referee.state.players]
    return position.status, position.irregular, position.turn(), position.winners(), scores, notes


def legal_moves(referee):
    """A terrain tile has thousands of places, and they follow from the terrain, which is compared."""
    kinds = [kind for kind in referee.position.open_moves() if kind.__name__ != "TerrainMove"]
    moves = (move for kind in kinds for p in referee.state.players for move in kind.legal(referee.state, p))
    return sorted(encode(move.line()) for move in moves)


def verdict(referee, number, line):
    known = len(referee.diagnostics)
    try:
        referee.play(number, line)
    except Refusal as refusal:
        return refusal.code
    return [each.code for each in referee.diagnostics[known:]]


def carries_on(whole, cut):
    referee = whole.fresh()
    for number, line in numbered(whole.played[:cut]):
        referee.play(number, line)
    header, exported = exported_position(referee)
    twin = Replay(encode(header)).referee
    twin.play(whole.header_number + 1, reader_for(whole.game).read(encode(exported)))
    assert twin.canonical() == exported
    assert (outcome(twin), legal_moves(twin)) == (outcome(referee), legal_moves(referee))
    for number, line in numbered(whole.played[cut:]):
        assert verdict(twin, number + 1, line) == verdict(referee, number, line)
    assert (outcome(twin), legal_moves(twin)) == (outcome(referee), legal_moves(referee))
    assert position_line(twin.position) == position_line(referee.position)


def carries_on_from_some_lines(whole, dice):
    ends = range(len(whole.played) + 1)
    for cut in [ends[-1], *dice.sample(ends, min(CUTS, len(ends)))]:
        carries_on(whole, cut)


@every_game
def test_random_games_under_random_rules(game):
    for seed in SEEDS:
        carries_on_from_some_lines(random_game(game, seed), Random(seed))


@every_game
def test_records_with_waivers_adjustments_changed_rules_and_stops(game):
    for path in sorted((RECORDS / game / "legal").glob("[uvw]*.jsonl")):
        carries_on_from_some_lines(Replay(path.read_bytes()).referee, Random(path.name))


@every_game
def test_games_with_unseen_moves_and_players_who_leave_or_are_replaced(game):
    for seed in SEEDS[:6]:
        dice, played = Random(seed), Game(random_header(game, seed + 1))
        referee = referee_of(played)
        for step in range(45):
            if referee.position.over or not (moves := list(played.legal_moves())):
                break
            someone = {"player": dice.choice(referee.position.turn().players)}
            odd = [{"type": "unseen"}] * 5 + [{"type": "leave"}, {"type": "leave", "to": f"Heir {step}"}]
            line = dice.choice(odd) | someone
            played.play(line if dice.random() < 0.3 and not played.check(line) else dice.choice(moves))
        carries_on_from_some_lines(referee, dice)


@every_game
def test_the_command_prints_a_header_and_one_line(game):
    path = RECORDS / game / "tutorial.jsonl"
    start, rest = run("export", path, "--position", "--line", 30).stdout, path.read_text().splitlines()[30:]
    assert len(start.splitlines()) == 2
    whole, cut = (
        run("score", path, "--json").json,
        run("score", "-", "--json", stdin=start + "\n".join(rest)).json,
    )
    assert cut == whole | {"file": "-", "partial": True}


def test_an_edited_position_is_refused_or_can_be_written_exported_and_played_on():
    dice, accepted = Random(1), 0
    for table in tables():
        data = edited_position(edited_position(json.dumps(table.line).encode(), table, dice), table, dice)
        accepted += check_any_position(table.record, data)
    assert 10 < accepted < 40
