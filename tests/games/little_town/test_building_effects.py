import pytest

from tests.games.little_town.town import Town

EFFECTS = {
    "wheat-field": ({}, {"wheat": 1}),
    "bakery": ({"wheat": 1}, {"coins": 4}),
    "bar": ({}, {"vp": 3}),
    "barn": ({"wheat": 2}, {"vp": 5}),
    "book-store": ({}, {"coins": 3}),
    "brewery": ({"wheat": 1}, {"vp": 3}),
    "carpenter": ({"coins": 1}, {"wood": 3}),
    "church": ({"coins": 3}, {"vp": 5}),
    "fishmonger": ({"fish": 1}, {"coins": 3}),
    "fountain": ({"coins": 1}, {"vp": 3}),
    "gold-mine": ({}, {"coins": 2}),
    "marketplace": ({"wood": 1, "stone": 1, "fish": 1, "wheat": 1}, {"vp": 7}),
    "pier": ({}, {"fish": 2}),
    "quarry": ({"coins": 2}, {"stone": 2}),
    "restaurant": ({"fish": 1, "wheat": 1}, {"vp": 4}),
    "shop": ({"coins": 1}, {"fish": 1, "wheat": 1}),
    "warehouse": ({"stone": 2}, {"vp": 5}),
    "well": ({}, {"vp": 2}),
    "workshop": ({"wood": 2}, {"vp": 3}),
}


@pytest.mark.parametrize("building", EFFECTS)
def test_a_use_takes_exactly_its_input_and_gives_its_output(building):
    takes, makes = EFFECTS[building]
    town = Town(setup={"2": {"coins": 0}}).own("Ann", building, "A1").to("Ann").give("Ann", **takes)
    for good in takes:
        assert town.give("Ann", **{good: -1}).code("place", "Ann", at="B2", use=["A1"]) == "cannot-pay"
        town.give("Ann", **{good: 1})
    assert town.place("Ann", "B2", "A1").holds("Ann") == makes


@pytest.mark.parametrize("building", ["statue", "cathedral", "residence", "castle", "watchtower"])
def test_some_buildings_have_no_effect_for_a_worker(building):
    assert Town().own("Ann", building, "A1").code("place", "Bo", at="B2", use=["A1"]) == "not-usable"


def test_terrain_is_collected_before_any_use():
    assert Town(".L").own("Ann", "fishmonger", "A1").place("Ann", "B2", "A1").holds("Ann") == {"coins": 6}


def test_a_waived_input_has_the_full_effect():
    town = Town().own("Ann", "barn", "A1").give("Bo", wheat=1)
    assert town.waive("cannot-pay", "place", "Bo", at="B2", use=["A1"]).holds("Bo") == {"coins": 2, "vp": 5}


def test_a_changed_effect_holds_for_what_is_built():
    town = Town().own("Ann", "well", "A1").change(buildings={"well": {"makes": {"fish": 1}}})
    assert town.place("Ann", "B2", "A1").holds("Ann") == {"fish": 1, "coins": 3}


def pawnshop(**rules):
    return Town(**rules).own("Ann", "pawnshop", "A1").own("Ann", "well", "B1").to("Ann").give("Ann", fish=3)


def test_the_pawnshop_trades_any_two_for_any_two():
    trade = {
        "at": "A1",
        "give": {"fish": 1, "stone": 1},
        "take": {"wood": 1, "fish": 1},
        "substitute": {"stone": 1},
    }
    assert pawnshop().place("Ann", "B2", trade).holds("Ann") == {"wood": 1, "fish": 3}


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("A1", "bad-payment"),
        ({"at": "A1", "give": {"fish": 2}}, "bad-payment"),
        ({"at": "A1", "give": {"fish": 1}, "take": {"wood": 1}}, "bad-payment"),
        ({"at": "A1", "give": {"fish": 3}, "take": {"wood": 2}}, "bad-payment"),
        ({"at": "A1", "give": {"coins": 2}, "take": {"wood": 2}}, "bad-payment"),
        ({"at": "A1", "give": {"fish": 2}, "take": {"vp": 2}}, "bad-payment"),
        ({"at": "B1", "give": {"fish": 2}, "take": {"wood": 2}}, "bad-payment"),
        ({"at": "B1", "give": {"fish": 0}}, None),
        ({"at": "A1", "give": {"wood": 2}, "take": {"wood": 2}}, "cannot-pay"),
        ({"at": "A1", "give": {"gold": 2}, "take": {"wood": 2}}, "unknown-name"),
        ({"at": "Z1", "give": {"fish": 1, "Fish": 1}, "take": {"wood": 2}}, "bad-json"),
    ],
    ids=str,
)
def test_a_trade_is_of_the_right_size_and_goods(entry, code):
    assert pawnshop().code("place", "Ann", at="B2", use=[entry]) == code


def test_what_is_given_returns_to_a_limited_supply_first():
    town = pawnshop(supply="limited", stock={"fish": 3})
    town.place("Ann", "B2", {"at": "A1", "give": {"fish": 2}, "take": {"fish": 1, "wood": 1}})
    assert town.holds("Ann") == {"fish": 2, "coins": 3}
