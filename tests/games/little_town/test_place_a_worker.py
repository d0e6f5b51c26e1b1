import pytest

from tests.games.little_town.town import Town


def test_a_worker_collects_from_all_eight_squares_and_no_further():
    assert Town("FFMF", "L.MF", "LLLF", "MMM").place("Ann", "B2").holds("Ann") == {
        "wood": 2,
        "stone": 2,
        "fish": 4,
        "coins": 3,
    }


def test_the_board_does_not_wrap():
    assert Town("........F", "........F").place("Ann", "A2").holds("Ann") == {"coins": 3}


@pytest.mark.parametrize(
    ("at", "code"),
    [
        ("I9", None),
        (" c03 ", None),
        ("J4", "off-board"),
        ("A0", "off-board"),
        ("A10", "off-board"),
        pytest.param("A" + "9" * 5000, "off-board", id="long"),
        ("4B", "unknown-name"),
        ("", "unknown-name"),
        ("A1", "not-grass"),
        ("B1", "occupied"),
        ("C1", "occupied"),
    ],
)
@pytest.mark.parametrize("move", [{"type": "place"}, {"type": "build", "building": "wheat-field"}], ids=str)
def test_workers_and_buildings_need_empty_grass(move, at, code):
    town = Town("F").own("Ann", "well", "B1").place("Bo", "C1").give("Ann", wood=1)
    assert town.code(player="Ann", at=at, **move) == code


def test_a_square_is_free_again_in_the_next_round():
    assert Town().place("Ann", "A1").end_round().code("place", "Ann", at="A1") is None


@pytest.mark.parametrize(("rent", "ann", "bo"), [(1, 4, 2), (3, 6, 0), (0, 3, 3)])
def test_rent_goes_to_the_owner(rent, ann, bo):
    town = Town(rent=rent).own("Ann", "well", "A1").place("Bo", "B2", "A1")
    assert (town.holds("Ann"), town.holds("Bo").get("coins", 0), town.holds("Bo")["vp"]) == (
        {"coins": ann},
        bo,
        2,
    )


def test_a_building_is_used_only_by_choice():
    assert Town().own("Ann", "well", "A1").place("Bo", "B2").holds("Bo") == {"coins": 3}


def test_a_building_cannot_fund_its_own_rent():
    town = Town().own("Ann", "gold-mine", "A1").give("Bo", coins=-3)
    assert "cannot fund its own" in town.refusal("place", "Bo", at="B2", use=["A1"]).help[0]
    town.waive("cannot-pay", "place", "Bo", at="B2", use=["A1"])
    assert (town.holds("Ann"), town.holds("Bo")) == ({"coins": 3}, {"coins": 2})


def test_when_rent_is_waived_the_owner_gets_what_was_paid():
    town = Town(rent=5).own("Ann", "well", "A1").waive("cannot-pay", "place", "Bo", at="B2", use=["A1"])
    assert (town.holds("Ann"), town.holds("Bo")) == ({"coins": 6}, {"vp": 2})


def test_the_order_that_would_have_worked_is_named():
    town = Town().own("Ann", "bakery", "A1").own("Bo", "wheat-field", "B1").own("Ann", "gold-mine", "C1")
    town.to("Ann").give("Ann", coins=-3)
    refusal = town.refusal("place", "Ann", at="B2", use=["C1", "A1", "B1"])
    assert (refusal.code, refusal.data["order"]) == ("cannot-pay", ["C1", "B1", "A1"])
    assert town.place("Ann", "B2", *refusal.data["order"]).holds("Ann") == {"coins": 5}


def test_no_order_is_named_when_none_works():
    town = Town().own("Ann", "barn", "A1").own("Ann", "wheat-field", "B1").to("Ann")
    assert "order" not in town.refusal("place", "Ann", at="B2", use=["B1", "A1"]).data


@pytest.mark.parametrize(
    ("use", "code"),
    [
        ("A1", "not-usable"),
        ("A3", "not-usable"),
        ("B2", "not-usable"),
        ("K1", "off-board"),
        ("x", "unknown-name"),
    ],
)
def test_only_buildings_are_used(use, code):
    assert Town("F").code("place", "Ann", at="B2", use=[use]) == code


def test_a_building_named_in_place_of_its_square_is_found():
    assert (
        "Well on A1" in Town().own("Ann", "well", "A1").refusal("place", "Bo", at="B2", use=["well"]).help[0]
    )


def test_a_far_building_is_used_if_the_table_lets_it():
    town = Town().own("Ann", "well", "A1").waive("not-adjacent", "place", "Bo", at="C1", use=["A1"])
    assert town.holds("Bo") == {"coins": 2, "vp": 2}


def test_a_waived_second_use_pays_rent_again():
    town = (
        Town().own("Ann", "well", "A1").waive("used-twice", "place", "Bo", at="B1", use=["A1", {"at": "a1"}])
    )
    assert town.holds("Bo") == {"coins": 1, "vp": 4}


@pytest.mark.parametrize(("top", "code"), [("FF", None), ("F", "cannot-pay")])
def test_just_what_the_terrain_gave_pays_for_a_building(top, code):
    town = Town(top).own("Ann", "workshop", "A3").to("Ann")  # it takes 2 wood
    assert town.code("place", "Ann", at="A2", use=["A3"]) == code


def test_a_limited_supply_is_the_stock_less_what_everyone_holds():
    town = Town("FFF", "M", supply="limited", stock={"wood": 4, "coins": 5}).give("Bo", wood=2)
    assert town.place("Ann", "B2").holds("Ann") == {"wood": 2, "coins": 3}
    assert town.give("Bo", wood=9).holds("Bo")["wood"] == 11
    assert town.board["supply"]["wood"] == 0


def test_a_limited_supply_cuts_coins_but_never_rent_or_points():
    town = Town(supply="limited", stock={"coins": 7}).own("Ann", "book-store", "A1").own("Ann", "well", "B1")
    town.place("Bo", "B2", "A1", "B1")
    assert (town.holds("Ann"), town.holds("Bo")) == ({"coins": 5}, {"coins": 2, "vp": 2})


def test_an_unlimited_supply_passes_the_stock():
    assert Town("F").give("Ann", wood=15).place("Ann", "B2").holds("Ann")["wood"] == 16
