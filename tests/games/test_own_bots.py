"""A programmer's bot, and the built-in bots as functions."""

import json
import sys
from itertools import islice
from random import Random

import pytest

from tests.helpers import RECORDS, run
from tests.random_games import random_record
from thorganby_cli import Game, bot, play_out, replay
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.rulesets.values import rules_for

every_game = pytest.mark.parametrize("game", GAMES)
GOALS = list(rules_for(game_named("little-town"), "standard").goals)
SETUPS = {
    "thorganby": {
        "edition": "0.1-a",
        "rules": {"eras": [{"terrain": {"mountain": 1}, "buildings": {"farm": 1, "mill": 1, "sawmill": 1}}]},
    },
    "little-town": {
        "edition": "standard",
        "board": "A",
        "market": "first-game",
        "goals": {"Ann": GOALS[:5], "Bo": GOALS[5:10]},
        "rules": {"rounds": 2},
    },
}


def started(game):
    return Game({"type": "game", "format": 2, "game": game, "players": ["Ann", "Bo"], **SETUPS[game]})


def lines_of(game):
    return [json.loads(line) for line in game.record.splitlines() if line.startswith("{")]


@every_game
def test_bots_finish_a_recorded_game_from_any_line(game):
    path = RECORDS / game / "tutorial.jsonl"
    recorded = path.read_text(encoding="utf-8").splitlines()
    header = next(number for number, line in enumerate(recorded, 1) if line.startswith("{"))
    for line in range(header, len(recorded)):
        before = Game(path, line)
        after = play_out(before, "random", seed=line)
        assert after.result.status == "finished"
        assert after.record.splitlines()[header:line] == recorded[header:line]
        assert before.record.splitlines() == recorded[:line]
    assert replay(after.record).diagnostics == []


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_the_built_in_bots_play_as_functions_from_the_middle_of_a_game_under_any_rules(game, seed):
    record = random_record(game, seed)
    late = Game(record, record.count(b"\n") * 3 // 4)
    for name in game_named(game).bots:
        assert "the bot of" not in play_out(late, bot(name, effort=2)).record


@every_game
def test_a_game_that_bots_finished_is_no_playtest(game, tmp_path):
    (tmp_path / "game.jsonl").write_text(play_out(started(game)).record, encoding="utf-8")
    assert [
        group["generated"] for group in run("stats", tmp_path / "game.jsonl", "--json").json["groups"]
    ] == [True]


@every_game
def test_the_seed_decides_the_game(game):
    first, again, other = (play_out(started(game), "random", seed).record for seed in (1, 1, 2))
    assert first == again != other


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_any_of_the_legal_moves_is_an_answer(game, seed):
    dice = Random(seed)

    def anything(view, player):
        moves = list(islice(view.legal_moves(), 40))
        assert {move.get("player", player) for move in moves} == {player}
        return dice.choice(moves)

    after = play_out(started(game), [anything, "sensible"], seed)
    assert (after.result.status, replay(after.record).diagnostics) == ("finished", [])


def test_a_bot_chooses_a_pile_and_cannot_choose_its_tile():
    def wants_a_mill(view, player):
        if view.options[0].type == "plan":
            raise RuntimeError("the first tile is enough")
        if view.options[0].type == "settle" or view.drawn:
            return bot()(view, player)
        return next(move for move in view.legal_moves() if "mill" in move.values())

    games = [play_out(started("thorganby"), wants_a_mill, seed) for seed in range(8)]
    firsts = [lines_of(game)[3] for game in games]
    assert {line.get("building") or line["tile"] for line in firsts} == {"farm", "mill", "sawmill"}


def test_a_bot_sees_no_plan_of_the_round_even_one_that_is_recorded():
    game, seen = started("thorganby"), []
    for player in ("Ann", "Bo", "Ann", "Ann"):
        game.play(bot()(game, player))
    assert lines_of(game)[-1]["type"] == "plan"

    def watcher(view, player):
        if view.options[0].type == "plan":
            seen.append(lines_of(view)[-1]["type"])
        return bot()(view, player)

    assert play_out(game, ["sensible", watcher]).result.status == "finished"
    assert len(seen) == 6
    assert "plan" not in seen


@pytest.mark.parametrize("in_the_position", [True, False])
def test_a_bot_sees_the_table_of_a_position_and_its_plans_only_once_revealed(in_the_position):
    game, seen = started("thorganby"), []
    for player in ("Ann", "Bo", "Ann"):
        game.play(bot()(game, player))
    plan = bot()(game, "Ann")
    if not in_the_position:
        game.play(plan)
    ann = {"houses": 1} | ({"plan": plan["send"]} if in_the_position else {})
    game.play({"type": "position", "players": {"Ann": ann}})

    def watcher(view, player):
        seen.append(view.record)
        return bot()(view, player)

    assert play_out(game, ["sensible", watcher]).result.status == "finished"
    sent = json.dumps(plan["send"], separators=(",", ":"))
    assert ('"houses":1' in seen[0], sent in seen[0], sent in seen[1]) == (True, False, True)


@pytest.mark.parametrize("name", ["thorganby", "little-town"])
def test_a_bot_sees_no_free_text_since_it_may_quote_a_secret(name):
    game, seen = started(name), []
    game.play({"type": "note", "text": "SECRET"})
    remarks = {"why": "SECRET", "note": "SECRET", "meta": {"tool": "SECRET"}}
    game.play({"type": "adjust", "player": "Ann", "change": {"vp": 7}} | remarks)

    def watcher(view, player):
        seen.append(view.record)
        return bot()(view, player)

    assert play_out(game, ["sensible", watcher]).result.status == "finished"
    assert '"vp":7' in seen[0]
    assert "SECRET" not in seen[-1]


def test_a_bot_sees_no_other_hand_and_no_seed():
    game, seen = started("little-town"), []
    game.play({"type": "swap-goal", "player": "Ann", "discard": GOALS[0], "draw": GOALS[10]})

    def watcher(view, player):
        seen.append(view)
        return bot()(view, player)

    play_out(game, ["sensible", watcher])
    header, swap, *_ = lines_of(seen[0])
    assert (header["goals"], swap) == ({"Bo": GOALS[5:10]}, {"type": "swap-goal", "player": "Ann"})
    assert "meta" not in header


def test_what_a_bot_plays_on_its_game_stays_there():
    def meddler(view, player):
        line = bot()(view, player)
        view.play({"type": "stop", "why": "meddling"})
        return line

    after = play_out(started("little-town"), meddler)
    assert (after.result.status, "meddling" in after.record) == ("finished", False)


def broken(view, player):
    return {}["oops"]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (broken, "raised KeyError: 'oops' (test_own_bots.py, line"),
        (lambda view, player: sys.exit(), "raised SystemExit"),
        (None, "was asked for its turn, and gave None, which is not a line"),
        (7, "gave 7, which is not a line"),
        ({"type": "place", "player": "Ann", "at": "Z9"}, "off-board"),
        ({"type": "place", "player": "Ann", "at": {1}}, "not JSON serializable"),
        ({"type": "swap-goal", "player": "Bo"}, "another player's move"),
        ({"type": "place", "player": "Ann", "at": "B5", "allow": ["cannot-pay"]}, "cannot allow a breach"),
        ({"type": "note", "text": "hello"}, "can only make a move"),
        ("# nothing", "can only make a move"),
    ],
)
def test_a_failing_bot_ends_the_game_and_says_why(answer, why):
    after = play_out(started("little-town"), [answer if callable(answer) else lambda *_: answer, "sensible"])
    assert replay(after.record).status == "stopped"
    assert lines_of(after)[-1]["why"].startswith("the bot of Ann ")
    assert why in lines_of(after)[-1]["why"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: bot("clever"), "no built-in bot"),
        (lambda game: bot()(game, "Cy"), "Cy"),
        (lambda game: play_out(game, "clever"), "clever"),
        (lambda game: play_out(game, ["random"]), "1 bot for 2 players"),
    ],
)
def test_a_wrong_argument_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call(started("little-town"))


def test_a_bot_may_declare_a_goal_before_its_meal():
    after = play_out(Game(RECORDS / "little-town" / "legal" / "plain-03.jsonl", 73), bot())
    assert after.result.status == "finished"


def test_a_built_in_bot_has_no_line_out_of_turn():
    assert bot()(started("little-town"), "Bo") is None


MODULE = """
import random
def anything(game, player):
    print("thinking")
    return random.choice([move for move in game.legal_moves() if move["type"] != "buy"])
def broken(game, player):
    raise RuntimeError(random.random())
number = 3
"""


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    (tmp_path / "own_bots.py").write_text(MODULE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield lambda bots, games: run(
        "simulate", "--game", "little-town", "--bots", bots, "--games", str(games), "--json", "--jobs", "1"
    )
    sys.modules.pop("own_bots", None)


def test_simulate_takes_a_function_and_repeats_its_games(simulate):
    first, again = (simulate("own_bots:anything,random", 1) for _ in range(2))
    assert (first.status, first.json) == (0, again.json)
    assert first.json["series"][0]["group"]["bots"] == ["own_bots:anything", "random"]


def test_simulate_goes_on_after_a_failure_and_lists_only_a_few_reasons(simulate):
    failed = simulate("own_bots.py:broken", 8)
    stopped = failed.json["series"][0]["stopped"]
    assert failed.status == 1
    assert list(stopped.values()) == [1, 1, 1, 1, 1, 3]
    assert all("raised RuntimeError" in why for why in list(stopped)[:5])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowhere:play", "No module named 'nowhere'"),
        ("own_bots:missing", "no attribute 'missing'"),
        ("own_bots:number", "not a function"),
        ("own_bots.py", "write module:function"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_a_clear_error(simulate, name, message):
    failed = simulate(name, 1)
    assert failed.status == 2
    assert message in " ".join((failed.stdout + failed.stderr).split())
