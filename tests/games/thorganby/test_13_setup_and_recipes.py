"""The keys for the starting mix, turn order, recipes, shared output and the points of goods."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common

HILLS = {"boards": {"hills": {"mountain": ["B2", "C2"], "field": ["B3"]}}}
ON_HILLS = {"boards": {"Ann": "hills"}}


def on_hills(**setup):
    return Village(settled=False, header=ON_HILLS, board_setup={"Hills": setup}, **HILLS)


def test_a_board_starts_with_exactly_its_buildings_in_any_order():
    village = on_hills(buildings=["mine", "farm"])
    for wrong in (["mine B2"], ["mine B2", "mine C2"], ["mine B2", "mine C2", "farm B3"]):
        with refused("starting-buildings", "the board hills starts with mine and farm", "board_setup.hills"):
            village.settle("Ann", *wrong)
    assert village.settle("Ann", "farm B3", "mine C2").holds() == {"grain": 2, "ore": 2}
    assert village.settle("Bo", "farm D5", "farm E5").holds("Bo") == {"grain": 4}


def test_its_buildings_need_not_be_basic_or_as_many_as_usual():
    village = on_hills(buildings=["smelter"])
    assert village.offers("settle")[0][1] == "place smelter: smelter on B2 or C2"
    assert village.settle("Ann", "smelter B2").holds() == {}
    assert on_hills(buildings=[]).settle("Ann").next == ["Bo"]


@pytest.mark.parametrize("goods", [{"ore": 5}, {}])
def test_a_boards_goods_replace_the_starting_goods(goods):
    village = on_hills(goods=goods).settle("Ann", "mine B2", "mine C2", "farm B3")
    assert village.holds() == goods


def test_a_seat_gets_its_goods_and_points_and_a_later_one_none():
    village = Village("Ann Bo Cy Di", seats=[{}, {"goods": {"logs": 1}}, {"vp": 2}])
    assert [village.holds(name)["logs"] for name in ("Ann", "Bo", "Cy", "Di")] == [2, 3, 2, 2]
    assert [village.score(name)["seat"] for name in ("Ann", "Bo", "Cy", "Di")] == [0, 0, 2, 0]
    village.play("expect", "Cy", items={"Seat": 2}, score=4)


def test_there_is_no_seat_item_unless_a_seat_has_points():
    village = Village(seats=[{}, {"goods": {"logs": 1}}])
    assert "seat" not in village.score("Bo")
    assert village.code("expect", "Bo", items={"seat": 0}) == "unknown-name"


def test_each_house_makes_the_next_dearer():
    house = {"cost": {"logs": 1}, "cost_step": {"logs": 1, "ore": 2}}
    village = Village(house=house, settlers={"tent": 3}).produce().house()
    assert village.give("Ann", logs=4, ore=5).house().holds() == {"logs": 3, "grain": 2, "ore": 3}
    with refused("cannot-pay", "it takes 3 logs and 4 ore", "house.cost_step"):
        village.house()
    assert village.give("Ann", ore=1).offers("house")[0][2] == {"cost": {"logs": 3, "ore": 4}}
    assert village.house().holds() == {"grain": 2}


def test_a_goods_own_points_count_under_its_tier():
    village = Village(goods={"logs": {"vp": 3}, "bread": {"vp": 0}}).give("Ann", bread=2, tools=1)
    assert [village.score()[tier] for tier in ("raw", "advanced")] == [6, 2]


KILN = {"terrain": "Forest", "settlers": 3, "takes": {"logs": 3}, "makes": {"planks": 4, "ore": 1}, "vp": 1}


def kiln(share, **more):
    return with_common("kiln", share=share, buildings={"kiln": KILN | more}, settlers={"tent": 3})


def test_one_batch_goes_whole_to_one_contributor():
    village = kiln("batches").give("Bo", logs=1).produce(Ann="M13 1", Bo="M13 2")
    assert village.hexes()["M13"]["goods"] == {"Bo": {"planks": 4, "ore": 1}}


def test_each_good_is_divided_by_settlers_and_then_by_the_largest_remainder():
    village = kiln("goods").produce(Ann="M13 1", Bo="M13 2")
    assert village.hexes()["M13"]["goods"] == {"Ann": {"planks": 1}, "Bo": {"planks": 3, "ore": 1}}
    assert (village.holds()["logs"], village.holds("Bo")) == (1, {"grain": 2})


def test_it_is_the_whole_activation_that_is_divided():
    village = kiln("goods", batches=2).give("Bo", logs=2).produce(Ann="M13 1", Bo="M13 2")
    made = {"Ann": {"planks": 3, "ore": 1}, "Bo": {"planks": 5, "ore": 1}}
    assert (village.hexes()["M13"]["goods"], village.holds()) == (made, {"grain": 2})


def test_a_contributor_who_is_one_good_short_pays_and_gets_nothing():
    village = kiln("goods").give("Bo", logs=-1).produce(Ann="M13 1", Bo="M13 2")
    assert "their share takes 2 logs, and Bo has 1 log" in village.said("unpaid")[0]
    assert (village.hexes()["M13"]["goods"], village.holds("Bo")["logs"]) == ({"Ann": {"planks": 1}}, 1)


def test_later_buildings_still_produce_after_one_whose_goods_are_divided():
    village = kiln("goods").produce("M13", Ann="M13 1, farm 2", Bo="M13 2")
    assert village.holds() == {"logs": 1, "grain": 4}


@pytest.mark.parametrize(("chains", "made"), [(True, {"planks": 1}), (False, None)])
def test_without_chains_fresh_goods_pay_for_no_part(chains, made):
    village = kiln("goods").change(same_round_chains=chains).give("Ann", logs=-2)
    assert village.produce(Ann="D4 2, M13 1", Bo="M13 2").hexes()["M13"]["goods"].get("Ann") == made


def test_a_lone_contributor_still_runs_the_batches_that_they_can_pay_for():
    village = kiln("goods", batches=2).give("Ann", logs=2).produce(Ann="M13 3")
    assert village.hexes()["M13"]["goods"] == {"Ann": {"planks": 4, "ore": 1}}
