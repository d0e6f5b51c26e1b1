"""The `position` line. A board has forest on D4 and E4, and field below."""

import pytest

from tests.driver import Driver, refused
from tests.games.thorganby.village import FOREST, HILL, Village, after, loose, standing, with_common
from tests.openings import HEADER, ROUND_ONE, SETUP, SHARED_SHED


def test_a_game_is_joined_late():
    common = {"terrain": [FOREST], "buildings": standing(N13="sawmill")}
    ann = {"holds": {"logs": 3}, "houses": 2, "buildings": standing(D5="farm")}
    game = Driver(HEADER).play("position", round=9, active="Bo", common=common, players={"Ann": ann})
    assert (game.state.round, game.phase, game.next, game.board["tiles_left"]) == (9, "tile", ["Bo"], 22)
    assert (game.holds(), game.player().total, game.player().details["settlers"]) == ({"logs": 3}, 1 + 4, 6)
    assert game.game.ledger[-1]["round"] == 9
    assert (game.game.result.partial, game.game.result.irregular) == (True, False)
    assert game.code("build", "Bo", building="sawmill", area="home", at="D4") == "tile-unavailable"
    game.play("build", "Bo", building="mill", area="home", at="E5")


def test_a_named_field_is_replaced_whole_and_the_rest_stays():
    game = after(SHARED_SHED).play("position", players={"ann": {"holds": {"Ore": 1}}})
    assert (game.holds(), game.holds("Bo"), game.phase) == ({"ore": 1}, {"logs": 2, "grain": 2}, "actions")
    assert game.player().details["carts"] == [{"at": "M13", "holds": {"logs": 1}}]
    assert game.code("cart", "Ann", to="home") == "cart-moved"
    assert game.game.ledger[-1]["fields"] == {"players": {"Ann": {"holds": {"ore": 1}}}}


@pytest.mark.parametrize(("round", "active"), [(1, "Ann"), (2, "Bo"), (5, "Ann")])
def test_a_round_alone_is_its_start(round, active):
    game = after(SHARED_SHED).play("position", round=round)
    assert (game.phase, game.next, game.player().details["plan"]) == ("tile", [active], None)
    assert game.player().details["carts"][0]["at"] == "M13"


def test_the_ledger_says_what_differs():
    ann = {"houses": 1, "buildings": standing(E4="logging-shed", D5="farm"), "holds": {"logs": 2, "grain": 1}}
    game = after(ROUND_ONE).play("position", players={"Ann": ann})
    *said, count = game.game.ledger[-1]["events"]
    assert [event["text"] for event in said] == [
        "Ann's home: now with logging-shed on E4; no longer with logging-shed on D4",
        "Ann's houses: 1 (was 0)",
    ]
    assert [(each["good"], each["change"], each["balance"]) for each in count["changes"]] == [
        ("grain", -3, 1)
    ]


def test_in_the_setup_a_player_with_buildings_has_settled():
    game = Driver(HEADER).play("position", players={"Bo": {"buildings": standing(D5="farm", E5="farm")}})
    assert (game.phase, game.next) == ("setup", ["Ann"])
    game.game.play(SETUP[1])
    assert (game.state.round, game.board["tiles_left"]) == (1, 24)


def test_the_setup_ends_when_a_position_settles_the_last_player():
    game = after(SETUP[:2]).play("position", players={"Bo": {"buildings": standing(D5="farm", E5="farm")}})
    assert (game.phase, game.state.round) == ("tile", 1)


def test_printed_terrain_may_be_listed_with_the_tiles():
    terrain = [{"terrain": "forest", "at": ["D4", "E4"]}, HILL]
    assert len(Village().play("position", players={"Ann": {"terrain": terrain}}).hexes("Ann")) == 4 + 4


def test_a_player_whose_plan_is_not_given_sent_and_lost_nobody():
    village = Village(redirect_lost=True).play("position", phase="produce")
    assert village.code("redirect", "Bo", send=[{"to": "farm", "settlers": 1}]) == "too-many-settlers"
    assert village.produce().code("plan", "Bo", send=[]) == "wrong-phase"


def test_new_plans_undo_a_redirect():
    village = with_common("logging-shed", redirect_lost=True).plans(Ann="M13 2", Bo="M13 2")
    village.redirect("Bo", "farm 2").play("position", players={"Bo": {"plan": []}})
    assert village.produce().holds("Bo") == {"logs": 2, "grain": 2}


def test_plans_that_are_given_are_committed():
    plans = {"Ann": {"plan": [{"to": "farm", "settlers": 2}]}, "Bo": {"plan": []}}
    game = after(SETUP).play("position", round=3, phase="plan", players=plans).play("produce")
    assert game.holds() == {"logs": 2, "grain": 4}


def test_a_round_of_three_players_has_its_own_active_player():
    assert Village("Ann Bo Cy").next_round().play("position", round=4).active == "Ann"


def test_the_plans_stay_within_their_phase_and_go_when_it_is_set_back():
    village = Village().discard_tile().plan("Ann", "farm 2").play("position", round=1, phase="plan")
    assert village.next == ["Bo"]
    assert village.plan("Bo").play("position", phase="plan").next == ["Ann", "Bo"]
    assert village.plan("Bo").play("position", round=2, phase="plan").next == ["Bo", "Ann"]


def test_the_buildings_keep_their_names_hexes_and_order_of_production():
    village = Village(settlers={"tent": 4}, buildings={"sawmill": {"size": 2}}).terrain().next_round()
    village.build("sawmill", "M13 N13", name="Saw").next_round()
    village.play("position", players={"Ann": {"buildings": standing(D5="farm", D4="logging-shed")}})
    assert village.code("build", "Ann", building="logging-shed", area="common", at="N13") == "occupied"
    village.plans(Ann="D5 2, D4 2", Bo="saw 2")
    assert village.offers("produce")[0][2]["order"] == ["Ann:D4", "Ann:D5", "common:M13"]


@pytest.mark.parametrize(
    ("bo", "code"),
    [
        ({}, None),
        ({"lost": 0}, "no-free-settler"),
        ({"lost": 2}, None),
        ({"houses": 1, "new_houses": 1}, None),
        ({"houses": 2, "new_houses": 2}, "no-free-settler"),
    ],
    ids=str,
)
def test_the_settlers_who_may_still_build_follow_from_those_lost_and_the_new_houses(bo, code):
    village = with_common("logging-shed", lost_may_build=True, house={"cost": {}}).produce(
        Ann="M13 2", Bo="M13 2"
    )
    assert village.play("position", players={"Bo": bo}).code("house", "Bo") == code
    assert village.play("position", players={"Ann": {"houses": 1}}).code("house", "Bo") == code


def test_points_a_full_cart_and_its_step_can_be_given():
    bo = {"points": 3, "carts": [{"at": "M13", "holds": {"logs": 4}, "steps": 1}]}
    game = after(SHARED_SHED).play("position", players={"Bo": bo})
    assert (game.score("Bo")["adjustments"], game.code("cart", "Bo", to="home")) == (3, "cart-moved")


def test_objectives_that_are_given_score_once_each():
    village = Village(objectives={"poet": {"vp": 1}, "baker": {"vp": 4}}).play(
        "objective", "Ann", objective="poet"
    )
    village.play("position", players={"Bo": {"objectives": ["baker"]}, "Ann": {"objectives": ["poet"]}})
    assert [village.score(name)["objectives"] for name in ("Ann", "Bo")] == [1, 4]
    village.play("objective", "Bo", objective="poet", allow="objective-taken")
    assert village.code("position", players={"Bo": {"objectives": ["poet"]}}) is None


def test_a_redirect_that_is_given_is_judged_and_committed():
    village = with_common("logging-shed", redirect_lost=True).plans(Ann="M13 2", Bo="M13 2")
    farm = [{"to": "farm", "settlers": 2}]
    assert village.code("position", redirects=[{"player": "Ann", "send": farm}]) == "too-many-settlers"
    assert village.code("position", redirects=[{"player": "Bo", "send": farm}] * 2) == "wrong-phase"
    village.redirect("Bo", "D4 2").play("position", redirects=[{"player": "Bo", "send": farm}])
    assert village.produce().holds("Bo") == {"logs": 2, "grain": 4}


def test_storage_that_overflows_in_play_cannot_become_a_final_table():
    assert Village().give("Ann", logs=9).code("position", finished=True) == "storage-full"
    assert (
        Village().play("position", finished=True).give("Ann", logs=9).code("position", finished=True) is None
    )


def test_a_final_table_is_scored_in_full():
    ann = {
        "buildings": loose("farm", "farm", "mill"),
        "houses": 1,
        "holds": {"logs": 10, "flour": 3, "bread": 1},
    }
    bo = {"buildings": loose("farm", "logging-shed"), "houses": 3, "holds": {"furniture": 4}}
    game = Driver(HEADER).play("position", finished=True, players={"Ann": ann, "Bo": bo})
    assert (game.player().total, game.player("Bo").total) == (3 + 2 + 3 + 2 + 3 + 3, 2 + 6 + 8)
    assert (game.game.result.status, game.game.result.winners) == ("finished", ["Bo"])  # by advanced goods
    assert game.code("end-round") == "game-over"
    assert game.play("position", players={"Bo": {"houses": 2}}).game.result.winners == ["Ann"]


def test_a_game_that_is_over_can_be_taken_up_again():
    game = after(ROUND_ONE).play("position", finished=True).play("position", round=2)
    assert (game.phase, game.next, game.board["tiles_left"]) == ("tile", ["Bo"], 23)
    assert game.play("stop").play("position", round=3).phase == "over"
    game.play("position", stopped=False).play("unseen", "Ann")


def test_it_is_judged_by_the_rules_of_its_time():
    game = after(ROUND_ONE).change(house={"max": 9}, scoring={"house": 5})
    assert game.play("position", players={"Ann": {"houses": 9}}).score()["houses"] == 45


def test_a_new_tile_is_judged_against_those_that_stood_wherever_it_is_listed():
    village = Village(adjacency={"never": [["forest", "mountain"]]}).terrain("mountain", "O13 P13 O14 P14")
    stood = HILL | {"at": ["O13", "P13", "O14", "P14"]}
    assert village.code("position", common={"terrain": [FOREST, stood]}) == "terrain-adjacency"


def test_the_phase_set_back_to_the_tile_clears_the_plans():
    village = Village().produce(Ann="farm 2").play("position", phase="tile")
    assert village.discard_tile().plan("Ann").next == ["Bo"]


def test_the_setup_cannot_come_back_once_everyone_has_settled():
    assert Village().produce().code("position", phase="setup") == "bad-line"


def test_a_plan_that_was_made_is_committed_when_the_phase_is_set_on():
    village = Village().discard_tile().plan("Ann", "farm 2").play("position", phase="produce")
    assert village.produce().holds() == {"logs": 2, "grain": 4}


def test_before_production_no_house_is_new():
    village = Village(house={"cost": {}}).produce(Ann="farm 1").house()
    assert village.code("house", "Ann") == "no-free-settler"
    assert village.play("position", phase="produce").produce().code("house", "Ann") is None


def test_before_production_the_settlers_lost_follow_from_the_plans():
    village = with_common("logging-shed", redirect_lost=True).plans(Ann="M13 2", Bo="M13 2")
    assert village.code("position", players={"Bo": {"lost": 0}}) == "bad-line"
    village.play("position", players={"Bo": {"lost": 2}}).redirect("Bo", "farm 2")
    assert village.produce().holds("Bo") == {"logs": 2, "grain": 4}


@pytest.mark.parametrize(
    ("fields", "lost", "free"),
    [
        ({"rules": {"buildings": {"logging-shed": {"settlers": 4, "batches": 4}}}}, 2, 2),
        ({"players": {"Ann": {"plan": []}}}, 0, 0),
        ({"common": {"buildings": []}}, 0, 2),
    ],
    ids=["other rules", "another plan", "no such building"],
)
def test_settlers_stay_lost_until_the_plans_change(fields, lost, free):
    """Of Bo's 4 settlers, 2 worked his farm and 2 found the common shed full."""
    village = with_common("logging-shed", lost_may_build=True, house={"cost": {}}, settlers={"tent": 4})
    village.produce(Ann="M13 2", Bo="M13 2, farm 2").play("position", **fields)
    assert village.exported["players"]["Bo"]["lost"] == lost
    for _ in range(free):
        village.house("Bo")
    assert village.code("house", "Bo") == "no-free-settler"


def test_a_redirect_that_no_longer_has_room_leaves_the_next_one_standing():
    village = with_common("logging-shed", redirect_lost=True).plans(Ann="M13 2", Bo="M13 2")
    village.redirect("Bo", "farm 1", "D4 1")
    village.play("position", rules={"buildings": {"farm": {"settlers": 0}}})
    assert village.produce().exported["players"]["Bo"]["lost"] == 1


def test_an_objective_can_be_claimed_at_a_final_table():
    game = Driver(HEADER | {"rules": {"objectives": {"poet": {"vp": 1}}}}).play("position", finished=True)
    assert game.play("objective", "Ann", objective="poet").score()["objectives"] == 1


@pytest.mark.parametrize(
    ("rules", "fields", "exported"),
    [
        ({}, {}, "phase"),
        ({}, {"phase": "plan"}, "round phase buildings"),
        ({}, {"phase": "actions"}, "round phase buildings plan lost new_houses"),
        ({}, {"finished": True}, "round buildings"),
        ({"redirect_lost": True, "objectives": {"poet": {"vp": 1}}}, {}, "phase redirects objectives"),
    ],
    ids=str,
)
def test_an_export_has_just_the_fields_that_apply(rules, fields, exported):
    line = Driver(HEADER | {"rules": rules}).play("position", **fields).exported
    ann = line["players"]["Ann"]
    optional = {"round", "phase", "redirects", "buildings", "plan", "lost", "new_houses", "objectives"}
    assert (optional & {*line, *ann}, ann["points"]) == (set(exported.split()), 0)


def test_the_ledger_names_each_part_of_the_table_that_differs():
    village = with_common("logging-shed", redirect_lost=True, objectives={"poet": {"vp": 1}})
    bo = {"plan": [{"to": "M13", "settlers": 2}], "carts": [{"at": "N13"}], "objectives": ["poet"]}
    village.plans(Ann="M13 2").play(
        "position",
        common={"buildings": [{"building": "logging-shed", "at": "M13", "name": "Big"}]},
        players={"Bo": bo},
        redirects=[{"player": "Bo", "send": [{"to": "farm", "settlers": 1}]}],
        discarded=[],
        last_round=4,
    )
    assert village.said() == [
        'the common area: now with logging-shed on M13 called "Big"; no longer with logging-shed on M13',
        "Bo's plan: 2 to common:M13 (was none)",
        "Bo's objectives: now with poet",
        "Bo's redirect: 1 to Bo:D5 (was none)",
        "Bo's cart: at N13 (was at home)",
        "discarded tiles: no longer with smithy",
        "last round: 4 (was not known)",
    ]
    assert Driver(HEADER).play("position", finished=True).said()[:2] == [
        "round: 26 (was setup)",
        "phase: over (was setup)",
    ]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("overlap", {"common": {"terrain": [FOREST, FOREST | {"terrain": "field"}]}}),
        ("overlap", {"players": {"Ann": {"terrain": [HILL | {"at": ["B4", "C4", "D4", "C5"]}]}}}),
        ("tile-shape", {"common": {"terrain": [FOREST, HILL | {"at": ["A1"]}]}}),
        ("terrain-limit", {"players": {"Ann": {"terrain": [FOREST]}}}),
        ("terrain-limit", {"players": {"Ann": {"terrain": [HILL, FOREST]}}}),
        ("terrain-limit", {"players": {"Ann": {"terrain": [HILL, FOREST | {"terrain": "mountain"}]}}}),
        ("no-terrain", {"common": {"terrain": []}}),
        ("no-terrain", {"players": {"Bo": {"carts": [{"at": "A1"}]}}}),
        ("no-terrain", {"players": {"Bo": {"on_hexes": {"A1": {"logs": 1}}}}}),
        ("occupied", {"common": {"buildings": standing(M13="sawmill") * 2}}),
        ("wrong-terrain", {"common": {"buildings": standing(M13="farm")}}),
        ("wrong-terrain", {"common": {"terrain": [FOREST | {"terrain": "field"}]}}),
        ("tile-unavailable", {"common": {"buildings": standing(M13="joinery", N13="joinery")}}),
        ("house-limit", {"players": {"Ann": {"houses": 8}}}),
        ("cart-full", {"players": {"Bo": {"carts": [{"at": "M13", "holds": {"logs": 5}}]}}}),
        ("storage-full", {"finished": True, "players": {"Ann": {"holds": {"logs": 13}}}}),
        (
            "too-many-settlers",
            {"players": {"Bo": {"plan": [{"to": at, "settlers": 2} for at in ("D4", "D5")]}}},
        ),
        ("wrong-phase", {"round": 4, "players": {"Bo": {"plan": []}}}),
        ("wrong-phase", {"round": 4, "players": {"Bo": {"houses": 1, "new_houses": 1}}}),
        ("wrong-phase", {"round": 4, "players": {"Bo": {"carts": [{"steps": 1}]}}}),
        ("bad-line", {"players": {"Bo": {"new_houses": 1}}}),
        ("bad-line", {"players": {"Bo": {"lost": 2}}}),
        ("bad-line", {"round": 4, "phase": "setup"}),
        ("unknown-name", {"active": "Cy"}),
        ("unknown-name", {"players": {"Ann": {"carts": [{}, {}]}}}),
        ("has-left", {"round": 4, "active": "Bo", "left": ["Bo"]}),
        ("bad-line", {"players": {"Ann": {"buildings": loose("farm")}}}),
        ("bad-line", {"players": {"Ann": {"holds": {"logs": -1}}}}),
        ("bad-line", {"eras": [{}]}),
        ("bad-line", {"eras": [{"terrain": {"forest": 2}}, {}, {}]}),
        ("bad-line", {"eras": [{"terrain": {"field": 1}}, {}, {}], "last_round": 9}),
        ("bad-line", {"players": {"Ann": {"starting": ["mine"]}}}),
        ("bad-allocation", {"phase": "plan", "players": {"Bo": {"plan": [{"to": "farm", "settlers": 0}]}}}),
        ("not-your-home", {"redirects": [{"player": "Bo", "send": [{"to": "Ann:D5", "settlers": 1}]}]}),
        ("bad-rules", {"rules": {"eras": []}}),
    ],
)
def test_an_impossible_table_is_refused_and_changes_nothing(code, fields):
    game = after(SHARED_SHED)
    before = game.game.result
    with refused(code):
        game.play("position", **fields)
    assert game.game.result == before


def test_nobody_asks_how_it_came_about_and_a_breach_is_waived_once():
    game = after(ROUND_ONE).play("position", common={"terrain": [FOREST, HILL]})  # they do not touch
    game.waive("wrong-terrain", "position", None, common={"buildings": standing(A1="farm")})
    assert game.play("position", common={"buildings": standing(A1="farm", B1="mine")}).warned == set()
