import io
import json
from copy import copy

import msgspec
import pytest

import thorganby_cli
from tests.helpers import record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, SHARED_SHED, TOWN, WHOLE_GAME, adjust, plan, settle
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


@pytest.mark.parametrize("copy", [copy, Game.copy])
def test_a_move_in_a_copy_leaves_the_game_as_it_was(copy):
    game = Game(record(*SETUP))
    branch = copy(game)
    branch.play(adjust("Ann", logs=1))
    assert [each.result.players[0].holds["logs"] for each in (game, branch)] == [2, 3]


def test_a_warning_in_a_copy_stays_there():
    game = Game(record(*SETUP))
    branch = game.copy()
    branch.play(adjust("Ann", logs=-3) | {"allow": ["cannot-pay"]})
    assert (branch.result.irregular, len(branch.result.diagnostics)) == (True, 1)
    assert (game.result, game.record) == (replay(record(*SETUP)), record(*SETUP).decode())


def test_a_plan_starts_empty_and_grows_by_one_allocation():
    game = Game(record(*ROUND_ONE[:4]))
    assert list(game.legal_moves()) == [plan("Ann"), plan("Bo")]
    # Of Ann's 2 settlers, 1 is left for her other building. The line comes back with ids, and keeps its note.
    longer = plan("Ann", **{"Ann:D5": 1, "Ann:D4": 1}) | {"note": "a test"}
    line = plan("ann", farm=1) | {"note": "a test"}
    assert list(game.legal_moves(line)) == list(game.legal_moves(json.dumps(line))) == [longer]
    assert list(game.legal_moves(longer)) == []


@pytest.mark.parametrize("line", [adjust("Ann", logs=1), settle("Ann"), plan("Ann", farm=9), "# tea"])
def test_a_line_that_leads_to_no_legal_move_has_no_extensions(line):
    assert list(Game(record(*ROUND_ONE[:4])).legal_moves(line)) == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{", "bad-json"),
        ({"type": "dance"}, "bad-line"),
        (plan("Zed"), "unknown-name"),
        (plan("Ann", zoo=1), "unknown-name"),
    ],
)
def test_a_line_that_cannot_be_read_cannot_be_extended(line, code):
    with pytest.raises(Refused, match=f"line 5: {code}"):
        Game(record(*ROUND_ONE[:4])).legal_moves(line)


def test_the_moves_still_to_come_are_those_of_the_position_that_was_asked():
    game = Game(TOWN)
    expected, moves = list(game.legal_moves()), game.legal_moves()
    game.play(next(moves))
    assert list(moves) == expected[1:]


def test_after_a_stop_no_move_is_legal():
    game = Game(record(*ROUND_ONE[:4], {"type": "stop"}))
    assert list(game.legal_moves()) == list(game.legal_moves(plan("Ann"))) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_record_is_the_text_so_far_however_it_was_saved(encoding, end):
    text = record("# Zo\u00eb's table", "", *SETUP).decode()
    game = Game(text.rstrip().replace("\n", end).encode(encoding))
    assert game.record == text
    game.play("# tea")
    with pytest.raises(Refused):
        game.play(settle("Ann"))
    game.play(ROUND_ONE[3])
    assert game.record == text + record("# tea", ROUND_ONE[3]).decode()
    assert Game(game.record, line=4).record.splitlines() == text.splitlines()[:4]


def test_the_ledger_has_struck_out_lines_and_warnings_as_the_command_gives_them():
    game = Game(record(*SETUP))
    game.play(adjust("Bo", logs=1) | {"void": "a slip"})
    game.play(adjust("Ann", logs=-3) | {"allow": ["cannot-pay"]})
    assert game.ledger == run("replay", "-", "--json", stdin=game.record).json["ledger"]
    *_, struck, waived = game.ledger
    assert (struck["type"], waived["diagnostics"][0]["code"]) == ("void", "cannot-pay")
    assert waived["events"][0]["changes"] == [
        {"player": "Ann", "place": "", "good": "logs", "change": -2, "balance": 0}
    ]


def test_changing_what_a_game_gave_or_was_given_does_not_change_it():
    game, line = Game(record(*SETUP)), adjust("Ann", logs=1)
    game.play(line)
    before = (game.record, game.ledger, next(game.legal_moves()))
    line["change"].clear()
    game.ledger[-1]["fields"].clear()
    next(game.legal_moves())["at"].clear()
    assert (game.record, game.ledger, next(game.legal_moves())) == before


def test_moves_list_gives_the_moves_before_an_error_and_fails():
    done = run("moves", "-", "--list", stdin=record(*ROUND_ONE[:4], settle("Ann")))
    assert (done.status, done.objects) == (1, [plan("Ann"), plan("Bo")])
    assert "error[wrong-phase]" in done.stderr
