"""`rules=` in the Python API, and what a `Game` says of itself."""

import pickle
from pathlib import Path

import msgspec
import pytest

from tests.helpers import RECORDS, record, run
from tests.openings import HEADER, SETUP, TOWN_OPENING
from tests.promises.surface import STORED
from thorganby_cli import BadRules, Game, Refused, play_out, replay

HARBOUR = RECORDS / "thorganby" / "harbour.jsonl"
MOVES = record(*(line for line in HARBOUR.read_text().splitlines() if '"expect"' not in line))
BASE = 'game = "thorganby"'


def totals(result):
    return [player.total for player in result.players]


def test_a_file_or_a_mapping_changes_the_result(saved):
    file = saved(BASE, "scoring.advanced = 3", name="mine.toml")
    for rules in (file, Path(file), {"scoring": {"advanced": 3}}):
        assert totals(replay(MOVES, rules=rules)) == [15, 23]  # Bo's 3 sailcloth score 1 more each
        assert replay(HARBOUR, rules=rules).diagnostics[0].code == "mismatch"
        assert replay(HARBOUR, line=5, rules=rules).status == "unfinished"
        with pytest.raises(Refused, match="mismatch"):
            Game(HARBOUR, rules=rules)


def test_a_games_record_replays_without_the_file_also_after_bots_have_played(saved):
    game = Game(TOWN_OPENING[0], rules=saved('game = "little-town"', "rounds = 1", name="mine.toml"))
    done = play_out(game)
    assert (done.round, done.result.status, done.result.irregular) == (1, "finished", False)
    assert replay(done.record) == done.result


@pytest.mark.parametrize("path", sorted(STORED.glob("*.jsonl")), ids=lambda path: path.name)
def test_a_stored_record_keeps_its_lines_and_its_result(path):
    own = replay(data := path.read_bytes())
    assert replay(data, rules={"name": "v2"}).players == own.players
    if own.ok:
        game = Game(data, rules={"name": "v2"})
        pairs = zip(game.record.split("\n"), Game(data).record.split("\n"), strict=True)
        assert sum(new != old for new, old in pairs) == 1
        assert replay(game.record) == game.result == replay(data, rules={"name": "v2"})


def test_a_faulty_rules_file_raises_with_the_place_of_the_fault(saved):
    saved(BASE, "", "scoring.house = true", name="old.toml")
    for judge in (replay, Game):
        with pytest.raises(BadRules, match=r"old\.toml:3: bad-rules") as raised:
            judge(MOVES, rules=saved('extends = "old.toml"', name="mine.toml"))
        error = pickle.loads(pickle.dumps(raised.value))
        assert (error.file, [each.data["key"] for each in error.diagnostics]) == (
            "mine.toml",
            ["scoring.house"],
        )


def test_other_rules_that_cannot_be_used(saved):
    with pytest.raises(FileNotFoundError):
        replay(MOVES, rules="gone.toml")
    with pytest.raises(TypeError, match="path or a mapping"):
        replay(MOVES, rules=3)
    with pytest.raises(ValueError, match="is for Little Town") as raised:
        replay(MOVES, rules=saved('game = "little-town"', name="mine.toml"))
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    (error,) = replay(MOVES, rules={"scoring": {"huose": 3}}).diagnostics
    assert (error.code, error.line) == ("bad-rules", 2)


@pytest.mark.parametrize("data", [record(HEADER), record(*SETUP), MOVES], ids=["setup", "play", "over"])
def test_the_round_and_the_turn_are_those_of_the_state(data):
    game, state = Game(data), run("state", "-", "--json", stdin=data).json
    game.turn.players.clear()
    assert (game.round, msgspec.to_builtins(game.turn)) == (state["round"], state["turn"])


def test_the_rules_are_those_in_force_and_share_nothing():
    game = Game(record(*SETUP), rules={"scoring": {"house": 4}})
    game.rules["scoring"]["house"] = 9
    game.rules["house"]["cost"].clear()
    assert (game.rules["scoring"]["house"], bool(game.rules["house"]["cost"])) == (4, True)
    game.play({"type": "rules", "set": {"scoring": {"house": 5}}, "why": "a trial"})
    assert game.rules["scoring"]["house"] == 5
