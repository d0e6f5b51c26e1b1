import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, OURS, Village, with_common

FREE = {"cost": {}}


def test_a_house_costs_its_goods_and_adds_two_settlers_at_once():
    game = Village().give("Bo", logs=4, grain=5).produce().house("Bo")
    details = game.player("Bo").details
    assert (game.holds("Bo"), details["houses"], details["settlers"]) == ({"grain": 1}, 1, 4)
    assert game.said() == ["paid for a house", "Bo builds house 1: 4 settlers from next round"]
    assert len(game.hexes("Bo")) == 4


def test_one_good_short_is_refused_and_the_cost_is_ours():
    game = Village().give("Ann", logs=4, grain=3).produce()
    with refused("cannot-pay", "Ann has 5 grain", "section 10", f'{{"logs":6,"grain":6}} {OURS}'):
        game.house()
    assert (game.house(allow="cannot-pay").holds(), game.player().details["houses"]) == ({}, 1)


def test_a_house_needs_a_settler_who_is_not_in_the_plan():
    assert Village(house=FREE).produce(Ann="farm 1").house().player().details["houses"] == 1
    game = Village(house=FREE).produce(Ann="farm 1, D4 1")  # both idle, and still used
    phrases = "2 of 2 are in this round's plan |", OUR_RULING
    with refused("no-free-settler", *phrases, player="Ann", settlers=2, planned=2):
        game.house()
    assert game.house(allow="no-free-settler").player().details["houses"] == 1


def test_each_settler_builds_once_and_newcomers_not_until_the_next_round():
    game = Village(house=FREE).produce().house().house()
    with refused("no-free-settler", "0 of 2", "2 built already", player="Ann", settlers=2, planned=0):
        game.house()
    assert game.next_round().produce(Ann="farm 2, D4 2").house().house().player().details["settlers"] == 10


def test_a_settler_whose_allocation_was_lost_may_not_build():
    game = with_common("logging-shed", house=FREE).produce(Ann="M13 2", Bo="M13 2")
    with refused("no-free-settler", "counting 2 whose allocation was lost", f"lost_may_build = false {OURS}"):
        game.house("Bo")


@pytest.mark.parametrize(("overfill", "lost"), [("lose", 2), ("trim", 1)])
def test_with_lost_may_build_each_lost_settler_may_in_that_round_only(overfill, lost):
    game = with_common(
        "logging-shed", house=FREE, lost_may_build=True, overfill=overfill, settlers={"max": 2}
    )
    game.produce(Ann="M13 1", Bo="M13 2")
    for _ in range(lost):
        game.house("Bo")
    with refused("no-free-settler", never="was lost", player="Bo", settlers=2, planned=2 - lost):
        game.house("Bo")
    with refused("no-free-settler"):
        game.next_round().produce(Bo="farm 2").house("Bo")


def test_settlers_lost_at_two_buildings_add_up():
    game = with_common("logging-shed", house=FREE, settlers={"tent": 4}).next_round().build("sawmill", "N13")
    with refused("no-free-settler", "counting 4 whose"):
        game.produce(Ann="M13 2, N13 2", Bo="M13 2, N13 2").house()


def test_the_population_stops_at_15_and_houses_at_our_7():
    game, settlers = Village(house=FREE), []
    for _ in range(7):
        settlers.append(game.produce().house().next_round().player().details["settlers"])
    assert settlers == [4, 6, 8, 10, 12, 14, 15]
    phrases = "Ann has 7 houses, and the most is 7", f"house.max = 7 {OURS}"
    with refused("house-limit", *phrases, player="Ann", houses=7, max=7):
        game.produce().house()
    assert game.house(allow="house-limit").player().details["houses"] == 8
