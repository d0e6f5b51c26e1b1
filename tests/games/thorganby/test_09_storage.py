import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, OURS, Village


def holding(logs, **rules):
    """Phase 7, and each player holds only so many logs."""
    return Village(starting_goods={"logs": logs}, **rules).produce()


def discard(game, logs, allow=""):
    return game.play("discard", "Ann", goods={"logs": logs}, allow=allow)


def test_a_round_may_end_with_storage_just_full():
    assert holding(12).next_round().holds() == {"logs": 12}


def test_a_round_may_not_end_with_one_good_too_many_and_that_is_ours():
    phrases = "Bo has 13 goods in 12 spaces", "Bo must first discard 1 good", f"storage.spaces = 12 {OURS}"
    with refused("storage-full", *phrases, OUR_RULING, excess={"Bo": 1}):
        holding(12).give("Bo", ore=1).next_round()


def test_every_overflowing_storage_is_named_and_a_waiver_keeps_the_goods():
    with refused("storage-full", "spaces; Bo has", excess={"Ann": 3, "Bo": 3}):
        holding(15).next_round()
    assert holding(15).play("end-round", allow="storage-full").holds() == {"logs": 15}


def test_a_discard_may_go_down_to_full_in_steps():
    assert discard(discard(holding(15), 1), 2).holds() == {"logs": 12}


@pytest.mark.parametrize(("held", "excess"), [(14, 2), (12, 0), (5, 0)])
def test_a_discard_may_not_go_below_full_unless_waived(held, excess):
    phrase = f"discards {excess + 1}, but with {held} goods in 12 spaces has {excess or 'none'} too many"
    with refused("needless-discard", phrase, OUR_RULING, player="Ann", discards=excess + 1, excess=excess):
        discard(holding(held), excess + 1)
    assert discard(holding(held), excess + 1, "needless-discard").holds() == {"logs": held - excess - 1}


def test_when_payment_is_waived_a_discard_is_judged_on_what_is_really_taken():
    game = holding(1).give("Ann", ore=12)
    with refused("cannot-pay", "cannot discard that"):
        discard(game, 5)
    assert discard(game, 5, "cannot-pay").holds() == {"ore": 12}


def test_a_house_adds_its_spaces_at_once():
    game = holding(15, house={"cost": {}}, storage={"per_house": 3}).house("Ann").house("Bo").next_round()
    assert (game.player().details["spaces"], game.holds()) == (15, {"logs": 15})


def test_goods_on_carts_and_hexes_take_no_space():
    game = Village(starting_goods={"logs": 12}).terrain().give("Ann", "cart", ore=1).give("Ann", "M13", ore=1)
    assert game.next_round().state.round == 2
