"""The `position` line. Edition 0.1-a has 24 tiles; a board has forest on D4 and E4, and field below."""

import pytest

from tests.driver import Driver, refused
from tests.games.thorganby.village import Village, with_common
from tests.openings import HEADER, ROUND_ONE, SETUP, SHARED_SHED

FOREST = {"terrain": "forest", "at": ["M13", "N13", "M14", "N14"]}
HILL = {"terrain": "mountain", "at": ["A1", "B1", "A2", "B2"]}


def after(lines):
    game = Driver(lines[0])
    for line in lines[1:]:
        game.game.play(line)
    return game


def standing(**at):
    return [{"building": kind, "at": hex_} for hex_, kind in at.items()]


def loose(*kinds):
    return [{"building": kind} for kind in kinds]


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


def test_the_unseen_tiles_can_be_given_and_stay_unseen():
    game = after(SETUP).play("position", round=3, unseen_tiles=2)
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (22, 2)
    game.play("position", common={"terrain": [FOREST]})
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (22, 1)


@pytest.mark.parametrize(("round", "left"), [(1, 24), (2, 23)])
def test_a_third_basic_building_came_from_the_piles_if_a_round_has_been_played(round, left):
    home = {"buildings": standing(D4="logging-shed", D5="farm", E5="farm")}
    assert Driver(HEADER).play("position", round=round, players={"Ann": home}).board["tiles_left"] == left


def test_a_tile_that_went_unseen_is_not_counted_twice():
    game = after(SETUP).play("unseen", "Ann").play("position", round=2, common={"terrain": [FOREST]})
    assert (game.board["tiles_left"], game.board["unseen_tiles"]) == (23, 0)
    assert "forest" not in game.board["eras"][0]["terrain"]


def test_tiles_that_cannot_be_seen_are_pointed_out_until_they_are_given():
    game = after(ROUND_ONE).play("position", round=3)
    assert "1 tile of the rounds so far cannot be seen" in game.said()[-1]
    game.play("position", discarded=["mill"])
    assert (game.board["tiles_left"], game.said()[-1]) == (22, "tiles left: 22 (was 23)")


def test_every_discarded_tile_stays_out_of_the_piles():
    village = Village(eras=[{"buildings": {"mine": 1, "smithy": 2, "farm": 1}}])
    village.discard_tile().next_round().discard_tile()
    village.play(
        "position", round=4, players={"Ann": {"buildings": standing(D4="logging-shed", D5="farm", E5="farm")}}
    )
    assert village.board["tiles_left"] == 1
    assert village.code("discard-tile", "Bo", tile="smithy") == "tile-unavailable"


def test_tiles_that_the_eras_leave_out_stay_gone():
    village = Village(
        eras=[{"terrain": {"forest": 2, "field": 3}, "buildings": {"smithy": 1}}]
    ).discard_tile()
    village.play("position", round=4, eras=[{"terrain": {"forest": 2, "field": 1}}])
    assert village.play("position", round=5, common={"terrain": [FOREST]}).board["tiles_left"] == 2


def test_a_tile_too_many_that_stood_may_stay():
    village = Village(eras=[{"terrain": {"forest": 2}}]).build("mill", "E5", "home", allow="tile-unavailable")
    assert village.code("position", common={"terrain": [FOREST]}) is None


@pytest.mark.parametrize(
    ("rules", "ann", "left"),
    [
        ({}, {"starting": ["logging-shed", "farm"]}, {"logging-shed": 1}),
        ({}, {"starting": ["farm", "farm"]}, {"farm": 1}),
        ({"board_setup": {"standard": {"buildings": ["farm", "farm"]}}}, {}, {"farm": 1}),
    ],
    ids=str,
)
def test_the_starting_buildings_came_from_no_pile(rules, ann, left):
    village = Village(settled=False, eras=[{"buildings": {"logging-shed": 1, "farm": 1}}], **rules)
    home = {"buildings": standing(D4="logging-shed", D5="farm", E5="farm"), **ann}
    assert village.play("position", round=2, players={"Ann": home}).board["eras"][0]["buildings"] == left


@pytest.mark.parametrize(
    ("fields", "round"), [({}, 24 + 2), ({"round": 20}, 20), ({"last_round": 27}, 27)], ids=str
)
def test_the_round_of_a_final_table(fields, round):
    game = after(SETUP).play("position", finished=True, **fields)
    assert (game.state.round, game.board["last_round"]) == (round, round)


def test_with_no_tile_left_the_last_round_follows():
    game = after(SETUP).play("position", round=25, eras=[{}, {}, {}])
    assert (game.board["last_round"], game.phase) == (24 + 2, "plan")
    assert game.code("position", round=27) == "bad-line"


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


def test_a_round_that_the_game_cannot_reach_is_refused():
    """There are 24 tiles, and then a round for each of the two players."""
    assert after(SETUP).code("position", round=27) == "bad-line"
    assert after(SETUP).play("position", round=26).state.round == 26
    assert after(SETUP).play("position", round=27, last_round=27).state.round == 27


def test_tiles_left_cannot_all_be_unseen():
    eras = [{"terrain": {"forest": 1}}, {"terrain": {"forest": 1}}, {}]
    assert after(SETUP).code("position", eras=eras, unseen_tiles=1) == "bad-line"
