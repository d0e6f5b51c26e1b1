import pytest

from tests.games.little_town.town import Town
from tests.helpers import record
from tests.openings import TOWN
from thorganby_cli.referee.replay import Replay

# Each tile's cost and printed points.
TILES = {
    "wheat-field": ({"wood": 1}, 3),
    **dict.fromkeys(["bakery", "brewery", "carpenter", "shop"], ({"wood": 2}, 4)),
    **dict.fromkeys(["pawnshop", "pier", "quarry"], ({"wood": 3}, 5)),
    **dict.fromkeys(["barn", "marketplace"], ({"wood": 4}, 6)),
    **dict.fromkeys(["fishmonger", "gold-mine", "well"], ({"wood": 1, "stone": 1}, 4)),
    **dict.fromkeys(["fountain", "workshop"], ({"stone": 2}, 5)),
    **dict.fromkeys(["book-store", "church", "warehouse"], ({"stone": 4}, 8)),
    "bar": ({"stone": 2, "wheat": 2}, 7),
    "restaurant": ({"wood": 2, "stone": 2}, 7),
    "statue": ({"stone": 4}, 10),
    "cathedral": ({"stone": 6}, 11),
    "residence": ({"coins": 6}, 2),
    "castle": ({"stone": 6}, 0),
    "watchtower": ({"wood": 3, "stone": 3}, 0),
}


@pytest.mark.parametrize("building", TILES)
def test_a_building_takes_exactly_its_cost(building):
    cost, points = TILES[building]
    town = Town(".L", "LL", setup={"2": {"coins": 0}}).give("Ann", **cost)
    for good in cost:
        refusal = town.give("Ann", **{good: -1}).refusal("build", "Ann", building=building, at="A1")
        assert (refusal.code, refusal.data["missing"]) == ("cannot-pay", {good: 1})
        town.give("Ann", **{good: 1})
    town.play("build", "Ann", building=building, at="A1")
    assert (town.holds("Ann"), town.score("Ann")["buildings"]) == ({}, points)


def test_a_waived_cost_takes_what_is_held():
    town = Town().give("Ann", stone=1).waive("cannot-pay", "build", "Ann", building="statue", at="A1")
    assert (town.holds("Ann"), town.score("Ann")["buildings"]) == ({"coins": 3}, 10)


def test_a_tile_is_built_once():
    town = Town().own("Ann", "statue", "A1").give("Bo", stone=4)
    assert (
        town.waive("not-in-market", "build", "Bo", building="Statue", at="B1").score("Bo")["buildings"] == 10
    )


def test_a_tile_outside_the_market_is_not_on_offer():
    line = {"type": "build", "player": "Ann", "building": "pier", "at": "B2"}
    (refusal,) = Replay(record(TOWN, line)).diagnostics
    assert (refusal.code, len(refusal.data["on_offer"])) == ("not-in-market", 13)


def test_there_are_five_wheat_fields():
    town = Town().own("Ann", "wheat-field", "A1", "B1", "C1", "D1", "E1").give("Bo", wood=1)
    assert town.code("build", "Bo", building="wheat-field", at="F1") == "not-in-market"


def test_a_building_needs_a_house():
    town = (
        Town(setup={"2": {"houses": 2}}).own("Ann", "wheat-field", "A1", "B1").to("Ann").give("Ann", wood=1)
    )
    assert town.options("build") == []
    town.waive("no-house-left", "build", "Ann", building="wheat-field", at="C1")
    assert town.score("Ann")["buildings"] == 9


def test_a_building_of_ones_own_design():
    folly = {"name": "Old Folly", "cost": {"Coins": 1}, "vp": -2, "copies": 1, "makes": {"fish": 1, "vp": 1}}
    town = Town(buildings={"folly": folly}).play("build", "Ann", building="old folly", at="A1")
    assert town.place("Ann", "B1", "A1").holds("Ann") == {"fish": 1, "coins": 2, "vp": 1}
    assert town.score("Ann")["buildings"] == -2
