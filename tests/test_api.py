import io
from copy import copy

import msgspec
import pytest

import thorganby_cli
from tests.helpers import record, run
from tests.openings import HEADER, SETUP, SHARED_SHED, WHOLE_GAME, adjust, settle
from thorganby_cli import Game, Refused, replay


def test_every_public_name_loads_and_no_other():
    assert all(getattr(thorganby_cli, name) for name in thorganby_cli.__all__)
    assert not hasattr(thorganby_cli, "Replay")


def test_the_result_is_the_json_as_objects():
    result = msgspec.json.decode(msgspec.json.encode(replay(WHOLE_GAME)))
    state, score = (run(command, WHOLE_GAME, "--json").json for command in ("state", "score"))
    players = result.pop("players")
    assert result == {field: (state | score)[field] for field in result}
    assert [(p["total"], p["items"]) for p in players] == [(p["total"], p["items"]) for p in score["players"]]


def test_every_kind_of_source_gives_the_same_table():
    data, expected = WHOLE_GAME.read_bytes(), replay(WHOLE_GAME)
    with open(WHOLE_GAME) as file:
        for source in (
            str(WHOLE_GAME),
            data,
            data.decode(),
            io.BytesIO(data),
            io.StringIO(data.decode()),
            file,
        ):
            assert replay(source).players == expected.players
    assert expected.status == "finished"
    assert replay(record(HEADER).decode().strip()).ok


def test_a_bad_record_is_a_result_and_a_missing_file_an_error():
    result = replay(record(*SETUP, "{"))
    assert (result.ok, result.status, result.diagnostics[0].line, result.round) == (False, "invalid", 4, 1)
    assert replay(record(*SETUP, "{"), line=3).ok
    assert replay(b"").players == []
    with pytest.raises(FileNotFoundError):
        replay("missing.jsonl")
    with pytest.raises(ValueError, match="count from 1"):
        replay(WHOLE_GAME, line=0)
    with pytest.raises(TypeError, match="not int"):
        replay(3)


def test_stepping_and_trying_agree_with_replaying():
    miscount = {"type": "expect", "player": "Ann", "holds": {"logs": 9}, "allow": ["mismatch"]}
    lines = [*SETUP, "# tea", miscount, *SHARED_SHED[3:]]
    game = Game(HEADER)
    for count, line in enumerate(lines[1:], 2):
        assert game.check(line) is None
        game.play(line)
        assert game.result == replay(record(*lines[:count]))


def test_a_refused_line_changes_nothing():
    game = Game(record(*SHARED_SHED), line=3)
    before, line = game.result, {"type": "expect", "player": "Ann", "holds": {"logs": 9}}
    with pytest.raises(Refused, match="line 4: mismatch") as refused:
        game.play(line)
    assert refused.value.diagnostic == game.check(line) == replay(record(*SETUP, line)).diagnostics[0]
    assert game.result == before


def test_play_returns_the_lines_warnings():
    game = Game(record(*SETUP))
    warnings = game.play(adjust("Ann", logs=-3) | {"allow": ["cannot-pay"]})
    assert [(w.severity, w.code) for w in warnings] == [("warning", "cannot-pay")]
    assert (game.result.irregular, game.result.players[0].holds["logs"]) == (True, 0)


def test_options_follow_the_game():
    game = Game(HEADER)
    game.play(settle("Ann"))
    assert [(option.type, option.player) for option in game.options] == [("settle", "Bo")]


def test_a_game_cannot_start_from_a_bad_header():
    with pytest.raises(Refused, match="bad-header"):
        Game(HEADER | {"players": ["Ann"]})


def test_a_move_in_a_copy_leaves_the_game_as_it_was():
    game = Game(record(*SETUP))
    branch = copy(game)
    branch.play(adjust("Ann", logs=1))
    assert [each.result.players[0].holds["logs"] for each in (game, branch)] == [2, 3]
