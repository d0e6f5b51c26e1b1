import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common

FOUR = {"tent": 4}


def with_mill(**rules):
    return Village(settlers=FOUR, **rules).build("mill", "E5", "home")


def on_hex(game):
    return game.hexes()["M13"]["goods"]


@pytest.mark.parametrize(
    ("kind", "at", "used", "made"),
    [
        ("logging-shed", "E4", {}, {"logs": 2}),
        ("farm", "E5", {}, {"grain": 2}),
        ("mine", "F4", {}, {"ore": 2}),
        ("sawmill", "E4", {"logs": 2}, {"planks": 2}),
        ("mill", "E5", {"grain": 2}, {"flour": 2}),
        ("smelter", "F4", {"ore": 2}, {"ingots": 2}),
        ("joinery", "E4", {"planks": 4, "logs": 4}, {"furniture": 4}),
        ("bakery", "E5", {"flour": 4, "logs": 4}, {"bread": 4}),
        ("smithy", "F4", {"ingots": 4, "logs": 4}, {"tools": 4}),
    ],
)
def test_the_production_chains_at_home_in_the_round_of_building(kind, at, used, made):
    board = {"standard": {"mountain": ["F4"]}}
    game = Village(settlers=FOUR, boards=board, starting_goods=used)
    game.build(kind, at, "home").produce(Ann=f"{at} {sum(made.values())}")
    assert (game.holds("Ann"), game.holds("Bo")) == (made, used)


@pytest.mark.parametrize(
    ("grain", "after"), [(0, {}), (1, {"flour": 1}), (2, {"flour": 2}), (3, {"grain": 1, "flour": 2})]
)
def test_a_home_building_runs_as_many_batches_as_storage_pays_for(grain, after):
    game = with_mill(starting_goods={"grain": grain}).produce(Ann="mill 2")
    assert game.holds() == after
    assert [effect.amount for effect in game.events("unpaid")] == ([2 - grain] if grain < 2 else [])


def test_the_scarcest_input_decides_and_only_whole_batches_are_paid():
    mill = {"mill": {"batches": 3, "takes": {"grain": 2, "logs": 1}, "makes": {"flour": 3}}}
    game = with_mill(buildings=mill, starting_goods={"grain": 3, "logs": 5}).produce(Ann="mill 2")
    assert game.holds() == {"grain": 1, "logs": 4, "flour": 3}
    assert game.said() == [
        "Ann pays for 1 of 3 batches at the mill Ann:E5: each takes 2 grain and 1 log, "
        "and Ann has 3 grain and 5 logs that it can use",
        "used by the mill Ann:E5",
        "made by the mill Ann:E5",
    ]


def test_a_buildings_own_output_never_feeds_it():
    game = with_mill(buildings={"mill": {"makes": {"grain": 2}}}, starting_goods={"grain": 1})
    assert game.produce(Ann="mill 2").holds() == {"grain": 2}


@pytest.mark.parametrize(("order", "after"), [((), {"flour": 2}), (("mill",), {"grain": 2})])
def test_output_feeds_a_later_building_so_the_order_matters(order, after):
    assert with_mill(starting_goods={}).produce(*order, Ann="mill 2, farm 2").holds() == after


def test_without_chains_only_older_goods_pay():
    game = with_mill(starting_goods={"grain": 1}, same_round_chains=False).produce(Ann="mill 2, farm 2")
    assert game.holds() == {"grain": 2, "flour": 1}
    assert game.next_round().produce(Ann="mill 2").holds() == {"flour": 3}


def test_without_chains_all_that_a_player_made_is_held_back_and_nobody_elses():
    game = with_common("sawmill", same_round_chains=False, settlers={"tent": 6}, starting_goods={})
    game.give("Bo", logs=1).produce(Ann="D4 2, farm 2, M13 1", Bo="M13 1")
    assert on_hex(game) == {"Bo": {"planks": 1}}


def test_without_chains_common_output_does_not_hold_back_storage():
    game = with_common("logging-shed", same_round_chains=False, settlers=FOUR).next_round()
    assert game.build("sawmill", "E4", "home").produce(Bo="M13 2, E4 2").holds("Bo") == {
        "grain": 2,
        "planks": 2,
    }


def test_the_usual_order_is_by_tier_then_home_first_then_as_placed():
    game = with_common("logging-shed", settlers={"tent": 8}).next_round().build("mill", "E5", "home")
    game.next_round().build("farm", "E5", "home").plans(Ann="M13 2, E5 2, D5 2", Bo="mill 2, D4 2")
    assert game.offers("produce")[0][2]["order"] == ["Ann:D5", "Bo:D4", "Ann:E5", "common:M13", "Bo:E5"]
    made = [text.split()[-1] for text in game.produce("M13", "Bo:D4").said("produce")]
    assert made == ["common:M13", "Bo:D4", "Ann:D5", "Ann:E5", "Bo:E5"]


def test_a_building_is_ordered_by_the_highest_tier_that_it_makes():
    game = with_mill(buildings={"farm": {"makes": {"grain": 1, "bread": 1}}}).plans(Ann="farm 2, mill 2")
    assert game.offers("produce")[0][2]["order"] == ["Ann:E5", "Ann:D5"]


def test_an_order_lists_activated_buildings_once():
    game = Village().plans(Ann="farm 2", Bo="farm 1")
    with refused("not-activated", "Bo:D5 is not activated", "1 of its 2 settlers", activated=["Ann:D5"]):
        game.produce("Bo:D5")
    with refused("not-activated", "the farm Ann:D5 is listed twice", "activated: Ann:D5"):
        game.produce("farm", "Ann:D5")


def test_common_output_lies_on_the_hex_and_belongs_to_the_contributor():
    game = with_common("logging-shed").produce(Bo="M13 2")
    assert (on_hex(game), game.holds("Bo")) == ({"Bo": {"logs": 2}}, {"logs": 2, "grain": 2})
    assert game.events("share") == []


@pytest.mark.parametrize(
    ("batches", "sent", "logs"),
    [
        (4, (2, 1, 1), (2, 1, 1)),
        (1, (1, 1, 1), (1, 0, 0)),
        (5, (1, 1, 1), (2, 2, 1)),
        (1, (1, 1, 2), (0, 0, 1)),
        (3, (2, 1, 1), (1, 1, 1)),  # 1.5, 0.75 and 0.75: the larger remainders win
        (2, (1, 3, 1), (1, 1, 0)),  # 0.4, 1.2 and 0.4: the tie goes to the earlier committer
    ],
)
def test_shared_output_is_divided_by_contribution(batches, sent, logs):
    shed = {"logging-shed": {"settlers": sum(sent), "batches": batches}}
    game = with_common("logging-shed", "Ann Bo Cy", buildings=shed, settlers=FOUR)
    in_order = ["Cy", "Ann", "Bo"]
    game.produce(**{name: f"M13 {n}" for name, n in zip(in_order, sent, strict=True)})
    assert on_hex(game) == {name: {"logs": n} for name, n in zip(in_order, logs, strict=True) if n}
    assert [(e.player, e.amount) for e in game.events("share")] == list(zip(in_order, logs, strict=True))


def test_each_contributor_pays_for_their_own_batches_and_unpaid_ones_are_not_made():
    game = with_common("sawmill").give("Ann", logs=-2).produce(Ann="M13 1", Bo="M13 1")
    assert (on_hex(game), game.holds("Bo")) == ({"Bo": {"planks": 1}}, {"logs": 1, "grain": 2})
    assert game.said()[:2] == [
        "Ann's share of the sawmill common:M13: 1 of 2 batches, for 1 of 2 settlers",
        "Ann pays for 0 of 1 batch at the sawmill common:M13: "
        "each takes 1 log, and Ann has none that it can use",
    ]


def test_common_inputs_come_from_the_hex_and_then_from_storage():
    game = with_common("sawmill").give("Ann", "M13", logs=1).produce(Ann="M13 2")
    assert (on_hex(game), game.holds()) == ({"Ann": {"planks": 2}}, {"logs": 1, "grain": 2})


def test_the_hex_and_storage_together_pay_for_one_batch():
    game = with_common("joinery", settlers=FOUR).give("Ann", "M13", planks=1).produce(Ann="M13 4")
    assert (on_hex(game), game.holds()) == ({"Ann": {"furniture": 1}}, {"logs": 1, "grain": 2})


def test_common_inputs_never_come_from_a_cart_another_hex_or_another_player():
    game = with_common("sawmill", starting_goods={}).produce().cart("Ann", "M13").next_round()
    game.give("Ann", "cart", logs=2).give("Ann", "N13", logs=2).give("Bo", "M13", logs=2)
    assert on_hex(game.produce(Ann="M13 2")) == {"Bo": {"logs": 2}}


def test_hex_only_leaves_storage_alone():
    game = with_common("sawmill", common_inputs="hex-only").give("Ann", "M13", logs=1).produce(Ann="M13 2")
    assert (on_hex(game), game.holds()) == ({"Ann": {"planks": 1}}, {"logs": 2, "grain": 2})


def test_hex_only_does_not_touch_home_production():
    assert with_mill(common_inputs="hex-only").produce(Ann="mill 2").holds() == {"logs": 2, "flour": 2}


def test_a_change_of_rules_holds_for_what_is_already_built():
    game = Village().change(buildings={"farm": {"settlers": 1, "batches": 5}})
    assert game.produce(Ann="farm 1").holds()["grain"] == 7
