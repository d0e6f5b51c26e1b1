import pytest

from tests.openings import TOWN, adjust
from tests.verdicts import accepted, judged, refused, said

# Ann starts with 3 coins and nothing else. The Gold Mine costs 1 wood and 1 stone, and is worth 4.
MINE = {"type": "build", "player": "Ann", "building": "gold-mine", "at": "B5"}


def warnings(result):
    return [(d.code, d.line) for d in result.diagnostics if d.severity == "warning"]


def test_a_waiver_applies_the_move_and_makes_the_error_a_warning():
    error = refused(TOWN, MINE)
    result = accepted(TOWN, MINE | {"allow": ["cannot-pay"]})
    assert warnings(result) == [("cannot-pay", 2)]
    assert result.diagnostics[0].message == error.message
    assert result.irregular
    assert result.players[0].items["buildings"] == 4


def test_the_player_pays_what_they_hold_of_each_good():
    holds = accepted(TOWN, adjust("Ann", wood=2), MINE | {"allow": ["cannot-pay"]}).players[0].holds
    assert (holds["wood"], holds["stone"], holds["coins"]) == (1, 0, 3)


def test_one_warning_however_often_the_rule_is_broken_or_allowed():
    line = MINE | {"substitute": {"wood": 1}, "building": "barn", "allow": ["cannot-pay", "Cannot Pay"]}
    assert warnings(accepted(TOWN, adjust("Ann", coins=-3), line)) == [("cannot-pay", 3)]


def test_a_waiver_holds_for_its_own_line_only():
    assert refused(TOWN, MINE | {"allow": ["cannot-pay"]}, adjust("Bo", wood=-1)).code == "cannot-pay"


def test_other_rules_are_still_checked_and_the_refused_line_leaves_no_mark():
    result = judged(TOWN, MINE | {"at": "A1", "allow": ["cannot-pay"]})
    assert [d.code for d in result.diagnostics] == ["not-grass"]
    assert not result.irregular


def test_each_waiver_that_was_not_needed_warns_and_leaves_the_game_regular():
    place = {"type": "place", "player": "Ann", "at": "B5", "allow": ["cannot-pay", "mismatch"]}
    result = accepted(TOWN | {"allow": ["Must Feed"]}, place)
    assert warnings(result) == [("unused-allow", 1), ("unused-allow", 2), ("unused-allow", 2)]
    assert result.diagnostics[0].data["allowed"] == "must-feed"
    assert not result.irregular


@pytest.mark.parametrize("code", ["game-over", "bad-json", "unused-allow", "cart-full", "anything", ""])
def test_naming_a_code_that_this_game_cannot_waive_is_bad_line(code):
    assert refused(TOWN, MINE | {"allow": [code]}).code == "bad-line"


def test_the_help_gives_a_waiver_that_can_be_typed_as_it_stands():
    assert 'add "allow":["cannot-pay"]' in said(refused(TOWN, MINE))
    assert 'add "cannot-pay" to "allow"' in said(refused(TOWN, MINE | {"allow": ["mismatch"]}))
    assert "allow" not in said(refused(TOWN, MINE | {"at": "A1", "substitute": {"wood": 1}}))
