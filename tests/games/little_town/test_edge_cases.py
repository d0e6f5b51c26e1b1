"""Cases on the very edge of a rule, where a small slip in the code would change a verdict or a score."""

import pytest

from tests.games.little_town.town import GAME, Town, header_fault
from tests.openings import TOWN
from tests.verdicts import accepted


@pytest.mark.parametrize("field", ["give", "take"])
def test_half_a_trade_is_refused_at_a_building_that_does_not_trade(field):
    town = Town().own("Ann", "well", "A1").give("Ann", wood=1).to("Ann")
    assert town.code("place", "Ann", at="B1", use=[{"at": "A1", field: {"wood": 1}}]) == "bad-payment"


def test_three_coins_stand_in_for_one_resource_and_no_more():
    statue = {"building": "statue", "at": "A1", "substitute": {"stone": 1}}  # it costs 4 stone
    town = Town().give("Ann", stone=2)
    assert town.code("build", "Ann", **statue) == "cannot-pay"
    assert town.give("Ann", stone=1).play("build", "Ann", **statue).holds("Ann") == {}


@pytest.mark.parametrize("top", ["FM", "FL", "ML"])
def test_three_buildings_by_two_terrains_are_not_three_terrains(top):
    assert not Town(top).own("Ann", "wheat-field", "A2", "B2", "C2").met("three-terrains")


@pytest.mark.parametrize("top", ["FML", "MLF", "LFM"])
def test_two_buildings_cannot_cover_three_terrains(top):
    assert not Town(top).own("Ann", "wheat-field", "A2", "B2", "H5").met("three-terrains")


@pytest.mark.parametrize("top", ["FM....L", "FL....M", "ML....F"])
def test_one_building_cannot_stand_for_two_terrains(top):
    assert not Town(top).own("Ann", "wheat-field", "A2", "G2", "H2").met("three-terrains")


@pytest.mark.parametrize(("food", "met"), [("fish", True), ("wheat", False)])
def test_a_lone_worker_must_eat_fish_for_all_fish(food, met):
    town = Town(setup={"2": {"workers": 1}}).give("Ann", **{food: 1}).to_feeding()
    assert town.play("feed", "Ann", pay={food: 1}).met("all-fish") == met


def test_an_empty_meal_feeds_nobody_even_at_one_coin_a_worker():
    town = Town(substitute_coins=1).to_feeding().play("feed", "Ann", pay={})
    assert town.score("Ann")["track"] == 5 * -3


@pytest.mark.parametrize("rows", [["."], ["." * 26], ["."] * 99])
def test_a_board_may_be_as_small_or_as_large_as_its_labels_allow(rows):
    accepted({**TOWN, "rules": {"boards": {"A": rows}}}, {"type": "place", "player": "Ann", "at": "A1"})


@pytest.mark.parametrize("rows", [[], [""], ["." * 27], ["."] * 100])
def test_a_board_beyond_its_labels_is_refused(rows):
    assert header_fault(rules={"boards": {"A": rows}}).code == "bad-rules"


@pytest.mark.parametrize("food", ["fish", "wheat"])
def test_one_token_of_either_food_must_be_eaten(food):
    refusal = Town().give("Ann", **{food: 1}).to_feeding().refusal("feed", "Ann")
    assert (refusal.code, refusal.data["kept"]) == ("must-feed", {food: 1})


def test_must_feed_counts_only_the_food_that_is_left():
    town = Town().give("Ann", fish=3, wheat=1).to_feeding()
    assert town.refusal("feed", "Ann", pay={"fish": 1, "wheat": 1}).data["kept"] == {"fish": 2}


def test_a_cathedral_scores_its_amount_for_each_worker():
    town = Town(buildings={"cathedral": {"amount": 3}}).own("Ann", "cathedral", "A1")
    assert town.place("Bo", "A2").place("Ann", "B2").to_feeding().score("Ann")["track"] == 2 * 3


def test_the_amount_of_another_special_is_not_a_trade():
    town = Town(buildings={"castle": {"makes": {"wood": 1}, "amount": 2}})
    town.own("Ann", "castle", "A1").give("Ann", fish=2)
    trade = {"at": "A1", "give": {"fish": 2}, "take": {"stone": 2}}
    assert town.to("Ann").code("place", "Ann", at="B1", use=[trade]) == "bad-payment"


@pytest.mark.parametrize(
    "rules", [{"goals": {"a:b": {"vp": 1, "text": "x"}}}, {"boards": {" ": ["."]}}], ids=["colon", "blank"]
)
def test_an_id_that_could_not_be_typed_is_refused(rules):
    assert header_fault(rules=rules).code == "bad-rules"


def test_a_goal_leaves_the_hand_when_it_is_declared_or_discarded():
    hand = ["no-coins", "six-coins", "all-fish", "use-four", "wood-three"]
    town = Town(hands={"Ann": hand}).give("Ann", coins=3).play("goal", "Ann", goal="six-coins")
    town.play("swap-goal", "Ann", discard="all-fish")
    ann = town.state.player("Ann")
    details = GAME.details(town.state, ann)
    goals = {goal["goal"]: goal["declared"] for goal in details["goals"]}
    assert goals == {"six-coins": True, "no-coins": False, "use-four": False, "wood-three": False}
    assert (ann.known, details["secret_goals"]) == (("no-coins", "use-four", "wood-three"), 1)
    assert GAME.board(town.play("swap-goal", "Bo").state)["discarded_goals"] == ["all-fish"]


def test_moves_offers_a_meal_to_whoever_has_not_fed():
    town = Town().give("Ann", fish=2).to_feeding().play("feed", "Bo")
    (option,) = town.options("feed")
    assert (option.player, option.data) == ("Ann", {"workers": 5, "pay": {"fish": 2}, "hungry": 3})


def test_moves_offers_no_goal_once_the_whole_hand_is_declared():
    town = Town(setup={"2": {"goals": 1}}).give("Ann", coins=3, fish=10).play("goal", "Ann", goal="six-coins")
    assert [option.player for kind in ("goal", "swap-goal") for option in town.options(kind)] == ["Bo"]


def test_after_the_end_moves_offers_only_goals():
    town = Town().give("Ann", coins=3).play("stop")
    assert [(each.type, each.player) for each in town.position.options()] == [("goal", "Ann")]


def test_a_tile_that_was_built_twice_under_a_waiver_is_still_used_up():
    town = Town().own("Ann", "well", "A1").give("Bo", wood=1, stone=1).give("Ann", wood=1, stone=1)
    town.waive("not-in-market", "build", "Bo", building="well", at="B1")
    assert town.code("build", "Ann", building="well", at="C1") == "not-in-market"


def test_a_player_who_was_let_build_without_a_house_still_has_none():
    town = Town(setup={"2": {"houses": 1}}).own("Ann", "wheat-field", "A1").give("Ann", wood=2)
    town.to("Ann").waive("no-house-left", "build", "Ann", building="wheat-field", at="B1")
    assert town.to("Ann").code("build", "Ann", building="wheat-field", at="C1") == "no-house-left"
