import pytest

from tests.games.little_town.town import Town


@pytest.mark.parametrize(
    ("squares", "met"),
    [
        ("A1 C1 B1", True),
        ("A1 A2 B2", True),
        ("A1 B1", False),
        ("A1 B1 C2", False),
        ("A1 B1 D1 E1", False),
        ("H1 I1 A2", False),
    ],
)
def test_three_joined(squares, met):
    assert Town().own("Ann", "wheat-field", *squares.split()).met("three-joined") == met


def test_three_joined_are_all_ones_own():
    assert not Town().own("Ann", "wheat-field", "A1", "B1").own("Bo", "well", "C1").met("three-joined")


def test_more_buildings_than_workers():
    town = Town().own("Ann", "wheat-field", "A1", "B1", "C1", "D1", "E1")
    assert not town.met("more-buildings-than-workers")
    assert town.own("Ann", "well", "F1").met("more-buildings-than-workers")


def test_double_food_counts_the_full_number_of_workers():
    town = Town().idle().give("Ann", fish=5, wheat=4, wood=9)
    assert not town.met("double-food")
    assert town.play("buy", "Ann", goods={"wheat": 1}).met("double-food")


@pytest.mark.parametrize(
    ("top", "squares", "met"),
    [
        ("F..M..L", "A2 D2 G2", True),
        ("FML", "B2 A2 C2", True),
        ("F..M..L", "A2 D2 E2", False),
        ("FML", "B2 B3 B4", False),
        ("FM....L", "A2 G2 H2", False),
    ],
)
def test_three_terrains_needs_a_different_building_for_each(top, squares, met):
    assert Town(top).own("Ann", "wheat-field", *squares.split()).met("three-terrains") == met


def test_two_coin_buildings_counts_effects_not_costs():
    town = Town().own("Ann", "bakery", "A1").own("Ann", "residence", "B1").own("Ann", "pawnshop", "C1")
    assert not town.met("two-coin-buildings")
    assert town.own("Ann", "fountain", "D1").met("two-coin-buildings")


@pytest.mark.parametrize(
    ("goal", "building", "met"),
    [
        ("fish-building", "pier", True),
        ("fish-building", "fishmonger", True),
        ("fish-building", "pawnshop", False),
        ("material-building", "carpenter", True),
        ("material-building", "warehouse", True),
        ("material-building", "pawnshop", False),
        ("stone-three", "watchtower", True),
        ("stone-three", "restaurant", False),
        ("wood-three", "pier", True),
        ("wood-three", "restaurant", False),
    ],
)
def test_goals_of_one_building(goal, building, met):
    town = Town().own("Ann", building, "A1")
    assert (town.met(goal), town.met(goal, "Bo")) == (met, False)


@pytest.mark.parametrize(("coins", "met"), [(1, True), (2, False)])
def test_no_coins_between_rent_and_the_effect(coins, met):
    town = Town(setup={"2": {"coins": coins}}).own("Bo", "gold-mine", "A1").place("Ann", "B1", "A1")
    assert town.met("no-coins") == met


def test_six_coins_on_another_players_turn_and_after_they_are_spent():
    town = Town().own("Ann", "well", "A1").give("Ann", coins=2)
    assert not town.met("six-coins")
    assert town.place("Bo", "B1", "A1").play("buy", "Ann", goods={"fish": 1}).met("six-coins")


def test_a_goal_can_be_met_at_setup_or_by_a_change_of_rules():
    assert Town(setup={"2": {"coins": 0}}).met("no-coins")
    assert Town().own("Ann", "well", "A1").change(buildings={"well": {"cost": {"wood": 3}}}).met("wood-three")


@pytest.mark.parametrize(("use", "met"), [("A1 B1 C1 A2", True), ("A1 B1 C1", False), ("A1 B1 C1 A1", False)])
def test_use_four_counts_different_buildings(use, met):
    town = Town().own("Ann", "wheat-field", "A1", "B1", "C1", "A2").to("Ann")
    assert town.play("place", "Ann", at="B2", use=use.split(), allow="used-twice").met("use-four") == met


@pytest.mark.parametrize(
    ("takes", "met"),
    [({"fish": 1, "wheat": 1}, True), ({"wheat": 2}, False), ({"fish": 1, "coins": 1}, False)],
)
def test_two_input_building_counts_kinds_of_resource(takes, met):
    town = Town(buildings={"barn": {"takes": takes}}).own("Ann", "barn", "A1").give("Ann", fish=1, wheat=2)
    assert not town.met("two-input-building")
    assert town.place("Ann", "B2", "A1").met("two-input-building") == met


@pytest.mark.parametrize(
    ("fish", "pay", "met"),
    [
        (5, {"fish": 5}, True),
        (4, {"fish": 4, "coins": 3}, False),
        (4, {"fish": 4}, False),
        (4, {"fish": 5}, False),
    ],
)
def test_all_fish_counts_tokens(fish, pay, met):
    town = Town().to_feeding().give("Ann", fish=fish).play("feed", "Ann", pay=pay, allow="cannot-pay")
    assert town.met("all-fish") == met


@pytest.mark.parametrize(
    ("use", "met"),
    [
        (["A1", "B1"], True),
        (["B1", "A1"], False),
        (["A1", {"at": "B1", "substitute": {"wheat": 1}}], False),
        (["B1", "C1"], False),
    ],
    ids=["gained-then-paid", "paid-then-gained", "substituted", "coins"],
)
def test_spend_fresh(use, met):
    town = Town().own("Ann", "wheat-field", "A1").own("Ann", "bakery", "B1").own("Ann", "fountain", "C1")
    assert town.give("Ann", wheat=1).place("Ann", "B2", *use).met("spend-fresh") == met


@pytest.mark.parametrize(("use", "met"), [("A1 B1", True), ("A1 C1", False), ("A1 A1", False)])
def test_vp_from_two(use, met):
    town = Town().own("Ann", "well", "A1").own("Ann", "bar", "B1").own("Ann", "pier", "C1").to("Ann")
    assert town.play("place", "Ann", at="B2", use=use.split(), allow="used-twice").met("vp-from-two") == met


@pytest.mark.parametrize(("building", "met"), [("pier", True), ("wheat-field", False), ("gold-mine", False)])
def test_collect_five_adds_terrain_and_buildings(building, met):
    assert Town("FFM").own("Ann", building, "A2").place("Ann", "B2", "A2").met("collect-five") == met


@pytest.mark.parametrize(("stock", "met"), [(5, True), (4, False)])
def test_collect_five_counts_what_the_supply_gave(stock, met):
    assert (
        Town("FFF", "F.F", supply="limited", stock={"wood": stock}).place("Ann", "B2").met("collect-five")
        == met
    )


def test_the_pawnshop_counts_for_goals_of_gains_and_payments_but_has_no_inputs():
    town = Town("FFM").own("Ann", "pawnshop", "A2")
    town.place("Ann", "B2", {"at": "A2", "give": {"wood": 1, "stone": 1}, "take": {"fish": 2}})
    assert [town.met(goal) for goal in ("collect-five", "spend-fresh", "two-input-building")] == [
        True,
        True,
        False,
    ]


def test_the_residence_is_not_a_worker():
    town = Town().own("Ann", "residence", "B2").own("Ann", "shop", "A1").own("Ann", "restaurant", "B1")
    town.own("Ann", "well", "C1").own("Ann", "carpenter", "A2").to_feeding()
    town.play("activate", "Ann", at="B2", use=["A1", "B1", "C1", "A2"])
    assert town.met("two-input-building")
    assert not any(town.met(goal) for goal in ("use-four", "spend-fresh", "vp-from-two", "collect-five"))
