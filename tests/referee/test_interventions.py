"""`note`, `adjust`, `rules`, `stop` and `void`."""

import pytest

from tests.helpers import RECORDS
from tests.openings import HEADER, ROUND_ONE, SETUP, TOWN, TOWN_OPENING, adjust
from tests.verdicts import accepted, judged, refused
from thorganby_cli.games import GAMES

STOP = {"type": "stop"}
NOTE = {"type": "note", "text": "tea"}
PLACE = TOWN_OPENING[1]


def rules(**changes):
    return {"type": "rules", "set": changes, "why": "a trial"}


def finished(game):
    return (RECORDS / game / "legal" / "plain-01.jsonl").read_text(encoding="utf-8").splitlines()


def test_a_note_changes_nothing():
    assert accepted(TOWN, NOTE) == accepted(TOWN)


def test_adjust_gives_and_takes_and_makes_the_game_irregular():
    result = accepted(TOWN, adjust("Bo", coins=-3, wood=2, vp=-5))
    assert result.players[1].holds == {"wood": 2, "stone": 0, "fish": 0, "wheat": 0, "coins": 0, "vp": -5}
    assert [player.total for player in result.players] == [1, -5]
    assert result.irregular


def test_adjust_cannot_take_goods_below_0():
    result = judged(TOWN, adjust("Ann", wood=5, coins=-4))
    assert (result.diagnostics[0].code, result.diagnostics[0].data["missing"]) == ("cannot-pay", {"coins": 1})
    assert (result.players, result.irregular) == (accepted(TOWN).players, False)


def test_a_waived_adjust_takes_what_there_is():
    assert accepted(TOWN, adjust("Ann", coins=-4) | {"allow": ["cannot-pay"]}).players[0].holds["coins"] == 0


@pytest.mark.parametrize("line", [adjust("Ann", wood=1), rules(rent=2)])
@pytest.mark.parametrize("why", [None, "", " "])
def test_a_reason_is_required(line, why):
    error = refused(TOWN, line | {"why": why})
    assert error.code == "bad-line"
    assert '"why"' in error.message


def test_new_rules_hold_from_there_on_and_for_what_is_built():
    change = rules(buildings={"Gold Mine": {"vp": 9, "cost": {"stone": 6}}})
    result = accepted(*TOWN_OPENING, change)
    assert (result.players[0].items["buildings"], result.irregular) == (9, True)
    assert refused(TOWN, change, *TOWN_OPENING[1:4]).code in ("cannot-pay", "bad-payment")
    assert accepted(*TOWN_OPENING).players[0].items["buildings"] == 4


def test_rules_lines_build_on_the_header_and_on_each_other():
    header = TOWN | {"rules": {"setup": {"2": {"coins": 12}}}}
    assert not accepted(header).irregular
    assert accepted(header, rules(coins_per_vp=2), rules(rent=2)).players[0].total == 6


def test_a_refused_rules_line_changes_no_rule():
    assert judged(TOWN, rules(coins_per_vp=1, rent=-1)).players == accepted(TOWN).players


def test_nothing_can_be_deleted_during_a_game():
    error = refused(TOWN, rules(buildings={"bar": False}))
    assert (error.code, error.data["key"]) == ("bad-rules", "buildings.bar")


@pytest.mark.parametrize(
    ("header", "changes"),
    [(HEADER, {"carts": {"count": 1}}), (HEADER, {"settlers": {"tent": 2}}), (TOWN, {"rounds": 4})],
)
def test_a_key_fixed_at_setup_cannot_be_set_even_to_its_own_value(header, changes):
    error = refused(header, rules(**changes))
    assert error.code == "bad-rules"
    assert "fixed at setup" in error.message


def test_rules_cannot_change_between_the_first_plan_and_production():
    assert refused(*ROUND_ONE[:5], rules(carts={"speed": 2})).code == "wrong-phase"


def test_a_stopped_game_is_scored_as_it_stands():
    going, stopped = accepted(*TOWN_OPENING), accepted(*TOWN_OPENING, STOP | {"why": "late"})
    assert (going.status, going.winners) == ("unfinished", [])
    assert (stopped.status, stopped.winners, stopped.irregular) == ("stopped", ["Ann"], False)
    assert stopped.players == going.players


def test_a_player_cannot_leave_alone():
    assert refused(TOWN, STOP | {"player": "Ann"}).code == "bad-line"


@pytest.mark.parametrize(("opening", "move"), [([TOWN], PLACE), (SETUP, ROUND_ONE[3]), ([TOWN], STOP)])
def test_after_a_stop_a_move_or_a_stop_is_game_over(opening, move):
    error = refused(*opening, STOP, NOTE, move)
    assert (error.code, error.data["ended_at"]) == ("game-over", len(opening) + 1)


@pytest.mark.parametrize("game", GAMES)
def test_after_the_end_only_the_untidy_lines_are_legal(game):
    last = min(accepted(*finished(game)).players, key=lambda player: player.total).name
    checkpoint = {"type": "expect", "status": "finished", "winners": [last]}
    assert accepted(*finished(game), NOTE, rules(name="Late"), adjust(last, vp=500), checkpoint).irregular
    assert refused(*finished(game), STOP).code == "game-over"


@pytest.mark.parametrize(
    "line",
    [
        '{"void":"slip"}',
        '{"type":"dance"," VOID":"slip","allow":3}',
        '{"type":"stop","void":"too soon"}',
        '{"type":"adjust","player":"Ann","change":{"wood":99999999,"wood":1},"void":"slip"}',
    ],
)
def test_a_struck_out_line_is_not_read(line):
    assert accepted(line, TOWN, line, PLACE) == accepted(TOWN, PLACE)


def test_a_struck_out_line_must_still_be_a_json_object():
    assert refused(TOWN, '{"void":"slip","type":').code == "bad-json"
