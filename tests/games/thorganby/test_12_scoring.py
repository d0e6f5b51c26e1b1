import pytest

from tests.games.thorganby.village import Village, with_common

FREE = {"cost": {}}


def holding(goods, **rules):
    return Village(starting_goods=goods, **rules)


def ranks(game):
    return [game.player(name).rank for name in game.state.names]


def test_a_whole_score():
    goods = {"logs": 5, "planks": 3, "flour": 2, "bread": 3, "tools": 1}
    game = holding(goods, house=FREE).build("mill", "E5", "home").produce().house().give("Ann", vp=-1)
    assert game.player().items == {
        "buildings": 3,
        "houses": 2,
        "raw": 0,
        "intermediate": 5,
        "advanced": 8,
        "variety": 3,
        "full-storage": 3,
        "adjustments": -1,
    }
    assert game.player().total == 23
    assert game.referee.game.score_notes(game.state, game.state.players[0]) == {
        "buildings": ["1 logging-shed at 1", "1 farm at 1", "1 mill at 1"],
        "houses": ["1 at 2"],
        "raw": ["5 logs at 0"],
        "intermediate": ["3 planks and 2 flour at 1"],
        "advanced": ["3 bread and 1 tool at 2"],
        "variety": ["5 kinds of goods; 3 needed"],
        "full-storage": ["14 goods in 14 spaces"],
    }


def test_every_value_comes_from_the_rules():
    scoring = {"house": 5, "raw": 7, "intermediate": 11, "advanced": 13, "variety": 17, "full_storage": 19}
    rules = {"scoring": scoring, "buildings": {"farm": {"vp": 10}}, "house": FREE, "storage": {"spaces": 2}}
    game = holding({"logs": 2, "flour": 2, "bread": 2}, **rules).build("farm", "E5", "home").produce()
    assert list(game.house().house().player().items.values()) == [21, 10, 14, 22, 26, 17, 19, 0]


@pytest.mark.parametrize(
    ("goods", "points"), [("logs grain ore", 0), ("planks flour ingots", 1), ("furniture bread tools", 2)]
)
def test_a_good_scores_by_its_tier(goods, points):
    for good in goods.split():
        assert holding({good: 1}).player().total == 2 + points


def test_the_common_area_the_tent_settlers_and_goods_in_transit_do_not_score():
    game = with_common("sawmill").give("Ann", "M13", bread=9).give("Ann", "cart", tools=4)
    assert game.player().total == 2


@pytest.mark.parametrize(
    ("goods", "rules", "bonus"),
    [
        ("logs grain", {}, 0),
        ("logs grain ore", {}, 3),
        ("logs grain ore planks flour ingots", {}, 3),
        ("logs grain", {"scoring": {"variety_kinds": 2}}, 3),
        ("logs planks bread", {"variety_counts_raw": False}, 0),
        ("flour planks bread", {"variety_counts_raw": False}, 3),
    ],
)
def test_the_variety_bonus_is_for_three_different_goods_once(goods, rules, bonus):
    assert holding(dict.fromkeys(goods.split(), 2), **rules).player().items["variety"] == bonus


def test_a_good_that_has_run_out_is_no_variety():
    assert Village().give("Ann", ore=1).give("Ann", logs=-2).player().items["variety"] == 0


@pytest.mark.parametrize(("logs", "bonus"), [(11, 0), (12, 3), (13, 3)])
def test_the_full_storage_bonus(logs, bonus):
    assert holding({"logs": logs}).player().items["full-storage"] == bonus


def test_a_house_can_cost_the_full_storage_bonus():
    assert holding({"logs": 13}, house=FREE).produce().house().player().items["full-storage"] == 0


def test_points_come_before_any_tie_break():
    assert ranks(holding({}).give("Ann", bread=1).give("Bo", planks=3)) == [2, 1]


def test_a_tie_goes_to_advanced_goods_then_houses_at_every_rank():
    game = Village("Ann Bo Cy Di", starting_goods={}, house=FREE).produce()
    game.give("Ann", planks=4).house("Bo").house("Bo").give("Cy", bread=2).give("Di", bread=1, planks=2)
    assert {game.player(name).total for name in game.state.names} == {6}
    assert (ranks(game), game.play("stop").position.winners()) == ([4, 3, 1, 2], ["Cy"])


def test_if_still_tied_the_victory_is_shared():
    game = Village("Ann Bo Cy", starting_goods={}).give("Ann", bread=1).give("Cy", tools=1).play("stop")
    assert (ranks(game), game.position.winners()) == ([1, 3, 1], ["Ann", "Cy"])
