"""What `moves` offers."""

from tests.games.thorganby.village import Village, with_common


def offered(game):
    return [(option.type, option.player) for option in game.position.options()]


def test_those_who_have_not_settled_are_offered_the_basic_buildings_that_fit():
    assert Village(settled=False).settle("Ann", "farm D5", "farm E5").offers("settle") == [
        (
            "Bo",
            "place 2 to 3 buildings: logging-shed on D4 or E4; farm on D5 or E5",
            {
                "min": 2,
                "max": 3,
                "places": {"logging-shed": ["D4", "E4"], "farm": ["D5", "E5"]},
                "buildings": None,
            },
        )
    ]


def test_the_tiles_of_the_open_era_are_offered_with_their_places():
    game = Village(eras=[{"buildings": {"mill": 1, "mine": 1}}, {"terrain": {"field": 1}}])
    assert offered(game) == [("build", "Ann"), ("discard-tile", "Ann")]
    assert game.offers("build") == [
        ("Ann", "mill: home E5", {"building": "mill", "places": {"home": ["E5"], "common": []}, "cost": {}})
    ]
    assert game.offers("discard-tile") == [("Ann", "mine: fits nowhere", {"tile": "mine"})]


def test_a_building_is_offered_in_both_areas():
    texts = [text for _, text, _ in with_common("sawmill").next_round().offers("build")]
    assert "sawmill: home E4; common N13, M14 or N14" in texts


def test_terrain_is_offered_where_there_is_room_and_each_example_is_legal():
    def game():
        return Village(touch_sides=3, terrain_shapes=[["M13", "N13", "M14", "N14"]]).terrain().next_round()

    areas = {}
    for _, text, data in game().offers("terrain"):
        areas[data["terrain"]] = list(data["examples"])
        for area, hexes in data["examples"].items():
            assert f"{area}, such as {' '.join(hexes)}" in text
            assert game().terrain(data["terrain"], " ".join(hexes), area).phase == "plan"
    assert areas == {"forest": ["common"], "field": ["common"], "mountain": ["home", "common"]}


def test_terrain_with_no_place_says_so():
    (_, text, data), *_ = Village(touch_sides=18).terrain().next_round().offers("terrain")
    assert (text, data["examples"]) == ("forest: no place touches enough sides", {})


def test_a_plan_is_offered_to_those_who_owe_one():
    assert with_common("joinery").plan("Ann").offers("plan") == [
        (
            "Bo",
            "send up to 2 settlers to logging-shed Bo:D4 (needs 2), farm Bo:D5 (needs 2) "
            "or joinery common:M13 (needs 4)",
            {"settlers": 2, "needs": {"Bo:D4": 2, "Bo:D5": 2, "common:M13": 4}},
        )
    ]


def test_production_is_offered_to_the_active_player():
    assert Village().plans().offers("produce") == [("Ann", "nothing is activated", {"order": []})]
    assert Village().plans(Bo="farm 2").offers("produce") == [
        ("Ann", "in any order; by default farm Bo:D5", {"order": ["Bo:D5"]})
    ]


def test_with_nothing_to_do_the_round_may_end():
    assert offered(Village().produce()) == [("end-round", None)]


def test_a_cart_is_offered_the_steps_that_it_has_left():
    game = Village(carts={"speed": 2}, carts_move="own-turn").terrain().produce().cart("Ann", "M13")
    assert game.offers("cart") == [
        (
            "Ann",
            "cart 1 at M13: step to N13, M14 or home",
            {"cart": 1, "steps": 1, "to": ["N13", "M14", "home"]},
        )
    ]
    assert game.cart("Ann", "N13").offers("cart") == []


def test_loading_is_offered_while_there_are_goods_and_room():
    game = Village().terrain().produce().cart("Ann", "M13").give("Ann", "M13", ore=5)
    assert game.offers("unload") == []
    game.give("Ann", "cart", logs=3)
    assert game.offers("load") == [
        ("Ann", "cart 1 at M13: 5 ore to hand; room for 1", {"cart": 1, "room": 1, "goods": {"ore": 5}})
    ]
    assert game.offers("unload") == [
        ("Ann", "cart 1 at M13: 3 logs", {"cart": 1, "room": 1, "goods": {"logs": 3}})
    ]
    assert game.give("Ann", "cart", logs=1).offers("load") == []


def test_a_house_is_offered_only_with_the_goods_a_builder_and_room_under_the_limit():
    game = Village("Ann Bo Cy Di", house={"cost": {"logs": 1}, "max": 1}).produce(Bo="farm 2", Di="farm 1")
    game.house("Ann").give("Cy", logs=-2)
    assert game.offers("house") == [("Di", "build a house for 1 log", {"cost": {"logs": 1}})]


def test_an_overflow_must_be_discarded_before_the_round_may_end():
    game = Village().produce().give("Bo", ore=8)
    assert offered(game) == [("end-round", None)]
    assert offered(game.give("Bo", ore=1)) == [("discard", "Bo")]
    assert game.offers("discard") == [
        ("Bo", "1 good must leave storage before the round ends", {"excess": 1})
    ]


def test_nothing_is_offered_after_the_end():
    assert offered(Village().discard_tile(last=True).next_round(3)) == []
