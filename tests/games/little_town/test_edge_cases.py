"""Cases on the very edge of a rule, where a small slip in the code would change a verdict or a score."""

import pytest

from tests.games.little_town.town import HEADER, Town, header_fault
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
    accepted({**HEADER, "rules": {"boards": {"A": rows}}}, {"type": "place", "player": "Ann", "at": "A1"})


@pytest.mark.parametrize("rows", [[], [""], ["." * 27], ["."] * 100])
def test_a_board_beyond_its_labels_is_refused(rows):
    assert header_fault(rules={"boards": {"A": rows}}).code == "bad-rules"
